#include "rafter/benchmarks/measure/turns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "rafter/benchmarks/core/ranking.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

/// A long round lets the machine drift within it.
constexpr size_t most_in_a_group = 64;

void split_problem(std::vector<const planned_case*> cases, int64_t budget,
                   std::vector<turn_group>& groups) {
  // Cases on the same arrays go together.
  std::map<std::string, size_t> order;
  std::map<const planned_case*, size_t> rank;
  for (const auto* c : cases) rank[c] = order.emplace(c->storage(), order.size()).first->second;
  std::stable_sort(cases.begin(), cases.end(), [&](auto* a, auto* b) { return rank[a] < rank[b]; });

  const planned_case* common = cases.front();
  const int64_t common_bytes = common->task.allocated_bytes();
  groups.push_back({{common}});
  int64_t held = common_bytes;
  for (size_t i = 1; i < cases.size(); ++i) {
    const planned_case* c = cases[i];
    const int64_t own = rank[c] == 0 ? 0 : c->task.allocated_bytes();
    const int64_t more = rank[c] == rank[cases[i - 1]] ? 0 : own;
    const auto& last = groups.back();
    // Half of the memory is left to others, unless even two would then be too many.
    const bool fits =
        more == 0 || (!last.apart && held + more <= (held == common_bytes ? budget : budget / 2));
    if (fits && last.cases.size() < most_in_a_group) {
      held += more;
    } else {
      held = common_bytes + own;
      groups.push_back(held <= budget ? turn_group{{common}, true} : turn_group{{}, false, true});
    }
    groups.back().cases.push_back(c);
  }
}

}  // namespace

std::string planned_case::storage() const {
  if (!source->source->make_sharing) return source->name;
  // Each site touches its pages first.
  const site& at = task.where;
  return fmt::format("{} {} {} {} {} {} {} {} {}", source->source->layout, task.left,
                     format_shape(task.shape), task.pad, task.row_pad, task.field_pad,
                     at.threads.value_or(-1), at.cpu_node.value_or(-1),
                     at.memory_node.value_or(-1));
}

std::vector<turn_group> group_for_turns(const std::vector<planned_case>& cases, int64_t budget) {
  std::vector<std::vector<const planned_case*>> problems;
  std::map<std::string, size_t> place;
  for (const auto& c : cases) {
    const auto kernel = fmt::format("{}/{}", c.source->source->family, c.task.kernel.name);
    const auto [entry, is_new] =
        place.emplace(problem_name(kernel, c.source->axes), problems.size());
    (is_new ? problems.emplace_back() : problems[entry->second]).push_back(&c);
  }
  std::vector<turn_group> groups;
  for (const auto& same : problems) split_problem(same, budget, groups);
  return groups;
}

}  // namespace rafter
