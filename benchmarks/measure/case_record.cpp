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
  sample s{seconds, {{metric::roof_bytes_per_second, roof}}, {{metric::items_per_second, w.items}}};
  if (w.useful_bytes > 0) {
    s.amounts[metric::bytes_per_second] = s.values[metric::useful_bytes] = w.useful_bytes;
  } else {
    s.values[metric::latency_seconds] = seconds / w.items;
  }
  if (task.stated && w.moved_bytes == 0) {
    // What could have been moved in that time.
    if (task.footprint_bytes() == 0) s.values[metric::break_even_bytes] = seconds * roof / w.items;
    return s;
  }
  s.values[metric::moved_bytes] = w.moved_bytes;
  s.values[metric::flops] = w.flops;
  s.values[metric::roofline_efficiency] =
      roofline_seconds(w, roof, on.measured.flops_per_second(task.element_bytes)) / seconds;
  const auto& peak = on.facts.peak_bytes_per_second;
  if (peak) s.amounts[metric::peak_efficiency] = w.useful_bytes / *peak;
  if (task.traversal->overlaps || task.pattern) {
    s.values[metric::redundancy] = w.redundancy();
    s.amounts[metric::touched_bytes_per_second] = w.touched_bytes;
    if (peak) s.amounts[metric::touched_peak_efficiency] = w.touched_bytes / *peak;
  }
  return s;
}

void settle_efficiency(case_result& c, double flops_per_second) {
  if (!c.has(metric::roofline_efficiency)) return;
  for (auto& r : c.repetitions) {
    const work w{.useful_bytes = r.values.at(metric::useful_bytes),
                 .flops = r.values.at(metric::flops)};
    r.values[metric::roofline_efficiency] =
        roofline_seconds(w, r.values.at(metric::roof_bytes_per_second), flops_per_second) /
        r.seconds;
  }
  // A case as fast as the roof's own probe scatters by a few percent around it.
  if (c.median().values.at(metric::roofline_efficiency) > 1.05) c.labels.emplace_back("above_roof");
}

}  // namespace rafter
