#include "rafter/benchmarks/core/result_reader.hpp"

#include <algorithm>
#include <map>

#include "rafter/benchmarks/core/combined_ranks.hpp"

namespace rafter {
namespace {

constexpr double largest_figure = 1e30;

int small_count(const json_node& json) { return static_cast<int>(json.integer(0, INT32_MAX)); }

roofs parse_roofs(const json_node& json) {
  roofs r;
  for (const auto& roof : json.at("bandwidth").items()) {
    r.bandwidth.push_back({roof.at("level").text(), roof.text_at("probe"),
                           roof.at("bytes_per_second").number(1, largest_figure)});
  }
  r.f32_flops_per_second = json.at("flops_per_second").at("f32").number(0, largest_figure);
  r.f64_flops_per_second = json.at("flops_per_second").at("f64").number(0, largest_figure);
  return r;
}

platform parse_platform(const json_node& json) {
  platform p{json.at("backend").text(), json.text_at("host"),          {},
             json.text_at("binding"),   parse_roofs(json.at("roofs")), {}};
  machine& m = p.facts;
  m.name = json.at("device").text();
  m.gpu = json.flag_at("gpu");
  m.core_kinds = json.text_at("core_kinds");
  m.sockets = small_count(json.at("sockets"));
  m.units = std::max(1, small_count(json.at(m.gpu ? "multiprocessors" : "threads")));
  if (m.gpu) m.unit_threads = small_count(json.at("threads")) / m.units;
  m.memory_bytes = json.at("memory_bytes").integer(0, 1024 * 1024 * GiB);
  m.line_bytes = small_count(json.at("line_bytes"));
  for (const auto& cache : json.at("caches").items()) {
    m.caches.push_back({small_count(cache.at("level")),
                        cache.at("bytes").integer(0, 1024 * 1024 * GiB),
                        small_count(cache.at("count"))});
  }
  if (m.caches.empty()) json.at("caches").fail("is empty");
  if (const auto peak = json.find("peak_bytes_per_second"))
    m.peak_bytes_per_second = peak->number(1, largest_figure);
  for (const auto& label : json.at("labels").items()) p.labels.push_back(label.text());
  return p;
}

case_result parse_case(const json_node& row, size_t platform) {
  case_result c{.name = row.at("run_name").text(),
                .family = row.at("family").text(),
                .kernel = row.at("kernel").text(),
                .platform = platform};
  c.shape = parse_extents(row.at("shape"));
  static const auto axes = stored_axes();
  for (const auto& name : axes) {
    // Google Benchmark's rows always have this field.
    if (name == "threads" && c.name.find("/threads:") == std::string::npos) continue;
    if (const auto value = row.find(name))
      c.axes.push_back(value->is_text() ? axis{name, value->text()}
                                        : axis{name, value->integer(0)});
  }
  if (row.flag_at("shape_given")) c.axes.push_back({"shape", format_shape(c.shape)});
  for (const auto& [key, value] : row.at("tuning").members()) {
    const std::string name(key);
    c.tuning[name] = value.integer();
    if (c.name.find("/" + name + ":") != std::string::npos && c.axis_text(name).empty())
      c.axes.push_back({name, value.integer()});
  }
  c.tuned_from = row.text_at("tuned_from");
  if (const auto drift = row.find("group_drift")) c.group_drift = drift->number(0, largest_figure);
  c.storage = row.text_at("storage");
  c.steps = small_count(row.at("steps"));
  c.footprint_bytes = row.at("footprint_bytes").integer(0);
  c.batch = row.at("iterations").integer(0);
  if (const auto label = row.text_at("label"); !label.empty()) c.labels = split(label, " ");
  if (const auto views = row.find("views")) {
    for (const auto& view : views->items()) {
      const auto stride = view.find("stride_bytes");
      c.views.push_back({view.at("label").text(), view.at("read_bytes").number(0, largest_figure),
                         view.at("written_bytes").number(0, largest_figure),
                         view.text_at("pattern"), stride ? stride->number(0, largest_figure) : 0});
    }
  }
  c.bound = row.text_at("bound");
  if (const auto findings = row.find("findings")) {
    for (const auto& f : findings->items())
      c.findings.push_back({f.at("kind").text(), f.text_at("view"), f.at("text").text()});
  }
  return c;
}

/// A profile has bytes, and what follows from them, only where they could be had.
void parse_profile_counters(const json_node& row, counters& values) {
  values["calls"] = static_cast<double>(row.at("calls").integer(1, int64_t{1} << 53));
  const auto take = [&](std::initializer_list<const char*> names, double least) {
    for (const auto* name : names) values[name] = row.at(name).number(least, largest_figure);
  };
  take({"total_seconds", "share"}, 0);
  if (row.find("useful_bytes")) {
    for (const auto* name : {"read_bytes", "written_bytes", "flops", "vector_share", "f32_share"}) {
      if (row.find(name)) take({name}, 0);
    }
    take({"useful_bytes", "bytes_per_second"}, 1e-30);
  }
  if (row.find("useful_bytes") && row.find("roofline_efficiency"))
    take({"roof_bytes_per_second", "roofline_efficiency", "saving_seconds"}, 0);
  for (const auto* name : {"least_seconds", "imbalance"}) {
    if (row.find(name)) take({name}, 0);
  }
}

repetition parse_repetition(const json_node& row, bool of_profile) {
  repetition r{row.at("real_time").number(1e-9, largest_figure) / 1e9, {}};
  if (of_profile) {
    parse_profile_counters(row, r.values);
    return r;
  }
  const auto take = [&](std::initializer_list<const char*> names) {
    for (const auto* name : names) r.values[name] = row.at(name).number(1e-30, largest_figure);
  };
  take({"items_per_second", "roof_bytes_per_second"});
  const auto family = row.find("type") ? "" : row.text_at("family");
  if (family != "latency") take({"bytes_per_second", "useful_bytes"});
  if (family != "latency" && family != "transfer") {
    take({"moved_bytes", "roofline_efficiency"});
    r.values["flops"] = row.at("flops").number(0, largest_figure);
  }
  for (const auto* name : {"peak_efficiency", "redundancy", "touched_bytes_per_second",
                           "touched_peak_efficiency", "roofline_seconds", "hong_kim_seconds",
                           "prediction_error", "page_bytes", "break_even_bytes"}) {
    if (const auto value = row.find(name)) r.values[name] = value->number(0, largest_figure);
  }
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
    backends.back().push_back(parse_platform(entry));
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
  run_result run{.date = context.text_at("date"),
                 .executable = context.text_at("executable"),
                 .platforms = parse_platforms(context),
                 .partial = context.flag_at("partial"),
                 .predicted = context.flag_at("predicted")};
  run.build = {context.text_at("rafter_version"),
               context.text_at("commit"),
               context.text_at("compiler"),
               context.text_at("flags"),
               context.text_at("library_build_type") == "debug",
               {}};
  if (context.find("rafter_commit")) {
    run.build.project_commit = run.build.commit;
    run.build.commit = context.text_at("rafter_commit");
  }
  for (const auto& [name, version] : context.at("versions").members())
    run.build.libraries[std::string(name)] = version.text();

  // A user's own context is text.
  if (const auto profile = context.find("profile"); profile && profile->is_object()) {
    const auto seconds = [&](const char* key) {
      return profile->at(key).number(0, largest_figure);
    };
    run.profile = {profile->text_at("command"), profile->text_at("failure"),
                   seconds("seconds"),          seconds("outside_seconds"),
                   seconds("added_seconds"),    profile->text_at("machine"),
                   profile->text_at("missing")};
    if (const auto regions = profile->find("regions")) {
      for (const auto& r : regions->items())
        run.profile->regions.push_back({r.at("name").text(),
                                        r.at("calls").number(0, largest_figure),
                                        r.at("seconds").number(0, largest_figure),
                                        r.at("kernel_seconds").number(0, largest_figure)});
    }
  }

  if (const auto suite = context.find("rafter_suite"); suite && suite->is_object()) {
    auto& facts =
        run.suite.emplace(suite_facts{suite->at("name").text(), suite->flag_at("size_rule_kept")});
    for (const auto& note : suite->at("skipped").items()) facts.skipped.push_back(note.text());
  }
  std::map<std::pair<std::string, size_t>, size_t> position;
  for (const auto& row : json.at(run.predicted ? "predictions" : "benchmarks").items()) {
    if (row.text_at("run_type") == "aggregate") continue;
    const size_t platform = platform_of(row, run.platforms);
    const auto [entry, is_new] =
        position.emplace(std::pair(row.at("run_name").text(), platform), run.cases.size());
    if (is_new) run.cases.push_back(parse_case(row, platform));
    auto& c = run.cases[entry->second];
    if (row.flag_at("error_occurred") && !run.profile) c.error = row.text_at("error_message");
    if (c.error) {
      c.repetitions.clear();
      continue;
    }
    auto& added = c.repetitions.emplace_back(parse_repetition(row, run.profile.has_value()));
    if (const size_t ranks = run.platforms[platform].ranks.size(); ranks > 0) {
      for (const auto& time : row.at("rank_times").items())
        added.rank_seconds.push_back(time.number(1e-9, largest_figure) / 1e9);
      if (added.rank_seconds.size() != ranks)
        row.at("rank_times").fail("must hold one time for each rank");
    }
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
