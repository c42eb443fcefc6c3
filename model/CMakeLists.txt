rafter_plain_folder(PUBLIC rafter::support)
rafter_optimise(space/search_space.cpp sparse_matrix.cpp)
rafter_embed(rafter_model data_file data)
