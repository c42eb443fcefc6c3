# Compiler settings, and the rule that makes each folder a target.
add_library(rafter_warnings INTERFACE)
target_compile_options(rafter_warnings INTERFACE -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# Clang 19 blames the caller for a deprecated call inside GCC 12's std::stable_sort.
target_compile_options(rafter_warnings INTERFACE $<$<CXX_COMPILER_ID:Clang,IntelLLVM>:-Wno-deprecated-declarations>)
# A new compiler's new warning should not stop a user's first run.
if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_COMPILE_WARNING_AS_ERROR
   AND "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "^(GNU 12|Clang 19)\\.")
  set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
endif()

if(RAFTER_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(_GLIBCXX_ASSERTIONS KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK=)
endif()

# What code that holds kernels is compiled with.
set(rafter_instruction_set ${CMAKE_SYSTEM_PROCESSOR})
if(RAFTER_CPU_ARCH)
  set(rafter_instruction_set ${RAFTER_CPU_ARCH})
endif()
if(RAFTER_CPU_ARCH AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(rafter_cpu_flag -march=${RAFTER_CPU_ARCH})
elseif(RAFTER_CPU_ARCH AND NOT APPLE)
  set(rafter_cpu_flag -mcpu=${RAFTER_CPU_ARCH})
endif()
# Vector types reach SVE's registers only if their length is fixed. At 128 bits NEON is as wide.
set(sve_bits "${RAFTER_SVE_BITS}")
set(sve_file /proc/sys/abi/sve_default_vector_length)
if(sve_bits STREQUAL "" AND RAFTER_CPU_ARCH STREQUAL native AND EXISTS ${sve_file})
  file(STRINGS ${sve_file} sve_bytes)
  math(EXPR sve_bits "8 * ${sve_bytes}")
endif()
if(sve_bits GREATER 128)
  list(APPEND rafter_cpu_flag -msve-vector-bits=${sve_bits})
  string(APPEND rafter_instruction_set -sve${sve_bits})
endif()
set(rafter_kernel_flags -ffp-contract=fast -fno-math-errno ${rafter_cpu_flag})
if(CMAKE_CXX_COMPILER_ID STREQUAL IntelLLVM)
  # By default icpx assumes that there is no NaN, and verification looks for them.
  add_compile_options(-fp-model=precise)
  list(PREPEND rafter_kernel_flags -fp-model=precise -Wno-overriding-option)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC leaves a loop scalar once it needs over ten overlap checks, or if the point function is too long to
  # inline. Either would slow the baselines.
  list(APPEND rafter_kernel_flags --param=vect-max-version-for-alias-checks=64
    --param=max-inline-insns-single=3000 -Wno-psabi)
elseif(RAFTER_SANITIZE)
  # With every access checked in line, and in these ways too, kernels take six times as long to compile.
  list(APPEND rafter_kernel_flags -fsanitize-address-outline-instrumentation -fno-sanitize=null,object-size,pointer-overflow)
else()
  # Clang would call even a 27-point stencil's point function, rather than inline it.
  list(APPEND rafter_kernel_flags "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-mllvm -inline-threshold=2000>")
endif()
if(rafter_device STREQUAL CUDA AND NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # nvcc may only warn of a host call in device code, and then empty the kernel.
  list(APPEND rafter_kernel_flags --expt-relaxed-constexpr "SHELL:-Werror cross-execution-space-call")
endif()

# What the baselines need besides, and an application that only launches kernels is spared.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Lest it raise an exception that the source does not, GCC would keep a loop with a select scalar.
  # And in a file with every layout it would use up its budget for inlining, and then call a view for each
  # element, which costs a factor of ten.
  set(rafter_baseline_flags -fno-trapping-math --param=inline-unit-growth=1000)
else()
  # Their loops ask to be vectorised, which not every point function allows, and lattice Boltzmann's
  # takes over 500 checks for overlap.
  set(rafter_baseline_flags -Wno-pass-failed
    "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-mllvm -vectorize-memory-check-threshold=2048>")
endif()

# The subfolder that holds a folder's calls to the system.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT RAFTER_PORTABLE)
  set(rafter_system linux)
  set(rafter_other_system portable)
else()
  set(rafter_system portable)
  set(rafter_other_system linux)
endif()

# Sets VARIABLE to a folder below which the current folder's files lie by their path in the project,
# after "rafter/". Each has its own, so an include of a folder that a target does not link fails.
function(rafter_include_root variable)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE path)
  set(root "${PROJECT_BINARY_DIR}/include/${name}")
  cmake_path(GET path PARENT_PATH parent)
  file(MAKE_DIRECTORY "${root}/rafter/${parent}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${root}/rafter/${path}" SYMBOLIC)
  set(${variable} "${root}" PARENT_SCOPE)
endfunction()

# Makes the current folder the library rafter::NAME. Further arguments are sources from elsewhere.
function(rafter_folder)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  rafter_include_root(root)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/(${rafter_other_system}|preload|preload/[a-z]+)/[a-z_]+[.]cpp$")
  if(sources)
    add_library(rafter_${name} STATIC ${ARGN} ${sources})
    target_include_directories(rafter_${name} PUBLIC "$<BUILD_INTERFACE:${root}>")
    target_link_libraries(rafter_${name} PRIVATE $<BUILD_INTERFACE:rafter_warnings>)
  else()
    add_library(rafter_${name} INTERFACE)
    target_include_directories(rafter_${name} INTERFACE "$<BUILD_INTERFACE:${root}>")
  endif()
  set_target_properties(rafter_${name} PROPERTIES EXPORT_NAME ${name})
  add_library(rafter::${name} ALIAS rafter_${name})
endfunction()

# For a folder without kernels, where the time to build matters more than the time to run. The
# arguments go to target_link_libraries.
function(rafter_plain_folder)
  rafter_folder()
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  target_link_libraries(rafter_${name} ${ARGN} PRIVATE fmt::fmt)
  # Such builds are made anew in every CI job.
  if(RAFTER_SANITIZE OR RAFTER_SUBSET OR NOT RAFTER_KERNELS)
    target_compile_options(rafter_${name} PRIVATE -O0)
  else()
    target_compile_options(rafter_${name} PRIVATE -O1)
  endif()
  set_target_properties(rafter_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# Leaves the current folder's sources out of a build without kernels: those named, or after EXCEPT all others.
function(rafter_only_with_kernels)
  cmake_parse_arguments(given "" "" EXCEPT ${ARGN})
  set(sources ${given_UNPARSED_ARGUMENTS})
  if(given_EXCEPT)
    file(GLOB sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
    list(REMOVE_ITEM sources ${given_EXCEPT})
  endif()
  if(NOT RAFTER_KERNELS)
    set_source_files_properties(${sources} PROPERTIES HEADER_FILE_ONLY ON)
  endif()
endfunction()

# Compiles the files of FOLDER into TARGET, as the function `rafter::FUNCTION(name)`.
function(rafter_embed target function folder)
  file(GLOB paths CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})
  set(cases "")
  foreach(path IN LISTS paths)
    file(READ "${path}" text)
    cmake_path(GET path FILENAME name)
    string(APPEND cases "  if (name == \"${name}\") return R\"file(${text})file\";\n")
  endforeach()
  file(CONFIGURE OUTPUT ${function}.cpp @ONLY CONTENT "#include <string_view>
namespace rafter {
std::string_view @function@(std::string_view name) {
@cases@  return {};
}
}
")
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
endfunction()

# Takes sources whose speed a user feels out of a plain folder's unity build.
function(rafter_optimise)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS $<IF:$<BOOL:${RAFTER_SANITIZE}>,-O1,-O2>)
endfunction()
