rafter_folder(engine
  audit.cpp gpu.cpp instance.cpp reference_tile.cpp roof_probes.cpp runtime.cpp verifier.cpp)
target_link_libraries(rafter_engine PUBLIC rafter::harness rafter::layouts)
target_compile_options(rafter_engine PUBLIC ${rafter_kernel_flags})
if(NOT RAFTER_INTRINSICS)
  target_compile_definitions(rafter_engine PUBLIC RAFTER_NO_INTRINSICS)
endif()
if(RAFTER_SUBSET)
  target_compile_definitions(rafter_engine PUBLIC RAFTER_SUBSET)
endif()

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
get_directory_property(common_flags COMPILE_OPTIONS)
string(JOIN " " flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${common_flags} ${rafter_kernel_flags})
string(REPLACE "SHELL:" "" flags "${flags}")
file(CONFIGURE OUTPUT build_flags.hpp CONTENT [[
#define RAFTER_COMPILER "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
#define RAFTER_FLAGS "${flags}"
]] ESCAPE_QUOTES)
target_include_directories(rafter_engine PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
