rafter_plain_folder(model overlap.cpp problem.cpp statistics.cpp traffic.cpp tuning.cpp units.cpp work.cpp)
target_link_libraries(rafter_model PRIVATE fmt::fmt)
