#include "rafter/benchmarks/kernels/builtin.hpp"

#include "parts.hpp"
#include "rafter/benchmarks/engine/runtime/runtime.hpp"
#include "rafter/benchmarks/kernels/latency.hpp"
#include "rafter/benchmarks/kernels/sparse.hpp"
#include "rafter/benchmarks/kernels/transfer.hpp"

namespace rafter {

catalogue builtin_catalogue() {
  catalogue all = make_catalogue();
  add_parts(all);
  sparse::add_all<device_target>(all);
  latency::add_all<device_target>(all);
#ifdef RAFTER_HAS_DEVICE
  sparse::add_all<host_target>(all);
  latency::add_all<host_target>(all);
  transfer::add_copies<device_target>(all);
#else
  all.absent["transfer"] = "transfer has nothing to measure, since this build has no GPU back end";
#endif
  add_spmv(all);
  add_halo(all);
  all.suite = {
      {"stream/copy", {{"impl", "plain,tuned"}}},
      {"stream/triad", {}},
      {"stream/dot", {{"impl", "plain,tuned"}}},
      {"fields/add3", {{"index", "linear,tuned"}}},
      {"fields/add3", {{"layout", "field_last"}, {"index", "cartesian,mdrange"}}},
      {"fields/add3",
       {{"layout", "field_last,field_first,separate"}, {"index", "tuned"}, {"fields", "8"}}},
      {"blocked/r1w1", {{"grid", "std,blk3d"}, {"halo", "0,4"}}},
      {"stencil/star7", {}},
      {"stencil/hotspot", {{"layout", "separate"}}},
      {"apps/lbm", {}},
  };
  return all;
}

}  // namespace rafter
