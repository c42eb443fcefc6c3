#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "rafter/benchmarks/core/variant.hpp"
#include "rafter/benchmarks/engine/grid/operands.hpp"
#include "rafter/benchmarks/engine/kernel/audit.hpp"
#include "rafter/benchmarks/engine/kernel/reference.hpp"

namespace rafter {

/// What a kernel's `make` is given. It converts to the coordinates of any rank.
struct grid_extents {
  const std::vector<int64_t>& shape;

  size_t size() const { return shape.size(); }
  int64_t operator[](size_t d) const { return d < shape.size() ? shape[d] : 1; }
  template <size_t Rank>
  operator Kokkos::Array<int64_t, Rank>() const {  // NOLINT(google-explicit-constructor)
    Kokkos::Array<int64_t, Rank> all{};
    for (size_t d = 0; d < Rank; ++d) all[d] = (*this)[d];
    return all;
  }
};

/// A kernel, a layout and a traversal with their types erased, so that naming, allocating, filling
/// and verifying are compiled once for each execution space.
template <class Space>
struct recipe {
  kernel_info kernel;
  int element_bytes;
  bool left, separate;
  storage_class storage;
  const rafter::traversal* traversal;
  field_map (*map)(const problem&, int fields);
  void (*launch)(const Space&, const operands&);
  kernel_checks checks;
  auditor inspect;  ///< Null for a free-form kernel.
  std::span<const field_kind> kinds{};
  std::shared_ptr<const void> (*make)(const grid_extents&) = nullptr;
  std::vector<parameter> (*parameters)(const machine&) = nullptr;
  /// The variant that a free-form kernel without a reference is compared with.
  const recipe* standard = nullptr;
};

struct variant_name {
  std::string_view family;
  const family_description* description;
  std::string_view method;
  std::string_view layout;
};

/// Defined for Kokkos's default and default host execution spaces. `object` is the kernel.
template <class Space>
void add_recipe(std::vector<variant>& to, const variant_name& name, const recipe<Space>& how,
                const std::shared_ptr<const void>& object);

}  // namespace rafter
