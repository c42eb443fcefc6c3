# The names that users' programs include and link.
set(rafter_public_headers "${PROJECT_BINARY_DIR}/include/public")
foreach(header rafter.hpp launch.hpp halo.hpp)
  file(CONFIGURE OUTPUT "${rafter_public_headers}/rafter/${header}"
    CONTENT "#include \"rafter/benchmarks/${header}\"\n")
endforeach()

# The headers below benchmarks/ that a kernel's templates need.
file(GLOB_RECURSE rafter_headers RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS engine/*.hpp)
list(FILTER rafter_headers EXCLUDE REGEX "/(verify/.*|case_data|device|roof_probes)\\.hpp")
set(rafter_headers ${rafter_headers} rafter.hpp launch.hpp cli/main.hpp core/catalogue.hpp core/variant.hpp
  core/build_info.hpp halo.hpp exchange/exchange.hpp ranks/transport.hpp ranks/mpi_transport.hpp PARENT_SCOPE)
set(rafter_public_headers "${rafter_public_headers}" PARENT_SCOPE)

set(top "${PROJECT_BINARY_DIR}/include/top")
file(MAKE_DIRECTORY "${top}/rafter/benchmarks")
foreach(header rafter.hpp launch.hpp halo.hpp)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${header}" "${top}/rafter/benchmarks/${header}" SYMBOLIC)
endforeach()

# rafter::NAME, which only links others.
function(rafter_interface name)
  add_library(rafter_public_${name} INTERFACE)
  target_include_directories(rafter_public_${name} INTERFACE
    "$<BUILD_INTERFACE:${rafter_public_headers}>" "$<BUILD_INTERFACE:${top}>")
  target_link_libraries(rafter_public_${name} INTERFACE ${ARGN})
  set_target_properties(rafter_public_${name} PROPERTIES EXPORT_NAME ${name})
  add_library(rafter::${name} ALIAS rafter_public_${name})
endfunction()

rafter_interface(rafter rafter::cli rafter::engine)
target_compile_options(rafter_public_rafter INTERFACE ${rafter_baseline_flags})
rafter_interface(launch rafter::engine)
# An application that names no build type still expects the measured speed.
target_compile_options(rafter_public_launch INTERFACE "$<$<CONFIG:>:-O3>")
rafter_interface(halo rafter::exchange)
if(MPI_CXX_FOUND)
  target_link_libraries(rafter_public_halo INTERFACE MPI::MPI_CXX)
  target_compile_definitions(rafter_public_halo INTERFACE RAFTER_MPI)
endif()
