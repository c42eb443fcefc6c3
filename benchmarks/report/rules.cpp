// The run rules of docs/procurement.md, as far as a file shows them.
#include <algorithm>

#include "rafter/benchmarks/core/grouping.hpp"
#include "rafter/benchmarks/report/offers.hpp"

namespace rafter {
namespace {

void check_run(const run_result& run, size_t p, std::set<std::string>& broken) {
  const auto cases = cases_of(run, p);
  const machine& m = run.platforms[p].facts;
  const auto any = [&](const auto& test) { return std::ranges::any_of(cases, test); };
  const auto labelled = [&](const char* label) {
    return std::ranges::count(run.platforms[p].labels, label) > 0 ||
           any([&](const auto* c) { return std::ranges::count(c->labels, label) > 0; });
  };
  const auto is_small = [&](const case_result* c) {
    const double ranks = static_cast<double>(std::max<size_t>(1, run.platforms[p].ranks.size()));
    return c->family == "stream" && !c->shape.empty() &&
           ranks * static_cast<double>(c->shape[0]) * (c->axis_text("type") == "f32" ? 4 : 8) <
               4.0 * static_cast<double>(m.last_level_bytes());
  };
  const auto has_size = [](const case_result* c) {
    return c->family != "latency" && !(c->axis_text("size") + c->axis_text("shape")).empty();
  };
  for (const auto& [is_broken, rule] :
       {std::pair{run.build.commit.ends_with("dirty"), "Build: the source was changed"},
        {run.build.debug || labelled("debug_build"),
         "Build: it has debugging checks or no optimisation"},
        {any(is_small), "Sizes: stream's arrays are under four times the last-level caches"},
        {labelled("scaled_down") || any(has_size), "Sizes: some are not the suite's own"},
        {labelled("unbound_threads") || labelled("oversubscribed") || labelled("shared_cores"),
         "Binding: threads were unbound or shared cores"},
        {labelled("busy"), "Idle machine: other work competed"},
        {run.partial, "Result: the run was interrupted"},
        {any([](const auto* c) { return c->error.has_value(); }), "Result: a case failed"}}) {
    if (is_broken) broken.insert(rule);
  }
}

}  // namespace

std::vector<std::string> broken_rules(const report_data& all, size_t platform) {
  const auto& on = all.platforms[platform];
  if (on.kind == origin::predicted) return {"Suite: there is only a prediction"};
  std::set<std::string> broken;
  std::set<std::string> families;
  for (const auto& [run, places] : all.runs) {
    const auto p = static_cast<size_t>(std::ranges::find(places, platform) - places.begin());
    if (p == places.size()) continue;
    check_run(run, p, broken);
    for (const auto* c : run.suite ? cases_of(run, p) : case_group()) families.insert(c->family);
  }
  for (const auto& e : all.entries) {
    if (e.platform != platform || on.kind != origin::imported) continue;
    if (e.field_bytes > 0 && static_cast<double>(e.field_bytes) < 4 * on.cache_bytes)
      broken.insert("Sizes: stream's arrays are under four times the last-level caches");
    if (e.rate == 0) broken.insert("Result: a case failed");
  }
  if (!std::ranges::includes(families,
                             std::set<std::string>{"apps", "latency", "sparse", "stream"}))
    broken.insert(on.kind == origin::imported ? "Suite: there is only another benchmark's log"
                                              : "Suite: the whole procurement suite was not run");
  return {broken.begin(), broken.end()};
}

}  // namespace rafter
