#include "rafter/benchmarks/report/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "rafter/benchmarks/core/grouping.hpp"
#include "rafter/benchmarks/core/ranking.hpp"
#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/report/suite_list.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

std::vector<axis> setting_of(const case_result& c) {
  std::vector<axis> setting;
  for (const auto& a : c.axes) {
    const auto role = definition_of(a.name).role;
    if (is_site(a.name) || (role != axis_role::problem && role != axis_role::condition)) continue;
    if (a.text() == "weak") continue;
    setting.push_back(a);
    // A pattern is known by its place and the hash of its content, and not by its file's name.
    if (const auto parts = split(a.text(), "-"); a.name == "pattern" && parts.size() > 2)
      setting.back().value = "pattern " + parts.end()[-2] + '-' + parts.back();
  }
  return setting;
}

report_entry entry_of(const case_result& c, size_t platform, const run_result& run,
                      double roof_range) {
  report_entry e{.platform = platform,
                 .kernel = c.family + "/" + c.kernel,
                 .setting = setting_of(c),
                 .kind = run.predicted ? origin::predicted : origin::measured,
                 .listed = run.suite && is_listed(c)};
  std::vector<std::string> way;
  for (const auto& a : c.axes) {
    if (definition_of(a.name).role == axis_role::variant && a.text() != "left")
      way.push_back(a.phrase());
  }
  e.variant = joined(way);
  e.layout = layout_name(c);
  e.storage = storage_kind(c);
  e.doubts = c.error ? std::vector<std::string>{"failed"} : c.labels;
  if (run.partial && std::ranges::count(e.doubts, "partial") == 0) e.doubts.emplace_back("partial");
  if (c.error) return e;
  const auto values = c.median().values;
  // Earlier releases added a latency's rate over the ranks.
  e.rate = c.family == "latency" ? 1 / median(c.times()) : values.at(metric::items_per_second);
  if (c.has(metric::watts)) e.watts = values.at(metric::watts);
  e.noise =
      c.has(metric::prediction_error) ? values.at(metric::prediction_error) / 3 : c.time_error();
  e.factor_error = factor_error(c, roof_range);
  if (c.has(metric::bytes_per_second)) e.bytes_per_second = values.at(metric::bytes_per_second);
  if (c.has(metric::roofline_efficiency)) e.of_roof = values.at(metric::roofline_efficiency);
  if (const auto size = c.axis_text("size"); !size.empty()) e.field_bytes = parse_size(size);
  return e;
}

/// Cases that differ only in threads and NUMA nodes count once: on the whole device, or else at the
/// best site.
case_group one_for_each_variant(const run_result& run) {
  const auto key = [](const case_result& c) {
    return brief_name(c, {"threads", "cpu_node", "memory_node"}) + '@' + std::to_string(c.platform);
  };
  const auto merit = [](const case_result* c) {
    return std::tuple(!c->has_site(), c->error ? 0 : -c->median().seconds);
  };
  case_group chosen;
  for (const auto& same : group_by(cases_of(run), key))
    chosen.push_back(*std::ranges::max_element(same, {}, merit));
  return chosen;
}

void add_profile(report_data& into, run_result run, const std::string& path,
                 const std::string& label) {
  const size_t place = into.platform_labelled(label, origin::measured);
  const platform& on = run.platforms.front();
  into.name_device(place, on.facts.name);
  into.platforms[place].ranks = static_cast<double>(std::max<size_t>(1, on.ranks.size()));
  into.platforms[place].sources.push_back(fmt::format("{}: a profile of {}, {} on {}", path,
                                                      run.profile.value_or(profile_facts()).command,
                                                      run.date, on.host));
  if (run.partial) into.warnings.push_back(path + " is partial: the program did not end well.");
  into.profiles.emplace_back(place, std::move(run));
}

void describe_unit(report_platform& known, const platform& p, bool of_suite) {
  const auto each = p.ranks.empty() ? std::vector{p} : p.ranks;
  std::set<std::pair<std::string, int64_t>> sockets;
  std::map<std::string, int> gpus;
  for (const auto& rank : each) {
    for (const int64_t number : rank.socket_numbers) sockets.emplace(rank.host, number);
    gpus[rank.host] = std::max(gpus[rank.host], p.facts.gpu ? rank.capacity : 0);
  }
  known.ranks = static_cast<double>(each.size());
  known.sockets = static_cast<double>(sockets.size());
  double present = 0;
  for (const auto& host : gpus) present += host.second;
  // Unless the buyer says otherwise, a tender is for whole nodes.
  if (of_suite && present > known.ranks) known.devices = present;
  known.unit = p.facts.gpu ? counted(each.size(), "GPU") : counted(p.facts.units, "thread");
  if (!sockets.empty()) known.unit += " on " + counted(sockets.size(), "socket");
  if (gpus.size() > 1) known.unit += " in " + counted(gpus.size(), "node");
  if (!p.energy_domains.empty()) known.energy_domains = p.energy_domains;
}

bool repeats_a_file(const report_data& all, const run_result& run, const std::string& label) {
  return !run.cases.empty() && !run.predicted &&
         std::ranges::any_of(all.runs, [&](const auto& earlier) {
           return lower_case(
                      all.platforms[earlier.second[offered_platform(earlier.first)]].label) ==
                      lower_case(label) &&
                  std::ranges::equal(earlier.first.cases, run.cases, {}, &case_result::times,
                                     &case_result::times);
         });
}

void add_run(report_data& into, run_result result, const std::string& path,
             const std::string& label) {
  if (repeats_a_file(into, result, label)) {
    into.warnings.push_back(fmt::format("{} repeats a run of {}, which counts once.", path, label));
    return;
  }
  auto& [run, places] = into.runs.emplace_back(std::move(result), std::vector<size_t>{});
  std::vector<double> roof_ranges;
  for (const auto& p : run.platforms) {
    const auto cases = cases_of(run, places.size());
    roof_ranges.push_back(roof_range_of(cases));
    // A CPU whose roof was measured only to judge a GPU's transfers is no offer.
    if (cases.empty() && !places.empty() && !run.cases.empty()) {
      places.push_back(places.back());
      continue;
    }
    const bool several =
        std::ranges::any_of(run.cases, [](const auto& c) { return c.platform > 0; }) ||
        (run.cases.empty() && run.platforms.size() > 1);
    const size_t offered = offered_platform(run);
    const bool with_gpu = !run.predicted && run.platforms[offered].facts.gpu;
    const bool is_host = with_gpu && places.size() != offered;
    places.push_back(into.platform_labelled(
        (with_gpu ? is_host : several) || run.predicted ? label + " (" + p.backend + ")" : label,
        run.predicted ? origin::predicted : origin::measured));
    auto& known = into.platforms[places.back()];
    known.is_host_of_gpu = is_host;
    known.ran_suite = known.ran_suite || (run.suite && !run.predicted);
    if (const auto roofs = roofs_beside(cases); !roofs.empty())
      known.drift = std::max(known.drift, spread(roofs));
    into.name_device(
        places.back(),
        p.facts.name + (p.ranks.empty() ? "" : fmt::format(", {} ranks", p.ranks.size())));
    describe_unit(known, p, run.suite.has_value());
    if (!known.measured && !p.measured.bandwidth.empty()) known.measured = p.measured;
    known.cache_bytes = p.facts.last_level_bytes() / known.ranks;
    if (p.facts.peak_bytes_per_second) known.peak = p.facts.peak_bytes_per_second;
    known.sources.push_back(
        run.predicted ? path + ": predicted from published figures"
                      : fmt::format("{}: {}, {} on {}, {} {}; rafter {} {}, {}, {}", path, run.date,
                                    p.backend, p.host, p.facts.units,
                                    p.facts.gpu ? "multiprocessors" : "threads", run.build.version,
                                    run.build.commit, run.build.compiler, run.build.flags));
  }
  for (const auto* c : one_for_each_variant(run))
    into.entries.emplace_back(entry_of(*c, places[c->platform], run, roof_ranges[c->platform]))
        .file = into.runs.size();
  for (const auto& c : run.cases) {
    if (const auto slow = slow_ranks(c); !slow.empty()) {
      into.warnings.push_back(
          fmt::format("{}: in {}, rank {} on {} is slow{}.", path, c.name, slow[0],
                      run.platforms[c.platform].ranks[slow[0]].host,
                      slow.size() > 1 ? fmt::format(", and {} more are", slow.size() - 1) : ""));
    }
    if (c.error) into.warnings.push_back(fmt::format("{}: {} failed: {}", path, c.name, *c.error));
  }
  if (run.partial) into.warnings.push_back(path + " is partial: the run was interrupted.");
}

std::string stem_of(const std::string& path) { return std::filesystem::path(path).stem().string(); }

/// The label of the one run that a file of patterns belongs to: of the same machine and build, and
/// among several such the one whose name starts its own.
std::optional<std::string> owner_of(const report_data& all, const std::vector<input_record>& others,
                                    const run_result& patterns, const std::string& path) {
  const auto identity = [](const run_result& run) {
    const platform& on = run.platforms.front();
    return std::tuple(on.host, on.facts.name, on.facts.units, run.build.commit, run.build.compiler,
                      run.build.flags);
  };
  std::set<std::string> alike;
  std::map<std::pair<bool, size_t>, std::string> by_name;
  auto run = all.runs.begin();
  for (const auto& other : others) {
    if (identity(run++->first) != identity(patterns)) continue;
    alike.insert(other.label);
    const auto folder = [](const std::string& file) {
      return std::filesystem::path(file).parent_path();
    };
    if (lower_case(stem_of(path)).starts_with(lower_case(stem_of(other.path))))
      by_name[{folder(other.path) == folder(path), stem_of(other.path).size()}] = other.label;
  }
  if (!by_name.empty()) return by_name.rbegin()->second;
  return alike.size() == 1 ? std::optional(*alike.begin()) : std::nullopt;
}

}  // namespace

double report_platform::multiple() const {
  // A CPU's devices may be counted in processes or in sockets.
  const double other = sockets > 0 ? sockets : ranks, sold = devices.value_or(ranks);
  return sold / std::clamp(sold, std::min(ranks, other), std::max(ranks, other));
}

size_t offered_platform(const run_result& run) {
  const auto gpu = std::ranges::find_if(run.platforms, [](const auto& p) { return p.facts.gpu; });
  return gpu == run.platforms.end() ? 0 : gpu - run.platforms.begin();
}

std::string problem_name(const case_result& c) {
  return report_entry{.kernel = c.family + "/" + c.kernel, .setting = setting_of(c)}.problem();
}

std::string report_entry::problem(std::string_view without) const {
  auto text = kernel;
  for (const auto& a : setting) {
    if (a.name != without && !a.is_usual()) text += ", " + a.phrase();
  }
  return text;
}

bool outranks(const report_entry& a, const report_entry& b) {
  const auto key = [](const report_entry& e) {
    return std::tuple(e.field_bytes, e.rate == 0, e.rate);
  };
  return key(a) > key(b);
}

std::string name_of(origin kind) {
  return std::array{"measured", "predicted", "imported", "table"}[static_cast<size_t>(kind)];
}

size_t report_data::platform_labelled(const std::string& label, origin kind) {
  const auto [entry, is_new] = places_.emplace(lower_case(label), platforms.size());
  if (is_new) platforms.push_back({label});
  platforms[entry->second].kind = std::min(platforms[entry->second].kind, kind);
  return entry->second;
}

void report_data::name_device(size_t platform, const std::string& device) {
  auto& known = platforms[platform];
  if (known.device.find(device) != std::string::npos) return;
  if (!known.device.empty())
    warnings.push_back(
        fmt::format("{} joins two devices: {} and {}.", known.label, known.device, device));
  known.device += (known.device.empty() ? "" : " and ") + device;
}

std::pair<std::string, std::string> split_label(const std::string& argument) {
  std::error_code absent;
  if (std::filesystem::exists(argument, absent)) return {"", argument};
  for (size_t at = argument.find('='); at != std::string::npos; at = argument.find('=', at + 1)) {
    if (std::filesystem::exists(argument.substr(at + 1), absent))
      return {argument.substr(0, at), argument.substr(at + 1)};
  }
  return {"", argument};
}

report_data read_inputs(const std::vector<std::string>& arguments, table_values values) {
  namespace fs = std::filesystem;
  std::multiset<std::string> stems;
  for (const auto& argument : arguments)
    stems.insert(lower_case(fs::path(argument).stem().string()));
  report_data all;
  std::vector<input_record> of_runs;
  std::vector<std::pair<size_t, run_result>> patterns;
  for (const auto& argument : arguments) {
    const auto [given, path] = split_label(argument);
    const auto stem = stem_of(path);
    const auto label = !given.empty() ? given : stems.count(lower_case(stem)) > 1 ? path : stem;

    all.files.push_back({path, label});
    auto file = read_file(path, max_result_bytes);
    if (file.text.find("\"context\"") == std::string::npos && looks_like_log(file)) {
      add_log(all, file, label);
    } else if (looks_like_json(file)) {
      auto run = parse_result(std::move(file));
      if (run.profile) {
        add_profile(all, std::move(run), path, label);
      } else if (given.empty() && !run.cases.empty() &&
                 std::ranges::none_of(run.cases, [](const auto& c) {
                   return c.axis_text("pattern").empty() && c.axis_text("matrix").empty();
                 })) {
        patterns.emplace_back(all.files.size() - 1, std::move(run));
      } else {
        add_run(all, std::move(run), path, label);
        of_runs.resize(all.runs.size(), all.files.back());
      }
    } else {
      add_table(all, file, label, values);
    }
  }
  for (auto& [place, run] : patterns) {
    auto& file = all.files[place];
    file.label = owner_of(all, of_runs, run, file.path).value_or(file.label);
    add_run(all, std::move(run), file.path, file.label);
  }
  return all;
}

}  // namespace rafter
