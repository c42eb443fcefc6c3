#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "rafter/benchmarks/core/sustained.hpp"
#include "rafter/benchmarks/results/sections.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

/// Bars from 0 to the highest rate, each the median of an equal part of the time.
std::string bars_of(const case_result& c) {
  constexpr int width = 20;
  constexpr std::array bars{"\u2581", "\u2582", "\u2583", "\u2584",
                            "\u2585", "\u2586", "\u2587", "\u2588"};
  const double end = c.repetitions.back().values.at(metric::elapsed_seconds);
  std::array<std::vector<double>, width> parts;
  for (const auto& sample : c.repetitions) {
    const double at = width * sample.values.at(metric::elapsed_seconds) / end;
    parts[std::min(width - 1, static_cast<int>(at))].push_back(rate_in(sample));
  }
  double highest = 0;
  for (const auto& part : parts) highest = std::max(highest, part.empty() ? 0 : median(part));
  std::string text;
  for (const auto& part : parts)
    text += part.empty() ? " " : bars[std::min(7, static_cast<int>(8 * median(part) / highest))];
  return text;
}

}  // namespace

std::string sustained_text(const case_group& cases, double duration) {
  const auto rates = sustained_rates(cases, duration);
  if (rates.empty())
    return "\nThe run was too short to tell a sustained rate from the first. Give a longer "
           "--duration.\n";
  const double opening = opening_seconds(duration);
  const auto first = opening == 60 ? "first minute" : "first " + format_seconds(opening);
  text_table table({"case", first, "sustained", "ratio"}, 1);
  table.add_column("over time", text_table::left);
  for (const auto& [c, early, late] : rates) {
    const auto figure = [moves = c->has(metric::bytes_per_second)](double rate) {
      return moves ? gigabytes(rate) + " GB/s" : format_seconds(1 / rate);
    };
    table.add_row({shortened(brief_name(*c), 40), figure(early), figure(late),
                   fmt::format("{:.2f}", late / early), bars_of(*c)});
  }
  const auto fell =
      std::ranges::count_if(rates, [](const auto& r) { return r.sustained < 0.95 * r.first; });
  return "\nSustained rates\n" + table.str() +
         "sustained is the median over the second half of the run.\n" +
         wrapped(fell == 0 ? "No rate fell by over 5%."
                           : fmt::format("The rate fell by over 5% in {}. The usual causes are "
                                         "throttling and other work.",
                                         counted(fell, "case")));
}

}  // namespace rafter
