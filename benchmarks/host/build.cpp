#include "rafter/benchmarks/host/build.hpp"

#include "commit.hpp"
#include "rafter/benchmarks/host/hwloc.hpp"

namespace rafter {

build_info describe_build() {
  build_info build;
  build.version = RAFTER_VERSION;
  build.commit = RAFTER_COMMIT;
  build.libraries = {{"google_benchmark", RAFTER_BENCHMARK_VERSION}, {"hwloc", HWLOC_VERSION}};
  build.libraries["instruction_set"] = instruction_set();
  return build;
}

}  // namespace rafter
