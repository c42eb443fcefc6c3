# Each dependency is taken as installed, else from a pinned archive.
include(FetchContent)

# Further arguments go to FetchContent_Declare.
function(rafter_download name url sha256)
  if(RAFTER_DOWNLOADS)
    cmake_path(GET url FILENAME archive)
    set(url "${RAFTER_DOWNLOADS}/${archive}")
  endif()
  message(STATUS "${name} is not installed: taking ${url}")
  # Its warnings are not ours to mend.
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
  # CMake 3.25.1 would take a later SYSTEM for part of the value before it.
  FetchContent_Declare(${name} SYSTEM URL "${url}" URL_HASH SHA256=${sha256} ${ARGN})
  FetchContent_MakeAvailable(${name})
endfunction()

set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
if(APPLE)
  # Homebrew keeps libomp out of the default search path.
  execute_process(COMMAND brew --prefix libomp OUTPUT_VARIABLE libomp OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND CMAKE_PREFIX_PATH "${libomp}")
endif()

if(RAFTER_KERNELS)
  include(${CMAKE_CURRENT_LIST_DIR}/kokkos.cmake)
endif()

find_package(CLI11 2.1 QUIET)
if(NOT CLI11_FOUND)
  rafter_download(CLI11 https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.4.2.tar.gz
    f2d893a65c3b1324c50d4e682c0cdc021dd0477ae2c048544f39eed6654b699a)
endif()

find_package(fmt 9 QUIET)
if(NOT fmt_FOUND)
  set(FMT_INSTALL ON)
  rafter_download(fmt https://github.com/fmtlib/fmt/releases/download/12.1.0/fmt-12.1.0.zip
    695fd197fa5aff8fc67b5f2bbc110490a875cdf7a41686ac8512fb480fa8ada7)
endif()

find_path(RAPIDJSON_INCLUDE_DIR rapidjson/document.h HINTS "${PROJECT_BINARY_DIR}/debian-kokkos/usr/include")
if(RAPIDJSON_INCLUDE_DIR)
  # The last release, 1.1.0, does not compile with GCC 14 or Clang 19, unless it has been patched.
  try_compile(rapidjson_compiles SOURCE_FROM_CONTENT check.cpp "#include <rapidjson/document.h>\nint main() {}"
    CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${RAPIDJSON_INCLUDE_DIR}")
endif()
if(NOT rapidjson_compiles)
  rafter_download(rapidjson
    https://github.com/Tencent/rapidjson/archive/06d58b9e848c650114556a23294d0b6440078c61.tar.gz
    30d28bbe0bfff9d8dc5d3cf62799b6ee550499cc1520e44bdece81e002480d19 SOURCE_SUBDIR include)
  FetchContent_GetProperties(rapidjson)
  set(RAPIDJSON_INCLUDE_DIR "${rapidjson_SOURCE_DIR}/include")
endif()
add_library(rafter_rapidjson INTERFACE IMPORTED)
target_include_directories(rafter_rapidjson INTERFACE "${RAPIDJSON_INCLUDE_DIR}")
if(RAFTER_SANITIZE)
  # Its stack adds to a null pointer before it first grows.
  target_compile_options(rafter_rapidjson INTERFACE $<$<CXX_COMPILER_ID:Clang,AppleClang>:-fno-sanitize=pointer-overflow>)
endif()

find_path(PCRE2_INCLUDE_DIR pcre2.h)
find_library(PCRE2_LIBRARY pcre2-8)
add_library(rafter_pcre2 INTERFACE IMPORTED)
if(PCRE2_INCLUDE_DIR AND PCRE2_LIBRARY)
  target_include_directories(rafter_pcre2 INTERFACE "${PCRE2_INCLUDE_DIR}")
  target_link_libraries(rafter_pcre2 INTERFACE "${PCRE2_LIBRARY}")
else()
  set(PCRE2_BUILD_PCRE2GREP OFF)
  set(PCRE2_BUILD_TESTS OFF)
  set(PCRE2_SHOW_REPORT OFF)
  set(PCRE2_STATIC_PIC ON)
  rafter_download(pcre2 https://github.com/PCRE2Project/pcre2/releases/download/pcre2-10.46/pcre2-10.46.tar.gz
    8d28d7f2c3b970c3a4bf3776bcbb5adfc923183ce74bc8df1ebaad8c1985bd07)
  # It only matches names, so the time to build matters more.
  target_compile_options(pcre2-8-static PRIVATE -O0)
  target_link_libraries(rafter_pcre2 INTERFACE pcre2-8-static)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/hwloc.cmake)
find_package(Threads REQUIRED)

if(NOT RAFTER_KERNELS)
  return()
endif()

find_package(benchmark 1.7.1 QUIET)
if(NOT benchmark_FOUND)
  set(BENCHMARK_ENABLE_TESTING OFF)
  set(BENCHMARK_ENABLE_WERROR OFF)
  set(BENCHMARK_INSTALL_DOCS OFF)
  rafter_download(benchmark https://github.com/google/benchmark/archive/v1.9.5.tar.gz
    9631341c82bac4a288bef951f8b26b41f69021794184ece969f8473977eaa340)
endif()

set(debian_market "${PROJECT_BINARY_DIR}/debian-matrix-market")
set(market_header fast_matrix_market/fast_matrix_market.hpp)
find_path(FAST_MATRIX_MARKET_INCLUDE_DIR ${market_header} HINTS "${debian_market}/include")
if(NOT FAST_MATRIX_MARKET_INCLUDE_DIR AND NOT RAFTER_DOWNLOADS AND EXISTS /etc/debian_version)
  execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/debian-matrix-market" "${debian_market}")
  find_path(FAST_MATRIX_MARKET_INCLUDE_DIR ${market_header} HINTS "${debian_market}/include")
endif()
if(NOT FAST_MATRIX_MARKET_INCLUDE_DIR)
  rafter_download(fast_matrix_market
    https://github.com/alugowski/fast_matrix_market/archive/b6172c96ef73d16b2c10917373bacec1a7583a31.tar.gz
    02dff7b419d94378bd93cec3a05cf6184f073d5a6d47c75495c71cc0987ebb31 SOURCE_SUBDIR include)
  FetchContent_GetProperties(fast_matrix_market)
  set(FAST_MATRIX_MARKET_INCLUDE_DIR "${fast_matrix_market_SOURCE_DIR}/include")
endif()
add_library(rafter_fast_matrix_market INTERFACE IMPORTED)
target_include_directories(rafter_fast_matrix_market INTERFACE "${FAST_MATRIX_MARKET_INCLUDE_DIR}")
target_link_libraries(rafter_fast_matrix_market INTERFACE Threads::Threads)

# It decodes the instructions of a profiled kernel.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT RAFTER_PORTABLE)
  find_package(zydis 4 QUIET CONFIG)
  if(NOT zydis_FOUND)
    rafter_download(zydis https://github.com/zyantific/zydis/releases/download/v4.1.0/zydis-amalgamated.tar.gz
      aa9b82be3a37a2998bd8e16cf583bbf2b6c3d80e97dc20504169dc32ca1ced59)
    FetchContent_GetProperties(zydis)
    enable_language(C)
    add_library(rafter_zydis STATIC "${zydis_SOURCE_DIR}/Zydis.c")
    # The archive has one header in place of a folder.
    file(CONFIGURE OUTPUT "${zydis_SOURCE_DIR}/Zydis/Zydis.h" CONTENT "#include <Zydis.h>\n")
    target_include_directories(rafter_zydis SYSTEM PUBLIC "${zydis_SOURCE_DIR}")
    target_compile_definitions(rafter_zydis PUBLIC ZYDIS_STATIC_BUILD ZYCORE_STATIC_BUILD)
    set_target_properties(rafter_zydis PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
      COMPILE_WARNING_AS_ERROR OFF)
    add_library(Zydis::Zydis ALIAS rafter_zydis)
  endif()
endif()

if(RAFTER_MPI AND NOT CMAKE_CROSSCOMPILING)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3 QUIET COMPONENTS CXX)
endif()
if(NOT MPI_CXX_FOUND)
  message(STATUS "MPI is not used: rafter will not run under a launcher")
endif()

if(RAFTER_TESTS)
  find_package(GTest 1.12 QUIET CONFIG)
  if(NOT TARGET GTest::gmock)
    set(INSTALL_GTEST OFF)
    rafter_download(googletest
      https://github.com/google/googletest/releases/download/v1.15.2/googletest-1.15.2.tar.gz
      7b42b4d6ed48810c5362c265a17faebe90dc2373c885e5216439d37927f02926)
  endif()
endif()
