foreach(folder results harness report cli engine kernels)
  add_subdirectory(${folder})
endforeach()

add_executable(rafter main.cpp)
target_link_libraries(rafter PRIVATE rafter::cli rafter::kernels rafter_warnings)
set_target_properties(rafter PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
