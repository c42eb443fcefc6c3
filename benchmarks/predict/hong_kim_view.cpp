#include "rafter/benchmarks/predict/views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {

output hong_kim_output(const hong_kim_input& input, bool classic) {
  const auto t = hong_kim(hong_kim_gpu(input.gpu), input.kernel, classic);
  struct term {
    const char* symbol;
    const char* key;
    double value;
    const char* meaning;
  };
  const std::vector<term> terms{
      {"", "active_blocks", input.kernel.active_blocks, "blocks resident on a multiprocessor"},
      {"N", "warps", t.warps, "warps resident on a multiprocessor"},
      {"m", "accesses", t.accesses, "memory accesses of a thread"},
      {"u", "uncoalesced_share", t.uncoalesced_share, "share of the accesses that are uncoalesced"},
      {"L", "latency", t.latency, "cycles for one access"},
      {"D", "departure_delay", t.departure_delay, "cycles between two warps' accesses"},
      {"", "mwp_by_latency", t.mwp_by_latency, "L / D"},
      {"", "mwp_by_bandwidth", t.mwp_by_bandwidth, "warps that would use all the bandwidth"},
      {"MWP", "mwp", t.mwp, "warps whose accesses overlap"},
      {"Comp", "compute_cycles", t.compute_cycles, "cycles that a warp computes"},
      {"Mem", "memory_cycles", t.memory_cycles, "cycles that a warp waits"},
      {"CWP", "cwp", t.cwp, "warps that could compute during one wait"},
      {"Rep", "repetitions", t.repetitions, "rounds of resident blocks"},
      {"Exec", "execution_cycles", t.execution_cycles, "cycles without barriers"},
      {"Synch", "barrier_cycles", t.barrier_cycles, "cycles that barriers add"},
      {"total", "total_cycles", t.total_cycles, "Exec + Synch"}};

  const std::string variant = classic ? "classic" : "corrected";
  auto text = wrapped(fmt::format("Predicted by Hong and Kim's model ({}){}: {}", variant,
                                  input.gpu.title == "gpu" ? "" : " for " + input.gpu.title,
                                  format_seconds(t.seconds))) +
              wrapped(fmt::format("Bound by {}: {}.", t.bound, t.reason));
  text_table table({"", "term", "value"}, 2);
  records row{{"variant", "seconds", "bound"}, {{variant, t.seconds, t.bound}}};
  for (const auto& [symbol, key, value, meaning] : terms) {
    table.add_row({symbol, key, fmt::format("{:.9g}", std::round(value * 1e4) / 1e4)}, meaning);
    row.names.emplace_back(key);
    row.rows[0].emplace_back(value);
  }
  text += table.str();
  if (const auto& resident = input.resident) {
    std::vector<std::string> limits;
    limits.reserve(resident->limits.size());
    for (const auto& [resource, blocks] : resident->limits)
      limits.push_back(fmt::format("{} ({})", blocks, resource));
    text += wrapped(
        fmt::format("Occupancy is {}. Limits on the resident blocks per multiprocessor: {}.",
                    percent(resident->fraction), joined(limits)));
    row.names.insert(row.names.end(), {"occupancy", "occupancy_limit"});
    row.rows[0].insert(row.rows[0].end(), {resident->fraction, resident->limits.front().resource});
  }
  if (t.repetitions < 1)
    text += wrapped(
        "Warning: Rep is below 1. There are too few blocks to fill the GPU as assumed, so the time "
        "is too "
        "low.");
  std::vector<std::string> estimates;
  for (const auto* name : {"memory_latency", "issue_cycles", "departure_delay_coalesced",
                           "departure_delay_uncoalesced"}) {
    if (input.gpu.figures.at(name).estimate) estimates.emplace_back(name);
  }
  if (!estimates.empty())
    text += wrapped("These figures of the GPU are estimates: " + joined(estimates) + ".");

  json_writer json;
  json.object([&] {
    json.member("predicted", true);
    for (size_t c = 0; c < row.names.size(); ++c) json.member(row.names[c], row.rows[0][c]);
    json.member("estimates", estimates);
  });
  return {text, json.str(), row.csv()};
}

chart hong_kim_chart(const hong_kim_input& input, bool classic) {
  const hong_kim_gpu gpu(input.gpu);
  const auto given = hong_kim(gpu, input.kernel, classic);
  const double block_warps = given.warps / input.kernel.active_blocks;
  const double room = input.gpu.find("max_threads_per_sm").value_or(2048) / gpu.warp_size;
  const auto most =
      static_cast<int>(std::max({2.0, input.kernel.active_blocks, room / block_warps}));

  chart c{"Predicted by Hong and Kim's model",
          {"Warps resident on a multiprocessor", 0, (most + 0.5) * block_warps},
          {"Predicted time (\u00b5s)", 0, 0}};
  for (const bool old : {false, true}) {
    series curve{
        old ? "classic" : "corrected", {}, old ? 1 : 0, old ? stroke::dashed : stroke::solid};
    auto kernel = input.kernel;
    for (int blocks = 1; blocks <= most; ++blocks) {
      kernel.active_blocks = blocks;
      const auto t = hong_kim(gpu, kernel, old);
      curve.points.push_back({t.warps, t.seconds * 1e6});
      c.y.high = std::max(c.y.high, 1.2 * t.seconds * 1e6);
    }
    c.data.push_back(curve);
  }
  const xy here{given.warps, given.seconds * 1e6};
  c.data.push_back({"this kernel", {here}, ink, stroke::none, marker::dot});
  c.captions.push_back(
      {fmt::format("{} \u00b5s, bound by {}", format_number(here.y), given.bound), here});
  return c;
}

}  // namespace rafter
