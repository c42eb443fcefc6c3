# The program, the libraries with their CMake package, the manual, and CPack's tarball of them.
include(CMakePackageConfigHelpers)
set(package_folder lib/cmake/rafter)

# Only what a kernel's templates need.
foreach(path IN LISTS rafter_headers)
  cmake_path(GET path PARENT_PATH folder)
  install(FILES benchmarks/${path} DESTINATION include/rafter/benchmarks/${folder})
endforeach()
install(DIRECTORY "${rafter_public_headers}/" DESTINATION include)
install(DIRECTORY layouts DESTINATION include/rafter FILES_MATCHING PATTERN *.hpp)
install(FILES model/halo_pattern.hpp model/integers.hpp model/kernel_info.hpp model/machine.hpp model/overlap.hpp model/problem.hpp
  model/traversal.hpp model/tuning.hpp DESTINATION include/rafter/model)

install(TARGETS rafter_layouts EXPORT layouts INCLUDES DESTINATION include)
install(TARGETS rafter_support rafter_model rafter_core rafter_host rafter_engine rafter_public_launch
  EXPORT launch ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
install(TARGETS rafter_ranks rafter_exchange rafter_public_halo EXPORT halo ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
foreach(name select measure results tune regress cluster profile predict report cli public_rafter)
  install(TARGETS rafter_${name} EXPORT libraries ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
endforeach()
foreach(set layouts launch halo libraries)
  install(EXPORT ${set} NAMESPACE rafter:: DESTINATION ${package_folder})
endforeach()
install(TARGETS rafter_tool DESTINATION lib/rafter)
install(DIRECTORY docs DESTINATION share/doc/rafter)
install(FILES README.md DESTINATION share/doc/rafter)

if(EXISTS "${debian_kokkos}/ready")
  install(TARGETS rafter DESTINATION lib/rafter)
  install(CODE "execute_process(COMMAND \"${PROJECT_SOURCE_DIR}/scripts/debian-bundle\"
    \"${PROJECT_BINARY_DIR}\" \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\" COMMAND_ERROR_IS_FATAL ANY)")
else()
  set(kokkos_hint "${Kokkos_DIR}")
  set_target_properties(rafter PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS rafter DESTINATION bin)
endif()

if(MPI_CXX_FOUND)
  set(with_mpi ON)
else()
  set(with_mpi OFF)
endif()
configure_file(cmake/rafterConfig.cmake.in package/rafterConfig.cmake @ONLY)
write_basic_package_version_file(package/rafterConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION ${package_folder})
install(FILES cmake/commit.cmake cmake/hwloc.cmake cmake/program.cmake DESTINATION ${package_folder})

string(JOIN - CPACK_PACKAGE_FILE_NAME rafter ${PROJECT_VERSION} ${CMAKE_SYSTEM_NAME} ${rafter_instruction_set} ${RAFTER_DEVICE})
string(TOLOWER "${CPACK_PACKAGE_FILE_NAME}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_GENERATOR TGZ)
include(CPack)
