#include "rafter/benchmarks/profile/profile_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

constexpr size_t most_kernels_shown = 25;

/// The first that take a noticeable time, and any later one that takes much without a known gain.
std::vector<const case_result*> kernels_shown(const run_result& run) {
  std::vector<const case_result*> shown;
  for (const auto& c : run.cases) {
    const double least_share = shown.size() >= most_kernels_shown      ? 0.02
                               : c.name.ends_with(" (initialization)") ? 0.01
                               : run.cases.size() > most_kernels_shown ? 0.002
                                                                       : 0;
    if (metric_of(c, metric::share) >= least_share) shown.push_back(&c);
  }
  return shown;
}

std::vector<std::string> kinds_found(const case_result& c) {
  std::vector<std::string> kinds;
  for (const auto& f : c.findings) {
    if (std::ranges::count(kinds, f.kind) == 0) kinds.push_back(f.kind);
  }
  return kinds;
}

std::string remarks_on(const case_result& c) {
  auto words = kinds_found(c);
  if (c.bound == "compute") words.emplace_back("compute_bound");
  words.insert(words.end(), c.labels.begin(), c.labels.end());
  return joined(words, " ");
}

}  // namespace

std::optional<double> metric_of(const case_result& c, std::string_view name) {
  const auto& values = c.repetitions.front().values;
  if (name == "intensity" && c.has(metric::flops))
    return values.at(metric::flops) / values.at(metric::useful_bytes);
  const auto found = values.find(name);
  return found == values.end() ? std::nullopt : std::optional(found->second);
}

std::string profile_summary(const run_result& run) {
  const auto facts = run.profile.value_or(profile_facts());
  const platform& on = run.platforms.front();
  auto text = fmt::format("{} ran for {} on {}{}.", shortened(facts.command, 200),
                          format_seconds(facts.seconds), on.facts.name,
                          on.ranks.empty() ? "" : ", in " + counted(on.ranks.size(), "rank"));
  if (!facts.failure.empty()) text += " It " + facts.failure + ".";
  if (!on.measured.bandwidth.empty())
    text += fmt::format(" The memory roof is {} GB/s{}.",
                        gigabytes(on.measured.bandwidth.back().bytes_per_second),
                        on.facts.gpu ? "" : " with " + counted(on.facts.units, "thread"));
  if (on.measured.f64_flops_per_second > 0)
    text += fmt::format(" The compute roof is {} Gflop/s in f64.",
                        gigabytes(on.measured.f64_flops_per_second));
  text += fmt::format(" Sampling added {}.", format_seconds(facts.added_seconds));
  if (!facts.missing.empty()) text += " " + facts.missing;
  return was_busy(on) ? text + " Warning: " + label_meaning("busy") + "." : text;
}

kernel_table profile_table(const run_result& run, size_t name_width) {
  struct column {
    std::string title;
    const char* name;
    std::string (*spell)(double);
  };
  const auto facts = run.profile.value_or(profile_facts());
  std::vector<column> columns{
      {"calls", metric::calls, [](double n) { return fmt::format("{:.0f}", n); }},
      {"time", metric::total_seconds, format_seconds},
      {"share", metric::share, percent},
      {"bytes", metric::useful_bytes, format_bytes},
      {"GB/s", metric::bytes_per_second, gigabytes},
      {"flop/B", "intensity", [](double ratio) { return fmt::format("{:.2f}", ratio); }},
      {"of roof", metric::roofline_efficiency, percent},
      {"to gain", metric::saving_seconds,
       [](double s) { return s > 0 ? format_seconds(s) : "0"; }}};
  kernel_table table{{"kernel"},
                     {},
                     {"bytes are those that the mean call reads and writes. to gain is the time "
                      "that running at the roof would save: the memory's, or that of the "
                      "arithmetic if a kernel is marked compute_bound."}};
  if (!run.platforms.front().ranks.empty()) {
    columns.push_back(
        {"max/mean", metric::imbalance, [](double ratio) { return fmt::format("{:.2f}", ratio); }});
    table.notes.emplace_back(
        "Bytes are summed over the ranks, and times are the slowest rank's. max/mean is the "
        "imbalance: that time over the mean of the ranks.");
  }
  if (!facts.machine.empty()) {
    columns.push_back({"least", metric::least_seconds, format_seconds});
    table.notes.push_back("least is the time of all calls at the roof of " + facts.machine + ".");
  }
  for (const auto& c : columns) table.titles.push_back(c.title);

  std::set<std::string> labels;
  const auto shown = kernels_shown(run);
  for (const auto* c : shown) {
    std::vector cells{shortened(c->name, name_width)};
    for (const auto& [title, name, spell] : columns) {
      const auto value = metric_of(*c, name);
      cells.push_back(value ? spell(*value) : "-");
    }
    table.rows.emplace_back(cells, remarks_on(*c));
    labels.insert(c->labels.begin(), c->labels.end());
  }
  std::vector<std::string> outside{"(outside kernels)", "", format_seconds(facts.outside_seconds),
                                   percent(facts.outside_seconds / std::max(1e-9, facts.seconds))};
  outside.resize(table.titles.size());
  table.rows.emplace_back(outside, "");
  if (shown.size() < run.cases.size())
    table.notes.push_back(fmt::format("The JSON and CSV outputs have {}.",
                                      counted(run.cases.size() - shown.size(), "more kernel")));
  for (const auto& label : labels) table.notes.push_back(label + ": " + label_meaning(label) + ".");
  return table;
}

kernel_table regions_table(const run_result& run, size_t name_width) {
  const auto facts = run.profile.value_or(profile_facts());
  kernel_table table{{"region", "calls", "time", "share", "in kernels"}};
  for (const auto& [name, calls, seconds, in_kernels] : facts.regions) {
    if (table.rows.size() == most_kernels_shown) break;
    table.rows.push_back(
        {{shortened(name, name_width), fmt::format("{:.0f}", calls), format_seconds(seconds),
          percent(seconds / std::max(1e-9, facts.seconds)), format_seconds(in_kernels)},
         ""});
  }
  return table;
}

std::string profile_text(const run_result& run) {
  const size_t more_columns = profile_table(run, 10).titles.size() - 9;
  auto text = wrapped(printable(profile_summary(run)), 0);
  for (const auto& [titles, rows, notes] :
       {profile_table(run, 28 - 4 * more_columns), regions_table(run, 50)}) {
    text_table table(titles, 1);
    for (const auto& [cells, remark] : rows) table.add_row(cells, remark);
    if (!rows.empty()) text += '\n' + table.str() + (notes.empty() ? "" : "\n");
    for (const auto& note : notes) text += wrapped(note);
  }
  const auto advice = profile_advice(run);
  for (size_t i = 0; i < advice.size(); ++i)
    text += (i == 0 ? "\nMost time to gain\n" : "") +
            wrapped(fmt::format("  {}. {}", i + 1, printable(advice[i])), 5);
  return text;
}

records profile_records(const std::vector<named_profile>& profiles) {
  auto metrics = metric_table();
  std::erase_if(metrics, [](const auto& m) { return (m.scope & in_profiles) == 0; });
  records all{{"profile", "name", "seconds", "label", "bound", "findings"}, {}};
  for (const auto& m : metrics) all.names.push_back(m.name);
  for (const auto& [name, run] : profiles) {
    for (const auto& c : run->cases) {
      auto& row = all.rows.emplace_back(
          std::vector<records::cell>{name, c.name, c.repetitions.front().seconds,
                                     joined(c.labels, " "), c.bound, joined(kinds_found(c), " ")});
      for (const auto& m : metrics) {
        auto& cell = row.emplace_back();
        if (const auto value = metric_of(c, m.name))
          cell = m.unit == "count" ? records::cell(static_cast<int64_t>(*value)) : *value;
      }
    }
  }
  return all;
}

output profiles_output(const std::vector<named_profile>& profiles) {
  std::string text;
  for (const auto& profile : profiles)
    text += (text.empty() ? "" : "\n") + profile_text(*profile.run);
  const auto rows = profile_records(profiles);
  json_writer json;
  json.object([&] { rows.write(json.key("cases")); });
  return {text, json.str(), rows.csv()};
}

}  // namespace rafter
