#pragma once

#include <optional>
#include <type_traits>

#include "rafter/benchmarks/engine/runtime/spaces.hpp"

namespace rafter {

/// Set while a case runs on fewer threads than Kokkos started. A launch on all of them would make
/// OpenMP start threads that nobody has bound.
inline std::optional<host_target::space> smaller_team;

template <class Space>
Space current_space() {
  if constexpr (std::is_same_v<Space, host_target::space>) {
    if (smaller_team) return *smaller_team;
  }
  return Space();
}

}  // namespace rafter
