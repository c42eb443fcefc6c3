#include "rafter/model/space/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "rafter/benchmarks/support/error.hpp"

namespace rafter {
namespace {

using python::expression;
using python::op;
using form = expression::form;

void collect_variables(const expression& e, size_t parameters, std::set<size_t>& found) {
  if (e.kind == form::variable && e.slot < parameters) found.insert(e.slot);
  for (const auto& part : e.parts) collect_variables(part, parameters, found);
}

class compiler {
 public:
  compiler(const space_definition& definition, schedule& out)
      : parameters_(definition.parameters), out_(out) {
    for (size_t i = 0; i < out.values.size(); ++i) {
      const bool varies = i < parameters_.size();
      allocate(varies ? 0 : as_register(out.values[i]), varies ? i + 1 : 0);
    }
    unknown_ = allocate(schedule::unknown, 0);
    zero_ = allocate(0, 0);
  }

  void add(uint32_t index) {
    const expression& e = out_.conditions[index];
    const auto& used = out_.variables[index];
    // Conditions apply in order. That shows only where one can fail with an error: it must come
    // after all the earlier ones, which may guard it, and before all the later ones.
    size_t level = std::max(used.empty() ? 0 : used.back() + 1, not_before_);
    latest_ = std::max(latest_, level);
    bounded_ = magnitude(e) < 0x1p62;
    if (!bounded_ && may_raise(e, used)) {
      level = not_before_ = latest_;
    } else if (used.size() == 1 && not_before_ == 0) {
      return narrow(e, used[0]);
    }
    const uint32_t result = compile(e);
    out_.levels[level].push_back({schedule::action::test, {}, index, result, result});
  }

 private:
  void narrow(const expression& e, size_t p) {
    auto values = out_.values;
    std::erase_if(out_.domains[p], [&](size_t i) {
      values[p] = parameters_[p].values[i];
      python::allowance effort;
      return !e.evaluate(values, effort).truth();
    });
  }

  uint32_t allocate(int64_t content, size_t level) {
    out_.registers.push_back(content);
    level_.push_back(level);
    return static_cast<uint32_t>(level_.size() - 1);
  }

  uint32_t emit(schedule::action what, op operation, uint32_t a, uint32_t b) {
    const uint32_t to = allocate(0, std::max(level_[a], level_[b]));
    out_.levels[level_[to]].push_back({what, operation, to, a, b});
    return to;
  }

  uint32_t compile(const expression& e) {
    using enum schedule::action;
    if (e.kind == form::constant) return allocate(as_register(e.constant), 0);
    if (e.kind == form::variable) return static_cast<uint32_t>(e.slot);
    if (e.kind > form::negation) return unknown_;
    if (bounded_ && e.kind == form::binary &&
        (e.operators[0] == op::multiply || e.operators[0] == op::add))
      return regroup(e);
    uint32_t left = compile(e.parts[0]);
    if (e.kind == form::negation) return emit(compute, op::equal, left, zero_);
    if (e.kind == form::both || e.kind == form::either)
      return emit(e.kind == form::both ? both : either, {}, left, compile(e.parts[1]));
    uint32_t result = 0;
    for (size_t i = 0; i < e.operators.size(); ++i) {
      const uint32_t right = compile(e.parts[i + 1]);
      const uint32_t link = emit(compute, e.operators[i], std::exchange(left, right), right);
      result = i == 0 ? link : emit(both, {}, result, link);
    }
    return result;
  }

  void gather(const expression& e, op operation, std::vector<uint32_t>& terms) {
    if (e.kind != form::binary || e.operators[0] != operation) return terms.push_back(compile(e));
    for (const auto& part : e.parts) gather(part, operation, terms);
  }

  /// A sum or product that cannot overflow takes its earliest terms first, out of the inner loops.
  uint32_t regroup(const expression& e) {
    std::vector<uint32_t> terms;
    gather(e, e.operators[0], terms);
    std::stable_sort(terms.begin(), terms.end(),
                     [&](uint32_t a, uint32_t b) { return level_[a] < level_[b]; });
    uint32_t result = terms[0];
    for (size_t i = 1; i < terms.size(); ++i)
      result = emit(schedule::action::compute, e.operators[0], result, terms[i]);
    return result;
  }

  /// The least and the largest absolute value of a constant or a variable that holds only numbers.
  std::pair<double, double> extent(const expression& e) const {
    if (e.kind > form::variable) return {0, INFINITY};
    const python::list one{e.kind == form::constant ? e.constant : out_.values[e.slot]};
    std::pair<double, double> range{INFINITY, 0};
    for (const auto& v : e.kind == form::variable && e.slot < parameters_.size()
                             ? parameters_[e.slot].values
                             : one) {
      if (!v.is_number()) return {0, INFINITY};
      range = {std::min(range.first, std::abs(v.number())),
               std::max(range.second, std::abs(v.number()))};
    }
    return range;
  }

  /// A bound on every number that arises, or infinity if an error cannot be ruled out this way.
  double magnitude(const expression& e) const {
    if (e.kind <= form::variable) return std::max(1.0, extent(e).second);
    if (e.kind > form::choice) return INFINITY;
    double sum = 0;
    double product = 1;
    for (const auto& part : e.parts) {
      const double bound = magnitude(part);
      sum += bound;
      product *= bound;
    }
    for (const op operation : e.operators) {
      if (operation == op::multiply) return product;
      const bool divides = operation >= op::divide && operation <= op::modulo;
      if (divides ? extent(e.parts[1]).first < 1
                  : operation > op::subtract && (operation < op::less || operation >= op::in))
        return INFINITY;
    }
    return sum;
  }

  /// Tries every combination of a condition's own variables, if they are few.
  bool may_raise(const expression& e, const std::vector<size_t>& used) {
    double combinations = 1;
    for (const size_t p : used) combinations *= static_cast<double>(parameters_[p].values.size());
    if (combinations > 5000) return true;
    auto values = out_.values;
    try {
      for (size_t n = 0; n < static_cast<size_t>(combinations); ++n) {
        size_t rest = n;
        for (const size_t p : used) {
          values[p] = parameters_[p].values[rest % parameters_[p].values.size()];
          rest /= parameters_[p].values.size();
        }
        e.evaluate(values, effort_);
      }
    } catch (const input_error&) {
      return true;
    }
    return false;
  }

  const std::vector<space_parameter>& parameters_;
  schedule& out_;
  std::vector<size_t> level_;  ///< Of each register.
  uint32_t unknown_, zero_;
  size_t latest_ = 0, not_before_ = 0;
  bool bounded_ = false;  ///< The condition at hand.
  python::allowance effort_;
};

}  // namespace

int64_t as_register(const python::value& v) {
  return v.is_integer() ? v.integer() : schedule::unknown;
}

std::string condition_name(const space_definition& definition, size_t index) {
  const auto& text = definition.conditions[index];
  return fmt::format("condition {}, '{}{}'", index + 1, text.substr(0, 200),
                     text.size() > 200 ? "..." : "");
}

schedule::schedule(const space_definition& definition, size_t count)
    : levels(definition.parameters.size() + 1) {
  std::vector<std::string> names;
  for (const auto& p : definition.parameters) {
    names.push_back(p.name);
    auto& domain = domains.emplace_back(p.values.size());
    std::iota(domain.begin(), domain.end(), 0);
  }
  values.resize(names.size());
  for (const auto& [name, limit] : definition.limits) {
    names.push_back(name);
    values.push_back(limit);
  }
  compiler code(definition, *this);
  for (uint32_t i = 0; i < count; ++i) {
    conditions.push_back(with_context(condition_name(definition, i), [&] {
      return python::parse(definition.conditions[i], names);
    }));
    std::set<size_t> used;
    collect_variables(conditions.back(), definition.parameters.size(), used);
    variables.emplace_back(used.begin(), used.end());
    code.add(i);
  }
}

}  // namespace rafter
