#pragma once

#include <string_view>
#include <vector>

#include "rafter/benchmarks/core/variant.hpp"
#include "rafter/benchmarks/engine/audit.hpp"
#include "rafter/benchmarks/engine/operands.hpp"
#include "rafter/benchmarks/engine/reference.hpp"

namespace rafter {

/// A kernel, a layout and a traversal with their types erased, so that naming, allocating, filling
/// and verifying are compiled once for each execution space.
template <class Space>
struct recipe {
  kernel_info kernel;
  int element_bytes;
  bool left;
  traversal_kind traversal;
  field_map (*map)(const problem&);
  void (*launch)(const Space&, const operands&);
  reference_row reference;
  audit (*inspect)();
};

struct variant_name {
  std::string_view family;
  family_kind kind;
  std::string_view method;
  std::string_view layout;
};

/// Defined for Kokkos's default and default host execution spaces.
template <class Space>
void add_recipe(std::vector<variant>& to, const variant_name& name, const recipe<Space>& how);

}  // namespace rafter
