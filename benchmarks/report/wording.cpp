// The sentences and tables that the page and the terminal share.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "rafter/benchmarks/core/result.hpp"
#include "rafter/benchmarks/report/views.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

std::string few_of(std::vector<std::string> names, size_t most,
                   const std::string& separator = ", ") {
  if (names.size() <= most + 1) return separator == ", " ? listed(names) : joined(names, separator);
  const size_t more = names.size() - most;
  names.resize(most);
  return fmt::format("{} and {} more", joined(names, separator), more);
}

/// Empty unless two offers have the figure.
std::string winner_by(const report_data& all, const decision& d,
                      std::optional<double> offer::* figure, const std::string& what) {
  auto offers = d.offers;
  std::erase_if(offers, [&](const offer& o) { return !(o.*figure) || !o.competes; });
  if (offers.size() < 2) return "";
  std::ranges::stable_sort(offers, std::greater(), figure);
  const offer& best = offers[0];
  if (best.*figure == 0.0) return "The budget buys no unit of any offer.";
  if (offers[1].*figure == 0.0)
    return "The budget buys units only of " + offer_name(all, best) + ".";
  const auto lead_over = [&](const offer& o) {
    return (best.*figure).value_or(1) / (o.*figure).value_or(1);
  };
  std::vector<std::string> tied;
  for (const auto& o : offers) {
    if (is_tie(best, o, lead_over(o))) tied.push_back(offer_name(all, o));
  }
  if (tied.size() > 1)
    return fmt::format("{} are tied for the highest {}, within noise.", few_of(tied, 3), what);
  return fmt::format("{} has the highest {}: {}{} times that of {}.", offer_name(all, best), what,
                     best.is_bound ? "at most " : "", format_number(lead_over(offers[1])),
                     offer_name(all, offers[1]));
}

statement rules_statement(const report_data& all, const decision& d) {
  std::map<std::string, std::vector<std::string>> breakers;
  for (const auto& o : d.offers) {
    if (all.platforms[o.platform].kind == origin::predicted) continue;
    for (const auto& rule : o.rules_broken())
      breakers[rule].push_back(shortened(all.platforms[o.platform].label, 30));
  }
  statement s{"Run rules", {}};
  for (const auto& [rule, names] : breakers)
    s.sentences.push_back(fmt::format("{}, for {}.", rule, few_of(names, 5)));
  const bool any_kept =
      std::ranges::any_of(d.offers, [](const offer& o) { return o.broken.empty(); });
  if (any_kept)
    s.sentences.emplace_back(s.sentences.empty()
                                 ? "Every run kept the rules that its file can show."
                                 : "An offer that broke a rule has no rank, and wins nothing.");
  return s;
}

statement layout_statement(const report_data& all, const best_choice& layout) {
  statement s{"Layout to use",
              {fmt::format("Use {}, by the geometric mean over {}.", layout.name,
                           counted(layout.problems, "problem"))}};
  std::vector<std::string> ties;
  std::map<std::string, std::vector<std::string>> others;
  for (const auto& cost : layout.costs) {
    const auto label = shortened(all.platforms[cost.platform].label, 30);
    if (cost.tie()) ties.push_back(label);
    if (!cost.tie() && cost.times)
      others[cost.local_best].push_back(cost.times->phrase() + " on " + label);
  }
  if (!ties.empty())
    s.sentences.push_back(
        fmt::format("It is the fastest, or within noise of it, on {}.", few_of(ties, 5)));
  for (const auto& [rival, costs] : others)
    s.sentences.push_back(fmt::format("Against {}, it is {}.", rival, listed(costs)));
  return s;
}

statement weights_statement(const decision& d) {
  double sum = 0;
  for (const auto& w : d.weights) sum += w.value;
  std::vector<std::string> shares;
  shares.reserve(d.weights.size());
  for (const auto& w : d.weights)
    shares.push_back(shortened(w.name, 30) + ' ' + percent(w.value / sum));
  statement s{"Weights", {fmt::format("The score weighs {}.", few_of(shares, 7))}};
  if (d.weights.size() < 2 ||
      std::ranges::count_if(d.offers, [](const offer& o) { return o.rank > 0; }) < 2)
    return s;
  if (d.sensitivity.empty())
    s.sentences.emplace_back(
        "Each winner stays the same when any one weight is halved or doubled.");
  for (size_t i = 0; i < std::min<size_t>(4, d.sensitivity.size()); ++i)
    s.sentences.push_back(d.sensitivity[i]);
  if (d.sensitivity.size() > 4)
    s.sentences.push_back(
        fmt::format("A winner changes in {} too.", counted(d.sensitivity.size() - 4, "more case")));
  return s;
}

statement gaps_statement(const report_data& all, const decision& d) {
  std::map<std::vector<std::string>, std::vector<std::string>> alike;
  for (const auto& o : d.offers) {
    if (!o.missing.empty()) alike[o.missing].push_back(offer_name(all, o));
  }
  statement s{"No score", {}};
  for (const auto& [missing, names] : alike)
    s.sentences.push_back(fmt::format("{} lack{} {} of the weighted problems: {}.",
                                      few_of(names, 5), names.size() == 1 ? "s" : "",
                                      missing.size(), few_of(missing, 3, "; ")));
  if (!alike.empty())
    s.sentences.emplace_back(
        "They are compared on triad bandwidth. To score fewer kernels, use --weights.");
  return s;
}

}  // namespace

std::string offer_name(const report_data& all, const offer& o) {
  const auto& on = all.platforms[o.platform];
  return shortened(on.label, 48) + (on.kind == origin::imported ? " (imported)" : "");
}

std::vector<std::string> verdict_of(const report_data& all, const decision& d) {
  std::vector<std::string> lines;
  for (const auto& by : criteria) lines.push_back(winner_by(all, d, by.figure, by.words));
  const auto rivals = std::ranges::count_if(d.offers, &offer::competes);
  if (rivals == 1 && d.offers.size() > 1) {
    const offer& alone = *std::ranges::find_if(d.offers, &offer::competes);
    lines[0] =
        offer_name(all, alone) + (alone.broken.empty() ? " is the only offer that kept the rules."
                                                       : " is the only offer that was measured.");
  }
  if (lines[0].empty()) lines[0] = winner_by(all, d, &offer::triad, "triad bandwidth");
  if (rivals > 1 && !lines[0].empty() && d.offers[0].of_suite && !d.offers[0].broken.empty())
    lines[0] += " No run kept the rules.";
  std::erase(lines, "");
  lines.insert(lines.end(), d.warnings.begin(), d.warnings.end());
  return lines;
}

std::vector<statement> statements_of(const report_data& all, const decision& d) {
  std::vector<statement> found{rules_statement(all, d)};
  if (d.layout) found.push_back(layout_statement(all, *d.layout));
  if (d.baseline) found.push_back(weights_statement(d));
  found.push_back(gaps_statement(all, d));
  std::erase_if(found, [](const statement& s) { return s.sentences.empty(); });
  return found;
}

std::string score_note(const report_data& all, const decision& d) {
  if (!d.baseline) return "";
  auto note = fmt::format(
      "The score is the weighted geometric mean of a machine's rates over those of {}. Offers "
      "within noise of each other "
      "share a rank. Every figure counts all the devices on offer.",
      shortened(all.platforms[*d.baseline].label, 48));
  std::set<std::string> bases;
  for (const auto& [run, places] : all.runs) {
    if (run.predicted) bases.insert(prediction_error_basis(run.platforms.front().facts.gpu));
  }
  if (bases.empty()) return note;
  return note + " A prediction's uncertainty rests on " + listed({bases.begin(), bases.end()}) +
         ", and may be larger on any other machine.";
}

cell_table machines_table(const report_data& all, const findings& found) {
  cell_table table{{"machine", "device", "note", "roof GB/s", "f64 Gflop/s", "achieved GB/s",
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

void cell_table::drop_columns_of(const std::string& blank) {
  for (auto c = std::ssize(titles) - 1; c > 0; --c) {
    if (std::ranges::any_of(rows, [&](const auto& row) { return row[c] != blank; })) continue;
    titles.erase(titles.begin() + c);
    for (auto& row : rows) row.erase(row.begin() + c);
    words -= c < static_cast<std::ptrdiff_t>(words) ? 1 : 0;
  }
}

std::string cost_text(const best_choice::cost& cost) {
  if (!cost.times) return "did not run";
  if (cost.tie()) return cost.times->value == 1 ? "fastest" : "within noise of the fastest";
  return cost.times->phrase() +
         (cost.times->judge() == factor::too_noisy ? " against " : " than ") + cost.local_best;
}

std::string answer_name(const best_choice& answer) {
  const bool everywhere =
      std::ranges::all_of(answer.costs, [](const auto& c) { return c.times.has_value(); });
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

std::string rank_text(const offer& o) {
  return o.rank == 0 ? "-" : (o.tied ? "=" : "") + std::to_string(o.rank);
}

std::string score_text(const offer& o) {
  if (!o.score) return "-";
  if (o.is_bound) return "at most " + format_number(*o.score);
  if (o.uncertainty > 0.5) return format_number(*o.score) + ", too noisy";
  const int digits = std::clamp(2 - static_cast<int>(std::floor(std::log10(*o.score))), 0, 9);
  return fmt::format("{0:.{2}f} \u00b1{1:.{2}f}", *o.score, *o.score * o.uncertainty, digits);
}

std::string rules_text(const report_data& all, const offer& o) {
  if (all.platforms[o.platform].kind == origin::predicted) return "-";
  return o.broken.empty() ? "kept" : "broken";
}

cell_table profiles_table(const report_data& all, const decision& d) {
  cell_table table{{"kernel"}, 1, {}};
  if (all.profiles.size() < 2) return table;
  auto kernels = d.problems;
  std::erase_if(kernels, [](const auto& p) { return p.seconds == 0; });
  std::ranges::stable_sort(kernels, std::greater(), &rated_problem::seconds);
  kernels.resize(std::min<size_t>(kernels.size(), 15));
  for (const auto& k : kernels) table.rows.push_back({shortened(k.name, 32)});
  table.rows.push_back({"(whole run)"});
  for (const auto& [platform, run] : all.profiles) {
    table.titles.push_back(shortened(all.platforms[platform].label, 16));
    for (size_t i = 0; i < kernels.size(); ++i) {
      const auto own = std::ranges::find(run.cases, kernels[i].name, &case_result::name);
      table.rows[i].push_back(
          own == run.cases.end()
              ? "-"
              : format_seconds(own->repetitions.front().values.at(metric::total_seconds)));
    }
    table.rows.back().push_back(format_seconds(run.profile.value_or(profile_facts()).seconds));
  }
  return table;
}

}  // namespace rafter
