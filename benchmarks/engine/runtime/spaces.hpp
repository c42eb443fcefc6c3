#pragma once

#include <Kokkos_Core.hpp>
#include <cctype>
#include <optional>
#include <string>
#include <type_traits>

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
#define RAFTER_HAS_DEVICE
#endif

namespace rafter {

template <class Space>
inline constexpr bool is_device = !Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;

/// An execution space, and whether its tuned traversals are those for teams of GPU threads.
/// Tests run those on the host too.
template <class Space, bool Teams = is_device<Space>>
struct target {
  using space = Space;
  using memory = typename Space::memory_space;
  static constexpr bool teams = Teams;
  static std::string name() {
    std::string text = Space::name();
    for (auto& c : text) c = static_cast<char>(std::tolower(c));
    return text;
  }
};

using host_target = target<Kokkos::DefaultHostExecutionSpace>;
/// The host's, in a build without a GPU.
using device_target = target<Kokkos::DefaultExecutionSpace>;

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
