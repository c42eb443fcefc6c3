#pragma once

#include "rafter/benchmarks/engine/operands.hpp"

// Pointwise baselines: plain Kokkos loops over a layout's views, as an application has them.
namespace rafter {

enum class indexing { linear, cartesian, cartesian_static, mdrange };

/// A policy that visits a grid in its views' order, with Kokkos's default tiles.
template <class Space, layout Layout>
auto matching_mdrange(const Space& space, const coordinates<Layout::rank>& begin,
                      const coordinates<Layout::rank>& end) {
  constexpr auto order =
      detail::is_left<typename Layout::order> ? Kokkos::Iterate::Left : Kokkos::Iterate::Right;
  using rank = Kokkos::Rank<Layout::rank, order, order>;
  return Kokkos::MDRangePolicy<Space, rank, Kokkos::IndexType<int64_t>>(space, begin, end);
}

template <class Space, kernel K, layout Layout, indexing Index>
struct pointwise_loop {
  static constexpr traversal_kind kind = traversal_kind::loop;
  using T = typename Layout::value_type;
  static constexpr int rank = Layout::rank;
  static constexpr bool left = detail::is_left<typename Layout::order>;
  using output = detail::grid_view<T, rank, typename Layout::order, typename Space::memory_space,
                                   Kokkos::MemoryUnmanaged>;

  Layout x;
  Kokkos::Array<output, std::max(1, K::info.outputs)> y;
  coordinates<rank> extents;

  static void launch(const Space& space, const operands& args) {
    pointwise_loop body{wrap<Layout>(args), {}, extents_of<rank>(args.task)};
    for (int k = 0; k < K::info.outputs; ++k) {
      body.y[k] =
          detail::make_view<output>(static_cast<T*>(args.field[read_count<K> + k]), body.extents);
    }
    if constexpr (Index == indexing::mdrange) {
      launch_on<has_sum<K>>(args, matching_mdrange<Space, Layout>(space, {}, body.extents), body);
    } else {
      using policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<int64_t>>;
      launch_on<has_sum<K>>(args, policy(space, 0, args.points), body);
    }
  }

  RAFTER_INLINE void operator()(int64_t p) const { visit(locate(p)); }
  RAFTER_INLINE void operator()(int64_t p, double& sum) const { sum += visit(locate(p)); }
  RAFTER_INLINE void operator()(int64_t v, int64_t i, int64_t j, int64_t h) const {
    visit(coordinates<4>{v, i, j, h});
  }
  RAFTER_INLINE void operator()(int64_t v, int64_t i, int64_t j, int64_t h, double& sum) const {
    sum += visit(coordinates<4>{v, i, j, h});
  }

  RAFTER_INLINE auto locate(int64_t p) const {
    if constexpr (Index == indexing::linear) {
      return p;
    } else {
      constexpr auto element = classic_element;
      const coordinates<4> known{element[0], element[1], element[2], extents[3]};
      coordinates<4> at{};
      RAFTER_UNROLL
      for (int d = 0; d < 3; ++d) {
        const int axis = left ? d : 3 - d;
        const int64_t extent = Index == indexing::cartesian ? extents[axis] : known[axis];
        at[axis] = p % extent;
        p /= extent;
      }
      at[left ? 3 : 0] = p;
      return at;
    }
  }

  RAFTER_INLINE T& element(int64_t p, int f) const {
    return f < read_count<K> ? x.linear(p, f) : y[f - read_count<K>].data()[p];
  }
  RAFTER_INLINE T& element(const coordinates<rank>& at, int f) const {
    return f < read_count<K> ? x(at, f) : detail::element(y[f - read_count<K>], at);
  }

  template <class Where>
  RAFTER_FLAT T visit(const Where& at) const {
    loaded_point<K, pack<T>> point{};
    // Adding to -0 changes nothing, so the compiler may drop the addition.
    point.sum = -0.0;
    RAFTER_UNROLL
    for (int f = 0; f < read_count<K>; ++f) point.field[f] = element(at, f);
    K::apply(point);
    RAFTER_UNROLL
    for (int f = input_count<K>; f < field_count<K>; ++f) element(at, f) = point.field[f].lane(0);
    return point.sum.lane(0);
  }
};

}  // namespace rafter
