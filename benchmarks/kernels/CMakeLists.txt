# Each family is compiled once for each target and type, in a file of its own, so that the parts
# build in parallel. parts.hpp calls them all, since a linker would drop what registers itself.
set(targets device_target)
if(rafter_device)
  list(APPEND targets host_target)
endif()

foreach(family stream fields blocked stencil apps)
  set(types float double)
  if(RAFTER_SUBSET AND family MATCHES "fields|blocked")
    set(types float)
  elseif(RAFTER_SUBSET AND family MATCHES "stencil|apps")
    set(types double)
  endif()
  foreach(target IN LISTS targets)
    # nvcc alone reads the host's code differently from a CPU build.
    if(RAFTER_SUBSET AND target STREQUAL host_target AND NOT rafter_device STREQUAL CUDA
       AND NOT family MATCHES "stream|stencil")
      continue()
    endif()
    foreach(type IN LISTS types)
      set(part ${family}_${target}_${type})
      file(CONFIGURE OUTPUT ${part}.cpp CONTENT [[
#include "rafter/benchmarks/kernels/${family}.hpp"
namespace rafter {
void add_${part}(catalogue& to) { ${family}::add_all<${target}, ${type}>(to); }
}
]])
      # Built in the reverse order, which starts the longest first.
      list(PREPEND sources "${CMAKE_CURRENT_BINARY_DIR}/${part}.cpp")
      string(APPEND declarations "void add_${part}(catalogue& to);\n")
      string(APPEND calls "  add_${part}(to);\n")
    endforeach()
  endforeach()
endforeach()
file(CONFIGURE OUTPUT parts.hpp CONTENT [[
#include "rafter/benchmarks/core/catalogue.hpp"
namespace rafter {
${declarations}inline void add_parts(catalogue& to) {
${calls}}
}
]])

rafter_folder(${sources})
target_include_directories(rafter_kernels PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(rafter_kernels PUBLIC rafter::core PRIVATE rafter::engine rafter::exchange rafter::host rafter::matrix_market)
target_compile_options(rafter_kernels PRIVATE ${rafter_baseline_flags})
if(TARGET Kokkos::kokkoskernels)
  target_link_libraries(rafter_kernels PRIVATE Kokkos::kokkoskernels)
  target_compile_definitions(rafter_kernels PRIVATE RAFTER_KOKKOS_KERNELS)
endif()
