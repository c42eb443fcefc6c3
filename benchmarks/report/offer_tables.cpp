// The tables from which a committee can recompute the ranking.
#include <fmt/format.h>

#include <algorithm>

#include "rafter/benchmarks/report/views.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {

std::string unit_text(const report_platform& on) {
  if (on.multiple() == 1) return on.unit;
  return fmt::format("{:g} x {}", on.multiple(), on.unit.empty() ? "what was measured" : on.unit);
}

cell_table terms_table(const report_data& all, const decision& d) {
  cell_table table{{"offer", "unit", "price", "watts", "lifetime cost", "score per 1,000 of it",
                    "units in budget", "their score"},
                   2,
                   {}};
  const auto exact = [](const std::optional<double>& value) {
    return value ? fmt::format("{:.12g}", *value) : "-";
  };
  const auto rounded = [](const std::optional<double>& value, double scale = 1) {
    return value ? format_number(*value * scale) : "-";
  };
  for (const auto& o : d.offers) {
    const auto& on = all.platforms[o.platform];
    table.rows.push_back({shortened(offer_name(all, o), 28),
                          unit_text(on).empty() ? "-" : unit_text(on), exact(on.price),
                          !o.watts           ? "-"
                          : o.watts_measured ? rounded(o.watts) + " measured"
                                             : exact(o.watts) + " stated",
                          rounded(o.lifetime_cost), rounded(o.per_lifetime_cost, 1e3),
                          exact(o.units_in_budget), rounded(o.for_budget)});
  }
  table.drop_columns_of("-");
  if (table.titles.size() == 1) table.rows.clear();
  return table;
}

std::string terms_note(const report_data& all, const decision& d) {
  std::vector<std::string> notes;
  std::set<std::string> domains;
  for (const auto& o : d.offers) {
    const auto& own = all.platforms[o.platform].energy_domains;
    if (o.watts_measured) domains.insert(own.begin(), own.end());
  }
  if (!domains.empty())
    notes.push_back("Measured watts are the weighted mean over the scored kernels, and count " +
                    listed({domains.begin(), domains.end()}) + ".");
  if (d.terms.years && d.terms.price_per_kwh)
    notes.push_back(
        fmt::format("The lifetime cost is the price, and those watts for {:g} years of 8760 hours "
                    "at {:g} a kWh.",
                    *d.terms.years, *d.terms.price_per_kwh));
  if (d.terms.budget)
    notes.push_back(
        fmt::format("A budget of {:.12g} buys whole units at their price, whose scores add up.",
                    *d.terms.budget));
  return joined(notes, " ");
}

cell_table families_table(const report_data& all, const decision& d) {
  cell_table table{{"offer"}, 1, {}};
  if (!d.baseline || d.offers.size() < 2 || d.weights.size() < 2) return table;
  double total = 0;
  for (const auto& w : d.weights) total += w.value;
  // The rest are shown as one, so that the score still follows from the row.
  auto shown = d.weights;
  if (shown.size() > 8) {
    weight rest{"the others", 0, {}};
    for (size_t i = 7; i < shown.size(); ++i) rest.value += shown[i].value;
    for (size_t i = 7; i < shown.size(); ++i) {
      for (const auto& [place, share] : shown[i].shares)
        rest.shares[place] += share * shown[i].value / rest.value;
    }
    shown.resize(7);
    shown.push_back(rest);
  }
  for (const auto& w : shown)
    table.titles.push_back(fmt::format("{} {:.3g}%", shortened(w.name, 20), 100 * w.value / total));
  for (const auto& o : d.offers) {
    std::vector row{shortened(offer_name(all, o), 28)};
    for (const auto& w : shown) {
      const auto rate = relative_rate(d, w, o.platform, *d.baseline);
      const bool is_bound = rate && std::ranges::any_of(w.shares, [&](const auto& entry) {
                              return d.problems[entry.first].best.at(o.platform).is_bound;
                            });
      row.push_back(rate ? (is_bound ? "at most " : "") + format_number(*rate) : "-");
    }
    if (std::ranges::count(row, "-") < std::ssize(shown)) table.rows.push_back(row);
  }
  return table;
}

cell_table rates_table(const report_data& all, const decision& d, size_t first, size_t last) {
  cell_table table{{"problem", "unit"}, 2, {}};
  for (size_t i = first; i < last; ++i)
    table.titles.push_back(shortened(offer_name(all, d.offers[i]), 20));
  for (const auto& w : d.weights) {
    for (const auto& entry : w.shares) {
      const auto& problem = d.problems[entry.first];
      if (problem.seconds > 0) continue;
      const bool moves = problem.family() != "latency";
      auto& row =
          table.rows.emplace_back(std::vector<std::string>{problem.name, moves ? "GB/s" : "ns"});
      for (size_t i = first; i < last; ++i) {
        const auto best = problem.best.find(d.offers[i].platform);
        row.push_back(best == problem.best.end() ? "-"
                      : moves ? gigabytes(best->second.bytes_per_second.value_or(0))
                              : format_number(1e9 / best->second.rate));
      }
    }
  }
  return table;
}

}  // namespace rafter
