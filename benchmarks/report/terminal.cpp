// The report's summary for the terminal.
#include "rafter/benchmarks/report/views.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rafter/benchmarks/core/result.hpp"
#include "rafter/benchmarks/profile/profile_view.hpp"
#include "rafter/benchmarks/report/views.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

std::string answers_text(const report_data& all, const findings& found) {
  auto answers = found.answers;
  std::ranges::stable_partition(answers, [](const auto& a) { return a.second.is_layout; });
  std::string text;
  for (size_t i = 0; i < std::min<size_t>(answers.size(), 10); ++i) {
    const auto& [problem, best] = answers[i];
    text += wrapped(fmt::format("  For {}, use {}.", problem, answer_name(best)), 6);
    std::vector<std::string> sentences;
    for (const auto& cost : best.costs) {
      if (!cost.tie())
        sentences.push_back(fmt::format("On {}, it {}{}.",
                                        shortened(all.platforms[cost.platform].label, 40),
                                        cost.times ? "is " : "", cost_text(cost)));
    }
    if (const size_t more = sentences.size() - std::min<size_t>(sentences.size(), 5); more > 0) {
      sentences.resize(5);
      sentences.push_back(
          fmt::format("It is not known to be the fastest on {}.", counted(more, "more machine")));
    }
    sentences.push_back(answer_notes(best));
    if (!best.doubts.empty())
      sentences.push_back("Warning: this rests on results that are marked " +
                          listed({best.doubts.begin(), best.doubts.end()}) + ".");
    std::erase(sentences, "");
    for (const auto& sentence : sentences) text += wrapped("    " + sentence, 6);
  }
  if (answers.size() > 10)
    text += fmt::format("  The HTML, JSON and CSV outputs have {}.\n",
                        counted(answers.size() - 10, "more problem"));
  return text.empty() ? "" : "The best choice in each problem\n" + text + "\n";
}

/// Prices and watts get a table of their own, or the lines would be too wide.
std::string machines_text(const cell_table& machines) {
  if (machines.rows.empty()) return "";
  const auto& titles = machines.titles;
  const auto words = static_cast<std::ptrdiff_t>(machines.words);
  const auto first_cost = std::find(titles.begin(), titles.end(), "devices") - titles.begin();
  const auto part = [&](std::ptrdiff_t from, std::ptrdiff_t to, bool with_remarks) {
    text_table table({titles[0]}, 1);
    for (auto c = from; c < to; ++c) table.add_column(titles[c], text_table::right);
    for (const auto& row : machines.rows) {
      std::vector cells{shortened(row[0], 20)};
      cells.insert(cells.end(), row.begin() + from, row.begin() + to);
      if (!with_remarks && row[from].empty()) continue;
      // The device and the notes follow the figures, where they can wrap.
      std::vector remarks(row.begin() + 1, row.begin() + words);
      std::erase(remarks, "");
      table.add_row(cells, with_remarks ? joined(remarks, "; ") : "");
    }
    return table.str() + "\n";
  };
  auto text = "Machines\n" + part(words, first_cost, true);
  if (first_cost < std::ssize(titles))
    text += "Bandwidth for the price and the power, counting all the devices on offer\n" +
            part(first_cost, std::ssize(titles), false);
  return text;
}

std::string portability_text(const report_data& all, const findings& found) {
  auto text = machines_text(machines_table(all, found)) + answers_text(all, found);

  text_table table({"problem", "variant", "of best", "of " + found.against, "ran on"}, 2);
  if (found.has_gaps) table.add_column("where it ran", text_table::right);
  size_t left_out = 0;
  for (const auto& problem : found.problems) {
    // With one variant, application efficiency says nothing.
    if (problem.variants.size() == 1 && found.problems.size() > 12) {
      ++left_out;
      continue;
    }
    const size_t shown = &problem - found.problems.data() >= 30 ? 0
                         : found.problems.size() > 3            ? 1
                                                                : 12;
    left_out += problem.variants.size() - std::min(shown, problem.variants.size());
    for (size_t i = 0; i < std::min(shown, problem.variants.size()); ++i) {
      const auto& v = problem.variants[i];
      const auto where_it_ran =
          share_text(v.application_supported) +
          (v.architectural_supported ? " " + share_text(v.architectural_supported) : "");
      table.add_row({i == 0 ? shortened(problem.name, 30) : "", shortened(v.name, 22),
                     share_text(v.application), share_text(v.architectural),
                     fmt::format("{}/{}", v.supported, v.cells.size()),
                     v.supported < v.cells.size() ? where_it_ran : ""},
                    doubts_text(v.doubts));
    }
  }
  text +=
      "Performance portability: the harmonic mean of a variant's efficiency over the machines\n" +
      table.str() +
      "of best is application efficiency: the speed relative to the fastest variant on each "
      "machine.\n" +
      fmt::format("of {} is architectural efficiency: the speed relative to the {}.\n",
                  found.against,
                  found.against == "roof" ? "measured roofline" : "datasheet's bandwidth");
  if (found.has_gaps)
    text += wrapped(
        "A variant that is missing on one machine scores 0. The last column gives the two means "
        "over only the machines where it ran.");
  if (left_out > 0)
    text += fmt::format("The HTML, JSON and CSV outputs have {}.\n", counted(left_out, "more row"));
  for (size_t i = 0; i < std::min<size_t>(found.warnings.size(), 12); ++i)
    text += (i == 0 ? "\nWarnings\n" : "") + wrapped("  " + found.warnings[i], 4);
  if (found.warnings.size() > 12)
    text += fmt::format("  The HTML and JSON outputs have {}.\n",
                        counted(found.warnings.size() - 12, "more warning"));
  for (const auto& doubt : found.doubts)
    text += wrapped(fmt::format("  {} means that {}.", doubt, label_meaning(doubt)), 4);
  return text;
}

std::string table_text(const cell_table& cells) {
  text_table table(cells.titles, cells.words);
  for (const auto& row : cells.rows) table.add_row(row);
  return table.str();
}

std::string decision_text(const report_data& all, const decision& d) {
  if (d.offers.empty()) return "";
  const auto number = [](const std::optional<double>& value, double scale) {
    return value ? format_number(*value * scale) : "-";
  };
  cell_table cells{
      {"rank", "offer", "score", "per 1,000 of price", "per kW", "triad GB/s", "rules"}, 2, {}};
  for (const auto& o : d.offers)
    cells.rows.push_back({rank_text(o), shortened(offer_name(all, o), 28), score_text(o),
                          number(o.per_price, 1e3), number(o.per_watt, 1e3), number(o.triad, 1e-9),
                          rules_text(all, o)});
  cells.drop_columns_of("-");
  std::string text = "Offers, best first\n" + table_text(cells);
  for (const auto& line : verdict_of(all, d)) text += wrapped(printable(line));
  if (d.baseline) text += wrapped(printable(score_note(all, d)));
  if (auto terms = terms_table(all, d); terms.titles.size() > 2) {
    // The rankings by cost would make the lines too wide.
    auto costs = terms;
    const auto split_at = std::min<std::ptrdiff_t>(
        std::ssize(terms.titles),
        std::ranges::find(terms.titles, "watts") != terms.titles.end() ? 4 : 3);
    terms.titles.resize(split_at);
    costs.titles.erase(costs.titles.begin() + 1, costs.titles.begin() + split_at);
    costs.words = 1;
    for (auto& row : terms.rows) row.resize(split_at);
    for (auto& row : costs.rows) row.erase(row.begin() + 1, row.begin() + split_at);
    text += "\nWhat is offered\n" + table_text(terms) +
            (costs.titles.size() > 1 ? '\n' + table_text(costs) : "");
    if (const auto note = terms_note(all, d); !note.empty()) text += wrapped(printable(note));
  }
  for (const auto& [topic, sentences] : statements_of(all, d)) {
    text += '\n' + topic + '\n';
    for (const auto& sentence : sentences) text += wrapped("  " + printable(sentence), 4);
  }
  if (const auto times = profiles_table(all, d); !times.rows.empty())
    text += "\nTime in each kernel\n" + table_text(times);
  return text + '\n';
}

}  // namespace

std::string report_text(const report_data& all, const findings& found, const decision& d) {
  // Several profiles are set side by side among the offers.
  const bool one_profile = all.profiles.size() == 1;
  auto text =
      one_profile && all.platforms.size() == 1 && all.entries.empty() ? "" : decision_text(all, d);
  if (!all.entries.empty()) text += portability_text(all, found);
  if (!one_profile) return text;
  const auto& [platform, run] = all.profiles[0];
  return text + (text.empty() ? "" : "\n") +
         wrapped("Kernel profile: " + all.platforms[platform].label) + profile_text(run);
}

}  // namespace rafter
