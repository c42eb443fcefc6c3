#include "rafter/benchmarks/report/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "rafter/benchmarks/core/grouping.hpp"
#include "rafter/benchmarks/core/ranking.hpp"
#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

report_entry entry_of(const case_result& c, size_t platform, const run_result& run,
                      double roof_range) {
  report_entry e{.platform = platform,
                 .kernel = c.family + "/" + c.kernel,
                 .kind = run.predicted ? origin::predicted : origin::measured};
  std::vector<std::string> way;
  for (const auto& a : c.axes) {
    if (is_site(a.name)) continue;
    const auto role = definition_of(a.name).role;
    if (role == axis_role::problem || role == axis_role::condition) e.setting.push_back(a);
    if (role == axis_role::variant && a.text() != "left") way.push_back(a.phrase());
  }
  e.variant = joined(way);
  e.layout = layout_name(c);
  e.storage = storage_kind(c);
  e.doubts = c.error ? std::vector<std::string>{"failed"} : c.labels;
  if (run.partial && std::ranges::count(e.doubts, "partial") == 0) e.doubts.emplace_back("partial");
  if (c.error) return e;
  const auto values = c.median().values;
  e.rate = values.at(metric::items_per_second);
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

void add_run(report_data& into, run_result result, const std::string& path,
             const std::string& label) {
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
    places.push_back(
        into.platform_labelled(several || run.predicted ? label + " (" + p.backend + ")" : label,
                               run.predicted ? origin::predicted : origin::measured));
    auto& known = into.platforms[places.back()];
    if (const auto roofs = roofs_beside(cases); !roofs.empty())
      known.drift = std::max(known.drift, spread(roofs));
    into.name_device(
        places.back(),
        p.facts.name + (p.ranks.empty() ? "" : fmt::format(", {} ranks", p.ranks.size())));
    known.ranks = static_cast<double>(std::max<size_t>(1, p.ranks.size()));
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
    into.entries.push_back(entry_of(*c, places[c->platform], run, roof_ranges[c->platform]));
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

}  // namespace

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
  for (const auto& argument : arguments) {
    const auto [given, path] = split_label(argument);
    const auto stem = fs::path(path).stem().string();
    const auto label = !given.empty() ? given : stems.count(lower_case(stem)) > 1 ? path : stem;

    auto file = read_file(path, max_result_bytes);
    if (file.text.find("\"context\"") == std::string::npos && looks_like_log(file)) {
      add_log(all, file, label);
    } else if (looks_like_json(file)) {
      auto run = parse_result(std::move(file));
      if (run.profile) {
        add_profile(all, std::move(run), path, label);
      } else {
        add_run(all, std::move(run), path, label);
      }
    } else {
      add_table(all, file, label, values);
    }
  }
  return all;
}

}  // namespace rafter
