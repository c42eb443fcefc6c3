#include "rafter/benchmarks/predict/predict.hpp"

#include <algorithm>

#include "rafter/benchmarks/core/family.hpp"
#include "rafter/benchmarks/measure/case_record.hpp"
#include "rafter/benchmarks/select/plan.hpp"
#include "rafter/model/hong_kim.hpp"
#include "rafter/model/traffic.hpp"

namespace rafter {
namespace {

/// Below this, starting a kernel takes much of its time, and neither model knows that.
constexpr double brief_seconds = 10e-6;

/// The roof of the nearest level that holds the case, where the sheet has one.
double serving_bandwidth(const problem& task, const platform& on) {
  for (const auto& cache : on.facts.caches) {
    for (const auto& roof : on.measured.bandwidth) {
      if (roof.level == cache.name() && touched_lines_bytes(task, on.facts) <= cache.bytes)
        return roof.bytes_per_second;
    }
  }
  return on.measured.bandwidth.back().bytes_per_second;
}

/// 0 where the models have not been checked, and so give only a bound.
double known_error(const variant& v, const problem& task, const machine_sheet& sheet,
                   const machine& m) {
  const family_description& family = *v.description;
  // Of GPUs, only NVIDIA's have been checked, and no family that a user has named.
  const bool checked =
      v.family == family.name && family.prediction_error != nullptr &&
      (!sheet.gpu() || (sheet.find("memory_latency") && sheet.find("warp_size") == 32));
  return checked && touched_lines_bytes(task, m) > m.last_level_bytes()
             ? family.prediction_error(v, task, sheet.gpu())
             : 0;
}

case_result predict_case(const benchmark_case& c, const machine_sheet& sheet, const platform& on) {
  problem task = plan(c, on.facts);
  if (sheet.gpu() && c.source->layout == "aosoa" && !task.contiguous()) {
    // This build's blocks are as wide as suits its own back end.
    task.run = static_cast<int64_t>(sheet.need("warp_size"));
  }
  const work w = count_work(task, on.facts);
  const double bandwidth = serving_bandwidth(task, on);
  const double compute = sheet.need(task.element_bytes == 4 ? "f32_Gflops" : "f64_Gflops") * 1e9;
  counters models{
      {metric::roofline_seconds, std::max(w.moved_bytes / bandwidth, w.flops / compute)}};
  double seconds = models.at(metric::roofline_seconds);
  const double error = known_error(*c.source, task, sheet, on.facts);
  if (error > 0) models[metric::prediction_error] = error;
  if (sheet.gpu() && sheet.find("memory_latency")) {
    hong_kim_gpu gpu(sheet);
    gpu.bytes_per_second = bandwidth;
    models[metric::hong_kim_seconds] =
        hong_kim(gpu, warp_work(task, c.source->method, sheet), false).seconds * passes(task);
    // Where it has not been checked, it may err to either side.
    if (error > 0) seconds = std::max(seconds, models.at(metric::hong_kim_seconds));
  }

  auto s = with_counters(seconds, on.measured.bandwidth.back().bytes_per_second, task, w, on);
  for (const auto& [name, amount] : s.amounts) s.values[name] = amount / seconds;
  s.values.merge(models);
  case_result result = describe_case(c, task, on.facts);
  result.repetitions = {{seconds, s.values}};
  result.labels = {"predicted"};
  if (error == 0) result.labels.emplace_back("upper_bound");
  if (in_cache(task, on.facts)) result.labels.emplace_back("in_cache");
  if (seconds < brief_seconds) result.labels.emplace_back("brief");
  return result;
}

}  // namespace

run_result predict(const catalogue& from, const std::vector<benchmark_case>& cases,
                   const machine_sheet& sheet) {
  run_result run = begin_run(from);
  run.predicted = true;
  run.build.debug = false;
  run.platforms = {{"predicted", "", sheet.facts(), "none", sheet.limits(), {"predicted"}}};
  if (sheet.has_estimated_roofs()) run.platforms.front().labels.emplace_back("estimated_roofs");
  for (const auto& c : cases) run.cases.push_back(predict_case(c, sheet, run.platforms.front()));
  return run;
}

}  // namespace rafter
