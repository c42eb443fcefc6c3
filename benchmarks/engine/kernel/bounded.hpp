#pragma once

#include <limits>

#include "rafter/benchmarks/engine/kernel/lookup.hpp"

namespace rafter::detail {

/// A comparison whose sides may be so close that rounding could send it either way.
struct doubtful_truth {
  bool holds = false;
  bool doubtful = false;

  RAFTER_INLINE friend doubtful_truth operator&(doubtful_truth a, doubtful_truth b) {
    return {a.holds && b.holds, a.doubtful || b.doubtful};
  }
  RAFTER_INLINE friend doubtful_truth operator|(doubtful_truth a, doubtful_truth b) {
    return {a.holds || b.holds, a.doubtful || b.doubtful};
  }
  RAFTER_INLINE friend doubtful_truth operator==(doubtful_truth a, doubtful_truth b) {
    return {a.holds == b.holds, a.doubtful || b.doubtful};
  }
};

/// A result in f64, with a bound on how far the same arithmetic in T can be from it.
template <class T>
struct bounded {
  double value = 0;
  double error = 0;

  bounded() = default;
  RAFTER_INLINE explicit bounded(double constant)
      : value(constant),
        error(constant == static_cast<T>(constant)
                  ? 0
                  : Kokkos::abs(constant - static_cast<T>(constant))) {}

  RAFTER_INLINE static bounded rounded(double exact, double inherited, int roundings = 1) {
    bounded result;
    result.value = exact;
    result.error = inherited + roundings * (std::numeric_limits<T>::epsilon() * Kokkos::abs(exact) +
                                            std::numeric_limits<T>::min());
    return result;
  }

  RAFTER_OUT_OF_LINE friend bounded operator+(bounded a, bounded b) {
    return rounded(a.value + b.value, a.error + b.error);
  }
  RAFTER_OUT_OF_LINE friend bounded operator-(bounded a, bounded b) {
    return rounded(a.value - b.value, a.error + b.error);
  }
  RAFTER_OUT_OF_LINE friend bounded operator*(bounded a, bounded b) {
    return rounded(a.value * b.value,
                   Kokkos::abs(a.value) * b.error + (Kokkos::abs(b.value) + b.error) * a.error);
  }
  RAFTER_OUT_OF_LINE friend bounded operator/(bounded a, bounded b) {
    const double quotient = a.value / b.value;
    return rounded(quotient, (a.error + Kokkos::abs(quotient) * b.error) /
                                 Kokkos::fmax(0.0, Kokkos::abs(b.value) - b.error));
  }

  RAFTER_INLINE bool near(bounded other) const {
    return Kokkos::abs(value - other.value) < error + other.error;
  }
  RAFTER_INLINE friend doubtful_truth operator<(bounded a, bounded b) {
    return {a.value < b.value, a.near(b)};
  }
  RAFTER_INLINE friend doubtful_truth operator<=(bounded a, bounded b) {
    return {a.value <= b.value, a.near(b)};
  }
  RAFTER_INLINE friend doubtful_truth operator==(bounded a, bounded b) {
    return {a.value == b.value, a.near(b)};
  }

  RAFTER_OUT_OF_LINE static bounded choose(doubtful_truth condition, bounded a, bounded b) {
    bounded result = condition.holds ? a : b;
    if (condition.doubtful)
      result.error =
          Kokkos::fmax(a.error, b.error) + Kokkos::fmax(0.0, Kokkos::abs(a.value - b.value));
    return result;
  }

  /// Rounding may move an index to a neighbour, unless it is arithmetic on whole numbers.
  template <class View>
  RAFTER_OUT_OF_LINE bounded look_up(const View& table, std::int64_t step,
                                     std::int64_t last) const {
    const auto at = [&](double index) -> double {
      return elements_of(table)[step * static_cast<std::int64_t>(
                                           Kokkos::fmin(Kokkos::fmax(index, 0.0), 1.0 * last))];
    };
    bounded result(at(value));
    if (error >= 0.5 || value != Kokkos::floor(value))
      result.error += Kokkos::fmax(Kokkos::abs(at(value - error) - result.value),
                                   Kokkos::abs(at(value + error) - result.value));
    return result;
  }

  /// Vector libraries are right to four units in the last place.
  template <math::function F>
  RAFTER_OUT_OF_LINE bounded apply(bounded y) const {
    const double exact = math::of_number<F>(value, y.value);
    double moved = 0;
    for (int corner = 0; corner < 4; ++corner) {
      const double there = math::of_number<F>(value + (corner < 2 ? error : -error),
                                              y.value + (corner % 2 == 0 ? y.error : -y.error));
      moved = Kokkos::fmax(moved, Kokkos::abs(there - exact));
    }
    return rounded(exact, moved, 4);
  }
};

}  // namespace rafter::detail
