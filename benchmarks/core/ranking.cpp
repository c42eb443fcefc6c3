#include "rafter/benchmarks/core/ranking.hpp"

#include <algorithm>
#include <map>

#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

double seconds_an_item(const case_result& c) {
  const auto& first = c.repetitions.front();
  return median(c.times()) / (first.values.at("items_per_second") * first.seconds);
}

}  // namespace

std::string problem_name(const std::string& kernel, const std::vector<axis>& axes) {
  auto text = kernel;
  for (const auto& a : axes) {
    if (definition_of(a.name).role == axis_role::problem) text += ", " + a.phrase();
  }
  return text;
}

std::vector<ranking> rank_variants(const run_result& run) {
  case_group measured;
  for (const auto& c : run.cases) {
    if (!c.error) measured.push_back(&c);
  }
  const auto name = [](const case_result& c) {
    return problem_name(c.family + "/" + c.kernel, c.axes);
  };
  std::vector<ranking> all;
  for (const auto& cases : group_by(
           measured, [&](const auto& c) { return name(c) + '@' + std::to_string(c.platform); })) {
    std::multimap<double, const case_result*> by_time;
    for (const auto* c : cases) by_time.emplace(seconds_an_item(*c), c);
    all.push_back({name(*cases.front()), {}});
    for (const auto& entry : by_time) all.back().cases.push_back(entry.second);
  }
  return all;
}

cost cost_over(const case_result& c, const case_result& other) {
  return {seconds_an_item(c) / seconds_an_item(other),
          ratio_uncertainty(c.time_error(), other.time_error())};
}

}  // namespace rafter
