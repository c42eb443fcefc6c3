#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <utility>

#include "rafter/benchmarks/engine/kernel/vectors.hpp"

namespace rafter {

namespace detail {
template <class Index>
struct index_check {
  static_assert(
      sizeof(Index) == 0,
      "a value stands for several points, so it cannot index a view; use lookup(view, index), "
      "or pass the view as a field with rafter::along");
};
}  // namespace detail

/// The outcome of comparing two packs, lane by lane.
template <class Pack>
struct mask {
  using truth =
      decltype(std::declval<typename Pack::vector>() < std::declval<typename Pack::vector>());
  truth part[Pack::parts];

  mask() = default;
  RAFTER_INLINE mask(bool all)
      : mask(Pack(0) < Pack(all)) {}  // NOLINT(google-explicit-constructor)

  template <class Bool>
    requires std::is_same_v<Bool, bool>
  RAFTER_INLINE operator Bool() const {  // NOLINT(google-explicit-constructor)
    static_assert(sizeof(Bool) == 0,
                  "a value stands for several points, so it cannot decide an if; use "
                  "select(condition, a, b)");
    return false;
  }

#define RAFTER_MASK_OPERATOR(op, bitwise)                                               \
  RAFTER_INLINE friend mask operator op(const mask& a, const mask& b) {                 \
    mask result;                                                                        \
    RAFTER_UNROLL                                                                       \
    for (int i = 0; i < Pack::parts; ++i) result.part[i] = a.part[i] bitwise b.part[i]; \
    return result;                                                                      \
  }                                                                                     \
  RAFTER_INLINE friend mask operator op(const mask& a, bool b) { return a op mask(b); } \
  RAFTER_INLINE friend mask operator op(bool a, const mask& b) { return mask(a) op b; }
  RAFTER_MASK_OPERATOR(&&, &)
  RAFTER_MASK_OPERATOR(||, |)
#undef RAFTER_MASK_OPERATOR

  RAFTER_INLINE mask operator!() const {
    mask result;
    RAFTER_UNROLL
    for (int i = 0; i < Pack::parts; ++i) result.part[i] = part[i] == truth{};
    return result;
  }
};

/// The value of a field at N points. A point function computes with packs, even of one point, so
/// that a constant such as 0.1 takes the field's type and never widens f32 arithmetic.
template <class T, int N = 1>
struct pack {
  static constexpr int lanes = N;
  static constexpr int width = std::gcd(N, vector_lanes<T>);
  static constexpr int parts = N / width;
  using vector = typename vector_of<T, width>::type;
  using unaligned = typename vector_of<T, width>::unaligned;

  vector part[parts];

  pack() = default;

  template <class Number>
    requires std::is_arithmetic_v<Number>
  RAFTER_INLINE pack(Number value) {  // NOLINT(google-explicit-constructor)
    RAFTER_UNROLL
    for (int i = 0; i < parts; ++i) {
      if constexpr (width == 1) {
        part[i] = static_cast<T>(value);
      } else {
        part[i] = static_cast<T>(value) - vector{};
      }
    }
  }

  /// Converts them, if they have another type.
  template <class Element>
  RAFTER_INLINE static pack load(const Element* from) {
    using stored = typename vector_of<Element, width>::unaligned;
    pack result;
    RAFTER_UNROLL
    for (int i = 0; i < parts; ++i) {
      const auto piece = *reinterpret_cast<const stored*>(from + i * width);
      if constexpr (width == 1 || std::is_same_v<Element, T>) {
        result.part[i] = piece;
      } else {
        result.part[i] = __builtin_convertvector(piece, vector);
      }
    }
    return result;
  }

  /// Only to name the mistake, which Kokkos would bury in hundreds of lines.
  template <std::same_as<std::size_t> Index>
  RAFTER_INLINE operator Index() const noexcept {  // NOLINT(google-explicit-constructor)
    return sizeof(detail::index_check<Index>);
  }

  /// Lane l is `value(l)`.
  template <class Lanes>
  RAFTER_INLINE static pack of_lanes(const Lanes& value) {
    pack result;
    RAFTER_UNROLL
    for (int i = 0; i < parts; ++i)
      result.part[i] = part_of(value, i * width, std::make_index_sequence<width>());
    return result;
  }

  RAFTER_INLINE static pack gather(const T* from, std::int64_t stride) {
    return of_lanes([=](int l) { return from[l * stride]; });
  }

  RAFTER_INLINE void store(T* to) const {
    RAFTER_UNROLL
    for (int i = 0; i < parts; ++i) *reinterpret_cast<unaligned*>(to + i * width) = part[i];
  }

  RAFTER_INLINE void scatter(T* to, std::int64_t stride) const {
    RAFTER_UNROLL
    for (int l = 0; l < N; ++l) to[l * stride] = lane(l);
  }

  RAFTER_INLINE T lane(int l) const {
    if constexpr (width == 1) {
      return part[l];
    } else {
      return part[l / width][l % width];
    }
  }

  /// Replaces whole vectors, from lane `first` on.
  template <int M>
  RAFTER_INLINE void insert(int first, const pack<T, M>& piece) {
    RAFTER_UNROLL
    for (int i = 0; i < pack<T, M>::parts; ++i) part[first / width + i] = piece.part[i];
  }

  /// This pack, with lanes [first, last) taken from `other`.
  RAFTER_INLINE pack with_lanes(T first, T last, const pack& other) const {
    pack result;
    RAFTER_UNROLL
    for (int i = 0; i < parts; ++i) {
      const vector l = count_from(i * width, std::make_index_sequence<width>());
      result.part[i] = ((l >= first) & (l < last)) ? other.part[i] : part[i];
    }
    return result;
  }

#define RAFTER_PACK_OPERATOR(op)                                             \
  RAFTER_INLINE friend pack operator op(const pack& a, const pack& b) {      \
    pack result;                                                             \
    RAFTER_UNROLL                                                            \
    for (int i = 0; i < parts; ++i) result.part[i] = a.part[i] op b.part[i]; \
    return result;                                                           \
  }                                                                          \
  RAFTER_INLINE pack& operator op##=(const pack & b) { return *this = *this op b; }
  RAFTER_PACK_OPERATOR(+)
  RAFTER_PACK_OPERATOR(-)
  RAFTER_PACK_OPERATOR(*)
  RAFTER_PACK_OPERATOR(/)
#undef RAFTER_PACK_OPERATOR
  RAFTER_INLINE pack operator-() const { return pack(-0.0) - *this; }
  RAFTER_INLINE pack operator+() const { return *this; }

#define RAFTER_PACK_COMPARISON(op)                                              \
  RAFTER_INLINE friend mask<pack> operator op(const pack & a, const pack & b) { \
    mask<pack> result;                                                          \
    RAFTER_UNROLL                                                               \
    for (int i = 0; i < parts; ++i) result.part[i] = a.part[i] op b.part[i];    \
    return result;                                                              \
  }
  RAFTER_PACK_COMPARISON(<)
  RAFTER_PACK_COMPARISON(<=)
  RAFTER_PACK_COMPARISON(==)
#undef RAFTER_PACK_COMPARISON
  RAFTER_INLINE friend mask<pack> operator>(const pack& a, const pack& b) { return b < a; }
  RAFTER_INLINE friend mask<pack> operator>=(const pack& a, const pack& b) { return b <= a; }
  RAFTER_INLINE friend mask<pack> operator!=(const pack& a, const pack& b) { return !(a == b); }

  // The built-in operators would otherwise compete, through the conversion to an index.
#define RAFTER_WITH_NUMBERS(op)                                    \
  template <class Number>                                          \
    requires std::is_arithmetic_v<Number>                          \
  RAFTER_INLINE friend auto operator op(const pack& a, Number b) { \
    return a op pack(b);                                           \
  }                                                                \
  template <class Number>                                          \
    requires std::is_arithmetic_v<Number>                          \
  RAFTER_INLINE friend auto operator op(Number a, const pack& b) { \
    return pack(a) op b;                                           \
  }
  RAFTER_WITH_NUMBERS(+)
  RAFTER_WITH_NUMBERS(-)
  RAFTER_WITH_NUMBERS(*)
  RAFTER_WITH_NUMBERS(/)
  RAFTER_WITH_NUMBERS(<)
  RAFTER_WITH_NUMBERS(<=)
  RAFTER_WITH_NUMBERS(>)
  RAFTER_WITH_NUMBERS(>=)
  RAFTER_WITH_NUMBERS(==)
  RAFTER_WITH_NUMBERS(!=)
#undef RAFTER_WITH_NUMBERS

  RAFTER_INLINE friend pack select(const mask<pack>& condition, const pack& a, const pack& b) {
    pack result;
    RAFTER_UNROLL
    for (int i = 0; i < parts; ++i) {
      if constexpr (std::is_class_v<T>) {
        result.part[i] = T::choose(condition.part[i], a.part[i], b.part[i]);
      } else {
        result.part[i] = condition.part[i] ? a.part[i] : b.part[i];
      }
    }
    return result;
  }

#define RAFTER_PACK_FUNCTION(name) \
  RAFTER_INLINE friend pack name(const pack& x) { return x.apply<math::function::name>(x); }
  RAFTER_PACK_FUNCTION(sqrt)
  RAFTER_PACK_FUNCTION(exp)
  RAFTER_PACK_FUNCTION(log)
  RAFTER_PACK_FUNCTION(sin)
  RAFTER_PACK_FUNCTION(cos)
  RAFTER_PACK_FUNCTION(tanh)
  RAFTER_PACK_FUNCTION(floor)
#undef RAFTER_PACK_FUNCTION
  RAFTER_INLINE friend pack pow(const pack& x, const pack& y) {
    return x.apply<math::function::pow>(y);
  }
  RAFTER_INLINE friend pack min(const pack& a, const pack& b) { return select(b < a, b, a); }
  RAFTER_INLINE friend pack max(const pack& a, const pack& b) { return select(a < b, b, a); }
  // CUDA has these for integers, which would compete likewise.
#define RAFTER_WITH_NUMBERS(name)                           \
  template <class Number>                                   \
    requires std::is_arithmetic_v<Number>                   \
  RAFTER_INLINE friend pack name(const pack& a, Number b) { \
    return name(a, pack(b));                                \
  }                                                         \
  template <class Number>                                   \
    requires std::is_arithmetic_v<Number>                   \
  RAFTER_INLINE friend pack name(Number a, const pack& b) { \
    return name(pack(a), b);                                \
  }
  RAFTER_WITH_NUMBERS(min)
  RAFTER_WITH_NUMBERS(max)
#undef RAFTER_WITH_NUMBERS
  RAFTER_INLINE friend pack abs(const pack& x) { return max(x, -x); }
  /// The compiler fuses it where the chip can.
  RAFTER_INLINE friend pack fma(const pack& a, const pack& b, const pack& c) { return a * b + c; }

 private:
  template <math::function F>
  RAFTER_INLINE pack apply(const pack& y) const {
    pack result;
    RAFTER_UNROLL
    for (int i = 0; i < parts; ++i) result.part[i] = math::of_vector<F, width>(part[i], y.part[i]);
    return result;
  }

  template <class Lanes, std::size_t... L>
  RAFTER_INLINE static vector part_of(const Lanes& value, int first,
                                      std::index_sequence<L...> /*lanes*/) {
    return vector{static_cast<T>(value(first + static_cast<int>(L)))...};
  }

  template <std::size_t... L>
  RAFTER_INLINE static vector count_from(int first, std::index_sequence<L...> /*lanes*/) {
    return vector{static_cast<T>(first + static_cast<int>(L))...};
  }
};

/// Lane by lane, as a cast does.
template <class To, class From, int N>
RAFTER_INLINE pack<To, N> converted(const pack<From, N>& value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else {
    alignas(sizeof(value.part[0])) From lanes[N];
    value.store(lanes);
    return pack<To, N>::load(lanes);
  }
}

}  // namespace rafter
