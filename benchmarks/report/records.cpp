// The report's numbers, as JSON and CSV.
#include <algorithm>
#include <array>

#include "rafter/benchmarks/profile/profile_view.hpp"
#include "rafter/benchmarks/report/views.hpp"

namespace rafter {
namespace {

/// The factor and the two ends of its range.
std::array<records::cell, 3> cost_cells(const best_choice::cost& cost) {
  if (!cost.times) return {};
  return {cost.times->value, cost.times->low(), cost.times->high()};
}

std::vector<std::pair<std::string, records>> all_records(const report_data& all,
                                                         const findings& found) {
  records answers{{"problem", "choice", "platform", "cost", "tie", "local_best", "ties", "doubts",
                   "low", "high"},
                  {}};
  records scores{{"problem", "variant", "application", "architectural", "supported",
                  "application_supported", "architectural_supported", "doubts"},
                 {}};
  records cells{{"problem", "variant", "platform", "application", "architectural",
                 "bytes_per_second", "doubts"},
                {}};
  for (const auto& [problem, best] : found.answers) {
    for (const auto& cost : best.costs) {
      const auto [value, low, high] = cost_cells(cost);
      answers.rows.push_back({problem, best.name, all.platforms[cost.platform].label, value,
                              cost.tie(), cost.local_best, joined(best.ties, "; "),
                              doubts_text(best.doubts), low, high});
    }
  }
  for (const auto& problem : found.problems) {
    for (const auto& v : problem.variants) {
      scores.rows.push_back({problem.name, v.name, v.application, maybe(v.architectural),
                             static_cast<int64_t>(v.supported), v.application_supported,
                             maybe(v.architectural_supported), doubts_text(v.doubts)});
      for (const auto& [e, application, architectural] : v.cells) {
        if (e != nullptr)
          cells.rows.push_back({problem.name, v.name, all.platforms[e->platform].label, application,
                                maybe(architectural), maybe(e->bytes_per_second),
                                joined(e->doubts)});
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

records ranking_records(const report_data& all, const decision& d) {
  records rows{{"rank",
                "label",
                "origin",
                "score",
                "uncertainty",
                "score_per_price",
                "score_per_watt",
                "is_upper_bound",
                "triad_bytes_per_second",
                "unit",
                "price",
                "watts",
                "watts_origin",
                "lifetime_cost",
                "score_per_lifetime_cost",
                "units_in_budget",
                "score_in_budget",
                "rules_kept",
                "rules_broken",
                "missing"},
               {}};
  for (const auto& o : d.offers) {
    const auto& on = all.platforms[o.platform];
    rows.rows.push_back(
        {o.rank > 0 ? records::cell(int64_t{o.rank}) : records::cell(),
         on.label,
         name_of(on.kind),
         maybe(o.score),
         o.score ? records::cell(*o.score * o.uncertainty) : records::cell(),
         maybe(o.per_price),
         maybe(o.per_watt),
         o.is_bound,
         maybe(o.triad),
         unit_text(on),
         maybe(on.price),
         maybe(o.watts),
         o.watts ? records::cell(o.watts_measured ? "measured" : "stated") : records::cell(),
         maybe(o.lifetime_cost),
         maybe(o.per_lifetime_cost),
         maybe(o.units_in_budget),
         maybe(o.for_budget),
         o.broken.empty(),
         joined(o.rules_broken(), "; "),
         joined(o.missing, "; ")});
  }
  return rows;
}

/// The members `ranking`, `baseline`, `weights`, `sensitivity` and `layout`.
void write_decision(json_writer& json, const report_data& all, const decision& d) {
  const auto flat = ranking_records(all, d);
  json.key("ranking").array(d.offers, [&](const offer& o) {
    json.object([&] {
      // JSON can hold the last two as lists.
      for (size_t c = 0; c + 2 < flat.names.size(); ++c)
        json.member(flat.names[c], flat.rows[&o - d.offers.data()][c]);
      json.member("rules_broken", o.rules_broken());
      json.member("missing", o.missing);
    });
  });
  if (d.baseline) json.member("baseline", all.platforms[*d.baseline].label);
  records weights{{"kernel", "weight"}, {}};
  for (const auto& w : d.weights) weights.rows.push_back({w.name, w.value});
  weights.write(json.key("weights"));
  json.member("sensitivity", d.sensitivity);
  records costs{{"layout", "platform", "cost", "tie", "local_best", "low", "high"}, {}};
  const auto layout = d.layout.value_or(best_choice());
  for (const auto& c : layout.costs) {
    const auto [value, low, high] = cost_cells(c);
    costs.rows.push_back(
        {layout.name, all.platforms[c.platform].label, value, c.tie(), c.local_best, low, high});
  }
  costs.write(json.key("layout"));
}

}  // namespace

records machine_records(const report_data& all, const findings& found) {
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
    const report_entry none;
    const report_entry& best = found.headline[p] != nullptr ? *found.headline[p] : none;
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
         over(on.price, on.multiple()), maybe(on.watts), over(on.watts, on.multiple()),
         best.problem(), all_failed ? "failed" : joined(best.doubts)});
  }
  return rows;
}

output report_output(const report_data& all, const findings& found, const decision& d) {
  auto parts = all_records(all, found);
  std::vector<named_profile> profiles;
  profiles.reserve(all.profiles.size());
  for (const auto& [platform, run] : all.profiles)
    profiles.push_back({all.platforms[platform].label, &run});
  if (!profiles.empty()) parts.emplace_back("profiles", profile_records(profiles));
  auto& rates = parts
                    .emplace_back("scored_rates", records{{"problem", "platform", "weight",
                                                           "items_per_second", "bytes_per_second"},
                                                          {}})
                    .second;
  for (const auto& w : d.weights) {
    for (const auto& [place, share] : w.shares) {
      for (const auto& [platform, best] : d.problems[place].best)
        rates.rows.push_back({d.problems[place].name, all.platforms[platform].label,
                              w.value * share, best.rate, maybe(best.bytes_per_second)});
    }
  }
  auto& files = parts.emplace_back("files", records{{"platform", "file", "sha256"}, {}}).second;
  for (const auto& file : all.files) files.rows.push_back({file.label, file.path, file.sha256});
  json_writer json;
  json.object([&] {
    write_decision(json, all, d);
    json.member("against", found.against);
    for (const auto& [title, part] : parts) part.write(json.key(title));
    json.member("warnings", found.warnings);
  });
  parts.emplace(parts.end() - 2, "ranking", ranking_records(all, d));
  return {report_text(all, found, d), json.str(), stacked_csv(parts)};
}

}  // namespace rafter
