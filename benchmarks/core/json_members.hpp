#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include "rafter/benchmarks/support/json.hpp"
#include "rafter/benchmarks/support/json_reader.hpp"

namespace rafter {

/// What a file may hold for a number, or for each number of a list or a map.
struct number_range {
  double least = 0, most = 1e30;
};

/// Writes an object's members or reads them, so that one function can list them for both.
class json_members {
 public:
  explicit json_members(json_writer& to) : to_(&to) {}
  explicit json_members(json_node from) : from_(std::move(from)) {}

  /// When writing, the answer is `wanted`.
  bool holds(std::string_view key, bool wanted) const {
    return from_ ? from_->find(key).has_value() : wanted;
  }

  /// `form` is a range, or for a struct and a list of them a function that lists the members.
  template <class T, class Form = number_range>
  void required(std::string_view key, T& value, const Form& form = {}) {
    from_ ? read(from_->at(key), value, form) : write(to_->key(key), value, form);
  }

  /// It is always written, but a file may lack it.
  template <class T, class Form = number_range>
  void optional(std::string_view key, T& value, const Form& form = {}) {
    if (holds(key, true)) required(key, value, form);
  }

  /// It is left out while it is zero or empty.
  template <class T, class Form = number_range>
  void if_set(std::string_view key, T& value, const Form& form = {}) {
    if constexpr (std::is_arithmetic_v<T>) {
      if (holds(key, value != T{})) required(key, value, form);
    } else if constexpr (requires { value.empty(); }) {
      if (holds(key, !value.empty())) required(key, value, form);
    } else if (holds(key, value.has_value())) {
      required(key, value ? *value : value.emplace(), form);
    }
  }

 private:
  template <class T, class Form>
  static void write(json_writer& to, T& value, const Form& form) {
    if constexpr (std::is_same_v<Form, number_range>) {
      to.value(value);
    } else if constexpr (std::ranges::range<T>) {
      to.array(value, [&](auto item) { write(to, item, form); });
    } else {
      to.object([&] { form(json_members(to), value); });
    }
  }

  template <class T, class Form>
  static void read(const json_node& from, T& value, const Form& form) {
    if constexpr (std::is_same_v<T, std::string>) {
      value = from.text();
    } else if constexpr (std::is_same_v<T, bool>) {
      value = from.flag();
    } else if constexpr (std::is_integral_v<T>) {
      const double most =
          std::min({form.most, 9e18, static_cast<double>(std::numeric_limits<T>::max())});
      value = static_cast<T>(from.integer(static_cast<int64_t>(form.least), static_cast<T>(most)));
    } else if constexpr (std::is_floating_point_v<T>) {
      value = from.number(form.least, form.most);
    } else if constexpr (requires { typename T::mapped_type; }) {
      for (const auto& [name, item] : from.members()) read(item, value[std::string(name)], form);
    } else if constexpr (std::ranges::range<T>) {
      for (const auto& item : from.items()) read(item, value.emplace_back(), form);
    } else {
      form(json_members(from), value);
    }
  }

  json_writer* to_ = nullptr;
  std::optional<json_node> from_;
};

}  // namespace rafter
