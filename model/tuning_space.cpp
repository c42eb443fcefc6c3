#include "rafter/model/tuning_space.hpp"

#include <fmt/format.h>

#include <map>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/model/traversals/defaults.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {
namespace {

std::vector<int64_t> promising_values(const parameter& known) {
  if (!known.trials.empty()) return known.trials;
  std::vector<int64_t> values = doublings(1, std::min(known.most, int64_t{1} << 40));
  values.insert(values.end(), {known.least, known.most});
  for (int64_t v = known.least; known.most - known.least <= 16 && v < known.most; ++v)
    values.push_back(v);
  return values;
}

}  // namespace

space_definition tuning_space(const problem& p, const machine& m, const tuning_values& fixed,
                              const std::optional<space_definition>& narrower) {
  space_definition space;
  std::map<std::string, python::list> given;
  if (narrower) {
    space = {{}, narrower->conditions, narrower->limits};
    for (const auto& [name, values] : narrower->parameters) {
      if (!given.emplace(name, values).second)
        throw input_error(fmt::format("parameter '{}' is repeated", name));
    }
  }

  std::vector<std::string> names;
  for (const auto& known : parameters(p, m)) {
    names.push_back(known.name);
    auto values = promising_values(known);
    values.insert(values.begin(), known.value);
    if (const auto own = given.extract(known.name)) {
      values.clear();
      for (const auto& v : own.mapped()) values.push_back(v.integer());
    }
    if (fixed.contains(known.name)) values = {fixed.at(known.name)};
    std::map<int64_t, int64_t> distinct;
    for (const int64_t v : values) {
      if (v >= known.least && v <= known.most)
        distinct.emplace(round_up(std::min(v, known.enough), known.grain), v);
    }
    if (distinct.empty())
      throw input_error(
          fmt::format("{} must be from {} to {} here", known.name, known.least, known.most));
    if (!known.condition.empty()) space.conditions.push_back(known.condition);
    auto& added = space.parameters.emplace_back(space_parameter{known.name, {}});
    for (const auto& entry : distinct) added.values.push_back({entry.second});
  }
  if (!given.empty()) {
    throw input_error(fmt::format("there is no parameter '{}'{}", given.begin()->first,
                                  suggestion(given.begin()->first, names)));
  }
  return space;
}

std::vector<tuning_values> candidates(const search_space& space) {
  if (space.size() > max_candidates) {
    throw input_error(
        fmt::format("the tuner takes {} configurations, not {}", max_candidates, space.size()));
  }
  std::vector<tuning_values> all(space.size());
  for (size_t c = 0; c < all.size(); ++c) {
    for (size_t p = 0; p < space.parameters().size(); ++p) {
      const auto& [name, values] = space.parameters()[p];
      all[c][name] = values[space.choice(c, p)].integer();
    }
  }
  return all;
}

}  // namespace rafter
