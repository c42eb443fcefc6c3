#include "rafter/benchmarks/measure/devices.hpp"

#include <algorithm>

#include "rafter/benchmarks/ranks/synchronised.hpp"

namespace rafter {

devices::devices(const catalogue& from, const start_options& options,
                 const std::vector<std::string>& names, const ranks& world) {
  const auto shared = share_node(world, options);
  world.together([&] {
    kokkos = from.start(shared);
    for (const auto& name : names) backends.push_back(kokkos->open(name));
  });
  for (size_t i = 0; i < names.size(); ++i) {
    const placement threads = backends[i]->threads();
    auto& p = platforms.emplace_back(
        platform{names[i], host_name(), backends[i]->facts(), threads.binding, {}, {}});
    if (threads.unbound) p.labels.emplace_back("unbound_threads");
    if (threads.oversubscribed) p.labels.emplace_back("oversubscribed");
    if (from.build.debug) p.labels.emplace_back("debug_build");
    backends[i] = synchronise(world, std::move(backends[i]), p);
  }
}

size_t devices::index_of(const std::string& backend_name) const {
  return std::ranges::find(platforms, backend_name, &platform::backend) - platforms.begin();
}

}  // namespace rafter
