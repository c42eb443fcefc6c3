#pragma once

#include "rafter/benchmarks/engine/cpu/parts.hpp"
#include "rafter/benchmarks/engine/grid/box_grid.hpp"

namespace rafter {

/// A box on a CPU, row by row. If `Tuned`, a thread marches tiles through the planes and takes a
/// row in packs. Otherwise it is the baseline, a loop over each row that the compiler may
/// vectorise.
template <class Space, kernel K, class Fields, bool Left, bool Coloured, bool Tuned>
class cpu_box {
 public:
  static constexpr const traversal* kind = Tuned ? &traversals::box : &traversals::loop;

  static void launch(const Space& space, const operands& args) {
    const int parts = space.concurrency();
    const cpu_box plan(args, parts);
    const int64_t size = plan.grid_.levels() * K::info.scratch * N;
    auto* scratch =
        static_cast<T*>(args.spare->reserve(workspace::scratch, size * parts * sizeof(T)));
    launch_items<K>(args, one_for_each_thread(space), [&](int64_t part) {
      return plan.tiles(size > 0 ? scratch + part * size : nullptr, static_cast<int>(part), parts);
    });
  }

 private:
  using grid_type = box_grid<K, Fields, Left>;
  using T = typename Fields::real;
  using row = typename grid_type::row;
  static constexpr int step = Coloured ? 2 : 1;
  static constexpr int last = field_count<K> - 1;
  static constexpr bool side_by_side = Fields::template at<last>::lanes == spacing::adjacent;
  /// Only a kernel with members can look anything up.
  static constexpr bool may_go_scalar = Tuned && !K::info.column && !std::is_empty_v<K>;
  static constexpr bool plain_columns = K::info.column && !Tuned && Left;
  /// To gather a vector of which only one colour counts costs more than it saves.
  static constexpr bool by_points =
      Coloured && !K::info.column && Fields::template at<last>::lanes == spacing::strided;
  /// A line of the last field. A column's level waits for the one before, so only more columns keep
  /// the arithmetic units busy. A user's loop would run along a row of them too.
  static constexpr int N = !Tuned || by_points
                               ? (plain_columns ? 16 : 1)
                               : cpu::line<typename grid_type::template element<last>> *
                                     (K::info.column && side_by_side ? 4 : 1);
  /// To copy a view is to count its references.
  using own_kernel = std::conditional_t<std::is_trivially_copyable_v<K>, K, const K&>;
  using value = pack<T, N>;
  using total =
      pack<std::conditional_t<K::info.reduce == reduction::min || K::info.reduce == reduction::max,
                              T, double>,
           N>;

  cpu_box(const operands& args, int parts)
      : object_(args.kernel_object<K>()),
        grid_(args),
        block_x_(grid_.end[0] - grid_.begin[0]),
        block_y_(grid_.rows()),
        ahead_(plain_columns ? 2 * N : args.task.tuned(keys::prefetch) / int64_t{sizeof(T)}),
        stream_(!Coloured && args.task.tuned(keys::stream) != 0),
        scalar_(!stream_ && args.task.tuned(keys::scalar) != 0) {
    if (grid_.rows() * grid_.planes() < 4L * parts)
      block_x_ = round_up(ceil_div(block_x_, parts), 16);
    if constexpr (Tuned && K::info.rank > 0 && !K::info.column) {
      block_x_ = std::min(block_x_, args.task.tuned(keys::block_x));
      block_y_ = args.task.tuned(keys::block_y);
      for (int f = 0; f < read_count<K>; ++f) {
        const reach& r = args.task.reaches[f];
        lead_[f] = (r.span(2) == 0 ? r.high[1] : 0) * grid_.field[f].step[1] +
                   r.high[2] * grid_.field[f].step[2];
      }
    }
  }

  double tiles(T* scratch, int part, int parts) const {
    double result = identity_of<K, double>();
    const int64_t across = ceil_div(grid_.end[0] - grid_.begin[0], block_x_);
    for_each_march(across * ceil_div(grid_.rows(), block_y_), grid_.planes(),
                   std::max(1, grid_type::radius), part, parts,
                   [&](int64_t tile, int64_t z0, int64_t z1) {
                     const int64_t x0 = grid_.begin[0] + tile % across * block_x_;
                     const int64_t y0 = tile / across * block_y_;
                     result = reduced<K>(result, may_go_scalar && scalar_
                                                     ? march<may_go_scalar>(x0, y0, z0, z1, scratch)
                                                     : march<false>(x0, y0, z0, z1, scratch));
                   });
    cpu::finish_stores(stream_);
    return result;
  }

  /// One function, since a call's stores to the stack would queue behind the streaming ones.
  template <bool Scalar>
  RAFTER_HOT_LOOP double march(int64_t x0, int64_t y0, int64_t z0, int64_t z1, T* scratch) const {
    // Copies, which no store can change.
    own_kernel object = object_;
    cpu_box self = *this;
    const grid_type& grid = self.grid_;
    const int64_t x1 = std::min(x0 + block_x_, grid.end[0]),
                  y1 = std::min(y0 + block_y_, grid.rows());
    const int64_t begin = std::clamp(grid.low[0], x0, x1),
                  end = std::clamp(grid.high[0], begin, x1);
    total sum = identity_of<K, double>();
    double result = identity_of<K, double>();
    for (int64_t z = z0; z < z1; ++z) {
      for (int64_t y = y0; y < y1; ++y) {
        row r = grid.row_of(y, z);
        if (end - begin < N || (keeps_edges<K> && !grid.is_inner(r))) {
          result = reduced<K>(result, lone_points(y, z, x0, x1, scratch));
          continue;
        }
        if (x0 < begin) result = reduced<K>(result, lone_points(y, z, x0, begin, scratch));
        if constexpr (N == 1 || Scalar) {
          for (int64_t x = begin; Tuned && by_points && x < end; x += 4) self.fetch(r, x);
          result = reduced<K>(result, self.plain_points(object, r, begin, end, scratch));
        } else {
          self.packs(object, r, begin, end, scratch, sum);
        }
        if (end < x1) result = reduced<K>(result, lone_points(y, z, end, x1, scratch));
      }
    }
    RAFTER_UNROLL
    for (int l = 0; l < N; ++l) result = reduced<K, double>(result, sum.lane(l));
    return result;
  }

  RAFTER_HOT_LOOP double lone_points(int64_t y, int64_t z, int64_t x, int64_t end,
                                     T* scratch) const {
    row r = grid_.row_of(y, z);
    double result = identity_of<K, double>();
    for (x += Coloured ? grid_.off_colour(r, x) : 0; x < end; x += step)
      result =
          reduced<K, double>(result, grid_.template one_point<false>(object_, r, x, scratch, 1));
    return result;
  }

  RAFTER_HOST_INLINE double plain_points(const K& object, const row& r, int64_t begin, int64_t end,
                                         T* scratch) const {
    double result = identity_of<K, double>();
    if (Coloured) begin += grid_.off_colour(r, begin);
    const auto point = [&](int64_t i) __attribute__((always_inline)) {
      result = reduced<K, double>(
          result, grid_.template one_point<true>(object, r, begin + i * step, scratch, 1));
    };
    if constexpr (K::info.column) {
      for (int64_t i = 0; i < end - begin; ++i) point(i);
    } else {
      for_each_point<K>(0, ceil_div(end - begin, step), point);
    }
    return result;
  }

  /// The packs start lines of the last field. Those at the row's ends are moved inside it, and
  /// store only their own lanes.
  RAFTER_HOST_INLINE void packs(const K& object, const row& r, int64_t begin, int64_t end,
                                [[maybe_unused]] T* scratch, [[maybe_unused]] total& sum) const {
    const int64_t head =
        side_by_side
            ? cpu::to_line(grid_.template address<last>(grid_.template index<last>(r), begin))
            : 0;
    if (stream_ && !K::info.column) fetch_ends(r, begin, end);
    [[maybe_unused]] value waiting[field_count<K>] = {};
    [[maybe_unused]] int64_t waiting_x = begin;
    [[maybe_unused]] cpu::lane_mask waiting_lanes = 0;
    for (int64_t from = begin + head - (head > 0 ? N : 0); from < end; from += N) {
      int64_t x = from;
      cpu::lane_mask lanes = cpu::lanes_below(N);
      if (from < begin || from + N > end) [[unlikely]] {
        x = std::clamp(from, begin, end - N);
        lanes = cpu::lanes_below(std::min(from + N, end) - x) &
                ~cpu::lanes_below(std::max(from, begin) - x);
      }
      if constexpr (Coloured) lanes &= cpu::even_lanes << grid_.off_colour(r, x);
      cpu::hide(x);
      [[maybe_unused]] value terms;
      if constexpr (K::info.column) {
        typename grid_type::template columns<N, true> columns{{grid_, r, x}, lanes,  scratch, N,
                                                              ahead_,        stream_};
        sweep<value>(object, columns, grid_.levels());
        terms = columns.sum;
      } else {
        fetch(r, x);
        auto result = grid_.template compute<N, true>(object, r, x);
        terms = result.sum;
        if constexpr (Coloured) {
          // A pack is stored only once the next has loaded its neighbours, which would otherwise
          // wait for that store.
          store(r, std::exchange(waiting_x, x), waiting, std::exchange(waiting_lanes, lanes));
          static_for<field_count<K>, input_count<K>>([&](auto f) { waiting[f] = result.field[f]; });
        } else {
          store(r, x, result.field, lanes);
        }
      }
      if constexpr (reduces<K>) {
        if (Coloured || lanes != cpu::lanes_below(N))
          terms = cpu::only_lanes(terms, lanes, identity_of<K, T>());
        sum = reduced<K>(sum, converted<decltype(sum.lane(0))>(terms));
      }
    }
    if constexpr (Coloured) store(r, waiting_x, waiting, waiting_lanes);
  }

  RAFTER_HOST_INLINE void store(const row& r, int64_t x, const value (&values)[field_count<K>],
                                cpu::lane_mask lanes) const {
    static_for<field_count<K>, input_count<K>>([&](auto f) __attribute__((always_inline)) {
      grid_.template store<f>(grid_.template index<f>(r), x, values[f], lanes, stream_);
    });
  }

  /// The lines at a row's ends are not streamed, so those of a later row must be fetched.
  RAFTER_HOST_INLINE void fetch_ends(const row& r, int64_t begin, int64_t end) const {
    static_for<field_count<K>, read_count<K>>([&](auto f) __attribute__((always_inline)) {
      const int64_t start = grid_.template index<f>(r) +
                            2 * (block_y_ > 1 ? grid_.field[f].step[1] : grid_.field[f].step[2]);
      grid_.template prefetch<f, 1>(start, begin);
      grid_.template prefetch<f, 1>(start, end - 1);
    });
  }

  /// Only a field's leading row comes from memory.
  RAFTER_HOST_INLINE void fetch(const row& r, int64_t x) const {
    if (ahead_ == 0) return;
    // GCC would drop a call of a function that only prefetches.
    static_for<field_count<K>>([&](auto f) __attribute__((always_inline)) {
      if (f < read_count<K> || !stream_)
        grid_.template prefetch<f, N>(grid_.template index<f>(r) + lead_[f], x + ahead_);
    });
  }

  const K& object_;
  grid_type grid_;
  int64_t block_x_, block_y_;
  int64_t ahead_;  ///< Points from a pack to the one that is prefetched; 0 for none.
  bool stream_, scalar_;
  int64_t lead_[field_count<K>] = {};  ///< From a row's index to that of its furthest neighbour.
};

}  // namespace rafter
