#include "rafter/benchmarks/cluster/halo_prediction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "rafter/benchmarks/core/grouping.hpp"
#include "rafter/benchmarks/core/halo_cases.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

/// What one more message in flight adds for a rank, while all ranks send.
double message_seconds(const network_result& network, double bytes) {
  std::map<double, double> seconds;
  for (const auto& row : network.rows) {
    const double rate =
        std::min(row.injection, median(row.bisection) / std::floor(network.ranks / 2.0));
    seconds[static_cast<double>(row.message_bytes)] = static_cast<double>(row.message_bytes) / rate;
  }
  const auto above = seconds.lower_bound(bytes);
  if (above == seconds.begin()) return above->second;
  const auto below = std::prev(above);
  if (above == seconds.end()) return below->second * bytes / below->first;
  return std::lerp(below->second, above->second,
                   (bytes - below->first) / (above->first - below->first));
}

/// The last rank's part is as large as any.
halo_pattern last_part(halo_grid grid, int ranks) {
  grid.corners = false;
  return {grid, ranks - 1, ranks};
}

double received_points(const halo_faces& faces) {
  double points = 0;
  for (const auto& m : faces.receives) points += static_cast<double>(m.points());
  return points;
}

predicted_step scaled_step(const case_result& c, const halo_pattern& measured,
                           const halo_grid& grid, int ranks, const network_result& network) {
  const halo_pattern part = last_part(grid, ranks);
  const auto values = c.median().values;
  predicted_step step{&c, false, ranks, grid.points, {part.owned.begin(), part.owned.end()}};
  step.sweep = values.at(metric::sweep_seconds);
  step.messages = network.latency;
  for (int d = 0; d < 3; ++d) {
    step.sweep *= static_cast<double>(part.owned[d]) / static_cast<double>(measured.owned[d]);
    step.copying += (values.at(face_metrics[d][0]) + values.at(face_metrics[d][2])) *
                    received_points(part.faces[d]) / received_points(measured.faces[d]);
    for (const auto& m : part.faces[d].sends) {
      if (m.peer != part.rank)
        step.messages += message_seconds(
            network, 8.0 * number_on(c.axes, "fields", 1) * static_cast<double>(m.points()));
    }
  }
  return step;
}

}  // namespace

std::vector<predicted_step> predict_steps(const run_result& run, const network_result& network,
                                          const std::vector<int>& rank_counts,
                                          const std::vector<int64_t>& whole) {
  if (network.latency == 0)
    throw input_error("the network's file has no latency; run 'rafter network' again");
  std::vector<predicted_step> steps;
  std::set<std::string> seen;
  for (const auto& c : run.cases) {
    if (!has_faces(c) || !c.has(metric::sweep_seconds) || !c.axis_text("on_ranks").empty() ||
        !seen.insert(brief_name(c, {"impl", "scaling"})).second)
      continue;
    const platform& on = run.platforms[c.platform];
    checked_product(c.shape);
    const halo_grid ran = grid_of(c, on);
    const halo_pattern measured = last_part(ran, ranks_in(c, on));
    for (const bool strong : {false, true}) {
      const std::vector<int64_t> shape =
          !strong         ? std::vector(measured.owned.begin(), measured.owned.end())
          : whole.empty() ? ran.points
                          : whole;
      for (const int ranks : rank_counts) {
        const halo_grid grid = scaled_grid(shape, ranks, strong, std::min(ran.width, 4));
        if (grid.ranks[0] > 0) {
          steps.emplace_back(scaled_step(c, measured, grid, ranks, network)).strong = strong;
        } else if (!whole.empty()) {
          throw input_error(fmt::format("a grid of {} cannot be divided among {} ranks",
                                        format_shape(whole), ranks));
        }
      }
    }
  }
  if (steps.empty())
    throw input_error("the results hold no case of halo/star7 that ran on all ranks");
  return steps;
}

output halo_output(const std::vector<predicted_step>& steps, const network_result& network) {
  records rows{{"name", "predicted", "scaling", "ranks", "grid", "part", "sweep_seconds",
                "copy_seconds", "message_seconds", "share", "share_with_overlap", "shared_memory"}};
  std::string text =
      "PREDICTED from a smaller run. Nothing was measured on these numbers of ranks.\n";
  for (auto step = steps.begin(); step != steps.end();) {
    const case_result& c = *step->measured;
    text_table table(
        {"scaling", "ranks", "part", "stencil", "copying", "messages", "exchange", "with overlap"},
        1);
    for (; step != steps.end() && step->measured == &c; ++step) {
      const std::string scaling = step->strong ? "strong" : "weak";
      table.add_row({scaling, std::to_string(step->ranks), format_shape(step->part),
                     format_seconds(step->sweep), format_seconds(step->copying),
                     format_seconds(step->messages), percent(step->share()),
                     percent(step->share_with_overlap())});
      rows.rows.push_back({c.name, true, scaling, int64_t{step->ranks}, format_shape(step->grid),
                           format_shape(step->part), step->sweep, step->copying, step->messages,
                           step->share(), step->share_with_overlap(), network.nodes == 1});
    }
    text += '\n' + wrapped(printable(brief_name(c, {"impl", "scaling"}))) + table.str();
  }
  text += '\n' +
          wrapped(
              "Weak scaling keeps the part that ran, and strong scaling divides one grid. copying "
              "is packing and unpacking. exchange is the share of a step that copying and messages "
              "take; with overlap, the messages travel during the stencil.",
              0) +
          wrapped(fmt::format("A message has a latency of {}. The model knows no congestion and no "
                              "noise, so a real exchange may take longer. Nor does it know that a "
                              "small part stays in the caches.",
                              format_seconds(network.latency)),
                  0);
  if (network.nodes == 1)
    text += wrapped(
        "Warning: the latency and bandwidth were measured within one host, so they are those of "
        "its memory, not of a network.",
        0);
  json_writer json;
  json.object([&] {
    json.member("predicted", true);
    json.member("latency_seconds", network.latency);
    rows.write(json.key("steps"));
  });
  return {text, json.str(), rows.csv()};
}

}  // namespace rafter
