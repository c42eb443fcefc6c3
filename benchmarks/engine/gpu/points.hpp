#pragma once

#include "rafter/benchmarks/engine/gpu/teams.hpp"

namespace rafter {

/// Groups of `Width` points that one GPU thread takes in a tile: enough for 64 bytes of loads in
/// flight, within its registers.
template <kernel K, class T, int Width>
inline constexpr int groups_per_thread =
    std::clamp<int>(64 / (read_count<K> * Width * sizeof(T)), 1, K::info.writes() > 0 ? 8 : 16);

/// Where a group lies in the stored fields and in the outputs, if it exists.
struct group_place {
  int64_t point, in, out;
  bool exists;
};

/// What a GPU thread needs of a pointwise kernel.
template <kernel K, class T>
struct pointwise_data {
  K object;
  grid_axes axes;
  field_pointers<K, T> fields;

  explicit pointwise_data(const operands& args)
      : object(args.kernel_object<K>()), axes(args.axes()), fields(args) {}
};

/// Applies a pointwise kernel to the groups `place(0)`, `place(1)`, ..., and returns their sum.
///
/// All loads come before any store, which could otherwise alias them and so hold them back. They
/// are also unconditional, since a compiler would move each into the branch that uses it: a group
/// that does not exist loads the arrays' first.
template <kernel K, int Width, class T, class Place>
RAFTER_INLINE T apply_to_groups(const pointwise_data<K, T>& data, const Place& place) {
  const auto& fields = data.fields;
  constexpr int count = groups_per_thread<K, T, Width>;
  group_place at[count];
  group<T, Width> values[count][field_count<K>];
  RAFTER_UNROLL
  for (int g = 0; g < count; ++g) {
    at[g] = place(g);
    RAFTER_UNROLL
    for (int f = 0; f < read_count<K>; ++f)
      values[g][f] = group<T, Width>::load(fields[f] + (at[g].exists ? at[g].in : 0));
  }

  T sum = 0;
  RAFTER_UNROLL
  for (int g = 0; g < count; ++g) {
    loaded_point<K, pack<T>> point{{data.axes, 0}};
    point.sum = sum;
    RAFTER_UNROLL
    for (int l = 0; l < Width; ++l) {
      RAFTER_UNROLL
      for (int f = 0; f < read_count<K>; ++f) point.field[f] = values[g][f].lane[l];
      point.place.first = at[g].point + l;
      data.object.apply(point);
      RAFTER_UNROLL
      for (int f = input_count<K>; f < field_count<K>; ++f)
        values[g][f].lane[l] = point.field[f].lane(0);
    }
    sum = at[g].exists ? point.sum.lane(0) : sum;
    RAFTER_UNROLL
    for (int f = input_count<K>; f < field_count<K>; ++f) {
      if (at[g].exists) values[g][f].store(fields[f] + (f < read_count<K> ? at[g].in : at[g].out));
    }
  }
  return sum;
}

}  // namespace rafter
