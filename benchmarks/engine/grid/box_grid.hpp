#pragma once

#include <limits>

#include "rafter/benchmarks/engine/cpu/access.hpp"
#include "rafter/benchmarks/engine/grid/field_types.hpp"
#include "rafter/benchmarks/engine/grid/plain_grid.hpp"

namespace rafter {

/// Runs a kernel of any form on a box of a grid whose fields each have their own type and strides.
/// x, y, z and w are the places of place_in_sweep.
///
/// Small objects are not const here and in the traversals, as GCC 12 would then keep them on the
/// stack.
template <kernel K, class Fields, bool Left>
struct box_grid {
  using T = typename Fields::real;
  static constexpr int radius = radius_of<K>;
  static constexpr bool is_column = K::info.column;
  static constexpr int rank = K::info.rank;
  static constexpr int scratch_fields = K::info.scratch;
  template <int F>
  using type = typename Fields::template at<F>;
  template <int F>
  using element = typename type<F>::element;

  struct array {
    void* data;
    int64_t step[4];
    int64_t stride;  ///< From one block to the next.
  };

  array field[field_count<K>] = {};
  int64_t extent[4] = {1, 1, 1, 1};
  int64_t begin[4] = {}, end[4] = {1, 1, 1, 1};
  /// The points whose neighbours all lie in the grid.
  int64_t low[4] = {}, high[4] = {1, 1, 1, 1};
  int place[4] = {3, 3, 3, 3};  ///< Of each dimension.
  int colour;

  explicit box_grid(const operands& args) : colour(args.swept.colour) {
    const auto& shape = args.task.shape;
    const int dimensions = static_cast<int>(shape.size());
    const reach margin = args.margin();
    for (int d = 0; d < dimensions; ++d) {
      const int p = place[d] = place_in_sweep(d, dimensions, Left, is_column);
      const int m = rank == 0 ? 0 : place_in_sweep(d, rank, Left, false);
      extent[p] = shape[d];
      begin[p] = args.swept.begin[d];
      end[p] = std::min(args.swept.end[d], shape[d]);
      low[p] = -margin.low[m];
      high[p] = shape[d] - margin.high[m];
      for (int f = 0; f < field_count<K>; ++f) field[f].step[p] = args.field[f].step[d];
    }
    for (int f = 0; f < field_count<K>; ++f) {
      field[f].data = args.field[f].data;
      field[f].stride = args.field[f].stride;
    }
  }

  /// The points along x. Under a column kernel's rows lie its levels, and y is the first of those.
  struct row {
    by_edge_rule<K, radius> y, z;
    int64_t w;
  };
  RAFTER_INLINE row row_at(int64_t y, int64_t z, int64_t w) const {
    return {{y, extent[1]}, {z, extent[2]}, w};
  }
  RAFTER_INLINE int64_t rows() const { return is_column ? 1 : end[1] - begin[1]; }
  RAFTER_INLINE int64_t levels() const { return end[1] - begin[1]; }
  /// Those of z and w together.
  RAFTER_INLINE int64_t planes() const { return (end[2] - begin[2]) * (end[3] - begin[3]); }
  RAFTER_INLINE row row_of(int64_t number, int64_t plane) const {
    const int64_t w = rank == 0 && end[3] - begin[3] > 1 ? plane / (end[2] - begin[2]) : 0;
    return row_at(begin[1] + number, begin[2] + plane - w * (end[2] - begin[2]), begin[3] + w);
  }
  RAFTER_INLINE bool is_inner(const row& r) const {
    return r.y + 0 >= low[1] && r.y + 0 < high[1] && r.z + 0 >= low[2] && r.z + 0 < high[2];
  }
  /// 0 if point x has the colour that is swept, and else 1.
  RAFTER_INLINE int off_colour(const row& r, int64_t x) const {
    return static_cast<int>((x + (r.y + 0) + (r.z + 0) + r.w + colour) & 1);
  }

  template <int F>
  RAFTER_INLINE int64_t index(int64_t y, int64_t z, int64_t w) const {
    return y * field[F].step[1] + z * field[F].step[2] + (rank == 0 ? w * field[F].step[3] : 0);
  }
  template <int F>
  RAFTER_INLINE int64_t index(const row& r) const {
    return index<F>(r.y + 0, r.z + 0, r.w);
  }

  /// Of point x in the row at `start`.
  template <int F>
  RAFTER_INLINE element<F>* address(int64_t start, int64_t x) const {
    auto* data = static_cast<element<F>*>(field[F].data);
    if constexpr (type<F>::lanes == spacing::constant) return data + start;
    const int64_t along = type<F>::lanes == spacing::adjacent ? x : x * field[F].step[0];
    if constexpr (type<F>::block > 0) {
      return data + cpu::offset<storage_class{type<F>::block}>(start + along, field[F].stride);
    } else {
      return data + start + along;
    }
  }

  template <int F, int N>
  RAFTER_INLINE pack<T, N> load(int64_t start, int64_t x) const {
    if constexpr (N == 1 || type<F>::lanes == spacing::constant) {
      return *address<F>(start, x);
    } else if constexpr (type<F>::lanes == spacing::strided) {
      return pack<T, N>::of_lanes([&](int l) { return *address<F>(start, x + l); });
    } else if constexpr (type<F>::block > 0) {
      return converted<T>(cpu::load<storage_class{type<F>::block}, N>(
          static_cast<const element<F>*>(field[F].data), start + x, field[F].stride));
    } else {
      return pack<T, N>::load(address<F>(start, x));
    }
  }

  template <int F, int N>
  RAFTER_INLINE void store(int64_t start, int64_t x, const pack<T, N>& value, cpu::lane_mask lanes,
                           [[maybe_unused]] bool stream) const {
#ifndef RAFTER_DEVICE_PASS
    if constexpr (N > 1 && type<F>::lanes == spacing::adjacent) {
      constexpr int block = type<F>::block;
      if (block == 0 || ((start + x) & (block - 1)) + N <= block) {
        element<F>* to = address<F>(start, x);
        stream = stream && F >= read_count<K>;
        if (lanes == cpu::lanes_below(N))
          return cpu::store(to, converted<element<F>>(value), stream && cpu::to_line(to) == 0);
        // A masked store would fetch the streamed line beside it.
        if (!stream) return cpu::store_lanes(to, converted<element<F>>(value), lanes);
      }
    }
#endif
    RAFTER_UNROLL
    for (int l = 0; l < N; ++l) {
      if (N == 1 || (lanes >> l & 1) != 0)
        *address<F>(start, x + l) = static_cast<element<F>>(value.lane(l));
    }
  }

  /// Asks for the lines of N points, if it is a field that comes from memory.
  template <int F, int N>
  RAFTER_INLINE void prefetch([[maybe_unused]] int64_t start, [[maybe_unused]] int64_t x) const {
#ifndef RAFTER_DEVICE_PASS
    constexpr int line = cpu::line<element<F>>;
    if constexpr (type<F>::lanes != spacing::constant) {
      // Each interleaved field fetches one of the lines that they share.
      const int spread = type<F>::lanes == spacing::strided ? F % line : 0;
      RAFTER_UNROLL
      for (int l = 0; l < N; l += line) cpu::prefetch<2>(address<F>(start, x + l + spread), 0);
    }
#endif
  }

  struct position {
    const box_grid& grid;
    int64_t at[4];

    template <int D, class Value>
    RAFTER_INLINE Value coordinate() const {
      const int p = rank == 0  ? grid.place[D]
                    : D < rank ? place_in_sweep(D, rank, Left, is_column)
                               : 3;
      if (p != 0) return p == 1 ? at[1] : p == 2 ? at[2] : at[3];
      return Value(at[0]) + Value::of_lanes([](int l) { return l; });
    }
  };

  /// N points of a row. If `Inner`, their neighbours along it lie in the grid.
  template <int N, bool Inner>
  struct source {
    const box_grid& grid;
    const row& r;
    int64_t x;

    template <int D>
    RAFTER_INLINE int64_t beside() const {
      return Inner || D == 0 ? x + D : within(edge_of<K>, x + D, grid.extent[0]);
    }
    template <int F, int D0, int D1, int D2>
    RAFTER_INLINE pack<T, N> at() const {
      return grid.template load<F, N>(grid.template index<F>(r.y + D1, r.z + D2, r.w),
                                      beside<D0>());
    }
    RAFTER_INLINE position place() const { return {grid, {x, r.y + 0, r.z + 0, r.w}}; }
  };

  /// A pointwise kernel's or a stencil's.
  template <int N>
  struct results {
    pack<T, N> field[field_count<K>], sum;
  };

  template <int N, bool Inner>
  RAFTER_INLINE results<N> compute(const K& object, const row& r, int64_t x) const {
    source<N, Inner> from{*this, r, x};
    auto point = [&] {
      if constexpr (rank == 0) {
        loaded_point<K, pack<T, N>, position> loaded{from.place(), {}, identity_of<K, T>()};
        load_updated<0, K>(loaded.field, from);
        object.apply(loaded);
        return loaded;
      } else {
        return evaluate<Left, pack<T, N>>(object, from);
      }
    }();
    results<N> result;
    static_for<field_count<K>, input_count<K>>([&](auto f) { result.field[f] = point.field[f]; });
    result.sum = point.sum;
    return result;
  }

  /// N columns, of which `lanes` are stored. Scratch values are `pitch` apart.
  template <int N, bool Inner>
  struct columns : source<N, Inner> {
    cpu::lane_mask lanes;
    T* scratch;
    int64_t pitch;
    int64_t ahead = 0;  ///< Points from these to the ones that are prefetched.
    bool stream = false;
    mutable pack<T, N> sum = identity_of<K, T>();

    RAFTER_INLINE int bottom() const { return static_cast<int>(this->grid.begin[1]); }
    /// The level nearest to z in the grid, which may reach beyond the box.
    RAFTER_INLINE int nearest_level(int z) const {
      return std::min(std::max(z, -bottom()),
                      static_cast<int>(this->grid.extent[1]) - 1 - bottom());
    }
    template <int F>
    RAFTER_INLINE int64_t start(int z, int across = 0) const {
      return this->grid.template index<F>(bottom() + z, this->r.z + across, 0);
    }
    template <int F>
    RAFTER_INLINE T* temporary(int z) const {
      const int64_t inside = std::min<int64_t>(std::max(z, 0), this->grid.levels() - 1);
      return scratch + (inside * scratch_fields + F - field_count<K>)*pitch;
    }

    template <int F, int DX, int DY>
    RAFTER_INLINE pack<T, N> load(int z) const {
      constexpr bool swapped = !Left && rank == 3;
      if constexpr (F >= field_count<K>) {
        return pack<T, N>::load(temporary<F>(z));
      } else {
        return this->grid.template load<F, N>(start<F>(z, swapped ? DX : DY),
                                              this->template beside<(swapped ? DY : DX)>());
      }
    }
    template <int F>
    RAFTER_INLINE void store(int z, const pack<T, N>& value) const {
      if constexpr (F >= field_count<K>) {
        value.store(temporary<F>(z));
      } else {
        this->grid.template store<F>(start<F>(z), this->x, value, lanes, stream);
      }
    }
    RAFTER_INLINE void accumulate(const pack<T, N>& term) const { sum = reduced<K>(sum, term); }

    /// No hardware prefetcher follows so many streams.
    RAFTER_INLINE void enter(int z) const {
      if (N == 1 || ahead == 0) return;
      static_for<field_count<K>>([&](auto number) __attribute__((always_inline)) {
        constexpr int f = decltype(number)::value;
        if (f >= read_count<K> && stream) return;
        // In order right the columns follow each other, so each level fetches its share of them.
        if constexpr (Left) {
          this->grid.template prefetch<f, N>(start<f>(z), this->x + ahead);
        } else {
          this->grid.template prefetch<f, 1>(start<f>(z * N), this->x + ahead);
        }
      });
    }
  };

  /// Runs the kernel on one point or column, and returns its term. If `Inner`, it is on no edge.
  template <bool Inner>
  RAFTER_FLAT T one_point(const K& object, const row& r, int64_t x, [[maybe_unused]] T* scratch,
                          [[maybe_unused]] int64_t pitch) const {
    if constexpr (!Inner && keeps_edges<K> && radius > 0) {
      if (x < low[0] || x >= high[0] || !is_inner(r)) {
        for (int64_t y = 0; y < (is_column ? levels() : 1); ++y) keep(r.y + 0 + y, r.z + 0, x);
        return identity_of<K, T>();
      }
    }
    if constexpr (is_column) {
      columns<1, Inner> from{{*this, r, x}, 1, scratch, pitch};
      sweep<pack<T>>(object, from, levels());
      return from.sum.lane(0);
    } else {
      auto result = compute<1, Inner>(object, r, x);
      static_for<field_count<K>, input_count<K>>([&](auto number) {
        constexpr int f = decltype(number)::value;
        store<f>(index<f>(r), x, result.field[f], 1, false);
      });
      return result.sum.lane(0);
    }
  }

  RAFTER_INLINE void keep([[maybe_unused]] int64_t y, [[maybe_unused]] int64_t z,
                          [[maybe_unused]] int64_t x) const {
    static_for<field_count<K>, read_count<K>>([&](auto number) {
      constexpr int to = decltype(number)::value, from = to - read_count<K>;
      *address<to>(index<to>(y, z, 0), x) =
          static_cast<element<to>>(*address<from>(index<from>(y, z, 0), x));
    });
  }
};

/// Calls `item(i)` for each i of a policy, and reduces what it returns.
template <kernel K, class Item>
struct reduced_items {
  Item item;

  RAFTER_INLINE void operator()(int64_t i) const { item(i); }
  RAFTER_INLINE void operator()(int64_t i, double& result) const {
    result = reduced<K>(result, item(i));
  }
};

template <kernel K, class Policy, class Item>
void launch_items(const operands& args, const Policy& policy, const Item& item) {
  using memory = typename Policy::execution_space::memory_space;
  const reduced_items<K, Item> body{item};
  if constexpr (K::info.reduce == reduction::min || K::info.reduce == reduction::max) {
    using reducer = std::conditional_t<K::info.reduce == reduction::min,
                                       Kokkos::Min<double, memory>, Kokkos::Max<double, memory>>;
    Kokkos::parallel_reduce(args.label, policy, body,
                            reducer(typename reducer::result_view_type(args.sum)));
  } else {
    launch_on<reduces<K>>(args, policy, body);
  }
}

}  // namespace rafter
