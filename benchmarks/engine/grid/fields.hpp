#pragma once

#include <array>
#include <bit>

#include "rafter/benchmarks/engine/kernel/kernel.hpp"
#include "rafter/layouts/layout.hpp"

// All that the engine knows of a layout comes from its field_map.
namespace rafter {

/// Where one field's elements lie: in runs of points, which count in the layout's order.
struct field_descriptor {
  void* data = nullptr;  ///< The first point.
  int element_bytes = 0;
  int64_t run = 1;
  int64_t stride = 1;  ///< Elements from one run to the next.
  /// For the traversals of a box: what each dimension adds to an element's index. The runs then
  /// apply only to AoSoA's blocks, and are otherwise 0.
  std::array<int64_t, 4> step{};
  bool integer = false;

  bool operator==(const field_descriptor&) const = default;
  RAFTER_INLINE int64_t gap() const { return stride - run; }
  RAFTER_INLINE int64_t offset(int64_t point) const { return point + point / run * gap(); }
  /// The same field, as one run if it has no gaps.
  field_descriptor joined(int64_t points) const {
    return gap() == 0 || run >= points
               ? field_descriptor{data, element_bytes, points, points, {}, integer}
               : *this;
  }
};

/// Calls `visit` with a value of the field's type.
template <class Visit>
void with_type_of(const field_descriptor& field, const Visit& visit) {
  if (field.integer)
    return field.element_bytes == 4 ? visit(std::int32_t{}) : visit(std::int64_t{});
  field.element_bytes == 4 ? visit(float{}) : visit(double{});
}

/// A field with its extents, which are -1 where it does not vary.
struct placed_field {
  field_descriptor descriptor;
  std::array<int64_t, 4> extents{-1, -1, -1, -1};
};

/// A layout's field, for the traversals of a box.
field_descriptor with_steps(field_descriptor field, const grid_axes& axes, bool in_blocks);

/// A layout without its type.
struct field_store {
  std::array<void*, max_kernel_fields> allocation{};  ///< As far as a kernel can use them.
  field_map map{};

  field_descriptor field(int f, int element_bytes) const {
    void* data = map.allocations > 1
                     ? allocation[f]
                     : static_cast<char*>(allocation[0]) + f * map.step * element_bytes;
    return {data, element_bytes, map.run, map.stride};
  }
};

/// The points that lie side by side in both of a kernel's layouts.
inline int64_t common_run(const field_map& in, const field_map& out, int64_t points) {
  // A layout without fields has a stride of 0.
  return in.stride > in.run || out.stride > out.run ? std::min(in.run, points) : points;
}

/// How a layout's neighbouring points lie, which is all that the traversals are compiled for. Any
/// other value is the width of AoSoA's blocks.
enum class storage_class {
  rows = 0,         ///< Side by side, for at least a row.
  interleaved = 1,  ///< AoS.
};

template <storage_class S>
inline constexpr bool in_blocks = S > storage_class::interleaved;

namespace detail {

/// A layout's map on a grid whose extents are primes, so that no product of them is a block's
/// width.
template <layout Layout>
struct sampled_layout {
  static constexpr int rank = Layout::rank;
  static constexpr std::array<int64_t, 4> primes{1009, 1013, 1019, 1021};  ///< The fastest first.

  static constexpr field_map map(int fields) {
    coordinates<rank> extents{};
    for (int d = 0; d < rank; ++d)
      extents[is_left<typename Layout::order> ? d : rank - 1 - d] = primes[d];
    return Layout::map(extents, fields);
  }

  /// How many of the fastest dimensions a run spans exactly, or else 0.
  static constexpr int whole_dimensions() {
    int64_t points = 1;
    for (int d = 0; d < rank; ++d) {
      points *= primes[d];
      if (map(3).run == points) return d + 1;
    }
    return 0;
  }

  static constexpr bool in_rows = whole_dimensions() > 0;
  static_assert(in_rows || (std::has_single_bit(std::uint64_t{1} * map(3).run) &&
                            map(3).step == map(3).run),
                "a layout's runs must be whole rows, planes or grids, or else a power of two of "
                "points, with the fields' runs following each other");
};

}  // namespace detail

template <layout Layout, class Sample = detail::sampled_layout<Layout>>
inline constexpr auto storage_of =
    static_cast<storage_class>(Sample::in_rows ? 0 : Sample::map(3).run);

/// Whether each field's points follow each other at one distance.
template <layout Layout>
inline constexpr bool evenly_spaced =
    storage_of<Layout> == storage_class::interleaved ||
    detail::sampled_layout<Layout>::whole_dimensions() == Layout::rank;

/// Whether one field alone is a plain array, as it is unless the layout has padding.
template <layout Layout, class Sample = detail::sampled_layout<Layout>>
inline constexpr bool unpadded = Sample::map(1).run == Sample::map(1).stride;

}  // namespace rafter
