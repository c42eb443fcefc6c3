rafter_folder()
target_link_libraries(rafter_engine PUBLIC rafter::core rafter::layouts PRIVATE rafter::host)
target_compile_options(rafter_engine PUBLIC ${rafter_kernel_flags})
# Reading Kokkos's headers takes longer than compiling these files. The probes stay apart, since what
# a compiler inlines depends on the size of the file.
set_target_properties(rafter_engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(runtime/roof_probes.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT RAFTER_INTRINSICS)
  target_compile_definitions(rafter_engine PUBLIC RAFTER_NO_INTRINSICS)
endif()
if(RAFTER_SUBSET)
  target_compile_definitions(rafter_engine PUBLIC RAFTER_SUBSET)
endif()

# Options may depend on the configuration or the language, so they are known only when generating.
set(configurations ${CMAKE_CONFIGURATION_TYPES} ${CMAKE_BUILD_TYPE})
list(REMOVE_DUPLICATES configurations)
set(flags ${CMAKE_CXX_FLAGS})
foreach(configuration IN LISTS configurations)
  string(TOUPPER "${configuration}" upper)
  list(APPEND flags "$<$<CONFIG:${configuration}>:${CMAKE_CXX_FLAGS_${upper}}>")
endforeach()
get_directory_property(common_flags COMPILE_OPTIONS)
string(REPLACE "SHELL:" "" flags "${flags};${common_flags};${rafter_kernel_flags};${rafter_baseline_flags}")
set_target_properties(rafter_engine PROPERTIES RAFTER_FLAGS "${flags}")
file(GENERATE OUTPUT flags$<CONFIG>/build_flags.hpp CONTENT "\
#define RAFTER_COMPILER \"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\"
#define RAFTER_FLAGS R\"flags($<JOIN:$<GENEX_EVAL:$<TARGET_PROPERTY:RAFTER_FLAGS>>, >)flags\"
" CONDITION $<COMPILE_LANGUAGE:CXX> TARGET rafter_engine)
target_include_directories(rafter_engine PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/flags$<CONFIG>")
