#include "rafter/benchmarks/tune/space_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/json_reader.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/model/machine_sheet.hpp"
#include "rafter/model/space/expression.hpp"

namespace rafter {
namespace {

python::value as_value(const json_node& json) {
  if (json.is_flag()) return {json.flag()};
  if (json.is_text()) return {json.text()};
  if (json.is_integer()) return {json.integer()};
  if (!json.is_number()) json.fail("must be a number, a string, true or false");
  return {json.number(-1e300, 1e300)};
}

input_file space_text(const std::string& name) {
  const std::vector<std::string> built_in{"dedispersion", "hotspot", "microhh"};
  std::error_code absent;
  if (std::filesystem::is_regular_file(name, absent) ||
      name.find_first_of("/.") != std::string::npos)
    return read_file(name, 16 * MiB);
  for (const auto& known : built_in) {
    if (known == lower_case(name)) return {name, std::string(data_file(known + ".json"))};
  }
  throw input_error(fmt::format("'{}' is neither a file nor a built-in search space{}", name,
                                suggestion(name, built_in)));
}

}  // namespace

python::list values_of(const std::string& expression) {
  const auto result = python::evaluate(expression);
  auto values = result.is_list() ? result.items() : python::list{result};
  int64_t length = 0;
  for (const auto& v : values) {
    if (v.is_number() && !std::isfinite(v.number())) throw input_error("a value is not finite");
    length += v.is_number() ? 0 : std::ssize(v.text());
    if (length > 16 * MiB) throw input_error("the values are longer than 16 MiB");
  }
  return values;
}

space_definition read_space(const std::string& name_or_path) {
  const auto file = space_text(name_or_path);
  const auto json =
      json_node::parse(file, "a T1 search space", {json_kind::space}).at("ConfigurationSpace");
  json.allow_only({"TuningParameters", "Conditions", "Limits"});
  space_definition space;
  int64_t total = 0;
  for (const auto& entry : json.at("TuningParameters").items()) {
    // Type is not read, since real files call floats int.
    auto& p = space.parameters.emplace_back(space_parameter{entry.at("Name").text(), {}});
    if (const auto values = entry.at("Values"); values.is_array()) {
      for (const auto& item : values.items()) p.values.push_back(as_value(item));
    } else if (!values.is_text()) {
      p.values = {as_value(values)};
    } else {
      p.values = with_context(fmt::format("'{}': the values of '{}'", file.name, p.name),
                              [&] { return values_of(values.text()); });
    }
    // A published file lists one parameter twice, which is harmless if both say the same.
    const auto text = [](const space_parameter& q) { return python::value::of(q.values).text(); };
    const auto twin = [&](const auto& q) { return q.name == p.name && text(q) == text(p); };
    total += std::ssize(p.values);
    if (std::any_of(space.parameters.begin(), space.parameters.end() - 1, twin))
      space.parameters.pop_back();
    if (total > python::max_list_length || space.parameters.size() > max_parameters) {
      file.fail(fmt::format("a space may have {} parameters, with {} values in all", max_parameters,
                            python::max_list_length));
    }
  }
  // Nor is a condition's list of parameters, which real files get wrong.
  if (const auto conditions = json.find("Conditions")) {
    for (const auto& entry : conditions->items())
      space.conditions.push_back((entry.is_text() ? entry : entry.at("Expression")).text());
  }
  if (const auto limits = json.find("Limits")) {
    for (const auto& [name, limit] : limits->members())
      space.limits[std::string(name)] = as_value(limit);
  }
  return space;
}

}  // namespace rafter
