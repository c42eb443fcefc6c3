rafter_plain_folder(model
  hong_kim.cpp machine_sheet.cpp occupancy.cpp overlap.cpp pattern.cpp problem.cpp spelling.cpp
  statistics.cpp strategy.cpp traffic.cpp tuning.cpp tuning_space.cpp units.cpp warp_work.cpp
  utf8.cpp work.cpp space/expression.cpp space/functions.cpp space/schedule.cpp space/search_space.cpp
  space/syntax.cpp space/value.cpp)
rafter_optimise(space/search_space.cpp)
rafter_embed(rafter_model data_file data)
target_link_libraries(rafter_model PRIVATE fmt::fmt)
