#include "rafter/benchmarks/results/sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "rafter/benchmarks/core/halo_cases.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

constexpr size_t most_named = 8;

std::string rank_name(const platform& on, size_t rank) {
  return fmt::format("rank {} on {}", rank, shortened(on.ranks[rank].host, 40));
}

}  // namespace

std::vector<std::string> extremes(const std::vector<double>& rates) {
  return {gigabytes(quantile(rates, 0)), gigabytes(median(rates)), gigabytes(quantile(rates, 1))};
}

std::string ranks_text(const case_group& cases, const platform& on) {
  if (on.ranks.empty()) return "";
  text_table table({"GB/s per rank", "min", "median", "max", "slow ranks"}, 1);
  // For each slow rank, its shares of the middle rank's rate.
  std::map<size_t, std::vector<double>> shares;
  bool any = false;
  for (const auto* c : cases) {
    const auto rates = rank_rates(*c);
    if (rates.empty() || has_faces(*c)) continue;
    any = true;
    auto sorted = rates;
    std::sort(sorted.begin(), sorted.end());
    const auto slow = slow_ranks(*c);
    for (const size_t r : slow) shares[r].push_back(rates[r] / sorted[sorted.size() / 2]);
    auto cells = extremes(rates);
    cells.insert(cells.begin(), brief_name(*c));
    cells.push_back(slow.empty()       ? ""
                    : slow.size() == 1 ? fmt::format("rank {}", slow[0])
                                       : counted(slow.size(), "rank"));
    table.add_row(cells);
  }

  std::vector<std::pair<size_t, std::vector<double>>> worst(shares.begin(), shares.end());
  const auto loss = [](const auto& entry) {
    return static_cast<double>(entry.second.size()) * (1 - mean(entry.second));
  };
  std::stable_sort(worst.begin(), worst.end(),
                   [&](const auto& a, const auto& b) { return loss(a) > loss(b); });
  auto text =
      !any ? ""
           : "\n" + table.str() +
                 (worst.empty() ? "No rank is consistently over 10% slower than the median rank.\n"
                                : "");
  for (size_t i = 0; i < std::min(worst.size(), most_named); ++i) {
    const auto& [rank, own] = worst[i];
    text += wrapped(fmt::format("Warning: {} runs at {} of the median rank's speed in {} of {}.",
                                rank_name(on, rank), percent(median(own)), own.size(),
                                counted(cases.size(), "case")));
  }
  if (worst.size() > most_named)
    text += fmt::format("{} more ranks are slow; the JSON output lists them all.\n",
                        worst.size() - most_named);
  std::vector<std::string> sharing;
  for (size_t r = 0; r < on.ranks.size(); ++r) {
    if (std::ranges::count(on.ranks[r].labels, "shared_cores") > 0)
      sharing.push_back(rank_name(on, r));
  }
  if (const size_t all = sharing.size(); all > 4) {
    sharing.resize(4);
    sharing.push_back(fmt::format("and {} more", all - 4));
  }
  if (sharing.empty()) return text;
  return text + wrapped("Warning: these ranks share cores or a GPU with another: " +
                        joined(sharing) + ".");
}

std::string rank_roofs_text(const platform& on) {
  std::vector<double> rates;
  for (const auto& p : on.ranks) {
    if (!p.measured.bandwidth.empty())
      rates.push_back(p.measured.bandwidth.back().bytes_per_second);
  }
  if (rates.empty()) return "";
  const auto cells = extremes(rates);
  return wrapped(
      fmt::format("Memory bandwidth per rank: min {} ({}), median {}, max {} GB/s", cells[0],
                  rank_name(on, std::min_element(rates.begin(), rates.end()) - rates.begin()),
                  cells[1], cells[2]));
}

}  // namespace rafter
