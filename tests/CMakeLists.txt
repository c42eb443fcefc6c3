function(rafter_test_program name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE rafter::kernels GTest::gmock rafter_warnings)
endfunction()

# A kernel defined outside the library, as a user's is.
add_executable(outside outside/main.cpp)
target_link_libraries(outside PRIVATE rafter::rafter rafter_warnings)

# A Kokkos Tools library that plants a slowdown, for scripts/gate-experiment.
add_library(slow_tool MODULE slow_tool.cpp)
target_link_libraries(slow_tool PRIVATE rafter_warnings)

add_library(nvml_stand_in MODULE nvml_stand_in.cpp)
target_link_libraries(nvml_stand_in PRIVATE rafter_warnings)

# Programs that stand for a user's, to profile and to gate.
add_executable(solver programs/solver.cpp)
target_link_libraries(solver PRIVATE Kokkos::kokkos Threads::Threads rafter_warnings)
add_executable(planted EXCLUDE_FROM_ALL programs/planted.cpp)
target_link_libraries(planted PRIVATE Kokkos::kokkos rafter_warnings)
target_compile_options(planted PRIVATE -O2 -fno-sanitize=all -UKOKKOS_ENABLE_DEBUG_BOUNDS_CHECK ${rafter_cpu_flag}
  $<$<NOT:$<CXX_COMPILER_ID:GNU>>:-Wno-pass-failed>)
add_executable(changed programs/changed.cpp)
target_link_libraries(changed PRIVATE Kokkos::kokkos rafter_warnings)
target_compile_options(changed PRIVATE -O2 -fno-sanitize=all)
if(MPI_CXX_FOUND)
  target_link_libraries(changed PRIVATE MPI::MPI_CXX)
  target_compile_definitions(changed PRIVATE RAFTER_MPI)
endif()
add_executable(suite programs/suite.cpp)
target_link_libraries(suite PRIVATE benchmark::benchmark rafter_warnings)

if(rafter_device)
  add_executable(native programs/native.cpp)
  target_link_libraries(native PRIVATE Kokkos::kokkos rafter_warnings)
endif()

# Tests that never start Kokkos in their own process.
file(GLOB plain_sources CONFIGURE_DEPENDS */*_test.cpp)
list(FILTER plain_sources EXCLUDE REGEX "/${rafter_other_system}/[a-z_]+.cpp$")
set(kokkos_sources ${plain_sources})
list(FILTER plain_sources EXCLUDE REGEX "/(engine|exchange|kernels|layouts)/[a-z_]+.cpp$")
list(REMOVE_ITEM kokkos_sources ${plain_sources})
rafter_test_program(plain_tests main.cpp ${plain_sources} ../benchmarks/profile/preload/access_pattern.cpp)
set_source_files_properties(../benchmarks/profile/preload/access_pattern.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(plain_tests PRIVATE rafter::cli rafter::matrix_market rafter_tool_headers rafter_rapidjson rafter_hwloc fmt::fmt)
target_compile_options(plain_tests PRIVATE -O0)
target_compile_definitions(plain_tests PRIVATE "RAFTER_FORMAT1=\"${CMAKE_CURRENT_SOURCE_DIR}/core/format1\""
  "RAFTER_PROGRAM=\"$<TARGET_FILE:rafter>\"" "RAFTER_OUTSIDE=\"$<TARGET_FILE:outside>\""
  "RAFTER_NVML=\"$<TARGET_FILE:nvml_stand_in>\""
  "RAFTER_CHANGED=\"$<TARGET_FILE:changed>\"" "RAFTER_PLANTED=\"$<TARGET_FILE:planted>\""
  "RAFTER_SOLVER=\"$<TARGET_FILE:solver>\"" "RAFTER_SUITE=\"$<TARGET_FILE:suite>\"" "RAFTER_TOOL=\"$<TARGET_FILE:rafter_tool>\"")
# Apart, so that turning RAFTER_PORTABLE on or off compiles little again.
file(GLOB system_tests ${rafter_system}/*_test.cpp)
set_source_files_properties(${system_tests} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(plain_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
add_dependencies(plain_tests rafter outside solver changed suite nvml_stand_in)
if(NOT rafter_device AND rafter_system STREQUAL linux)
  add_dependencies(plain_tests planted)
endif()
if(MPI_CXX_FOUND AND MPIEXEC_EXECUTABLE)
  target_compile_definitions(plain_tests PRIVATE
    "RAFTER_MPIEXEC=\"${MPIEXEC_EXECUTABLE}\"" "RAFTER_TESTS=\"$<TARGET_FILE:plain_tests>\"")
  add_test(NAME launcher COMMAND plain_tests --gtest_filter=Launcher.*)
  if(rafter_system STREQUAL linux AND NOT RAFTER_SANITIZE)
    add_test(NAME two_hosts COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/two_hosts_test.sh" $<TARGET_FILE:rafter> "${MPIEXEC_EXECUTABLE}")
    set_tests_properties(two_hosts PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endif()

rafter_test_program(kokkos_tests engine/main.cpp ${kokkos_sources})
target_link_libraries(kokkos_tests PRIVATE rafter::engine rafter::launch rafter::halo rafter::select)
target_compile_options(kokkos_tests PRIVATE -O1 $<$<NOT:$<CXX_COMPILER_ID:GNU>>:-Wno-pass-failed>)
set_target_properties(kokkos_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(engine/teams_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_test(NAME plain COMMAND plain_tests --gtest_filter=-Program.*:AnyProgram*:Gated*:Launcher.*:Browser.*)
foreach(threads 1 2 3)
  add_test(NAME kernels_on_${threads}_threads COMMAND kokkos_tests --gtest_filter=-Large.*)
  # Spinning threads would starve each other where there are fewer cores.
  set_tests_properties(kernels_on_${threads}_threads PROPERTIES
    ENVIRONMENT "OMP_NUM_THREADS=${threads};OMP_WAIT_POLICY=passive")
endforeach()
if(NOT CMAKE_CROSSCOMPILING)
  add_test(NAME program COMMAND plain_tests --gtest_filter=Program.*)
  add_test(NAME action COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/action_test.sh" $<TARGET_FILE:rafter>)
endif()
# Pages are not counted in a program that has memory on a GPU.
if(NOT CMAKE_CROSSCOMPILING AND NOT rafter_device)
  set(profile_tests AnyProgram*)
  if(RAFTER_SANITIZE)
    # These hold the counts to within 5%, which takes programs and a tool that are built for speed.
    string(APPEND profile_tests :-*.BytesAreRightOrAbsent:*.FlopsAndBytesAgree*:*.PlantedLayoutFaults*)
  endif()
  add_test(NAME any_program COMMAND plain_tests --gtest_filter=${profile_tests})
  add_test(NAME gated_program COMMAND plain_tests --gtest_filter=Gated*)
endif()
if(NOT CMAKE_CROSSCOMPILING AND NOT RAFTER_SANITIZE)
  add_test(NAME package COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh" "${PROJECT_BINARY_DIR}" "${CMAKE_CXX_COMPILER}"
    "${CMAKE_CXX_FLAGS}")
  add_test(NAME browser COMMAND plain_tests --gtest_filter=Browser.*)
  add_test(NAME large_arrays COMMAND kokkos_tests --gtest_filter=Large.*)
endif()

# The hand-written loops that scripts/bench-peers holds the plain ones to, and those that `launch` must beat.
if(NOT rafter_device)
  add_executable(on_views EXCLUDE_FROM_ALL ../scripts/on_views/main.cpp)
  target_link_libraries(on_views PRIVATE rafter::launch rafter::kernels rafter_warnings)
  target_compile_options(on_views PRIVATE ${rafter_baseline_flags})
  add_executable(by_hand EXCLUDE_FROM_ALL ../scripts/by_hand/main.cpp)
  target_link_libraries(by_hand PRIVATE rafter::rafter rafter::kernels rafter_warnings)
  find_package(Eigen3 QUIET CONFIG)
  if(Eigen3_FOUND)
    add_executable(eigen_peer EXCLUDE_FROM_ALL ../scripts/eigen_peer.cpp)
    target_link_libraries(eigen_peer PRIVATE rafter::rafter rafter::kernels Eigen3::Eigen rafter_warnings)
  endif()
  if(MPI_CXX_FOUND)
    add_executable(halo_peer EXCLUDE_FROM_ALL ../scripts/halo_peer.cpp)
    target_link_libraries(halo_peer PRIVATE rafter::halo rafter_warnings)
  endif()
  add_executable(intrinsics EXCLUDE_FROM_ALL ../scripts/intrinsics/main.cpp)
  target_link_libraries(intrinsics PRIVATE rafter::rafter rafter::kernels rafter_warnings)
endif()
