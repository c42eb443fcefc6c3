#pragma once

#include "rafter/benchmarks/engine/cpu/parts.hpp"

namespace rafter {

/// The pointwise baseline on a CPU. Each thread takes its share of a flat index, as under a
/// RangePolicy, and loops over the layout's runs in it. All layouts share this one machine code.
template <class Space, kernel K, class T>
struct run_loop {
  static constexpr const traversal* kind = &traversals::loop;

  static void launch(const Space& space, const operands& args) {
    on_each_part<has_sum<K>>(space, args, [&](int part, int parts) {
      return share(args, share_begin(args.points, part, parts),
                   share_begin(args.points, part + 1, parts));
    });
  }

 private:
  RAFTER_HOT_LOOP static double share(const operands& args, int64_t point, int64_t end) {
    const run_loop self(args);
    double sum = 0;
    if (args.in_records()) {
      const int64_t stride = args.of(fixed_fields).stride;
      const int64_t out_stride = args.of(output_fields).stride;
      // The fields of a point share one address.
      run_loop records = self;
      for (int f = 1; f < read_count<K>; ++f) records.fields_.field[f] = self.fields_[0] + f;
      for_each_point<K>(point, end, [&](int64_t p) __attribute__((always_inline)) {
        sum += records.visit(p, p * stride, p * out_stride);
      });
      return sum;
    }
    const int64_t run = args.task.run;
    const int64_t gap = args.of(fixed_fields).gap();
    const int64_t out_gap = args.of(output_fields).gap();
    for (int64_t runs = point / run; point < end; ++runs) {
      const int64_t stop = std::min(end, (runs + 1) * run);
      for_each_point<K>(point, stop, [&](int64_t p) __attribute__((always_inline)) {
        sum += self.visit(p, p + runs * gap, p + runs * out_gap);
      });
      point = stop;
    }
    return sum;
  }

  explicit run_loop(const operands& args)
      : object_(args.kernel_object<K>()), axes_(args.axes()), fields_(args) {}

  RAFTER_FLAT T visit(int64_t p, int64_t in, int64_t out) const {
    return apply_to_point<T>(object_, linear_place{axes_, p},
                             [&](int f) -> T& { return fields_[f][f < read_count<K> ? in : out]; });
  }

  K object_;
  grid_axes axes_;
  field_pointers<K, T> fields_;
};

}  // namespace rafter
