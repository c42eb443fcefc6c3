#include "rafter/benchmarks/core/grouping.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {

case_group cases_of(const run_result& run) {
  case_group all;
  for (const auto& c : run.cases) all.push_back(&c);
  return all;
}

case_group cases_of(const run_result& run, size_t platform) {
  auto all = cases_of(run);
  std::erase_if(all, [&](const auto* c) { return c->platform != platform; });
  return all;
}

std::vector<case_group> group_by(const case_group& cases,
                                 const std::function<std::string(const case_result&)>& key) {
  std::vector<case_group> groups;
  std::map<std::string, size_t> position;
  for (const auto* c : cases) {
    const auto [entry, is_new] = position.emplace(key(*c), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(c);
  }
  return groups;
}

std::string value_on(const case_result& c, const std::string& axis_name) {
  if (axis_name == "kernel") return c.kernel;
  const auto text = c.axis_text(axis_name);
  return text.empty() && is_pad(axis_name) ? "0" : text;
}

std::string values_on(const case_result& c, const std::vector<std::string>& axis_names) {
  std::string key;
  for (const auto& name : axis_names) key += value_on(c, name) + '/';
  return key;
}

axis_split split_axes(const case_group& cases) {
  std::vector<std::string> names{"kernel"};
  for (const auto* c : cases) {
    for (const auto& a : c->axes) {
      if (a.name != "backend" && std::ranges::count(names, a.name) == 0) names.push_back(a.name);
    }
  }
  axis_split split;
  for (const auto& name : names) {
    const auto differs = [&](const case_result* c) {
      return value_on(*c, name) != value_on(*cases.front(), name);
    };
    (std::ranges::any_of(cases, differs) ? split.varying : split.constant).push_back(name);
  }
  return split;
}

std::string phrase(const case_result& c, const std::string& axis_name) {
  auto value = value_on(c, axis_name);
  if (value.empty()) return "no " + axis_name;
  if (axis_name == "layout") {
    const auto words = split(c.storage, " ");
    return value + " (" + words[0] + (words.size() > 1 ? " in runs of " + words[1] : "") + ")";
  }
  return axis_name == "kernel" ? value : axis{axis_name, value}.phrase();
}

std::string layout_name(const case_result& c) {
  const auto layout = c.axis_text("layout");
  return !layout.empty() && c.axis_text("order") == "right" ? layout + ", order right" : layout;
}

std::string storage_kind(const case_result& c) { return split(c.storage, " ")[0]; }

std::string layout_title(const std::string& name, const std::set<std::string>& storage_kinds) {
  return name + " (" + joined({storage_kinds.begin(), storage_kinds.end()}, " or ") + ")";
}

std::string brief_name(const case_result& c, const std::vector<std::string>& without) {
  auto name = c.family + "/" + c.kernel;
  for (const auto& a : c.axes) {
    if (!a.is_usual() && std::count(without.begin(), without.end(), a.name) == 0)
      name += " " + (a.name == "layout" ? a.text() : phrase(c, a.name));
  }
  return without.empty() ? shortened(name, 52) : name;
}

std::string configuration_text(const tuning_values& values) {
  std::vector<std::string> words;
  for (const auto& [name, value] : values) words.push_back(fmt::format("{}={}", name, value));
  return joined(words, " ");
}

}  // namespace rafter
