#include <algorithm>
#include <cmath>
#include <numeric>

#include "rafter/benchmarks/regress/run_times.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

using table = std::vector<std::vector<double>>;  ///< A row for each start.

constexpr int64_t most_parts = 128;
constexpr double shortest_seconds = 1e-9;

/// The times of equal shares of the calls, so that two sides with other counts stay in step. The
/// time that belongs to no call comes last.
std::vector<double> in_parts(const case_times& times, int64_t count) {
  std::vector<double> parts(count, shortest_seconds);
  // In units of a call over `count`, both blocks and parts have whole lengths.
  const int64_t length = times.calls();
  int64_t at = 0;
  for (const auto& [calls, seconds] : times.blocks) {
    for (const int64_t end = at + calls * count; at < end;) {
      const int64_t piece = std::min(end, (at / length + 1) * length) - at;
      parts[at / length] +=
          seconds * static_cast<double>(piece) / static_cast<double>(calls * count);
      at += piece;
    }
  }
  parts.push_back(times.other_seconds + shortest_seconds);
  return parts;
}

double sum_of(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end());
}

std::vector<double> column_medians(const table& rows) {
  std::vector<double> medians;
  for (size_t part = 0; part < rows[0].size(); ++part) {
    std::vector<double> column;
    for (const auto& row : rows) column.push_back(row[part]);
    medians.push_back(median(column));
  }
  return medians;
}

/// The weights add up to 1.
double weighted_median(const std::vector<double>& values, const std::vector<double>& weights) {
  std::vector<size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t i) { return values[i]; });
  size_t i = 0;
  double below = weights[order[0]];
  while (below < 0.5) below += weights[order[++i]];
  return values[order[i]];
}

/// Each row's weighted mean. A value is first pulled in if it strays from what its row and its
/// column lead one to expect. What a whole row shares stays, as the interval must show it.
std::vector<double> means_without_spikes(table rows, const std::vector<double>& weights) {
  std::vector<double> means;
  for (auto& row : rows) {
    means.push_back(weighted_median(row, weights));
    for (double& value : row) value -= means.back();
  }
  const auto usual = column_medians(rows);
  auto distances = rows;
  for (auto& row : distances) {
    for (size_t p = 0; p < row.size(); ++p) row[p] = std::abs(row[p] - usual[p]);
  }
  const auto scatter = column_medians(distances);
  const double common = weighted_median(scatter, weights);
  for (size_t s = 0; s < rows.size(); ++s) {
    for (size_t p = 0; p < usual.size(); ++p) {
      const double reach = 3 * std::max(scatter[p], common);
      means[s] += weights[p] * std::clamp(rows[s][p], usual[p] - reach, usual[p] + reach);
    }
  }
  return means;
}

}  // namespace

std::vector<double> total_time_ratios(const std::vector<std::array<case_times, 2>>& starts) {
  if (starts.empty()) return {};
  int64_t count = most_parts;
  for (const auto& [base, next] : starts) count = std::min({count, base.calls(), next.calls()});
  std::array<table, 2> parts;
  for (const auto& start : starts) {
    for (const size_t side : {0, 1}) parts[side].push_back(in_parts(start[side], count));
  }
  const std::array usual{column_medians(parts[0]), column_medians(parts[1])};
  const std::array totals{sum_of(usual[0]), sum_of(usual[1])};
  std::vector<double> weights;
  table departures(starts.size());
  for (size_t p = 0; p < usual[0].size(); ++p) {
    weights.push_back((usual[0][p] / totals[0] + usual[1][p] / totals[1]) / 2);
    // The two sides ran this part at nearly the same moment, so the machine's drift cancels.
    for (size_t s = 0; s < starts.size(); ++s)
      departures[s].push_back(
          std::log(parts[1][s][p] / usual[1][p] / parts[0][s][p] * usual[0][p]));
  }
  auto ratios = means_without_spikes(departures, weights);
  std::vector<double> as_timed, left_out;
  for (size_t s = 0; s < starts.size(); ++s) {
    ratios[s] += std::log(totals[1] / totals[0]);
    as_timed.push_back(std::log(sum_of(parts[1][s]) / sum_of(parts[0][s])));
    left_out.push_back(as_timed[s] - ratios[s]);
  }
  // Spikes that strike one side in nearly every start are its own, wherever they fall.
  const bool one_sided = quantile(left_out, 0.2) > 0.02 || quantile(left_out, 0.8) < -0.02;
  return one_sided ? as_timed : ratios;
}

}  // namespace rafter
