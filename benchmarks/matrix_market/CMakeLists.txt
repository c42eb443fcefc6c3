rafter_plain_folder(PUBLIC rafter::model PRIVATE rafter_fast_matrix_market)
rafter_optimise(matrix_file.cpp)
# GCC blames this file for a value that the library leaves unset in a pattern, and never reads.
target_compile_options(rafter_matrix_market PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
