#include "rafter/benchmarks/select/expansion.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/sparse_pattern.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {
namespace {

/// Builds a case from one value for each of its axes.
class case_builder {
 public:
  case_builder(const variant& v, const std::vector<axis>& values, size_t settings,
               const std::shared_ptr<const sparse_pattern>& pattern) {
    case_.source = &v;
    case_.outline = v.outline;
    case_.outline.pattern = pattern;
    case_.outline.stored_fields = v.outline.own_fields();
    case_.rank = v.kind == family_kind::fields ? 4 : std::max(1, kernel().rank);
    case_.axes = compiled_axes(v);
    for (size_t i = 0; i + settings < values.size(); ++i) apply(values[i]);
    if (v.kind == family_kind::blocked && !has("block")) {
      apply({"block", int64_t{case_.rank == 3 ? 32 : 512}});
    }
    sort_axes();
    for (size_t i = values.size() - settings; i < values.size(); ++i) {
      case_.axes.push_back(values[i]);
      case_.settings[values[i].name] = std::get<int64_t>(values[i].value);
    }
    case_.name = fmt::format("{}/{}", v.family, kernel().name);
    for (const auto& a : case_.axes) case_.name += fmt::format("/{}:{}", a.name, a.text());
  }

  std::string objection() const {
    const auto& task = case_.outline;
    const auto& v = *case_.source;
    if (task.stored_fields < kernel().reads()) {
      return fmt::format("{} reads {} fields, so --fields {} is too few", kernel().name,
                         kernel().reads(), task.stored_fields);
    }
    for (const auto& setting : case_.settings) {
      if (!may_have_parameter(task, setting.first)) {
        return fmt::format("{}/{} {} has no parameter {}", v.family, kernel().name, v.method,
                           setting.first);
      }
    }
    if (task.blocks.stride() <= 0) {
      return fmt::format("a halo of {} is not less than half of a block of {}", task.blocks.halo,
                         task.blocks.block);
    }
    if (task.shape.empty() || v.kind == family_kind::stream) return "";
    // The built-in fields family is of spectral elements.
    if (kernel().rank == 0 && v.kind != family_kind::blocked && task.output_layout) {
      if (task.shape.size() > 4)
        return fmt::format("{} takes a shape of 1 to 4 extents", kernel().name);
    } else if (std::ssize(task.shape) != case_.rank) {
      const auto what =
          v.kind == family_kind::blocked ? case_.axes.front().text() : std::string(kernel().name);
      return fmt::format("{} needs a shape of {} extent{}, not {}", what, case_.rank,
                         case_.rank > 1 ? "s" : "", format_shape(task.shape));
    }
    for (size_t d = 0; d < task.shape.size(); ++d) {
      if (const int wanted = kernel().extents[d]; wanted != 0 && task.shape[d] != wanted)
        return fmt::format("{} needs {} as extent {} of its shape, not {}", kernel().name, wanted,
                           d + 1, format_shape(task.shape));
    }
    if (kernel().column && task.shape.back() > 65'536) return "a column has at most 65536 levels";
    if (v.method == "cartesian_static" &&
        (task.shape.size() != 4 ||
         !std::equal(classic_element.begin(), classic_element.end(), task.shape.begin()))) {
      return "cartesian_static needs a shape of 63x4x4xH";
    }
    return "";
  }

  benchmark_case take() { return std::move(case_); }

 private:
  const kernel_info& kernel() const { return case_.outline.kernel; }

  bool has(std::string_view name) const {
    return std::any_of(case_.axes.begin(), case_.axes.end(),
                       [&](const axis& a) { return a.name == name; });
  }

  void apply(const axis& a) {
    auto& task = case_.outline;
    const auto number = [&] { return std::get<int64_t>(a.value); };
    if (a.name == "fields") task.stored_fields = static_cast<int>(number());
    if (a.name == "grid") case_.rank = a.text() == "std" ? 1 : a.text() == "blk2d" ? 2 : 3;
    if (a.name == "block") task.blocks.block = number();
    if (a.name == "halo") task.blocks.halo = number();
    if (a.name == "pad") task.pad = number();
    if (a.name == "stride") case_.stride = number();
    if (a.name == "threads") task.where.threads = number();
    if (a.name == "cpu_node") task.where.cpu_node = number();
    if (a.name == "memory_node") task.where.memory_node = number();
    if (a.name == "size") case_.size = number();
    if (a.name == "shape") task.shape = parse_shape(a.text());
    // Outside its own family, a pad is named only when there is one.
    if (a.name != "pad" || task.pad != 0 || case_.source->kind == family_kind::blocked)
      case_.axes.push_back(a);
  }

  void sort_axes() {
    const auto position = [](const axis& a) {
      const auto& all = axis_definitions();
      return std::find_if(all.begin(), all.end(), [&](const auto& d) { return d.name == a.name; });
    };
    std::sort(case_.axes.begin(), case_.axes.end(),
              [&](const axis& a, const axis& b) { return position(a) < position(b); });
  }

  benchmark_case case_;
};

}  // namespace

void expand(const variant& v, const axis_choices& choices,
            const std::vector<std::vector<axis>>& settings,
            const std::shared_ptr<const sparse_pattern>& pattern,
            const std::function<void(benchmark_case, const std::string&)>& visit) {
  std::vector<std::vector<axis>> lists;
  const auto add = [&](const char* name, const std::vector<axis>& standard = {}) {
    const auto given = choices.find(name);
    const auto& values = given == choices.end() ? standard : given->second.values;
    if (!values.empty()) lists.push_back(values);
  };
  if (v.kind == family_kind::fields) {
    add("fields",
        {{"fields", int64_t{std::max(v.outline.output_layout ? 1 : 3, v.outline.kernel.reads())}}});
  } else if (v.outline.output_layout && !v.layout.empty()) {
    add("fields");
  }
  if (v.kind == family_kind::blocked) {
    add("grid", {{"grid", "std"}, {"grid", "blk2d"}, {"grid", "blk3d"}});
    add("block");
    add("halo", {{"halo", int64_t{0}}});
  }
  if (has_points(v.kind)) {
    add("pad", {{"pad", int64_t{0}}});
    add("shape");
  }
  if (pattern) {
    lists.push_back({{"pattern", pattern->name}});
  } else if (v.kind == family_kind::sparse) {
    std::vector<axis> strides;
    for (int64_t stride = 1; stride <= 128; stride *= 2) strides.push_back({"stride", stride});
    add("stride", strides);
  }
  const auto is_latency = [&](const char* kernel) {
    return v.kind == family_kind::latency && v.outline.kernel.name == kernel;
  };
  if (!pattern && !is_latency("launch")) add("size");
  if (v.on_host) {
    if (!is_latency("chase")) add("threads");
    add("cpu_node");
    if (!is_latency("launch")) add("memory_node");
  }
  if (choices.contains("backend")) lists.push_back({{"backend", v.backend}});
  const bool tunable = v.outline.traversal != traversal_kind::loop;
  if (tunable) lists.insert(lists.end(), settings.begin(), settings.end());

  std::vector<axis> values;
  const std::function<void()> choose = [&] {
    if (values.size() == lists.size()) {
      case_builder builder(v, values, tunable ? settings.size() : 0, pattern);
      const auto objection = builder.objection();
      return visit(builder.take(), objection);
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
