#pragma once

#include <cstdint>
#include <memory>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

namespace rafter {

/// Builds strict, indented JSON.
class json_writer {
 public:
  json_writer();
  ~json_writer();

  template <class Members>
  void object(const Members& members) {
    begin_object();
    members();
    end_object();
  }

  template <class Range, class Write>
  void array(const Range& items, const Write& write) {
    begin_array();
    for (const auto& item : items) write(item);
    end_array();
  }

  json_writer& key(std::string_view name);

  /// Takes text, numbers, variants, and ranges and maps of them.
  template <class T>
  void value(const T& v) {
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      text(v);
    } else if constexpr (std::is_same_v<T, bool>) {
      boolean(v);
    } else if constexpr (std::is_integral_v<T>) {
      integer(static_cast<std::int64_t>(v));
    } else if constexpr (std::is_floating_point_v<T>) {
      number(v);
    } else if constexpr (requires { typename T::mapped_type; }) {
      object([&] {
        for (const auto& entry : v) member(entry.first, entry.second);
      });
    } else if constexpr (std::ranges::range<T>) {
      array(v, [&](const auto& item) { value(item); });
    } else if constexpr (std::is_same_v<T, std::monostate>) {
      null();
    } else {
      std::visit([&](const auto& held) { value(held); }, v);
    }
  }

  template <class T>
  void member(std::string_view name, const T& v) {
    key(name).value(v);
  }

  std::string str() const;

 private:
  void begin_object();
  void end_object();
  void begin_array();
  void end_array();
  void text(std::string_view v);
  void null();
  void boolean(bool v);
  void integer(std::int64_t v);
  /// JSON has no NaN or infinity, so those become null.
  void number(double v);

  struct state;
  std::unique_ptr<state> state_;
};

}  // namespace rafter
