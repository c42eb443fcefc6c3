#include "rafter/benchmarks/report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rafter/benchmarks/core/labels.hpp"
#include "rafter/benchmarks/profile/profile_view.hpp"
#include "rafter/benchmarks/report/offers_view.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

records::cell maybe(const std::optional<double>& value) {
  return value ? records::cell(*value) : records::cell();
}

records machine_records(const study& all, const findings& found) {
  records rows{
      {"platform", "device", "roof_bytes_per_second", "f64_flops_per_second", "bytes_per_second",
       "peak_bytes_per_second", "peak_efficiency", "devices", "price", "bytes_per_second_per_price",
       "watts", "bytes_per_second_per_watt", "problem", "doubts"},
      {}};
  std::set<size_t> with_failures;
  for (const auto& e : all.entries) {
    if (!e.doubts.empty() && e.doubts[0] == "failed") with_failures.insert(e.platform);
  }
  for (size_t p = 0; p < all.platforms.size(); ++p) {
    const auto& on = all.platforms[p];
    const double sold = on.devices.value_or(on.ranks);
    const study_entry none;
    const study_entry& best = found.headline[p] != nullptr ? *found.headline[p] : none;
    const auto over = [&](const std::optional<double>& cost, double devices) {
      return cost && best.bytes_per_second ? records::cell(*best.bytes_per_second * devices / *cost)
                                           : records::cell();
    };
    const bool all_failed = !best.bytes_per_second && with_failures.contains(p);
    rows.rows.push_back(
        {on.label, on.device,
         on.measured ? records::cell(on.measured->bandwidth.back().bytes_per_second)
                     : records::cell(),
         on.measured ? records::cell(on.measured->f64_flops_per_second) : records::cell(),
         maybe(best.bytes_per_second), maybe(on.peak), over(on.peak, 1), sold, maybe(on.price),
         over(on.price, sold / on.ranks), maybe(on.watts), over(on.watts, sold / on.ranks),
         best.problem(), all_failed ? "failed" : joined(best.doubts)});
  }
  return rows;
}

std::vector<std::pair<std::string, records>> all_records(const study& all, const findings& found) {
  records answers{{"problem", "choice", "platform", "cost", "tie", "local_best", "ties", "doubts",
                   "low", "high"},
                  {}};
  records scores{{"problem", "variant", "application", "architectural", "supported",
                  "application_supported", "architectural_supported", "doubts"},
                 {}};
  records cells{{"problem", "variant", "platform", "application", "architectural",
                 "bytes_per_second", "doubts"},
                {}};
  for (const auto& problem : found.problems) {
    const auto label = [&](size_t p) { return all.platforms[problem.platforms[p]].label; };
    for (size_t p = 0; problem.answer && p < problem.platforms.size(); ++p) {
      const auto& a = *problem.answer;
      const auto& times = a.costs[p].times;
      const auto figure = [&](double value) {
        return times ? records::cell(value) : records::cell();
      };
      const factor cost = times.value_or(factor());
      answers.rows.push_back({problem.name, a.name, label(p), figure(cost.value), a.costs[p].tie(),
                              a.costs[p].local_best, joined(a.ties, "; "), doubts_text(a.doubts),
                              figure(cost.low()), figure(cost.high())});
    }
    for (const auto& v : problem.variants) {
      scores.rows.push_back({problem.name, v.name, v.application, maybe(v.architectural),
                             static_cast<int64_t>(v.supported), v.application_supported,
                             maybe(v.architectural_supported), doubts_text(v.doubts)});
      for (size_t p = 0; p < v.cells.size(); ++p) {
        const auto& [e, application, architectural] = v.cells[p];
        if (e != nullptr)
          cells.rows.push_back({problem.name, v.name, label(p), application, maybe(architectural),
                                maybe(e->bytes_per_second), joined(e->doubts)});
      }
    }
  }
  return {{"portability", scores},
          {"answers", answers},
          {"machines", machine_records(all, found)},
          {"efficiencies", cells}};
}

/// One table, whose first column says which part a row is from.
std::string stacked_csv(const std::vector<std::pair<std::string, records>>& parts) {
  records all{{"table"}, {}};
  for (const auto& [title, part] : parts) {
    std::vector<size_t> places;
    for (const auto& name : part.names) {
      places.push_back(std::find(all.names.begin(), all.names.end(), name) - all.names.begin());
      if (places.back() == all.names.size()) all.names.push_back(name);
    }
    for (const auto& row : part.rows) {
      auto& added = all.rows.emplace_back(all.names.size());
      added[0] = title;
      for (size_t c = 0; c < row.size(); ++c) added[places[c]] = row[c];
    }
  }
  for (auto& row : all.rows) row.resize(all.names.size());
  return all.csv();
}

std::string answers_text(const study& all, const findings& found) {
  std::vector<const problem_findings*> answered;
  for (const bool layouts : {true, false}) {
    for (const auto& problem : found.problems) {
      if (problem.answer && problem.answer->is_layout == layouts) answered.push_back(&problem);
    }
  }
  std::string text;
  for (size_t i = 0; i < std::min<size_t>(answered.size(), 10); ++i) {
    const auto& problem = *answered[i];
    if (!problem.answer) continue;
    text +=
        wrapped(fmt::format("  For {}, use {}.", problem.name, answer_name(*problem.answer)), 6);
    std::vector<std::string> sentences;
    for (size_t p = 0; p < problem.platforms.size(); ++p) {
      const auto& cost = problem.answer->costs[p];
      if (cost.tie()) continue;
      sentences.push_back(fmt::format("On {}, it {}.",
                                      shortened(all.platforms[problem.platforms[p]].label, 40),
                                      cost.times ? "is " + cost_text(cost) : cost_text(cost)));
    }
    if (const size_t more = sentences.size() - std::min<size_t>(sentences.size(), 5); more > 0) {
      sentences.resize(5);
      sentences.push_back(
          fmt::format("It is not known to be the fastest on {}.", counted(more, "more machine")));
    }
    sentences.push_back(answer_notes(*problem.answer));
    if (const auto& doubts = problem.answer->doubts; !doubts.empty())
      sentences.push_back("Warning: this rests on results that are marked " +
                          listed({doubts.begin(), doubts.end()}) + ".");
    std::erase(sentences, "");
    for (const auto& sentence : sentences) text += wrapped("    " + sentence, 6);
  }
  if (answered.size() > 10)
    text += fmt::format("  The HTML, JSON and CSV outputs have {}.\n",
                        counted(answered.size() - 10, "more problem"));
  return text.empty() ? "" : "The best choice in each problem\n" + text + "\n";
}

/// Prices and watts get a table of their own, or the lines would be too wide.
std::string machines_text(const spelt_table& machines) {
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

std::string study_text(const study& all, const findings& found) {
  auto text = machines_text(machines_table(all, found)) + answers_text(all, found);

  const bool gaps = std::any_of(found.problems.begin(), found.problems.end(), [](const auto& p) {
    return std::any_of(p.variants.begin(), p.variants.end(),
                       [](const auto& v) { return v.supported < v.cells.size(); });
  });
  text_table table({"problem", "variant", "of best", "of " + found.against, "ran on"}, 2);
  if (gaps) table.add_column("where it ran", text_table::right);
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
  if (gaps)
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
  std::set<std::string> doubts;
  for (const auto& e : all.entries) doubts.insert(e.doubts.begin(), e.doubts.end());
  for (const auto& doubt : doubts)
    text += wrapped(fmt::format("  {} means that {}.", doubt, label_meaning(doubt)), 4);
  return text;
}

}  // namespace

spelt_table machines_table(const study& all, const findings& found) {
  spelt_table table{{"machine", "device", "note", "roof GB/s", "f64 Gflop/s", "achieved GB/s",
                     "of peak", "devices", "GB/s per 1,000 of price", "GB/s per W"},
                    3,
                    {}};
  const auto rows = machine_records(all, found).rows;
  for (size_t p = 0; p < rows.size(); ++p) {
    if (all.platforms[p].tabulated) continue;
    const auto& on = all.platforms[p];
    const auto number = [&](size_t c, double scale, const char* unit = "") {
      const auto* value = std::get_if<double>(&rows[p][c]);
      return value != nullptr ? format_number(*value * scale) + unit : "";
    };
    const auto& problem = std::get<std::string>(rows[p][12]);
    std::vector<std::string> notes{
        problem.empty() || problem.starts_with("stream/triad") ? "" : "achieved by " + problem,
        std::get<std::string>(rows[p][13])};
    if (on.kind == origin::imported) notes.insert(notes.begin(), "imported");
    std::erase(notes, "");
    table.rows.push_back(
        {on.label, on.device, joined(notes, "; "), number(2, 1e-9), number(3, 1e-9),
         number(4, 1e-9), number(6, 100, "%"),
         on.price || on.watts ? fmt::format("{:g}", on.devices.value_or(on.ranks)) : "",
         number(9, 1e-6), number(11, 1e-9)});
  }
  table.drop_columns_of("");
  return table;
}

void spelt_table::drop_columns_of(const std::string& blank) {
  for (auto c = std::ssize(titles) - 1; c > 0; --c) {
    if (std::ranges::any_of(rows, [&](const auto& row) { return row[c] != blank; })) continue;
    titles.erase(titles.begin() + c);
    for (auto& row : rows) row.erase(row.begin() + c);
    words -= c < static_cast<std::ptrdiff_t>(words) ? 1 : 0;
  }
}

std::string spelt_table::text() const {
  text_table table(titles, words);
  for (const auto& row : rows) table.add_row(row);
  return table.str();
}

std::string cost_text(const best_choice::cost& cost) {
  if (!cost.times) return "did not run";
  if (cost.tie()) return cost.times->value == 1 ? "fastest" : "within noise of the fastest";
  return cost.times->phrase() +
         (cost.times->judge() == factor::too_noisy ? " against " : " than ") + cost.local_best;
}

std::string answer_name(const best_choice& answer) {
  const bool everywhere = std::all_of(answer.costs.begin(), answer.costs.end(),
                                      [](const auto& cost) { return cost.times.has_value(); });
  return everywhere ? answer.name : answer.name + " (no variant ran on every machine)";
}

std::string answer_notes(const best_choice& answer) {
  std::vector<std::string> notes;
  if (!answer.ties.empty())
    notes.push_back(joined(answer.ties, "; ") + (answer.ties.size() > 1 ? " are" : " is") +
                    " within noise of it.");
  const auto undecided = std::ranges::find_if(
      answer.rivals, [](const auto& rival) { return rival.second.judge() == factor::too_noisy; });
  if (undecided != answer.rivals.end())
    notes.push_back(fmt::format("For {}, it is {}.", undecided->first, undecided->second.phrase()));
  if (!answer.rivals.empty() && answer.rivals.back().second.judge() == factor::slower)
    notes.push_back(fmt::format("The slowest choice, {}, is {}.", answer.rivals.back().first,
                                answer.rivals.back().second.phrase()));
  return joined(notes, " ");
}

std::string share_text(const std::optional<double>& fraction) {
  return fraction ? fmt::format("{:.1f}%", 100 * *fraction) : "-";
}

std::string doubts_text(const std::set<std::string>& doubts) {
  return joined({doubts.begin(), doubts.end()});
}

output study_output(const study& all, const findings& found, const decision& d) {
  auto parts = all_records(all, found);
  std::vector<named_profile> profiles;
  profiles.reserve(all.profiles.size());
  for (const auto& [platform, run] : all.profiles)
    profiles.push_back({all.platforms[platform].label, &run});
  if (!profiles.empty()) parts.emplace_back("profiles", profile_records(profiles));
  json_writer json;
  json.object([&] {
    write_decision(json, all, d);
    json.member("against", found.against);
    for (const auto& [title, part] : parts) part.write(json.key(title));
    json.member("warnings", found.warnings);
  });
  auto text =
      all.platforms.size() == all.profiles.size() && profiles.size() == 1 && all.entries.empty()
          ? ""
          : decision_text(all, d);
  if (!all.entries.empty()) text += study_text(all, found);
  // Several are set side by side above.
  if (profiles.size() == 1)
    text += (text.empty() ? "" : "\n") + wrapped("Kernel profile: " + printable(profiles[0].name)) +
            profile_text(*profiles[0].run);
  parts.emplace_back("ranking", ranking_records(all, d));
  return {text, json.str(), stacked_csv(parts)};
}

}  // namespace rafter
