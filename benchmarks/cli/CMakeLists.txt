rafter_plain_folder(PUBLIC rafter::regress rafter::report rafter::results PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
if(RAFTER_KERNELS)
  target_link_libraries(rafter_cli PUBLIC rafter::tune rafter::cluster)
endif()
rafter_only_with_kernels(kernel_commands.cpp list.cpp machine.cpp measuring.cpp model.cpp
  network.cpp profile.cpp run.cpp space.cpp tune.cpp worker.cpp)
