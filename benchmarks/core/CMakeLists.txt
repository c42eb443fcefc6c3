rafter_plain_folder(PUBLIC rafter::model)
rafter_optimise(result_reader.cpp)
