rafter_folder()
target_link_libraries(rafter_exchange PUBLIC rafter::engine rafter::ranks)
