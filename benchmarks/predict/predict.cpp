#include "rafter/benchmarks/predict/predict.hpp"

#include <algorithm>

#include "rafter/benchmarks/measure/case_record.hpp"
#include "rafter/benchmarks/select/plan.hpp"
#include "rafter/model/traffic.hpp"
#include "rafter/model/warp_work.hpp"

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

/// The worst |predicted / measured - 1| for this kind of case; docs/models.md has the sources.
/// Without one, the models give only a bound.
std::optional<double> known_error(const variant& v, const problem& task, const machine_sheet& sheet,
                                  bool cached) {
  const bool is_stream = v.kind == family_kind::stream && v.family == "stream";
  const bool on_rows = v.family == "fields" && task.contiguous();
  if (cached) return std::nullopt;
  if (!sheet.gpu()) {
    // A few cores read more slowly than they copy.
    if (is_stream) return task.kernel.sum ? 0.62 : 0.22;
    if (on_rows && (v.method == "tuned" || v.method == "linear")) return 0.25;
    return std::nullopt;
  }
  // Only NVIDIA's cards have been checked.
  if (!sheet.find("memory_latency") || sheet.find("warp_size") != 32) return std::nullopt;
  if (v.family == "blocked") return task.shape.size() == 3 && task.blocks.halo > 0 ? 1.03 : 0.11;
  if (is_stream || (on_rows && (v.method == "linear" || v.method == "tuned"))) return 0.06;
  if (on_rows && v.method == "cartesian_static") return 0.21;
  return std::nullopt;
}

case_result predict_case(const benchmark_case& c, const machine_sheet& sheet, const platform& on) {
  problem task = plan(c, on.facts);
  if (sheet.gpu() && c.source->layout == "aosoa") {
    // This build's blocks are as wide as suits its own back end.
    task.run = static_cast<int64_t>(sheet.need("warp_size"));
  }
  const work w = count_work(task, on.facts);
  const double bandwidth = serving_bandwidth(task, on);
  const double compute = sheet.need(task.element_bytes == 4 ? "f32_Gflops" : "f64_Gflops") * 1e9;
  counters models{{"roofline_seconds", std::max(w.moved_bytes / bandwidth, w.flops / compute)}};
  double seconds = models.at("roofline_seconds");
  const auto error = known_error(
      *c.source, task, sheet, touched_lines_bytes(task, on.facts) <= on.facts.last_level_bytes());
  if (error) models["prediction_error"] = *error;
  if (sheet.gpu() && sheet.find("memory_latency")) {
    hong_kim_gpu gpu(sheet);
    gpu.bytes_per_second = bandwidth;
    models["hong_kim_seconds"] =
        hong_kim(gpu, warp_work(task, c.source->method, sheet), false).seconds * passes(task);
    // Where it has not been checked, it may err to either side.
    if (error) seconds = std::max(seconds, models.at("hong_kim_seconds"));
  }

  auto s = with_counters(seconds, on.measured.bandwidth.back().bytes_per_second, task, w, on);
  for (const auto& [name, amount] : s.amounts) s.values[name] = amount / seconds;
  s.values.merge(models);
  case_result result = describe_case(c, task, on.facts);
  result.repetitions = {{seconds, s.values}};
  result.labels = {"predicted"};
  if (!error) result.labels.emplace_back("upper_bound");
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
