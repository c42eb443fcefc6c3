#pragma once

#include "rafter/benchmarks/engine/runtime/memory.hpp"
#include "rafter/benchmarks/exchange/exchange.hpp"
#include "rafter/benchmarks/kernels/stencil.hpp"
#include "rafter/benchmarks/ranks/halo_family.hpp"

// `star7` on any number of fields, by the traversals that `stencil/star7` is measured with.
namespace rafter::halos {

/// An AoS is swept as one field with longer rows, in which a point's neighbours are a record away.
struct star7_on_records {
  static constexpr kernel_info info{
      .name = "star7", .inputs = 3, .outputs = 1, .rank = 3, .radius = 1, .flops = 13};
  enum { in, west, east, out };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<out>(p, 0.28 * get<in>(p) + 0.07 * get<west>(p) + 0.09 * get<east>(p) +
                    0.11 * get<in, 0, -1, 0>(p) + 0.13 * get<in, 0, 1, 0>(p) +
                    0.15 * get<in, 0, 0, -1>(p) + 0.17 * get<in, 0, 0, 1>(p));
  }
};

inline bool in_records(const problem& p) { return p.run == 1 && p.stored_fields > 1; }

/// The sweep of one field of an array, or of all its records, as the traversals know it.
inline problem sweep_problem(const problem& of, const point3& array) {
  const bool records = in_records(of);
  const reach star{{-1, -1, -1}, {1, 1, 1}, 7}, across{{0, -1, -1}, {0, 1, 1}, 5};
  problem p{.kernel = records ? star7_on_records::info : stencil::star7::info,
            .reaches = records ? std::vector{across, reach(), reach()} : std::vector{star},
            .shape = {array[0] * (records ? of.stored_fields : 1), array[1], array[2]},
            .in_rows = of.in_rows || records || of.stored_fields == 1,
            .traversal = &traversals::blocked};
  p.separate = p.in_rows;
  p.stored_fields = p.kernel.inputs;
  if (!records && of.stored_fields > 1 && !of.separate) p.run = of.run;
  return p;
}

inline std::vector<parameter> sweep_parameters(const problem& p, const machine& m) {
  auto sweep = sweep_problem(p, p.details ? largest_extents(p, m.gpu) : point3{16, 16, 16});
  // Whether the caches can hold the data depends on all the fields, and on no rank's share of them.
  machine smaller = m;
  if (p.stated && p.footprint_bytes() > m.last_level_bytes())
    smaller.caches.back().bytes = std::min(m.last_level_bytes(), sweep.footprint_bytes() - 1);
  auto list = parameters(sweep, smaller);
  for (auto& one : list) {
    // The three inputs of an AoS are one stream.
    if (one.name == keys::prefetch.name && in_records(p) && !m.gpu) one.value *= 3;
  }
  return list;
}

inline constexpr traversal exchange_and_sweep{"spatial blocking", sweep_parameters, nullptr};

template <class Target>
class star7_sweep {
  using space = typename Target::space;
  using memory = typename Target::memory;

 public:
  /// The descriptors have the runs of the layout.
  star7_sweep(const problem& task, const machine& m, const point3& array, halo_fields in,
              halo_fields out)
      : args_{"halo/star7", sweep_problem(task, array), m},
        in_(std::move(in)),
        out_(std::move(out)),
        record_(in_records(task) ? task.stored_fields : 1) {
    args_.points = args_.task.points();
    args_.task.tuning = task.tuning;
    args_.storage = args_.task.in_rows ? storage_class::rows : blocks;
    args_.spare = &spare_;
    args_.sum = spare_.sum();
  }

  void retune(const tuning_values& values) { args_.task.tuning = values; }

  /// Also writes to the ghost cells of the output, where no result is expected.
  void whole(const space& on) {
    each_field([&]<class K, class Layout>(const K&, std::type_identity<Layout>) {
      blocked_stencil<Target, K, Layout>::launch(on, args_);
    });
  }

  /// A thin box, by the plain loop.
  void part(const space& on, const point3& begin, const point3& end) {
    each_field([&]<class K, class Layout>(const K&, std::type_identity<Layout>) {
      constexpr bool blocked = in_blocks<storage_of<Layout>>;
      using field = typed_field<double, spacing::adjacent, blocked ? static_cast<int>(blocks) : 0>;
      using fields = std::conditional_t<field_count<K> == 2, typed_fields<field, field>,
                                        typed_fields<field, field, field, field>>;
      operands box = args_;
      box.task.tuning = {};
      box.swept = {
          {begin[0] * record_, begin[1], begin[2]}, {end[0] * record_, end[1], end[2], 1}, true};
      for (int f = 0; f < field_count<K>; ++f)
        box.field[f] = with_steps(box.field[f], box.axes(), blocked);
      box_traversal<Target, K, fields, true, false, false>::launch(on, box);
    });
  }

 private:
  using in_rows = arrays<Target, double, 3>;
  using in_aosoa = aosoa<double, 3, Kokkos::LayoutLeft, memory, unmanaged>;
  static constexpr auto blocks = storage_of<in_aosoa>;

  /// Binds the operands, and calls `launch(kernel, layout)`.
  template <class Launch>
  void each_field(const Launch& launch) {
    if (record_ > 1) {
      static constexpr star7_on_records object;
      const auto as_array = [&](const field_descriptor& first, int64_t offset) {
        return field_descriptor{static_cast<double*>(first.data) + offset, 8, args_.points,
                                args_.points};
      };
      args_.object = &object;
      args_.field = {as_array(in_[0], 0), as_array(in_[0], -record_), as_array(in_[0], record_),
                     as_array(out_[0], 0)};
      return launch(object, std::type_identity<in_rows>());
    }
    static constexpr stencil::star7 object;
    args_.object = &object;
    for (size_t f = 0; f < in_.size(); ++f) {
      if (args_.task.in_rows) {
        args_.field = {in_[f].joined(args_.points), out_[f].joined(args_.points)};
        launch(object, std::type_identity<in_rows>());
      } else {
        args_.field = {in_[f], out_[f]};
        launch(object, std::type_identity<in_aosoa>());
      }
    }
  }

  workspace_in<memory> spare_;
  operands args_;
  halo_fields in_, out_;
  int64_t record_;  ///< Elements of a point.
};

}  // namespace rafter::halos
