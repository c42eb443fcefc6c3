#include "rafter/benchmarks/core/result_file.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include "rafter/benchmarks/core/result_members.hpp"

namespace rafter {
namespace {

constexpr double largest_figure = number_range().most;

case_result parse_case(const json_node& row, size_t platform, bool of_profile) {
  case_result c{.platform = platform, .batch = row.at("iterations").integer(0)};
  case_members(json_members(row), c, of_profile);
  static const auto axes = stored_axes();
  for (const auto& name : axes) {
    // Google Benchmark's rows always have this field.
    if (name == "threads" && c.name.find("/threads:") == std::string::npos) continue;
    if (const auto value = row.find(name))
      c.axes.push_back(value->is_text() ? axis{name, value->text()}
                                        : axis{name, value->integer(0)});
  }
  if (row.flag_at("shape_given")) c.axes.push_back({"shape", format_shape(c.shape)});
  for (const auto& [name, value] : c.tuning) {
    if (c.name.find("/" + name + ":") != std::string::npos && c.axis_text(name).empty())
      c.axes.push_back({name, value});
  }
  if (const auto label = row.text_at("label"); !label.empty()) c.labels = split(label, " ");
  return c;
}

/// Any other number in a row is a metric, if only of a later release.
bool describes_row(const std::string& key) {
  static const std::set<std::string> keys{"family_index",    "per_family_instance_index",
                                          "repetitions",     "repetition_index",
                                          "iterations",      "real_time",
                                          "cpu_time",        "platform",
                                          "ranks",           "steps",
                                          "footprint_bytes", "group_drift"};
  static const auto axes = stored_axes();
  return keys.contains(key) || std::ranges::count(axes, key) > 0;
}

/// The metric that each key of a file names, if any. Thousands of rows repeat the same few keys.
using key_meanings = std::unordered_map<std::string_view, std::optional<metric_definition>>;

counters parse_metrics(const json_node& row, key_meanings& meanings) {
  counters values;
  for (const auto& [key, value] : row.members()) {
    const auto [entry, is_new] = meanings.try_emplace(key);
    auto& meaning = entry->second;
    if (is_new && !describes_row(lower_case(key))) meaning = metric_named(lower_case(key));
    if (!meaning) continue;
    if (const auto& m = *meaning; m.unit.empty()) {
      if (value.is_number() && std::isfinite(value.number()))
        values[std::string(key)] = value.number();
    } else if (const auto known = row.find(key)) {
      values[m.name] = m.unit == "count" ? static_cast<double>(known->integer(0, int64_t{1} << 53))
                                         : known->number(0, largest_figure);
    }
  }
  return values;
}

/// Metrics come in sets, and whatever finds one of a set relies on the rest.
void require_whole_sets(const json_node& row, const counters& values, bool of_profile) {
  using namespace metric;
  const auto require = [&](bool always, std::initializer_list<const char*> set) {
    if (!always && std::ranges::none_of(set, [&](auto name) { return values.contains(name); }))
      return false;
    for (const std::string_view name : set) {
      if (const auto read = values.find(name); read != values.end() && read->second >= 1e-30)
        continue;
      const bool divides = name != flops && name != share && metric_named(name).unit != "s";
      row.at(name).number(divides ? 1e-30 : 0, largest_figure);
    }
    return true;
  };
  // A kernel with a type has a point function, whose work is always counted.
  const bool has_roofline =
      of_profile ? require(false, {roof_bytes_per_second, roofline_efficiency, saving_seconds})
                 : require(row.find("type").has_value(), {moved_bytes, flops, roofline_efficiency});
  require(has_roofline || values.contains(flops), {bytes_per_second, useful_bytes});
  of_profile ? require(true, {calls, total_seconds, share})
             : require(true, {items_per_second, roof_bytes_per_second});
}

repetition parse_repetition(const json_node& row, size_t ranks, key_meanings& meanings) {
  repetition r{row.at("real_time").number(1e-9, largest_figure) / 1e9,
               parse_metrics(row, meanings)};
  if (ranks > 0) json_members(row).required("rank_times", r.rank_seconds, {1e-9});
  if (r.rank_seconds.size() != ranks) row.at("rank_times").fail("must hold one time for each rank");
  for (double& time : r.rank_seconds) time /= 1e9;
  return r;
}

}  // namespace

std::vector<int64_t> parse_extents(const json_node& shape) {
  std::vector<int64_t> extents;
  for (const auto& extent : shape.items()) extents.push_back(extent.integer(1));
  return extents;
}

bool is_rafter_result(const json_node& json) {
  const auto context = json.is_object() ? json.find("context") : std::nullopt;
  return context && context->is_object() && context->find("rafter_format");
}

std::vector<platform> parse_platforms(const json_node& context) {
  if (const auto format = context.at("rafter_format").text(); format != "1")
    context.at("rafter_format").fail("is '" + format + "', which needs a newer version of rafter");
  std::vector<std::vector<platform>> backends;
  for (const auto& entry : context.at("platforms").items()) {
    if (backends.empty() || entry.at("rank").integer(0) == 0) backends.emplace_back();
    platform_members(json_members(entry), backends.back().emplace_back());
    if (backends.back().back().facts.caches.empty()) entry.at("caches").fail("is empty");
  }
  std::vector<platform> all;
  all.reserve(backends.size());
  for (auto& each : backends) all.push_back(combine_ranks(std::move(each)));
  if (all.empty()) context.at("platforms").fail("is empty");
  return all;
}

size_t platform_of(const json_node& row, const std::vector<platform>& platforms) {
  const auto entry = static_cast<size_t>(row.at("platform").integer(0));
  const size_t place = entry / std::max<size_t>(1, platforms.front().ranks.size());
  if (place >= platforms.size()) row.at("platform").fail("is not an index into context.platforms");
  return place;
}

run_result parse_result(input_file file) {
  const auto json =
      json_node::parse(std::move(file), "a result file of rafter", {json_kind::result});
  if (!is_rafter_result(json)) json.fail("is not a result file of rafter");
  const auto context = json.at("context");
  run_result run{.build = {.debug = context.text_at("library_build_type") == "debug"},
                 .platforms = parse_platforms(context)};
  context_members(json_members(context), run);
  // A user's own context is text.
  if (const auto profile = context.find("profile"); profile && profile->is_object())
    profile_members(json_members(*profile), run.profile.emplace());
  if (const auto suite = context.find("rafter_suite"); suite && suite->is_object())
    suite_members(json_members(*suite), run.suite.emplace());

  std::map<std::pair<std::string, size_t>, size_t> position;
  key_meanings meanings;
  for (const auto& row : json.at(run.predicted ? "predictions" : "benchmarks").items()) {
    if (row.text_at("run_type") == "aggregate") continue;
    const size_t platform = platform_of(row, run.platforms);
    const auto [entry, is_new] =
        position.emplace(std::pair(row.at("run_name").text(), platform), run.cases.size());
    if (is_new) run.cases.push_back(parse_case(row, platform, run.profile.has_value()));
    auto& c = run.cases[entry->second];
    if (row.flag_at("error_occurred") && !run.profile) c.error = row.text_at("error_message");
    if (c.error) {
      c.repetitions.clear();
      continue;
    }
    const auto& added = c.repetitions.emplace_back(
        parse_repetition(row, run.platforms[platform].ranks.size(), meanings));
    require_whole_sets(row, added.values, run.profile.has_value());
    for (const auto& first : c.repetitions.front().values) {
      if (!added.values.contains(first.first)) row.fail("lacks " + first.first);
    }
  }
  return run;
}

run_result read_result(const std::string& path) {
  return parse_result(read_file(path, max_result_bytes));
}

}  // namespace rafter
