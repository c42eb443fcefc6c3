#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "rafter/benchmarks/core/variant.hpp"
#include "rafter/benchmarks/engine/grid/operands.hpp"
#include "rafter/benchmarks/engine/kernel/audit.hpp"
#include "rafter/benchmarks/engine/kernel/reference.hpp"

namespace rafter {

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
