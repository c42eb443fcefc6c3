#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/model/space/value.hpp"

namespace rafter::python {
namespace {

value range(const list& arguments, allowance& effort) {
  const int64_t first = arguments.size() > 1 ? arguments[0].integer() : 0;
  const int64_t end = arguments[arguments.size() > 1 ? 1 : 0].integer();
  const int64_t step = arguments.size() > 2 ? arguments[2].integer() : 1;
  if (step == 0) throw input_error("a range's step is 0");
  effort.reserve(static_cast<double>(
      std::max(0.0L, std::ceil((static_cast<long double>(end) - first) / step))));
  list items;
  for (int64_t i = first; step > 0 ? i < end : i > end;) {
    items.push_back({i});
    if (__builtin_add_overflow(i, step, &i)) break;
  }
  return value::of(std::move(items));
}

value distinct(const list& items, allowance& effort) {
  list kept;
  for (const auto& item : items) {
    const auto same = [&](const value& other) {
      return apply(op::equal, item, other, effort).truth();
    };
    if (std::none_of(kept.begin(), kept.end(), same)) kept.push_back(item);
  }
  return value::of(std::move(kept));
}

value whole(const value& given, double (*rounding)(double)) {
  if (given.is_integer()) return {given.integer()};
  const double rounded = rounding(given.number());
  if (!(std::abs(rounded) < 0x1p63))
    throw input_error("integer overflow: a float has no 64-bit integer");
  return {static_cast<int64_t>(rounded)};
}

value of_sequence(const std::string& name, const list& items, allowance& effort) {
  effort.spend(std::ssize(items));
  const auto truth = [](const value& v) { return v.truth(); };
  if (name == "all") return {std::all_of(items.begin(), items.end(), truth)};
  if (name == "any") return {std::any_of(items.begin(), items.end(), truth)};
  if (name != "sum" && items.empty()) throw input_error(name + " of an empty list");
  value result = name == "sum" ? value{int64_t{0}} : items.front();
  for (const auto& item : items) {
    if (name == "sum") {
      result = apply(op::add, result, item, effort);
    } else if (apply(name == "min" ? op::less : op::greater, item, result, effort).truth()) {
      result = item;
    }
  }
  return result;
}

}  // namespace

const std::vector<std::string>& function_names() {
  static const std::vector<std::string> names{
      "abs",  "all", "any", "bool", "ceil",  "float", "floor", "int",  "len", "list",
      "log2", "max", "min", "pow",  "range", "round", "set",   "sqrt", "sum"};
  return names;
}

value call(const std::string& function, const list& arguments, allowance& effort) {
  const bool extreme = function == "min" || function == "max";
  const size_t most = extreme ? SIZE_MAX : function == "range" ? 3 : function == "pow" ? 2 : 1;
  if (arguments.size() < (function == "pow" ? 2 : 1) || arguments.size() > most)
    throw input_error(fmt::format("{} does not take {} arguments", function, arguments.size()));
  const value& x = arguments[0];
  if (function == "range") return range(arguments, effort);
  if (function == "pow") return apply(op::power, x, arguments[1], effort);
  if (extreme || function == "sum" || function == "all" || function == "any")
    return of_sequence(function, arguments.size() > 1 ? arguments : x.items(), effort);
  if (function == "set") return distinct(x.items(), effort);
  if (function == "len" && x.is_text()) {
    const auto text = x.text();
    return {int64_t{
        std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xC0) != 0x80; })}};
  }
  if (function == "len") return {int64_t{std::ssize(x.items())}};
  if (function == "list") return x.items().empty() ? value::of({}) : x;
  if (function == "bool") return {x.truth()};
  if (function == "float") return {x.number()};
  if (function == "abs")
    return apply(op::multiply, x, {int64_t{std::signbit(x.number()) ? -1 : 1}}, effort);
  if (function == "int") return whole(x, std::trunc);
  if (function == "floor") return whole(x, std::floor);
  if (function == "ceil") return whole(x, std::ceil);
  if (function == "round") return whole(x, std::nearbyint);
  if (x.number() < 0 || (x.number() == 0 && function == "log2"))
    throw input_error(fmt::format("{} of {} is not a real number", function, x.text()));
  return {function == "sqrt" ? std::sqrt(x.number()) : std::log2(x.number())};
}

}  // namespace rafter::python
