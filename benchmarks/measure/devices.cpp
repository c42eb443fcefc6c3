#include "rafter/benchmarks/measure/devices.hpp"

#include <algorithm>

#include "rafter/benchmarks/host/sites.hpp"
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
    p.cores = p.facts.gpu ? 0 : static_cast<int>(threads.cores.size());
    p.capacity = threads.capacity;
    p.socket_numbers = threads.sockets;
    if (threads.unbound) p.labels.emplace_back("unbound_threads");
    if (threads.oversubscribed) p.labels.emplace_back("oversubscribed");
    if (from.build.debug) p.labels.emplace_back("debug_build");
    backends[i] = synchronise(world, std::move(backends[i]), p);
  }
}

size_t devices::index_of(const std::string& backend_name) const {
  return std::ranges::find(platforms, backend_name, &platform::backend) - platforms.begin();
}

std::unique_ptr<instance> make_at_site(const backend& device, const variant& source,
                                       const problem& task, const instance* owner) {
  const machine m = device.facts_at(task.where);
  device.move_to(task.where);
  if (owner != nullptr) return source.make_sharing(task, m, *owner);
  auto data = source.make(task, m);
  for (const auto array : data->host_arrays()) {
    if (task.where.memory_node) bind_pages(array, *task.where.memory_node);
  }
  return data;
}

std::optional<std::string> verify_at_site(const backend& device, instance& data,
                                          const site& where) {
  device.move_to(where);
  auto wrong = data.verify();
  for (const auto array : data.host_arrays()) {
    if (!wrong && where.memory_node) wrong = misplaced_pages(array, *where.memory_node);
  }
  return wrong;
}

}  // namespace rafter
