#include "rafter/benchmarks/select/axis_choices.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rafter/benchmarks/core/family.hpp"
#include "rafter/benchmarks/host/sites.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/sparse_matrix.hpp"
#include "rafter/model/sparse_pattern.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {
namespace {

std::vector<axis> parse_value(const catalogue& from, const axis_definition& definition,
                              const std::string& text) {
  const auto& name = definition.name;
  if (definition.most > 0)
    return {{name, parse_integer(text, option_of(name), definition.least, definition.most)}};
  if (name == "pattern" || name == "matrix") return {{name, text}};
  if (name == "shape") return {{name, format_shape(parse_shape(text))}};
  if (name == "size") {
    std::vector<axis> sizes;
    for (const auto size : parse_size_range(text)) sizes.push_back({name, size});
    return sizes;
  }
  const auto known = all_values(from, definition);
  if (std::ranges::count(known, lower_case(text)) == 0) {
    throw input_error(fmt::format("unknown {} '{}': this build has {}", name, text,
                                  known.empty() ? "none" : joined(known)));
  }
  return {{name, lower_case(text)}};
}

/// These axes mean the same in every family.
void apply_axis(benchmark_case& c, const axis& a) {
  auto& task = c.outline;
  const auto number = [&] { return std::get<int64_t>(a.value); };
  if (a.name == "fields") task.stored_fields = static_cast<int>(number());
  if (a.name == "block") task.blocks.block = number();
  if (a.name == "halo") task.blocks.halo = number();
  if (a.name == "pad") task.pad = number();
  if (a.name == "row_pad") task.row_pad = number();
  if (a.name == "field_pad") task.field_pad = number();
  if (a.name == "threads") task.where.threads = number();
  if (a.name == "cpu_node") task.where.cpu_node = number();
  if (a.name == "memory_node") task.where.memory_node = number();
  if (a.name == "on_ranks") task.ranks = static_cast<int>(number());
  if (a.name == "size") c.size = number();
  if (a.name == "shape") task.shape = parse_shape(a.text());
  // A pad is named only when there is one.
  if (!is_pad(a.name) || number() != 0) c.axes.push_back(a);
}

/// Gives a case its values, of which the last `settings` are parameters, and its name. Returns why
/// it makes no sense, if so.
std::string complete(benchmark_case& c, const std::vector<axis>& values, size_t settings) {
  const variant& v = *c.source;
  const kernel_info& kernel = c.outline.kernel;
  for (size_t i = 0; i + settings < values.size(); ++i) apply_axis(c, values[i]);
  auto objection = v.description->settle != nullptr ? v.description->settle(c) : "";
  std::ranges::sort(c.axes, {}, [](const axis& a) {
    return std::ranges::find(axis_definitions(), a.name, &axis_definition::name);
  });
  for (size_t i = values.size() - settings; i < values.size(); ++i) {
    c.axes.push_back(values[i]);
    c.settings[values[i].name] = std::get<int64_t>(values[i].value);
  }
  for (const auto& a : c.axes) c.name += fmt::format("/{}:{}", a.name, a.text());

  if (c.outline.stored_fields < kernel.reads())
    return fmt::format("{} reads {} fields, so --fields {} is too few", kernel.name, kernel.reads(),
                       c.outline.stored_fields);
  for (const auto& setting : c.settings) {
    if (!may_have_parameter(c.outline, setting.first))
      return fmt::format("{}/{} {} has no parameter {}", v.family, kernel.name, v.method,
                         setting.first);
  }
  return objection;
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
      if (a.name == definition.name && std::ranges::count(values, a.text()) == 0)
        values.push_back(a.text());
    }
  }
  return values;
}

std::vector<axis> compiled_axes(const variant& v) {
  std::vector<axis> axes;
  if (!v.method.empty()) axes.push_back({std::string(v.description->method_axis), v.method});
  if (!v.layout.empty()) axes.push_back({"layout", v.layout});
  if (v.description->has_order) axes.push_back({"order", v.outline.left ? "left" : "right"});
  if (v.has_points()) axes.push_back({"type", v.outline.element_bytes == 4 ? "f32" : "f64"});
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
          if (std::ranges::count(choice.values, value) == 0) choice.values.push_back(value);
        }
      }
    }
  }
  return choices;
}

void expand(const catalogue& from, const variant& v, const axis_choices& choices,
            const std::vector<std::vector<axis>>& settings, const case_input& input,
            const std::function<void(benchmark_case, const std::string&)>& visit) {
  benchmark_case blank{&v, fmt::format("{}/{}", v.family, v.outline.kernel.name), compiled_axes(v),
                       v.outline};
  blank.outline.pattern = input.pattern;
  blank.outline.matrix = input.matrix;
  blank.outline.stored_fields = v.outline.kernel.reads();
  if (from.wording.contains(blank.name)) blank.wording = from.wording.at(blank.name);
  if (input.pattern) blank.axes.push_back({"pattern", input.pattern->name});
  if (input.matrix) blank.axes.push_back({"matrix", input.matrix->name});
  if (choices.contains("backend")) blank.axes.push_back({"backend", v.backend});

  std::vector<std::vector<axis>> lists;
  for (const auto& [name, standard] : v.description->axes(blank)) {
    if ((is_site(name) && !v.on_host) || (standard.empty() && !choices.contains(name))) continue;
    const auto choice =
        choices.contains(name) ? choices.at(name) : parse_axes(from, {{name, standard}}).at(name);
    if (!choice.values.empty()) lists.push_back(choice.values);
  }
  const bool tunable = v.outline.traversal->tunable();
  if (tunable) lists.insert(lists.end(), settings.begin(), settings.end());

  std::vector<axis> values;
  const std::function<void()> choose = [&] {
    if (values.size() == lists.size()) {
      benchmark_case c = blank;
      const auto objection = complete(c, values, tunable ? settings.size() : 0);
      return visit(std::move(c), objection);
    }
    for (const auto& value : lists[values.size()]) {
      values.push_back(value);
      choose();
      values.pop_back();
    }
  };
  choose();
}

}  // namespace rafter
