#include "rafter/benchmarks/report/offers_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rafter/benchmarks/core/labels.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

std::string name_for(const study& all, const offer& o) {
  const auto& on = all.platforms[o.platform];
  return shortened(on.label, 48) + (on.kind == origin::imported ? " (imported)" : "");
}

std::string few_of(std::vector<std::string> names, size_t most,
                   const std::string& separator = ", ") {
  if (names.size() <= most + 1) return separator == ", " ? listed(names) : joined(names, separator);
  const size_t more = names.size() - most;
  names.resize(most);
  return fmt::format("{} and {} more", joined(names, separator), more);
}

/// Empty unless two offers have the figure.
std::string winner_by(const study& all, const decision& d, std::optional<double> offer::* figure,
                      const std::string& what) {
  auto offers = d.offers;
  std::erase_if(offers, [&](const offer& o) { return !(o.*figure); });
  if (offers.size() < 2) return "";
  std::ranges::stable_sort(offers, std::greater(), figure);
  const offer& best = offers[0];
  const auto lead_over = [&](const offer& o) {
    return (best.*figure).value_or(1) / (o.*figure).value_or(1);
  };
  std::vector<std::string> tied;
  for (const auto& o : offers) {
    if (std::log(lead_over(o)) <= std::hypot(best.uncertainty, o.uncertainty))
      tied.push_back(name_for(all, o));
  }
  if (tied.size() > 1)
    return fmt::format("{} are tied for the highest {}, within noise.", few_of(tied, 3), what);
  return fmt::format("{} has the highest {}: {}{} times that of {}.", name_for(all, best), what,
                     best.is_bound ? "at most " : "", format_number(lead_over(offers[1])),
                     name_for(all, offers[1]));
}

statement rules_statement(const study& all, const decision& d) {
  std::map<std::string, std::vector<std::string>> breakers;
  for (const auto& o : d.offers) {
    for (const auto& rule : o.rules_broken)
      breakers[rule].push_back(shortened(all.platforms[o.platform].label, 30));
  }
  statement s{"Run rules", {}};
  for (const auto& [rule, names] : breakers)
    s.sentences.push_back(fmt::format("{}, for {}.", rule, few_of(names, 5)));
  if (s.sentences.empty())
    s.sentences.emplace_back("Every run kept the rules that its file can show.");
  return s;
}

statement layout_statement(const study& all, const common_layout& layout) {
  statement s{"Layout to use",
              {fmt::format("Use {}, by the geometric mean over {}.", layout.name,
                           counted(layout.problems, "problem"))}};
  std::vector<std::string> ties;
  std::map<std::string, std::vector<std::string>> others;
  for (const auto& cost : layout.costs) {
    const auto label = shortened(all.platforms[cost.platform].label, 30);
    cost.times.judge() == factor::within_noise
        ? ties.push_back(label)
        : others[cost.local_best].push_back(cost.times.phrase() + " on " + label);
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
      std::ranges::count_if(d.offers, [](const offer& o) { return o.score.has_value(); }) < 2)
    return s;
  if (d.upsets.empty())
    s.sentences.emplace_back("The winner stays the same when any one weight is halved or doubled.");
  for (size_t i = 0; i < std::min<size_t>(4, d.upsets.size()); ++i)
    s.sentences.push_back(d.upsets[i]);
  if (d.upsets.size() > 4)
    s.sentences.push_back(
        fmt::format("The winner changes in {} too.", counted(d.upsets.size() - 4, "more case")));
  return s;
}

statement gaps_statement(const study& all, const decision& d) {
  std::map<std::vector<std::string>, std::vector<std::string>> alike;
  for (const auto& o : d.offers) {
    if (!o.missing.empty()) alike[o.missing].push_back(name_for(all, o));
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

records::cell maybe_cell(const std::optional<double>& value) {
  return value ? records::cell(*value) : records::cell();
}

}  // namespace

std::vector<std::string> verdict_of(const study& all, const decision& d) {
  std::vector<std::string> lines{winner_by(all, d, &offer::score, "score"),
                                 winner_by(all, d, &offer::per_price, "score for its price"),
                                 winner_by(all, d, &offer::per_watt, "score per watt")};
  if (lines[0].empty()) lines[0] = winner_by(all, d, &offer::triad, "triad bandwidth");
  if (!lines[0].empty() && d.offers[0].score && !d.offers[0].rules_broken.empty() &&
      d.offers[1].score)
    lines[0] += fmt::format(" The run on {} broke the rules.", name_for(all, d.offers[0]));
  std::erase(lines, "");
  lines.insert(lines.end(), d.warnings.begin(), d.warnings.end());
  return lines;
}

std::vector<statement> statements_of(const study& all, const decision& d) {
  std::vector<statement> found{rules_statement(all, d)};
  if (d.layout) found.push_back(layout_statement(all, *d.layout));
  if (d.baseline) found.push_back(weights_statement(d));
  found.push_back(gaps_statement(all, d));
  std::erase_if(found, [](const statement& s) { return s.sentences.empty(); });
  return found;
}

std::string score_note(const study& all, const decision& d) {
  if (!d.baseline) return "";
  auto note = fmt::format(
      "The score is the weighted geometric mean of a machine's rates over those of {}. Offers "
      "within noise of each other "
      "share a rank. Price and watts count all the devices on offer.",
      shortened(all.platforms[*d.baseline].label, 48));
  std::set<std::string> bases;
  for (const auto& [run, places] : all.runs) {
    if (run.predicted) bases.insert(prediction_error_basis(run.platforms.front().facts.gpu));
  }
  if (bases.empty()) return note;
  return note + " A prediction's uncertainty rests on " + listed({bases.begin(), bases.end()}) +
         ", and may be larger on any other machine.";
}

std::string rank_text(const offer& o) {
  return o.rank == 0 ? "-" : (o.tied ? "=" : "") + std::to_string(o.rank);
}

std::string score_text(const offer& o) {
  if (!o.score) return "-";
  if (o.is_bound) return "at most " + format_number(*o.score);
  const int digits = std::clamp(2 - static_cast<int>(std::floor(std::log10(*o.score))), 0, 9);
  return fmt::format("{0:.{2}f} \u00b1{1:.{2}f}", *o.score, *o.score * o.uncertainty, digits);
}

std::string origin_mark(const study_platform& on) {
  return on.kind == origin::measured ? "" : name_of(on.kind);
}

spelt_table families_table(const study& all, const decision& d) {
  spelt_table table{{"machine"}, 1, {}};
  if (!d.baseline || d.offers.size() < 2) return table;
  const auto shown = std::vector(
      d.weights.begin(), d.weights.begin() + std::min<std::ptrdiff_t>(8, std::ssize(d.weights)));
  for (const auto& w : shown) table.titles.push_back(shortened(w.name, 24));
  for (const auto& o : d.offers) {
    std::vector row{name_for(all, o)};
    for (const auto& w : shown) {
      const auto rate = relative_rate(d, w, o.platform, *d.baseline);
      const bool is_bound =
          rate && std::ranges::any_of(w.shares, [&](const auto& entry) {
            return std::ranges::count(d.problems[entry.first].best.at(o.platform).doubts,
                                      "upper_bound") > 0;
          });
      row.push_back(rate ? (is_bound ? "at most " : "") + format_number(*rate) : "-");
    }
    if (std::ranges::count(row, "-") < std::ssize(shown)) table.rows.push_back(row);
  }
  return table;
}

spelt_table profiles_table(const study& all, const decision& d) {
  spelt_table table{{"kernel"}, 1, {}};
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
              : format_seconds(own->repetitions.front().values.at("total_seconds")));
    }
    table.rows.back().push_back(format_seconds(run.profile.value_or(profile_facts()).seconds));
  }
  return table;
}

std::string decision_text(const study& all, const decision& d) {
  if (d.offers.empty()) return "";
  const auto number = [](const std::optional<double>& value, double scale) {
    return value ? format_number(*value * scale) : "-";
  };
  spelt_table spelt{
      {"rank", "offer", "score", "per 1,000 of price", "per kW", "triad GB/s", "rules"}, 2, {}};
  for (const auto& o : d.offers)
    spelt.rows.push_back({rank_text(o), shortened(name_for(all, o), 28), score_text(o),
                          number(o.per_price, 1e3), number(o.per_watt, 1e3), number(o.triad, 1e-9),
                          o.rules_broken.empty() ? "kept" : "broken"});
  spelt.drop_columns_of("-");
  std::string text = "Offers, best first\n" + spelt.text();
  for (const auto& line : verdict_of(all, d)) text += wrapped(printable(line));
  if (d.baseline) text += wrapped(printable(score_note(all, d)));
  for (const auto& [topic, sentences] : statements_of(all, d)) {
    text += '\n' + topic + '\n';
    for (const auto& sentence : sentences) text += wrapped("  " + printable(sentence), 4);
  }
  if (const auto times = profiles_table(all, d); !times.rows.empty())
    text += "\nTime in each kernel\n" + times.text();
  return text + '\n';
}

records ranking_records(const study& all, const decision& d) {
  records rows{
      {"rank", "label", "origin", "score", "uncertainty", "score_per_price", "score_per_watt",
       "is_upper_bound", "triad_bytes_per_second", "rules_kept", "rules_broken", "missing"},
      {}};
  for (const auto& o : d.offers) {
    const auto& on = all.platforms[o.platform];
    rows.rows.push_back(
        {o.score ? records::cell(int64_t{o.rank}) : records::cell(), on.label, name_of(on.kind),
         maybe_cell(o.score), o.score ? records::cell(*o.score * o.uncertainty) : records::cell(),
         maybe_cell(o.per_price), maybe_cell(o.per_watt), o.is_bound, maybe_cell(o.triad),
         o.rules_broken.empty(), joined(o.rules_broken, "; "), joined(o.missing, "; ")});
  }
  return rows;
}

void write_decision(json_writer& json, const study& all, const decision& d) {
  const auto flat = ranking_records(all, d);
  json.key("ranking").array(d.offers, [&](const offer& o) {
    json.object([&] {
      // JSON can hold the last two as lists.
      for (size_t c = 0; c + 2 < flat.names.size(); ++c)
        json.member(flat.names[c], flat.rows[&o - d.offers.data()][c]);
      json.member("rules_broken", o.rules_broken);
      json.member("missing", o.missing);
    });
  });
  if (d.baseline) json.member("baseline", all.platforms[*d.baseline].label);
  records weights{{"kernel", "weight"}, {}};
  for (const auto& w : d.weights) weights.rows.push_back({w.name, w.value});
  weights.write(json.key("weights"));
  json.member("sensitivity", d.upsets);
  records costs{{"layout", "platform", "cost", "tie", "local_best", "low", "high"}, {}};
  for (const auto& c : d.layout.value_or(common_layout()).costs)
    costs.rows.push_back({d.layout.value_or(common_layout()).name, all.platforms[c.platform].label,
                          c.times.value, c.times.judge() == factor::within_noise, c.local_best,
                          c.times.low(), c.times.high()});
  costs.write(json.key("layout"));
}

}  // namespace rafter
