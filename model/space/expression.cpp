#include "rafter/model/space/expression.hpp"

#include <algorithm>

#include "rafter/benchmarks/support/error.hpp"

namespace rafter::python {
namespace {

value comprehend(const expression& e, list& variables, allowance& effort) {
  const value source = e.parts[1].evaluate(variables, effort);
  list items;
  for (const auto& item : source.items()) {
    variables.push_back(item);
    effort.spend(item.is_text() ? std::ssize(item.text()) : 0);
    bool wanted = true;
    for (size_t i = 2; wanted && i < e.parts.size(); ++i)
      wanted = e.parts[i].evaluate(variables, effort).truth();
    if (wanted) items.push_back(e.parts[0].evaluate(variables, effort));
    variables.pop_back();
  }
  return value::of(std::move(items));
}

value item_of(const value& whole, int64_t index) {
  const int64_t size = std::ssize(whole.items());
  if (index < -size || index >= size) throw input_error("an index is out of range");
  return whole.items()[index < 0 ? index + size : index];
}

value slice_of(const list& whole, const value& start, const value& stop, const value& stride,
               allowance& effort) {
  const auto left_out = [](const value& v) { return v.is_list() && v.items().empty(); };
  const int64_t size = std::ssize(whole);
  const int64_t step = left_out(stride) ? 1 : std::clamp(stride.integer(), -size - 1, size + 1);
  if (step == 0) throw input_error("a slice's step cannot be 0");
  const int64_t low = step > 0 ? 0 : -1;
  const int64_t high = low + size;
  const auto place = [&](const value& v, int64_t otherwise) {
    if (left_out(v)) return otherwise;
    return std::clamp(v.integer() < 0 ? v.integer() + size : v.integer(), low, high);
  };
  const int64_t end = place(stop, step > 0 ? high : low);
  list items;
  for (int64_t i = place(start, step > 0 ? low : high); step > 0 ? i < end : i > end; i += step) {
    effort.spend(whole[i].is_text() ? 1 + std::ssize(whole[i].text()) : 1);
    items.push_back(whole[i]);
  }
  return value::of(std::move(items));
}

}  // namespace

value expression::evaluate(list& variables, allowance& effort) const {
  effort.spend(1);
  const auto part = [&](size_t i) { return parts[i].evaluate(variables, effort); };
  // Unlike a list, a string is copied whole.
  const auto copy = [&](const value& v) {
    if (v.is_text()) effort.spend(std::ssize(std::get<std::string>(v.held)));
    return v;
  };
  if (kind == form::constant) return copy(constant);
  if (kind == form::variable) return copy(variables[slot]);
  if (kind == form::comprehension) return comprehend(*this, variables, effort);
  if (kind == form::choice) return part(part(1).truth() ? 0 : 2);
  list items;
  if (kind == form::display || kind == form::call) {
    for (size_t i = 0; i < parts.size(); ++i) items.push_back(part(i));
    return kind == form::display ? value::of(std::move(items))
                                 : call(constant.text(), items, effort);
  }

  value first = part(0);
  switch (kind) {
    case form::binary:
      return apply(operators[0], first, part(1), effort);
    case form::both:
      return first.truth() ? part(1) : first;
    case form::either:
      return first.truth() ? first : part(1);
    case form::negation:
      return {!first.truth()};
    case form::subscript:
      return copy(item_of(first, part(1).integer()));
    case form::slice:
      return slice_of(first.items(), part(1), part(2), part(3), effort);
    case form::flatten:
      for (const auto& inner : first.items()) {
        items.insert(items.end(), inner.items().begin(), inner.items().end());
        effort.spend(std::ssize(inner.items()));
      }
      effort.reserve(static_cast<double>(items.size()));
      return value::of(std::move(items));
    default:
      for (size_t i = 0; i < operators.size(); ++i) {
        value next = part(i + 1);
        if (!apply(operators[i], first, next, effort).truth()) return {false};
        first = std::move(next);
      }
      return {true};
  }
}

value evaluate(const std::string& text) {
  list none;
  allowance effort;
  return parse(text, {}).evaluate(none, effort);
}

}  // namespace rafter::python
