#include "rafter/benchmarks/report/suite_list.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace rafter {
namespace {

const std::map<std::string, int> listed_accesses{
    {"stream/copy", 2},   {"stream/scale", 2}, {"stream/add", 3},    {"stream/triad", 3},
    {"stream/dot", 2},    {"apps/lbm", 38},    {"apps/wave", 4},     {"apps/hdiff", 3},
    {"apps/vadv", 6},     {"apps/boris", 18},  {"apps/gradient", 3}, {"sparse/gather", 1},
    {"sparse/scatter", 1}};

enum class needed { always, on_gpu, never };

/// By their names without parameters and back end.
const std::map<std::string, needed>& listed_cases() {
  static const auto all = [] {
    std::map<std::string, needed> names{{"latency/chase", needed::always},
                                        {"latency/launch", needed::always}};
    const auto add = [&](const std::string& kernel, const std::string& axes, needed when) {
      names[kernel + axes] = when;
    };
    for (const auto& [kernel, accesses] : listed_accesses) {
      if (kernel.starts_with("stream/")) {
        add(kernel, "/impl:plain/type:f64", needed::always);
        add(kernel, "/impl:tuned/type:f64", needed::always);
        add(kernel, "/impl:kokkos_kernels/type:f64", needed::never);
      }
      for (int stride = 1; stride <= 128 && kernel.starts_with("sparse/"); stride *= 2)
        add(kernel, "/stride:" + std::to_string(stride), needed::always);
      if (!kernel.starts_with("apps/")) continue;
      for (const std::string layout :
           {"field_last", "field_first", "field_inner", "separate", "aosoa"}) {
        add(kernel, "/impl:mdrange/layout:" + layout + "/order:left/type:f64", needed::always);
        add(kernel, "/impl:tuned/layout:" + layout + "/order:left/type:f64", needed::always);
      }
    }
    for (const auto* kernel : {"transfer/to_device", "transfer/to_host", "transfer/both"}) {
      add(kernel, "/host_memory:pageable", needed::on_gpu);
      add(kernel, "/host_memory:pinned", needed::on_gpu);
    }
    return names;
  }();
  return all;
}

/// From its axes, since those are what is scored.
std::string listed_name(const case_result& c) {
  auto name = c.family + '/' + c.kernel;
  for (const auto& a : c.axes) {
    const bool is_parameter =
        std::ranges::count(axis_definitions(), a.name, &axis_definition::name) == 0;
    if (a.name != "backend" && !is_parameter) name += '/' + a.name + ':' + a.text();
  }
  return name;
}

}  // namespace

bool is_listed(const case_result& c) { return listed_cases().contains(listed_name(c)); }

std::vector<std::string> missing_from_suite(const case_group& cases, const platform& on) {
  std::set<std::string> present;
  for (const auto* c : cases) present.insert(listed_name(*c));
  std::vector<std::string> missing;
  for (const auto& [name, when] : listed_cases()) {
    if ((when == needed::always || (when == needed::on_gpu && on.facts.gpu)) &&
        !present.contains(name))
      missing.push_back(name);
  }
  // Their lengths depend on the machine.
  if (!present.contains("latency/chase/size:16KiB")) missing.emplace_back("the curve of latencies");
  if (!on.facts.gpu && on.facts.units > std::max<int64_t>(1, std::ssize(on.ranks)) &&
      std::ranges::none_of(cases, [](const auto* c) { return !c->axis_text("threads").empty(); }))
    missing.emplace_back("triad over the number of threads");
  return missing;
}

double listed_item_bytes(const case_result& c) {
  const auto found = listed_accesses.find(c.family + '/' + c.kernel);
  return found == listed_accesses.end() ? 0 : 8.0 * found->second;
}

}  // namespace rafter
