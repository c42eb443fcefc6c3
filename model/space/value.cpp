#include "rafter/model/space/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <compare>

#include "rafter/benchmarks/support/error.hpp"

namespace rafter::python {
namespace {

constexpr int64_t max_steps = 5'000'000;

[[noreturn]] void by_zero() { throw input_error("division by zero"); }

/// Holds the result of any operator on two integers, but for a power.
using wide = __int128;

int64_t narrowed(wide number) {
  if (number == static_cast<int64_t>(number)) return static_cast<int64_t>(number);
  throw input_error("integer overflow: the result needs more than 64 bits");
}

wide raised(wide base, wide exponent) {
  if (exponent == 0) return 1;
  const wide root = raised(base, exponent / 2);
  return narrowed(narrowed(root * root) * (exponent % 2 == 0 ? 1 : base));
}

wide on_integers(op operation, wide a, wide b) {
  if (operation == op::add) return a + b;
  if (operation == op::subtract) return a - b;
  if (operation == op::multiply) return a * b;
  if (operation == op::power) return raised(a, b);
  if (operation == op::bit_and) return a & b;
  if (operation == op::bit_or) return a | b;
  if (operation == op::bit_xor) return a ^ b;
  if (operation == op::shift_left || operation == op::shift_right) {
    if (b < 0) throw input_error("a negative shift count");
    const auto places = b < 64 ? static_cast<int>(b) : 64;
    return operation == op::shift_left ? a << places : a >> places;
  }
  if (b == 0) by_zero();
  const wide quotient = a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
  return operation == op::modulo ? a - quotient * b : quotient;
}

double on_floats(op operation, double a, double b) {
  if (operation == op::add) return a + b;
  if (operation == op::subtract) return a - b;
  if (operation == op::multiply) return a * b;
  if (operation == op::power) {
    if (a == 0 && b < 0) by_zero();
    const double result = std::pow(a, b);
    if (!std::isfinite(result)) throw input_error("a power overflows, or is not a real number");
    return result;
  }
  if (operation > op::power) throw input_error("bit operations need integers");
  if (b == 0) by_zero();
  if (operation == op::divide) return a / b;
  const double rest = std::fmod(a, b);
  const bool crosses = rest != 0 && (rest < 0) != (b < 0);
  if (operation == op::modulo) return rest == 0 ? std::copysign(0.0, b) : crosses ? rest + b : rest;
  return std::round((a - rest) / b) - (crosses ? 1 : 0);
}

/// `strict` refuses values that have no order; otherwise they are merely unequal.
std::partial_ordering compare(const value& a, const value& b, bool strict, allowance& effort) {
  effort.spend(1);
  if (a.is_integer() && b.is_integer()) return a.integer() <=> b.integer();
  const auto exact = [](const value& v) {
    return v.is_integer() ? static_cast<long double>(v.integer()) : v.number();
  };
  if (a.is_number() && b.is_number()) return exact(a) <=> exact(b);
  if (a.is_text() && b.is_text()) {
    effort.spend(std::ssize(std::get<std::string>(a.held)));
    return std::get<std::string>(a.held) <=> std::get<std::string>(b.held);
  }
  if (a.is_list() && b.is_list()) {
    for (size_t i = 0; i < std::min(a.items().size(), b.items().size()); ++i) {
      if (!std::is_eq(compare(a.items()[i], b.items()[i], false, effort))) {
        return strict ? compare(a.items()[i], b.items()[i], true, effort)
                      : std::partial_ordering::unordered;
      }
    }
    return a.items().size() <=> b.items().size();
  }
  if (strict) throw input_error(fmt::format("{} and {} have no order", a.type(), b.type()));
  return std::partial_ordering::unordered;
}

bool contains(const value& whole, const value& part, allowance& effort) {
  if (whole.is_text() && part.is_text()) {
    effort.spend(std::ssize(whole.text()) * std::max<int64_t>(1, std::ssize(part.text())));
    return whole.text().find(part.text()) != std::string::npos;
  }
  return std::any_of(whole.items().begin(), whole.items().end(), [&](const value& item) {
    return std::is_eq(compare(item, part, false, effort));
  });
}

/// `first` repeated, then `last`.
template <class Sequence>
Sequence strung(const Sequence& first, int64_t repeats, const Sequence& last, allowance& effort) {
  effort.reserve(static_cast<double>(first.size()) * std::max<int64_t>(0, repeats) + last.size());
  Sequence result;
  const auto append = [&](const Sequence& part) {
    for (const auto& item : part) {
      if constexpr (std::is_same_v<Sequence, list>)
        effort.spend(item.is_text() ? std::ssize(item.text()) : 0);
      result.push_back(item);
    }
  };
  for (int64_t i = 0; i < repeats && !first.empty(); ++i) append(first);
  append(last);
  return result;
}

}  // namespace

void allowance::spend(int64_t steps) {
  spent_ += steps;
  if (spent_ > max_steps)
    throw input_error(fmt::format("it takes more than {} steps to evaluate", max_steps));
}

void allowance::reserve(double length) {
  if (length > max_list_length)
    throw input_error(fmt::format("a list may hold {} items, not {:.0f}", max_list_length, length));
  spend(static_cast<int64_t>(length));
}

int64_t value::integer() const {
  if (!is_integer()) throw input_error("an int is needed, not a " + type());
  return held.index() == 0 ? static_cast<int64_t>(std::get<bool>(held)) : std::get<int64_t>(held);
}

double value::number() const {
  if (!is_number()) throw input_error("a number is needed, not a " + type());
  return is_integer() ? static_cast<double>(integer()) : std::get<double>(held);
}

const list& value::items() const {
  if (!is_list()) throw input_error("a list is needed, not this " + type());
  return *std::get<4>(held);
}

bool value::truth() const {
  return is_number() ? number() != 0 : is_list() ? !items().empty() : !text().empty();
}

std::string value::type() const {
  return std::array{"bool", "int", "float", "str", "list"}[held.index()];
}

std::string value::text() const {
  if (is_text()) return std::get<std::string>(held);
  if (held.index() == 0) return truth() ? "True" : "False";
  if (is_integer()) return std::to_string(integer());
  if (is_number()) {
    const auto digits = fmt::format("{}", number());
    return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
  }
  std::string result;
  for (const auto& item : items()) {
    const auto* quote = item.is_text() ? "'" : "";
    result += (result.empty() ? "" : ", ") + (quote + item.text()) + quote;
    if (std::ssize(result) > max_list_length) throw input_error("a value is too long to print");
  }
  return "[" + result + "]";
}

value apply(op operation, const value& a, const value& b, allowance& effort) {
  if (operation >= op::in) return {contains(b, a, effort) == (operation == op::in)};
  if (operation >= op::equal)
    return {std::is_eq(compare(a, b, false, effort)) == (operation == op::equal)};
  if (operation >= op::less) {
    const auto order = compare(a, b, true, effort);
    return {operation == op::less         ? order < 0
            : operation == op::less_equal ? order <= 0
            : operation == op::greater    ? order > 0
                                          : order >= 0};
  }
  if (a.is_integer() && b.is_integer() && operation != op::divide &&
      (operation != op::power || b.integer() >= 0)) {
    const int64_t result = narrowed(on_integers(operation, a.integer(), b.integer()));
    if (operation >= op::bit_and && a.held.index() == 0 && b.held.index() == 0)
      return {result != 0};
    return {result};
  }
  if (a.is_number() && b.is_number()) return {on_floats(operation, a.number(), b.number())};
  if (operation == op::add && a.is_list() && b.is_list())
    return value::of(strung(a.items(), 1, b.items(), effort));
  if (operation == op::add && a.is_text() && b.is_text())
    return {strung(a.text(), 1, b.text(), effort)};
  if (operation == op::multiply && a.is_integer()) return apply(operation, b, a, effort);
  if (operation == op::multiply && b.is_integer() && a.is_list())
    return value::of(strung(a.items(), b.integer(), {}, effort));
  if (operation == op::multiply && b.is_integer())
    return {strung(a.text(), b.integer(), {}, effort)};
  throw input_error(fmt::format("an operator cannot combine {} and {}", a.type(), b.type()));
}

}  // namespace rafter::python
