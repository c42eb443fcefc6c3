#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rafter/model/integers.hpp"
#include "rafter/model/kernel_info.hpp"
#include "rafter/model/machine.hpp"
#include "rafter/model/overlap.hpp"
#include "rafter/model/traversal.hpp"

namespace rafter {

/// V x I x J of the classic spectral element, which `cartesian_static` knows at compile time.
inline constexpr std::array<int64_t, 3> classic_element{63, 4, 4};

using tuning_values = std::map<std::string, int64_t, std::less<>>;

/// Where a case runs on the host. What is not set is as for the whole run.
struct site {
  std::optional<int> threads, cpu_node, memory_node;

  bool operator==(const site&) const = default;
};

/// One call of a case that has no point function to derive this from.
struct stated_work {
  double items = 1;
  double useful_bytes = 0;
  double touched_bytes = 0;
  double moved_bytes = 0;  ///< 0 if the memory roof is not its limit.
  int64_t footprint_bytes = 0;
  int64_t allocated_bytes = 0;
  double flops = 0;
  std::string storage = {};  ///< If it has a choice of layouts or formats.
};

inline constexpr unsigned every_dimension = 15;

/// A field that a kernel declares with a type or a rank of its own.
struct field_kind {
  int bytes;
  bool integer = false;
  unsigned along = every_dimension;  ///< A bit for each dimension along which it varies.
};

/// Of a grid on which the fields of lower rank have that.
constexpr int least_rank(std::span<const field_kind> kinds) {
  int rank = 1;
  for (const auto& k : kinds) {
    if (k.along != every_dimension)
      rank = std::max<int>(
          {rank, static_cast<int>(std::bit_width(k.along)), std::popcount(k.along) + 1});
  }
  return rank;
}

struct sparse_pattern;
struct sparse_matrix;

/// Everything about one case that decides its work. Holds no data.
struct problem {
  kernel_info kernel;
  std::vector<reach> reaches;  ///< For each field that is read.
  int element_bytes = 8;
  std::vector<int64_t> shape;
  bool left = true;  ///< Whether the first extent is the fastest in memory.

  bool separate = false;  ///< Whether every field has an allocation of its own.
  bool in_rows = false;   ///< Whether the layout keeps the points of any row side by side.
  /// Fields in the layout that is read, perhaps with unread ones among them. The outputs always lie
  /// in a second layout of the same type.
  int stored_fields = 1;
  /// Points that lie side by side in every field.
  int64_t run = int64_t{1} << 56;
  int64_t pad = 0;  ///< Elements from a 256-byte boundary to each array.
  /// Unused elements after each row, and after each field of an allocation.
  int64_t row_pad = 0, field_pad = 0;
  overlap blocks;  ///< For a traversal that overlaps.

  const rafter::traversal* traversal = &traversals::loop;
  tuning_values tuning;
  std::vector<parameter> (*own_parameters)(const machine&) = nullptr;  ///< Of a free-form kernel.
  site where;
  std::optional<stated_work> stated;
  std::shared_ptr<const sparse_pattern> pattern;
  std::shared_ptr<const sparse_matrix> matrix;
  int ranks = 0;                        ///< Those that take part; 0 for all.
  std::shared_ptr<const void> details;  ///< What only its family knows.
  std::span<const field_kind> kinds;    ///< Empty for the traversals that take whole layouts.
  int lookups = 0;                      ///< Calls of `lookup` for each point.
  int64_t table_bytes = 0;              ///< What those read.
  bool rereads_outputs = false;         ///< As a column kernel may.

  template <class Details>
  const Details& details_as() const {
    return *static_cast<const Details*>(details.get());
  }
  /// Column kernels count, since they have neighbours too.
  bool stencil() const { return kernel.rank > 0 && !kernel.free_form; }
  int64_t points() const;
  /// Whether every field is one run.
  bool contiguous() const { return run >= points(); }
  bool interleaved() const { return run == 1 && !contiguous() && row_pad == 0; }
  /// The offsets at which any field is read.
  reach widest_reach() const;
  /// The points that a kept edge leaves out before the first one computed, as negative offsets, and
  /// after the last.
  reach kept_margin() const;
  /// A stencil's extents in memory order.
  std::array<int64_t, 3> grid() const;
  field_kind kind(int field) const {
    return kinds.empty() ? field_kind{element_bytes} : kinds[field];
  }
  /// Fewer than the points, if the field has a lower rank.
  int64_t elements(int field) const;
  /// Of fields [first, last), for each point of the grid.
  double point_bytes(int first, int last) const;
  /// The bytes of the fields that the kernel uses.
  int64_t footprint_bytes() const;
  int64_t allocated_bytes() const;
  int64_t tuned(const parameter_key& which) const;
  /// What the storage physically is: "SoA", "AoS" or "AoSoA 16".
  std::string storage() const;
};

/// Throws input_error past 2^56, which leaves later sums and products room.
int64_t checked_product(const std::vector<int64_t>& factors);

/// From "63x4x4x5400". Throws input_error.
std::vector<int64_t> parse_shape(std::string_view text);

}  // namespace rafter
