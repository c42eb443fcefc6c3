#include "rafter/benchmarks/tune/tuner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {
namespace {

std::string without_axes(const std::string& name, const std::vector<std::string>& axes) {
  std::string kept;
  for (const auto& part : split(name, "/")) {
    if (std::find(axes.begin(), axes.end(), part.substr(0, part.find(':'))) == axes.end())
      kept += part + '/';
  }
  return kept;
}

/// From this machine and at this size, if there is one.
const tuned_case* find_winner(const std::vector<tuned_case>& records, const benchmark_case& c,
                              const std::vector<int64_t>& shape, const platform& on) {
  const tuned_case* best = nullptr;
  int best_fit = -1;
  for (const auto& r : records) {
    const auto same_without = [&](std::vector<std::string> axes) {
      // Format 1's first release stored a user's kernel on at least three fields.
      if (std::max(c.source->outline.stored_fields, c.outline.stored_fields) < 3 &&
          r.name.find("/fields:3/") != std::string::npos)
        axes.emplace_back("fields");
      return without_axes(r.name, axes) == without_axes(c.name, axes);
    };
    std::vector<std::string> incidental{"backend", "size", "shape"};
    for (const auto& parameter : r.defaults) incidental.push_back(parameter.first);
    if (!r.winner || r.backend != on.backend || !same_without(incidental)) continue;
    const int fit = (r.on_machine_of({c.name, on.backend, on.facts.name, on.facts.units}) ? 4 : 0) +
                    (same_without({"backend", "size", "shape"}) ? 1 : 0) +
                    (r.shape == shape ? 2 : 0);
    if (fit >= best_fit) std::tie(best, best_fit) = std::pair(&r, fit);
  }
  return best;
}

}  // namespace

bool apply_winner(const std::vector<tuned_case>& records, const std::string& file,
                  const std::function<void(const std::string&)>& warn, const benchmark_case& c,
                  const platform& on, problem& task) {
  const tuned_case* record = find_winner(records, c, task.shape, on);
  if (record == nullptr || !record->winner) return false;
  const auto& winner = record->winner->configuration;
  for (const auto& known : parameters(task, on.facts)) {
    const auto found = winner.find(known.name);
    const bool free = known.name != "sweeps" && !c.settings.contains(known.name);
    if (free && found != winner.end())
      task.tuning[known.name] = std::clamp(found->second, known.least, known.most);
  }
  if (record->device != on.facts.name || record->units != on.facts.units) {
    warn(fmt::format("'{}' is from another machine: {} with {} {}", file, record->device,
                     record->units, on.facts.gpu ? "multiprocessors" : "threads"));
  } else if (record->shape != task.shape) {
    warn(fmt::format("{} was tuned on a grid of another shape, {}", c.name,
                     format_shape(record->shape)));
  }
  return true;
}

}  // namespace rafter
