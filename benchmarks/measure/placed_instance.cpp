#include "rafter/benchmarks/measure/placed_instance.hpp"

#include "rafter/benchmarks/host/sites.hpp"

namespace rafter {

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
