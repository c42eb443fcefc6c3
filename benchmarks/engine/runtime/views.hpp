#pragma once

#include <tuple>

#include "rafter/benchmarks/engine/grid/field_types.hpp"

// How an application gives `launch` its own views, and a part of their grid.
namespace rafter {
namespace detail {

inline constexpr int unknown_dimension = -1, no_dimension = -2;

/// A view whose dimensions are the grid's D.
template <class View, bool Lower, int... D>
struct view_field {
  using element = typename View::non_const_value_type;
  using memory_space = typename View::memory_space;
  using order = typename View::array_layout;
  static constexpr bool lower = Lower,
                        writable = !Lower && !std::is_const_v<typename View::value_type>;
  static constexpr int rank = sizeof...(D), block = 0;
  static constexpr std::array<int, rank> dimensions{D...};
  static constexpr unsigned along = (0U | ... | (1U << D));
  /// The one with a stride of 1.
  static constexpr int fastest = rank == 0                                    ? no_dimension
                                 : std::is_same_v<order, Kokkos::LayoutLeft>  ? dimensions.front()
                                 : std::is_same_v<order, Kokkos::LayoutRight> ? dimensions.back()
                                                                              : unknown_dimension;

  View view;

  placed_field place() const {
    placed_field field{{const_cast<element*>(view.data()),
                        sizeof(element),
                        0,
                        0,
                        {},
                        std::is_integral_v<element>}};
    for (int d = 0; d < rank; ++d) {
      field.descriptor.step[dimensions[d]] = static_cast<int64_t>(view.stride(d));
      field.extents[dimensions[d]] = static_cast<int64_t>(view.extent(d));
    }
    return field;
  }
  std::string label() const { return view.label(); }
};

template <class>
inline constexpr bool is_view_field = false;
template <class View, bool Lower, int... D>
inline constexpr bool is_view_field<view_field<View, Lower, D...>> = true;

/// What a misuse gives, once its own message is out.
struct refused {};

template <class View>
auto as_field(const View& view) {
  if constexpr (is_view_field<View> || std::is_same_v<View, refused>) {
    return view;
  } else if constexpr (Kokkos::is_view_v<View>) {
    return [&]<int... D>(std::integer_sequence<int, D...>) {
      return view_field<View, false, D...>{view};
    }(std::make_integer_sequence<int, View::rank>());
  } else {
    static_assert(sizeof(View) == 0, "rafter::views takes Kokkos views, and rafter::along of them");
    return refused();
  }
}

}  // namespace detail

template <class... Fields>
struct view_list {
  std::tuple<Fields...> fields;
};

/// Kokkos views as a kernel's fields, one each. It stands wherever a layout does, and copies no
/// data.
template <class... Views>
auto views(const Views&... each) {
  return view_list<decltype(detail::as_field(each))...>{{detail::as_field(each)...}};
}

/// An input of lower rank, whose dimensions are the grid's D.
template <int... D, class View>
auto along(const View& view) {
  constexpr bool distinct =
      ((D >= 0 && D < 4) && ...) && std::popcount((0U | ... | (1U << (D & 3)))) == sizeof...(D);
  constexpr bool fits =
      requires { requires Kokkos::is_view_v<View> && View::rank == sizeof...(D); };
  static_assert(fits && distinct,
                "along<D...> takes a Kokkos view, and a different dimension of the grid for each "
                "of the view's");
  if constexpr (fits && distinct) {
    return detail::view_field<View, true, D...>{view};
  } else {
    return detail::refused();
  }
}

/// The points from `low` up to `high`, which is left out: `box{{2, 2}, {nx - 2, ny - 2}}`.
struct box {
  struct corner {
    template <std::integral... Index>
    corner(Index... index)
        : at{static_cast<int64_t>(index)...},
          rank(sizeof...(index)) {}  // NOLINT(google-explicit-constructor)

    std::array<int64_t, 4> at;
    int rank;
  };
  corner low, high;
};

/// All but `depth` points at both ends of every dimension.
struct interior {
  template <std::integral Number>
  explicit interior(Number points) : depth(static_cast<int64_t>(points)) {}

  int64_t depth;
};

/// The points whose indices add up to `parity`, modulo 2.
struct colour {
  template <std::integral Number>
  explicit colour(Number number) : parity(static_cast<int>(number & 1)) {}

  int parity;
};

}  // namespace rafter
