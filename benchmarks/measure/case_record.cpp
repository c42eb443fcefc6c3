#include "rafter/benchmarks/measure/case_record.hpp"

#include <fmt/chrono.h>

#include <ctime>

#include "rafter/model/traffic.hpp"

namespace rafter {

run_result begin_run(const catalogue& from) {
  return {.date = fmt::format("{:%FT%T}+00:00", fmt::gmtime(std::time(nullptr))),
          .build = from.build};
}

case_result describe_case(const benchmark_case& c, const problem& task, const machine& m) {
  case_result result;
  result.name = c.name;
  result.family = c.source->family;
  result.kernel = task.kernel.name;
  result.axes = c.axes;
  result.shape = task.shape;
  result.storage = task.storage();
  result.footprint_bytes = touched_lines_bytes(task, m);
  result.steps = task.kernel.steps;
  result.tuning = task.tuning;
  result.wording = c.wording;
  return result;
}

sample with_counters(double seconds, double roof, const problem& task, const work& w,
                     const platform& on) {
  if (task.stated && w.moved_bytes == 0) {
    sample s{seconds, {{"roof_bytes_per_second", roof}}, {{"items_per_second", w.items}}};
    if (w.useful_bytes > 0)
      s.amounts["bytes_per_second"] = s.values["useful_bytes"] = w.useful_bytes;
    // What one rank could have moved in that time.
    if (task.footprint_bytes() == 0) s.values["break_even_bytes"] = seconds * roof / w.items;
    return s;
  }
  const double ideal = roofline_seconds(w, roof, on.measured.flops_per_second(task.element_bytes));
  sample s{seconds,
           {{"useful_bytes", w.useful_bytes},
            {"moved_bytes", w.moved_bytes},
            {"flops", w.flops},
            {"roof_bytes_per_second", roof},
            {"roofline_efficiency", ideal / seconds}},
           {{"bytes_per_second", w.useful_bytes}, {"items_per_second", w.items}}};
  const auto& peak = on.facts.peak_bytes_per_second;
  if (peak) s.amounts["peak_efficiency"] = w.useful_bytes / *peak;
  if (task.traversal == traversal_kind::overlapped || task.pattern) {
    s.values["redundancy"] = w.redundancy();
    s.amounts["touched_bytes_per_second"] = w.touched_bytes;
    if (peak) s.amounts["touched_peak_efficiency"] = w.touched_bytes / *peak;
  }
  return s;
}

void settle_efficiency(case_result& c, double flops_per_second) {
  if (!c.has("roofline_efficiency")) return;
  for (auto& r : c.repetitions) {
    const work w{.useful_bytes = r.values.at("useful_bytes"), .flops = r.values.at("flops")};
    r.values["roofline_efficiency"] =
        roofline_seconds(w, r.values.at("roof_bytes_per_second"), flops_per_second) / r.seconds;
  }
  // A case as fast as the roof's own probe scatters by a few percent around it.
  if (c.median().values.at("roofline_efficiency") > 1.05) c.labels.emplace_back("above_roof");
}

}  // namespace rafter
