#include "rafter/benchmarks/select/axis_choices.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "rafter/benchmarks/host/sites.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

template <class T>
bool has(const std::vector<T>& values, const T& value) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

std::vector<axis> parse_value(const catalogue& from, const axis_definition& definition,
                              const std::string& text) {
  const auto& name = definition.name;
  if (definition.most > 0)
    return {{name, parse_integer(text, option_of(name), definition.least, definition.most)}};
  if (name == "pattern") return {{name, text}};
  if (name == "shape") return {{name, format_shape(parse_shape(text))}};
  if (name == "size") {
    std::vector<axis> sizes;
    for (const auto size : parse_size_range(text)) sizes.push_back({name, size});
    return sizes;
  }
  const auto known = all_values(from, definition);
  if (!has(known, lower_case(text))) {
    throw input_error(
        fmt::format("unknown {} '{}': this build has {}", name, text,
                    known.empty() ? "none" : fmt::format("{}", fmt::join(known, ", "))));
  }
  return {{name, lower_case(text)}};
}

}  // namespace

std::vector<std::string> all_values(const catalogue& from, const axis_definition& definition) {
  if (definition.name == "backend") return from.backends;
  if (!definition.all.empty()) return split(definition.all, ",");
  std::vector<std::string> values;
  std::vector<int> numbers = definition.name == "cpu_node"      ? cpu_nodes()
                             : definition.name == "memory_node" ? memory_nodes()
                                                                : std::vector<int>();
  for (int n = definition.name == "threads" ? std::min(usable_cores(), max_threads) : 0; n > 0; --n)
    numbers.insert(numbers.begin(), n);
  values.reserve(numbers.size());
  for (const int number : numbers) values.push_back(std::to_string(number));
  for (const auto& v : from.variants) {
    for (const auto& a : compiled_axes(v)) {
      if (a.name == definition.name && !has(values, a.text())) values.push_back(a.text());
    }
  }
  return values;
}

std::vector<axis> compiled_axes(const variant& v) {
  std::vector<axis> axes;
  if (v.kind == family_kind::transfer) axes.push_back({"host_memory", v.method});
  if (!has_points(v.kind)) return axes;
  if (!v.method.empty())
    axes.push_back({v.kind == family_kind::fields ? "index" : "impl", v.method});
  if (!v.layout.empty()) axes.push_back({"layout", v.layout});
  if (v.kind != family_kind::stream && v.kind != family_kind::blocked) {
    axes.push_back({"order", v.outline.left ? "left" : "right"});
  }
  axes.push_back({"type", v.outline.element_bytes == 4 ? "f32" : "f64"});
  return axes;
}

axis_choices parse_axes(const catalogue& from, const axis_options& options) {
  if (options.contains("size") && options.contains("shape")) {
    throw input_error("give --size or --shape, not both");
  }
  axis_choices choices;
  for (const auto& definition : axis_definitions()) {
    const auto given = options.find(definition.name);
    if (given == options.end()) continue;
    auto& choice = choices[definition.name];
    for (const auto& typed : split(given->second, ",")) {
      const bool all = definition.name != "shape" && lower_case(typed) == "all";
      choice.all = choice.all || all;
      for (const auto& word : all ? all_values(from, definition) : std::vector{typed}) {
        for (const auto& value : parse_value(from, definition, word)) {
          if (!has(choice.values, value)) choice.values.push_back(value);
        }
      }
    }
  }
  return choices;
}

}  // namespace rafter
