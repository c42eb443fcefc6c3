#include "rafter/benchmarks/regress/benchmark_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <tuple>
#include <unordered_map>

#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/json_reader.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

/// Host names and clock rates are left out, since they vary among a CI service's equal runners.
std::string describe_machine(const platform& p) {
  return fmt::format("{}, {}, {} {}{}", p.facts.name, p.backend, p.facts.units,
                     p.facts.gpu ? "multiprocessors" : "threads",
                     p.ranks.empty() ? "" : fmt::format(", {} ranks", p.ranks.size()));
}

std::string describe_machine(const std::optional<json_node>& context) {
  if (!context) return "";
  const auto cpus = context->find("num_cpus");
  auto text = fmt::format("{} CPUs", cpus ? cpus->number() : 0);
  if (const auto caches = context->find("caches")) {
    for (const auto& cache : caches->items())
      text += fmt::format(", L{}{} {}", cache.at("level").number(),
                          cache.text_at("type") == "Instruction" ? "i" : "",
                          format_bytes(cache.at("size").number(0, 1e18)));
  }
  return text;
}

double seconds_of(const json_node& row, bool cpu_time) {
  const auto time = row.find(cpu_time ? "cpu_time" : "real_time");
  if (!time) return NAN;
  const auto unit = row.text_at("time_unit", "ns");
  if (unit != "ns" && unit != "us" && unit != "ms" && unit != "s")
    row.at("time_unit").fail("is '" + unit + "', not ns, us, ms or s");
  return time->number() * (unit == "ns" ? 1e-9 : unit == "us" ? 1e-6 : unit == "ms" ? 1e-3 : 1);
}

/// The benchmark that a row belongs to, and the statistic that it holds if it is an aggregate.
std::pair<std::string, std::string> identify(const json_node& row) {
  auto name = row.at("name").text();
  const auto type = row.text_at("run_type");
  const auto cut = name.rfind('_');
  if (type == "iteration" || cut == std::string::npos)
    return {name, type == "aggregate" ? type : ""};
  const auto suffix = name.substr(cut + 1);
  if (type == "aggregate")
    return {row.text_at("run_name", name.substr(0, cut)), row.text_at("aggregate_name", suffix)};
  // Before 2019, only the name told.
  for (const auto* known : {"mean", "median", "stddev", "cv", "BigO", "RMS"}) {
    if (suffix == known) return {name.substr(0, cut), suffix};
  }
  return {name, ""};
}

struct gathered_rows {
  run_entry entry;
  std::vector<double> times, roofs;
  double summary = NAN;               ///< For a file of aggregates only.
  std::pair<int64_t, int64_t> place;  ///< Its family and instance in the program.
};

run_entry summarise(gathered_rows& rows) {
  run_entry e = std::move(rows.entry);
  if (rows.times.empty() && rows.summary >= 0 && std::isfinite(rows.summary))
    rows.times = {rows.summary};
  if (rows.times.empty() && e.failure.empty()) e.failure = "it has no finite time";
  if (!e.failure.empty()) return e;
  e.seconds = median(rows.times);
  if (e.seconds > 0) e.error = median_error(rows.times);
  if (!rows.roofs.empty()) e.roof = median(rows.roofs);
  return e;
}

std::map<std::string, double> summaries_of(const json_node& state) {
  std::map<std::string, double> values;
  if (!state.find("summaries")) return values;
  for (const auto& summary : state.at("summaries").items()) {
    const auto tag = summary.at("tag").text();
    if (!tag.starts_with("nv/") || !summary.find("data")) continue;
    for (const auto& datum : summary.at("data").items()) {
      if (datum.text_at("name") == "value" && datum.text_at("type") != "string" &&
          datum.find("value"))
        values[tag] = datum.at("value").number();
    }
  }
  return values;
}

/// By the GPU's time for an isolated launch, as nvbench's own comparison, where there is one.
void take_time(run_entry& entry, std::map<std::string, double> values, bool cpu_time) {
  for (const std::string kind :
       {"nv/cold/time/gpu", "nv/batch/time/gpu", "nv/cold/time/cpu", "nv/cpu_only/time/cpu"}) {
    if (cpu_time && kind.ends_with("gpu")) continue;
    const auto time = values.find(kind + "/mean");
    if (time == values.end() || !(time->second >= 0 && time->second < 1e15)) continue;
    entry.seconds = time->second;
    const double samples = values[kind.substr(0, kind.find("/time")) + "/sample_size"];
    const double error = values[kind + "/stdev/relative"] / std::sqrt(std::max(1.0, samples));
    entry.error = std::isfinite(error) ? std::abs(error) : 0;
    return;
  }
  entry.failure = "it has no finite time";
}

bool is_nvbench(const json_node& json) {
  if (!json.is_object() || !json.find("benchmarks")) return false;
  const auto all = json.at("benchmarks").items();
  return all.empty() ? json.find("devices").has_value()
                     : all[0].is_object() && all[0].find("states").has_value();
}

/// One for each state that was not skipped.
std::vector<run_entry> nvbench_entries(const json_node& json, bool cpu_time) {
  if (json.find("meta")) {
    const auto version = json.at("meta").at("version").at("json").at("major");
    if (version.integer() != 1)
      version.fail("is not 1, the only version of nvbench's format that rafter reads");
  }
  std::map<int64_t, std::string> devices;
  for (const auto& device : json.at("devices").items())
    devices[device.at("id").integer()] = device.at("name").text();

  std::vector<run_entry> entries;
  std::map<std::string, int> namesakes;
  for (const auto& benchmark : json.at("benchmarks").items()) {
    for (const auto& state : benchmark.at("states").items()) {
      auto name = benchmark.at("name").text();
      if (const auto axes = state.text_at("name"); !axes.empty()) name += '/' + axes;
      if (const int count = ++namesakes[name]; count > 1) name += " #" + std::to_string(count);
      if (state.flag_at("is_skipped")) continue;
      take_time(entries.emplace_back(run_entry{
                    name, state.find("device") ? devices[state.at("device").integer()] : ""}),
                summaries_of(state), cpu_time);
    }
  }
  return entries;
}

benchmark_run read_run(const std::string& path, bool cpu_time) {
  const auto json = json_node::parse(
      read_file(path, max_result_bytes), "a file of Google Benchmark, nvbench or rafter",
      {json_kind::result, json_kind::google_benchmark, json_kind::nvbench});
  if (is_nvbench(json)) return {path, "", nvbench_entries(json, cpu_time)};
  const bool ours = is_rafter_result(json);
  if (!ours && (!json.is_object() || !json.find("benchmarks")))
    json.fail("is not a file of Google Benchmark, nvbench or rafter");
  const auto context = json.find("context");
  const auto in_context = [&](const char* key) {
    return context ? context->find(key) : std::nullopt;
  };
  const auto flagged = [&](const char* key) { return ours && json.at("context").flag_at(key); };
  if (flagged("predicted")) json.fail("holds predictions, not measurements");
  if (ours && cpu_time) json.fail("holds no CPU times, so --time cpu cannot judge it");
  auto profile = ours ? in_context("profile") : std::nullopt;
  // A user's own context is text.
  if (profile && !profile->is_object()) profile.reset();
  const auto platforms = ours ? parse_platforms(json.at("context")) : std::vector<platform>{};
  const auto other = ours ? "" : describe_machine(context);

  std::vector<gathered_rows> all;
  std::unordered_map<std::string, std::vector<size_t>> namesakes;
  for (const auto& row : json.at("benchmarks").items()) {
    const auto [name, statistic] = identify(row);
    if (row.flag_at("skipped") ||
        (!statistic.empty() && statistic != "median" && statistic != "mean"))
      continue;
    const auto index = [&](const char* key) { return row.find(key) ? row.at(key).integer() : -1; };
    const std::pair place(index("family_index"), index("per_family_instance_index"));
    auto& same = namesakes[name];
    auto found =
        std::find_if(same.rbegin(), same.rend(), [&](size_t i) { return all[i].place == place; });
    // Before version 1.5.4, only a first repetition told that another benchmark had begun.
    if (found == same.rend() || (place.first < 0 && statistic.empty() &&
                                 index("repetition_index") == 0 && index("repetitions") > 0)) {
      run_entry entry{name,
                      ours ? describe_machine(platforms[platform_of(row, platforms)]) : other};
      if (ours) entry.shape = format_shape(parse_extents(row.at("shape")));
      same.push_back(all.size());
      all.push_back({.entry = entry, .place = place});
      found = same.rbegin();
    }
    auto& rows = all[*found];
    if (row.flag_at("error_occurred")) {
      rows.entry.failure = row.text_at("error_message");
      if (rows.entry.failure.empty()) rows.entry.failure = "an error occurred";
    } else if (const double seconds =
                   profile ? row.at(metric::total_seconds).number() : seconds_of(row, cpu_time);
               !statistic.empty()) {
      if (statistic == "median" || std::isnan(rows.summary)) rows.summary = seconds;
    } else if (seconds >= 0 && std::isfinite(seconds)) {
      rows.times.push_back(seconds);
      if (const auto roof = ours ? row.find(metric::roof_bytes_per_second) : std::nullopt)
        rows.roofs.push_back(roof->number(1, 1e30));
    }
  }
  // Repetitions may be shuffled, so only the program's own order tells which is the second.
  for (auto& named : namesakes) {
    auto& same = named.second;
    std::stable_sort(same.begin(), same.end(),
                     [&](size_t x, size_t y) { return all[x].place < all[y].place; });
    for (size_t i = 1; i < same.size(); ++i) all[same[i]].entry.name += fmt::format(" #{}", i + 1);
  }
  benchmark_run run{path, context ? context->text_at("date") : "", {}, flagged("partial")};
  // Old versions put the month first, which does not sort.
  if (run.date.find('/') != std::string::npos) run.date.clear();
  for (const auto* key : {"commit", "git_commit_hash", "git_commit", "git_sha", "git_hash"}) {
    const auto commit = in_context(key);
    if (commit && commit->is_text() && run.commit.empty()) run.commit = commit->text();
  }
  // An early profile's commit is that of rafter, and not of the program.
  if (profile && !in_context("rafter_commit")) run.commit.clear();
  run.entries.reserve(all.size());
  for (auto& rows : all) run.entries.push_back(summarise(rows));
  // It holds a new kernel and the host's code, which no label of the base does.
  if (profile)
    run.entries.push_back({.name = "(whole run)",
                           .machine = describe_machine(platforms.front()),
                           .seconds = profile->at("seconds").number(0, 1e15),
                           .failure = profile->text_at("failure")});
  return run;
}

}  // namespace

std::vector<benchmark_run> read_runs(const std::string& path, bool cpu_time) {
  std::error_code absent;
  if (!std::filesystem::is_directory(path, absent)) return {read_run(path, cpu_time)};
  std::vector<benchmark_run> runs;
  for (const auto& file : std::filesystem::recursive_directory_iterator(path)) {
    const auto name = lower_case(file.path().filename().string());
    if (name.ends_with(".json") && !name.starts_with('.') && file.is_regular_file())
      runs.push_back(read_run(file.path().string(), cpu_time));
  }
  std::ranges::sort(runs, {}, [](const auto& run) { return std::tie(run.date, run.file); });
  return runs;
}

}  // namespace rafter
