#include "rafter/benchmarks/core/machine_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

/// So that "A100 80GB" and "a100-80gb" are one name.
std::string letters_and_digits(const std::string& name) {
  auto result = lower_case(name);
  std::erase_if(result, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  return result;
}

const machine_sheet& machine_named(const std::string& name,
                                   const std::vector<machine_sheet>& among) {
  std::vector<std::string> names;
  for (const auto& known : among) {
    if (letters_and_digits(known.name) == letters_and_digits(name)) return known;
    names.push_back(known.name);
  }
  throw input_error(
      fmt::format("'{}' is neither a file nor a known machine{}", name, suggestion(name, names)));
}

void read_sources(const json_node& json, const char* key, bool estimate, machine_sheet& sheet) {
  const auto sources = json.find(key);
  if (!sources) return;
  for (const auto& [source, names] : sources->members()) {
    for (const auto& name : names.items()) {
      const auto found = sheet.figures.find(name.text());
      if (found == sheet.figures.end()) name.fail("names no figure of this machine");
      found->second = {found->second.value, std::string(source), estimate};
    }
  }
}

machine_sheet parse_among(const json_node& json, const std::string& default_name,
                          const std::vector<machine_sheet>& bases) {
  std::vector<std::string> keys{"name",    "title",     "based_on",
                                "sources", "estimates", "bandwidth_GBps"};
  for (const auto& definition : figure_definitions()) keys.push_back(definition.name);
  json.allow_only(keys);

  machine_sheet sheet;
  if (const auto base = json.find("based_on")) sheet = machine_named(base->text(), bases);
  const auto inherited = sheet.figures;
  sheet.name = json.text_at("name", default_name);
  sheet.title = json.text_at("title", sheet.name);
  for (const auto& [name, least, most, whole] : figure_definitions()) {
    auto given = json.find(name);
    // Hong and Kim's name for it.
    if (const auto alias = name == "peak_GBps" ? json.find("bandwidth_GBps") : std::nullopt) {
      if (given) json.fail("has both peak_GBps and bandwidth_GBps, which mean the same; keep one");
      given = alias;
    }
    if (!given) continue;
    const double value = given->is_flag() && most == 1 ? static_cast<double>(given->flag())
                         : whole ? static_cast<double>(given->integer(static_cast<int64_t>(least),
                                                                      static_cast<int64_t>(most)))
                                 : given->number(least, most);
    sheet.figures[name] = {value, "the user's file", false};
  }
  // Another memory would not reach the triad of the old one.
  if (inherited.contains("triad_GBps") && !json.find("triad_GBps") &&
      sheet.need("peak_GBps") != inherited.at("peak_GBps").value) {
    sheet.figures["triad_GBps"] = {
        inherited.at("triad_GBps").value * sheet.need("peak_GBps") /
            inherited.at("peak_GBps").value,
        "the share of its peak that " + json.text_at("based_on") + " reaches", true};
  }
  if (sheet.find("triad_GBps") > sheet.find("peak_GBps").value_or(INFINITY))
    json.fail("has a triad_GBps above its peak_GBps");
  if (sheet.gpu() && sheet.find("cores")) json.fail("has both cores and multiprocessors");
  read_sources(json, "sources", false, sheet);
  read_sources(json, "estimates", true, sheet);
  return sheet;
}

bool names_a_file(const std::string& text) {
  std::error_code absent;
  return text.find_first_of("/.") != std::string::npos ||
         std::filesystem::is_regular_file(text, absent);
}

}  // namespace

const std::vector<machine_sheet>& known_machines() {
  static const auto all = [] {
    std::vector<machine_sheet> sheets;
    const auto json =
        json_node::parse({"machines.json", std::string(data_file("machines.json"))}, "");
    for (const auto& entry : json.items()) sheets.push_back(parse_among(entry, "", sheets));
    return sheets;
  }();
  return all;
}

machine_sheet parse_machine(const json_node& json, const std::string& default_name) {
  return parse_among(json, default_name, known_machines());
}

machine_sheet read_machine(const std::string& name_or_path) {
  if (!names_a_file(name_or_path)) return machine_named(name_or_path, known_machines());
  return parse_machine(json_node::parse(read_file(name_or_path), "a machine's figures"),
                       std::filesystem::path(name_or_path).stem().string());
}

machine_sheet read_machine_peak(const std::string& name_or_path) {
  if (!names_a_file(name_or_path)) return read_machine(name_or_path);
  const auto json = json_node::parse(read_file(name_or_path), "a machine's figures");
  if (!json.find("peak_GBps") && (json.find("based_on") || json.find("bandwidth_GBps")))
    return parse_machine(json, name_or_path);
  const auto& range = figure_definitions().front();
  return {name_or_path, "", {{range.name, {json.at(range.name).number(range.least, range.most)}}}};
}

const machine_sheet* known_machine_for(const std::string& device) {
  auto text = lower_case(device);
  std::ranges::replace_if(text, [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
  const auto words = split(text, " ");
  const auto has = [&](const std::string& word) { return std::ranges::count(words, word) > 0; };
  // These are other products, or parts of one, under nearly the same name.
  if (has("pcie") || has("nvl") || has("mig")) return nullptr;
  const machine_sheet* found = nullptr;
  for (const auto& sheet : known_machines()) {
    if (std::ranges::all_of(split(sheet.name, "-"), has) &&
        (found == nullptr || sheet.name.size() > found->name.size()))
      found = &sheet;
  }
  return found;
}

}  // namespace rafter
