#include "rafter/benchmarks/select/procurement.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "rafter/benchmarks/core/family.hpp"
#include "rafter/benchmarks/host/sites.hpp"
#include "rafter/benchmarks/select/plan.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {

suite_parts procurement_suite(int threads) {
  const int64_t largest_chase = std::clamp(describe_host(1).memory_bytes / 8, 16 * KiB, 128 * MiB);
  suite_parts suite{{{"stream", {}},
                     {"apps/lbm", {}},
                     {"apps/wave", {}},
                     {"apps/hdiff", {}},
                     {"apps/vadv", {}},
                     {"apps/boris", {}},
                     {"apps/gradient", {}},
                     {"sparse/gather", {}},
                     {"sparse/scatter", {}},
                     {"latency/chase", {{"size", "16KiB.." + format_size(largest_chase)}}},
                     {"latency", {}},
                     {"transfer", {}},
                     {"spmv", {}},
                     {"halo/exchange", {}},
                     {"halo/star7", {{"impl", "tuned"}, {"fields", "5"}, {"scaling", "weak"}}}}};
  if (threads == 0) {
    suite.skipped.emplace_back(
        "scaling and NUMA nodes are of the CPU; add its back end to --backend");
    return suite;
  }
  // Doublings for the rise, and eighths for where it levels off.
  std::set<int> counts;
  for (int n = 1; n < threads; n *= 2) counts.insert(n);
  for (int eighths = 1; eighths <= 8; ++eighths) counts.insert(std::max(1, threads * eighths / 8));
  if (counts.size() > 1) {
    suite.entries.push_back(
        {"stream/triad",
         {{"impl", "tuned"}, {"threads", fmt::format("{}", fmt::join(counts, ","))}}});
  } else {
    suite.skipped.emplace_back("there is no scaling to measure with one thread");
  }
  if (memory_nodes().size() < 2) {
    suite.skipped.emplace_back("there is no NUMA matrix to measure with one NUMA node");
  } else if (user_chose_binding()) {
    suite.skipped.emplace_back("the NUMA matrix needs OMP_PROC_BIND and OMP_PLACES to be unset");
  } else {
    for (const auto* word : {"stream/triad", "latency/chase"})
      suite.entries.push_back(
          {word, {{"impl", "tuned"}, {"cpu_node", "all"}, {"memory_node", "all"}}});
  }
  return suite;
}

bool is_scaled_down(const benchmark_case& c, const problem& task, const machine& m) {
  const size_rule rule = c.source->description->rule;
  // A user's pattern or matrix has a size of its own.
  if (!c.by_rules || rule == size_rule::none || c.outline.pattern || c.outline.matrix) return false;
  if (rule == size_rule::each_array)
    return task.points() * task.element_bytes < least_array_bytes(m);
  return (rule == size_rule::footprint || !c.size) &&
         task.footprint_bytes() < wanted_footprint(m, true) / 10 * 9;
}

bool keeps_size_rule(const run_result& run) {
  const auto is_stream = [](const case_result& c) { return c.family == stream_family.name; };
  return std::ranges::any_of(run.cases, is_stream) &&
         std::ranges::none_of(run.cases, [&](const auto& c) {
           return is_stream(c) && (c.error || std::ranges::count(c.labels, "scaled_down") > 0);
         });
}

}  // namespace rafter
