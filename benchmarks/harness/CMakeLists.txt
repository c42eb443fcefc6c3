rafter_plain_folder(harness
  arm_name.cpp axes.cpp bench.cpp build.cpp case_record.cpp devices.cpp expansion.cpp gate.cpp
  instruction_set.cpp interrupt.cpp kokkos_flags.cpp limits.cpp lockstep.cpp measure.cpp network.cpp
  plan.cpp predict.cpp ranks.cpp repetitions.cpp roofs.cpp sampling.cpp search.cpp selection.cpp
  startup.cpp topology.cpp tuner.cpp worker.cpp worker_process.cpp)
target_link_libraries(rafter_harness PUBLIC rafter::results
  PRIVATE benchmark::benchmark fmt::fmt rafter_hwloc Threads::Threads ${CMAKE_DL_LIBS})

set_source_files_properties(instruction_set.cpp PROPERTIES COMPILE_OPTIONS "${rafter_cpu_flag}"
  COMPILE_DEFINITIONS "RAFTER_INSTRUCTION_SET=\"${rafter_instruction_set}\"")
if(MPI_CXX_FOUND)
  target_link_libraries(rafter_harness PRIVATE MPI::MPI_CXX)
  set_source_files_properties(ranks.cpp PROPERTIES COMPILE_DEFINITIONS RAFTER_MPI)
endif()

add_custom_target(rafter_commit
  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/commit.hpp"
    -P "${PROJECT_SOURCE_DIR}/cmake/commit.cmake"
  BYPRODUCTS commit.hpp WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" COMMENT "Checking the commit" VERBATIM)
add_dependencies(rafter_harness rafter_commit)
target_include_directories(rafter_harness PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
if(NOT benchmark_VERSION)
  set(benchmark_VERSION 1.9.5)
endif()
set_source_files_properties(build.cpp PROPERTIES COMPILE_DEFINITIONS
  "RAFTER_VERSION=\"${PROJECT_VERSION}\";RAFTER_BENCHMARK_VERSION=\"${benchmark_VERSION}\"")
