#include "rafter/model/space/search_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/space/schedule.hpp"

namespace rafter {
namespace {

using python::op;
constexpr int64_t unknown = schedule::unknown;

/// Steps that a search may take, and those that each valid configuration earns it.
constexpr int64_t free_steps = 250'000'000;
constexpr int64_t steps_earned = 200;
constexpr int64_t max_stored_bytes = 900 * MiB;

[[gnu::always_inline]] inline int64_t compute(op operation, int64_t a, int64_t b) {
  if (a == unknown || b == unknown) return unknown;
  int64_t result = 0;
  switch (operation) {
    case op::add:
      return __builtin_add_overflow(a, b, &result) ? unknown : result;
    case op::subtract:
      return __builtin_sub_overflow(a, b, &result) ? unknown : result;
    case op::multiply:
      return __builtin_mul_overflow(a, b, &result) ? unknown : result;
    case op::floor_divide:
      return a >= 0 && b > 0 ? a / b : unknown;
    case op::modulo:
      return a >= 0 && b > 0 ? a % b : unknown;
    case op::less:
      return a < b ? 1 : 0;
    case op::less_equal:
      return a <= b ? 1 : 0;
    case op::greater:
      return a > b ? 1 : 0;
    case op::greater_equal:
      return a >= b ? 1 : 0;
    case op::equal:
      return a == b ? 1 : 0;
    case op::not_equal:
      return a != b ? 1 : 0;
    default:
      return unknown;
  }
}

/// Depth first, cutting off a branch at the first condition that it fails.
class solver {
 public:
  solver(const space_definition& definition, size_t conditions, int64_t steps)
      : definition_(definition), plan_(definition, conditions), steps_left_(steps) {
    for (size_t p = 0; p < definition.parameters.size(); ++p) {
      auto& domain = domains_.emplace_back();
      for (const size_t i : plan_.domains[p])
        domain.emplace_back(i, as_register(definition.parameters[p].values[i]));
    }
    choices.resize(domains_.size());
  }

  /// `bound(parameter)` hears of each choice that passes, and `found()` of each valid
  /// configuration. The search ends when that returns false.
  template <class Bound, class Found>
  void search(const Bound& bound, const Found& found) {
    const bool possible =
        std::none_of(domains_.begin(), domains_.end(), [](const auto& d) { return d.empty(); });
    if (possible && passes(plan_.levels[0])) descend(0, bound, found);
  }

  /// The configurations that each valid one stands for, as no condition names the last parameters.
  double free_tail() const {
    double count = 1;
    for (size_t p = domains_.size(); p > 0 && plan_.levels[p].empty(); --p)
      count *= static_cast<double>(domains_[p - 1].size());
    return count;
  }

  std::vector<size_t> choices;

 private:
  template <class Bound, class Found>
  bool descend(size_t p, const Bound& bound, const Found& found) {
    const auto& domain = domains_[p];
    const auto& steps = plan_.levels[p + 1];
    const bool last = p + 1 == domains_.size();
    spend(std::ssize(domain) * (2 + std::ssize(steps)));
    for (const auto& [i, content] : domain) {
      choices[p] = i;
      plan_.registers[p] = content;
      if (!passes(steps)) continue;
      bound(p, i);
      steps_left_ += last ? steps_earned : 0;
      if (!(last ? found() : descend(p + 1, bound, found))) return false;
    }
    return true;
  }

  [[gnu::always_inline]] bool passes(const std::vector<schedule::step>& steps) {
    int64_t* r = plan_.registers.data();
    for (const auto& s : steps) {
      const int64_t a = r[s.a];
      if (s.what == schedule::action::compute) {
        r[s.to] = compute(s.operation, a, r[s.b]);
      } else if (s.what == schedule::action::test) {
        if (a == 0 || (a == unknown && !holds_in_full(s.to))) return false;
      } else {
        r[s.to] = a == unknown || (a == 0) == (s.what == schedule::action::both) ? a : r[s.b];
      }
    }
    return true;
  }

  bool holds_in_full(size_t condition) {
    const auto& used = plan_.variables[condition];
    for (const size_t p : used) plan_.values[p] = definition_.parameters[p].values[choices[p]];
    python::allowance effort;
    bool holds = false;
    try {
      holds = plan_.conditions[condition].evaluate(plan_.values, effort).truth();
    } catch (const input_error& error) {
      std::string where;
      for (const size_t p : used)
        where += fmt::format("{} {} = {}", where.empty() ? ", at" : ",",
                             definition_.parameters[p].name, plan_.values[p].text());
      throw input_error(
          fmt::format("{}: {}{}", condition_name(definition_, condition), error.what(), where));
    }
    // Such a step is as slow as ten on registers.
    spend(10 * effort.spent());
    return holds;
  }

  void spend(int64_t steps) {
    steps_left_ -= steps;
    if (steps_left_ < 0) {
      throw input_error(
          "the search gave up, having found too few valid configurations for the work done; "
          "put the parameters that conditions name first, or give them fewer values");
    }
  }

  const space_definition& definition_;
  schedule plan_;
  std::vector<std::vector<std::pair<size_t, int64_t>>> domains_;  ///< Places, and their registers.
  int64_t steps_left_;
};

void check_and_tidy(space_definition& definition) {
  auto& parameters = definition.parameters;
  if (parameters.empty() || parameters.size() > max_parameters ||
      definition.conditions.size() > max_conditions) {
    throw input_error(fmt::format("a space has from 1 to {} parameters, and at most {} conditions",
                                  max_parameters, max_conditions));
  }
  std::set<std::string> names;
  for (auto& p : parameters) {
    if (!names.insert(p.name).second || definition.limits.contains(p.name))
      throw input_error(fmt::format("parameter '{}' is repeated", p.name));
    if (p.values.empty()) throw input_error(fmt::format("parameter '{}' has no values", p.name));
    std::set<std::string> seen;
    std::erase_if(p.values, [&](const python::value& v) {
      const bool whole = v.is_number() && !v.is_integer() && std::abs(v.number()) < 0x1p62 &&
                         v.number() == std::trunc(v.number());
      const auto number = v.is_integer() ? std::to_string(v.integer())
                          : whole        ? std::to_string(std::llround(v.number()))
                                         : v.text();
      return !seen.insert(v.is_text() ? "'" + v.text() : number).second;
    });
  }
}

/// The first condition after which nothing is left.
size_t emptying_condition(const space_definition& definition) {
  size_t low = 0;
  size_t high = definition.conditions.size() - 1;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    bool any = false;
    solver(definition, middle + 1, free_steps)
        .search([](size_t, size_t) {}, [&] { return !(any = true); });
    any ? low = middle + 1 : high = middle;
  }
  return low;
}

}  // namespace

search_space::search_space(space_definition definition) {
  check_and_tidy(definition);
  int used = 0;
  for (const auto& p : definition.parameters) {
    const auto bits = static_cast<int>(std::bit_width(p.values.size() - 1));
    if (used + bits > 63) {
      ++width_;
      used = 0;
    }
    fields_.push_back({width_ - 1, used, (uint64_t{1} << bits) - 1});
    used += bits;
  }

  solver search(definition, definition.conditions.size(), free_steps);
  const int64_t most =
      std::min(max_configurations, max_stored_bytes / static_cast<int64_t>(8 * width_));
  int64_t room = search.free_tail() > most ? 0 : most;
  std::vector<uint64_t> current(width_);
  search.search(
      [&](size_t p, size_t choice) {
        const bit_field& f = fields_[p];
        current[f.word] = (current[f.word] & ~(f.mask << f.shift)) | choice << f.shift;
      },
      [&] {
        if (--room < 0)
          throw input_error(
              fmt::format("it has more than {} valid configurations, which is the limit", most));
        for (const uint64_t word : current) words_.push_back(word);
        return true;
      });
  if (words_.empty())
    throw input_error("no configuration is left after " +
                      condition_name(definition, emptying_condition(definition)));
  parameters_ = std::move(definition.parameters);
}

double search_space::cartesian() const {
  double count = 1;
  for (const auto& p : parameters_) count *= static_cast<double>(p.values.size());
  return count;
}

}  // namespace rafter
