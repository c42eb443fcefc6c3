#pragma once

#include <tuple>

#include "rafter/benchmarks/engine/grid/fields.hpp"
#include "rafter/model/problem.hpp"

// What a traversal of a box knows of each field when it is compiled.
namespace rafter {

/// How a field's elements lie at the points of one pack.
enum class spacing { constant, adjacent, strided };

/// `Block` is the width of AoSoA's blocks, or 0.
template <class Element, spacing Spacing, int Block = 0>
struct typed_field {
  using element = Element;
  static constexpr spacing lanes = Spacing;
  static constexpr int block = Block;
};

template <class... Fields>
struct typed_fields {
  template <int F>
  using at = std::tuple_element_t<F, std::tuple<Fields...>>;
  /// The type of the arithmetic. A float would round an integer past 2^24.
  using real =
      std::conditional_t<(std::is_same_v<typename Fields::element, float> && ...), float, double>;
};

/// In a kernel's `fields`: an input of lower rank, which varies only along dimensions D.
template <class Element, int... D>
struct varies_along;

/// The types of a kernel's fields, with which it is measured.
template <class... Fields>
struct field_types;

/// The place of dimension d in a sweep, which goes along 0 and then across 1, 2 and 3. A column's
/// levels are place 1, and a grid of rank 2 has planes of one row.
RAFTER_INLINE constexpr int place_in_sweep(int d, int rank, bool left, bool column) {
  if (column && d == rank - 1) return 1;
  const int swept = column ? rank - 1 : rank;
  const int order = left ? d : swept - 1 - d;
  return swept == 2 ? 2 * order : order;
}

/// The dimension along which a pack's points follow each other.
constexpr int lane_dimension(const kernel_info& info, int rank, bool left) {
  return left ? 0 : rank - (info.column ? 2 : 1);
}

/// Whether the traversals that take whole layouts cannot run it.
template <kernel K>
inline constexpr bool needs_box = K::info.reduce != reduction::none || K::info.colours > 1;

/// The same as it is measured.
template <kernel K>
inline constexpr bool measured_in_box =
    needs_box<K> || requires { typename K::template fields<double>; };

namespace detail {

template <class Element>
struct declared_field {
  using element = Element;
  static constexpr unsigned along = every_dimension;
};

template <class Element, int... D>
struct declared_field<varies_along<Element, D...>> {
  using element = Element;
  static constexpr unsigned along = (0U | ... | (1U << D));
};

template <class... Fields>
constexpr auto declared(field_types<Fields...>* /*list*/) {
  return std::tuple<declared_field<Fields>...>();
}

/// A tuple of declared_field.
template <kernel K, class T>
constexpr auto declared_fields() {
  if constexpr (requires { typename K::template fields<T>; }) {
    return declared(static_cast<typename K::template fields<T>*>(nullptr));
  } else {
    return []<int... F>(std::integer_sequence<int, F...>) {
      return std::tuple{(void(F), declared_field<T>())...};
    }(std::make_integer_sequence<int, field_count<K>>());
  }
}

template <class... Declared>
constexpr auto kinds_of(std::tuple<Declared...> /*fields*/) {
  return std::array{field_kind{sizeof(typename Declared::element),
                               std::is_integral_v<typename Declared::element>, Declared::along}...};
}

template <kernel K, class T>
inline constexpr auto declared_kinds = kinds_of(declared_fields<K, T>());

/// A declared field in a class of storage. `Lane` is the grid's lane_dimension.
template <class Declared, storage_class S, bool Left, int Lane, bool Fastest>
constexpr auto stored_as() {
  using element = typename Declared::element;
  if constexpr (Declared::along != every_dimension) {
    // It is a plain array of its own dimensions.
    constexpr unsigned faster = Left ? (1U << Lane) - 1 : ~0U << (Lane + 1);
    return typed_field<element, (Declared::along >> Lane & 1) == 0 ? spacing::constant
                                : (Declared::along & faster) == 0  ? spacing::adjacent
                                                                   : spacing::strided>();
  } else {
    return typed_field<
        element, Fastest && S != storage_class::interleaved ? spacing::adjacent : spacing::strided,
        in_blocks<S> ? static_cast<int>(S) : 0>();
  }
}

template <kernel K, class T, bool Left, storage_class S>
constexpr auto measured_fields() {
  constexpr auto& kinds = declared_kinds<K, T>;
  static_assert(kinds.size() == field_count<K>,
                "a kernel's 'fields' needs a type for each of them");
  static_assert(std::all_of(kinds.begin() + input_count<K>, kinds.end(),
                            [](const field_kind& k) { return k.along == every_dimension; }),
                "only an input can have a lower rank");
  constexpr int rank = K::info.rank > 0 ? K::info.rank : least_rank(kinds);
  return []<int... F>(std::integer_sequence<int, F...>) {
    using all = decltype(declared_fields<K, T>());
    // Any layout of one field is a plain array.
    constexpr auto alone = [](int f) {
      return f >= read_count<K> && K::info.outputs == 1 && K::info.steps == 1;
    };
    return typed_fields<
        decltype(stored_as<std::tuple_element_t<F, all>, alone(F) ? storage_class::rows : S, Left,
                           lane_dimension(K::info, rank, Left), Left || !K::info.column>())...>();
  }(std::make_integer_sequence<int, field_count<K>>());
}

}  // namespace detail
}  // namespace rafter
