cmake_minimum_required(VERSION 3.25)
project(flow CXX)

find_package(rafter REQUIRED)
rafter_add_program(flow diffuse.hpp KERNELS diffuse)
rafter_add_program(water shallow_water.hpp KERNELS shallow_water)

add_executable(application application.cpp)
target_link_libraries(application PRIVATE rafter::launch)

if(TARGET MPI::MPI_CXX)
  add_executable(heat heat.cpp)
  target_link_libraries(heat PRIVATE rafter::halo)
endif()
