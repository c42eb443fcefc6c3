#pragma once

#include "rafter/benchmarks/engine/grid/operands.hpp"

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

template <class Space, kernel K, layout Layout, indexing Index, layout Output = Layout>
struct pointwise_loop {
  static constexpr const traversal* kind = &traversals::loop;
  using T = typename Layout::value_type;
  static constexpr int rank = Layout::rank;
  static constexpr bool left = detail::is_left<typename Layout::order>;

  K object;
  Layout x;
  Output y;
  coordinates<rank> extents;
  grid_axes axes;
  int last;  ///< The shape's last dimension, which the layouts have last of theirs.

  static void launch(const Space& space, const operands& args) {
    if constexpr (Index == indexing::mdrange) {
      // Its tiles would be single points.
      if (args.task.shape.size() == 1)
        return pointwise_loop<Space, K, Layout, indexing::linear, Output>::launch(space, args);
    }
    const pointwise_loop body{args.kernel_object<K>(),
                              wrap<Layout>(args, fixed_fields),
                              wrap<Output>(args, output_fields),
                              extents_of<rank>(args.task),
                              args.axes(),
                              static_cast<int>(args.task.shape.size()) - 1};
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
    return f < read_count<K> ? x.linear(p, f) : y.linear(p, f - read_count<K>);
  }
  RAFTER_INLINE T& element(const coordinates<rank>& at, int f) const {
    return f < read_count<K> ? x(at, f) : y(at, f - read_count<K>);
  }

  RAFTER_INLINE linear_place place(int64_t p) const { return {axes, p}; }
  RAFTER_INLINE known_place place(const coordinates<4>& at) const {
    return {{last == 0 ? at[3] : at[0], last == 1 ? at[3] : at[1], last == 2 ? at[3] : at[2],
             last == 3 ? at[3] : 0}};
  }

  template <class Where>
  RAFTER_FLAT T visit(const Where& at) const {
    return apply_to_point<T>(object, place(at), [&](int f) -> T& { return element(at, f); });
  }
};

}  // namespace rafter
