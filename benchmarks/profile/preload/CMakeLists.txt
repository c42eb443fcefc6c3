# The library that `rafter profile` and `rafter gate --as kokkos` put into a user's program. It links
# nothing of rafter, and no sanitizer's runtime, which that program would lack.
rafter_include_root(root)
add_library(rafter_tool_headers INTERFACE)
target_include_directories(rafter_tool_headers INTERFACE "$<BUILD_INTERFACE:${root}>")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(rafter_tool MODULE ${sources} ${rafter_system}/pages.cpp)
if(TARGET Zydis::Zydis AND rafter_system STREQUAL linux)
  target_sources(rafter_tool PRIVATE linux/windows.cpp)
  target_link_libraries(rafter_tool PRIVATE Zydis::Zydis)
else()
  target_sources(rafter_tool PRIVATE portable/windows.cpp)
endif()
target_link_libraries(rafter_tool PRIVATE rafter_tool_headers rafter_warnings Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(rafter_tool PRIVATE -O2 -fno-sanitize=all)
target_link_options(rafter_tool PRIVATE -fno-sanitize=all)
if(RAFTER_SANITIZE)
  target_compile_options(rafter_tool PRIVATE -fsanitize=undefined -fno-sanitize=vptr -fsanitize-undefined-trap-on-error)
endif()
set_target_properties(rafter_tool PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON INSTALL_RPATH "$ORIGIN"
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
