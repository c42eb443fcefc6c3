#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#define RAFTER_EXPORT [[gnu::visibility("default")]]

namespace rafter::tool {

inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// A kernel or a deep copy under way.
struct launch {
  std::uint32_t marks = 0;
  double read_bytes = 0, written_bytes = 0;  ///< As far as Kokkos gives them.
  int slot = 0;
  bool sampled = false;
  double began = 0;
  double waited = 0;  ///< For turns, by the whole program before it began.
};

/// What the profile and the gate make of Kokkos's events. Calls never overlap.
class listener {
 public:
  virtual ~listener() = default;
  /// `alone` is whether no other thread has a launch under way.
  virtual void begin(std::string_view label, launch& l, bool alone) = 0;
  virtual void end(const launch& l, double seconds) = 0;
  /// A deep copy has turned out to be a kernel, whose size Kokkos may give wrongly.
  virtual void observe(launch& /*l*/, bool /*alone*/) {}
  virtual void push_region(const char* /*name*/) {}
  virtual void pop_region() {}
  virtual void allocated(const char* /*label*/, const void* /*data*/, std::uint64_t /*bytes*/,
                         bool /*on_host*/) {}
  virtual void freed(const char* /*label*/, const void* /*data*/) {}
  virtual void exiting() = 0;
};

// They live until the process ends, as Kokkos may call during static destruction. Null if they
// cannot work. `ends` are the functions that Kokkos calls after a kernel.
listener* make_profiler(const std::string& folder, std::span<void (*const)(std::uint64_t)> ends);
listener* make_turn_taker(const std::string& folder);

/// A kernel's label, or for an unlabelled lambda a name that its signature and its policy do not
/// change: see `number_mark`. `launcher` is a variable of the function that launches it. Calls must
/// not overlap.
std::string_view name_for(std::string_view label, const void* launcher);

}  // namespace rafter::tool
