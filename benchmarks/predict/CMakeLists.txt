rafter_plain_folder(PUBLIC rafter::core PRIVATE rafter::measure)
rafter_only_with_kernels(predict.cpp)
