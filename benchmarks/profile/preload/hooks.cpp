// The Kokkos Tools interface, as Kokkos 4 and 5 look it up by name.
#include <pthread.h>

#include <array>
#include <atomic>
#include <cstring>
#include <mutex>

#include "rafter/benchmarks/profile/preload/listener.hpp"
#include "rafter/benchmarks/profile/preload/timing_record.hpp"

namespace rafter::tool {
namespace {

struct space_handle {
  char name[64];
};

struct tool_actions {
  void (*fence)(std::uint32_t device);
  void (*reserved[31])();
};

/// Launches nest only where a kernel or a deep copy launches another.
struct thread_launches {
  std::array<launch, 8> open;
  std::uint64_t depth = 0;
  bool copying = false;
};

listener* active = nullptr;
std::mutex calls;
int open_launches = 0;
std::atomic<bool> has_device = false;
void (*fence_device)(std::uint32_t) = nullptr;
thread_local thread_launches mine;

/// A copy's own kernels are a part of it.
constexpr std::uint64_t ignored = ~std::uint64_t{0};

/// Only Serial and OpenMP, Kokkos's first two kinds of device, are known to finish before they
/// return.
void fence_unless_host(std::uint32_t device) {
  if (device >> 24 > 1 && fence_device != nullptr) fence_device(device);
}

/// `launcher` is a variable of the function that launches a kernel.
std::uint64_t begin_launch(std::string_view label, const launch& details,
                           const void* launcher = nullptr) {
  if (mine.depth == mine.open.size()) return ignored;
  launch& l = mine.open[mine.depth] = details;
  {
    const std::lock_guard lock(calls);
    if (launcher != nullptr) label = name_for(label, launcher);
    active->begin(label, l, open_launches++ == static_cast<int>(mine.depth));
  }
  l.began = now();
  return mine.depth++;
}

/// Launches above `depth` ended by an exception.
void end_launch(std::uint64_t depth) {
  const double ended = now();
  const std::lock_guard lock(calls);
  for (; mine.depth > depth; --open_launches) {
    const launch& l = mine.open[--mine.depth];
    if (mine.depth == depth || l.sampled) active->end(l, ended - l.began);
  }
}

/// A copy that threw has had no end, and has taken no time.
void drop_copy() {
  launch& copy = mine.open[mine.depth - 1];
  copy.began = now();
  copy.read_bytes = copy.written_bytes = 0;
  mine.copying = false;
  end_launch(mine.depth - 1);
}

/// Kokkos gives the size of a strided view with its gaps. It fills a contiguous one as of rank 1.
void begin_copy_kernel(std::string_view label) {
  launch& copy = mine.open[mine.depth - 1];
  if (!label.starts_with("Kokkos::ViewCopy") && !label.starts_with("Kokkos::ViewFill")) return;
  if (label.starts_with("Kokkos::ViewCopy") || !label.ends_with("-1D")) copy.marks |= with_gaps;
  if (copy.sampled) return;
  {
    const std::lock_guard lock(calls);
    active->observe(copy, open_launches == static_cast<int>(mine.depth));
  }
  if (copy.sampled) copy.began = now();
}

void begin_kernel(const char* label, std::uint32_t device, std::uint64_t* id) {
  *id = ignored;
  if (active == nullptr) return;
  if (mine.copying) {
    const std::string_view inner = label;
    if (inner.starts_with("Kokkos::") && !inner.starts_with("Kokkos::View::"))
      return begin_copy_kernel(inner);
    drop_copy();
  }
  fence_unless_host(device);
  const std::uint64_t depth =
      begin_launch(label, {device >> 24 > 1 && has_device ? on_device : 0U}, id);
  if (depth != ignored) *id = depth << 32 | device;
}

void end_kernel(std::uint64_t id) {
  if (active == nullptr || id == ignored) return;
  fence_unless_host(static_cast<std::uint32_t>(id));
  end_launch(id >> 32);
}

bool is_host(const space_handle& space) { return std::strcmp(space.name, "Host") == 0; }

/// Kokkos fences every device, whichever is named.
void fence_devices() {
  if (has_device && fence_device != nullptr) fence_device(0);
}

[[gnu::destructor]] void at_exit() {
  if (active == nullptr || !calls.try_lock()) return;
  active->exiting();
  calls.unlock();
}

}  // namespace

extern "C" {

RAFTER_EXPORT void kokkosp_end_parallel_for(std::uint64_t id) { end_kernel(id); }
RAFTER_EXPORT void kokkosp_end_parallel_reduce(std::uint64_t id) { end_kernel(id); }
RAFTER_EXPORT void kokkosp_end_parallel_scan(std::uint64_t id) { end_kernel(id); }

RAFTER_EXPORT void kokkosp_init_library(int /*sequence*/, std::uint64_t /*version*/,
                                        std::uint32_t /*devices*/, void* /*details*/) {
  if (const char* timings = std::getenv(timing_variable)) {
    active = make_turn_taker(timings);
  } else if (const char* folder = std::getenv(folder_variable)) {
    active = make_profiler(folder, std::array{kokkosp_end_parallel_for, kokkosp_end_parallel_reduce,
                                              kokkosp_end_parallel_scan});
  }
  // A forked child would write into its parent's record.
  pthread_atfork(nullptr, nullptr, [] { active = nullptr; });
}

RAFTER_EXPORT void kokkosp_finalize_library() { at_exit(); }

/// Two global fences would add a microsecond to every launch on a host.
RAFTER_EXPORT void kokkosp_request_tool_settings(std::uint32_t /*count*/, bool* needs_fences) {
  *needs_fences = false;
}

RAFTER_EXPORT void kokkosp_provide_tool_programming_interface(std::uint32_t /*count*/,
                                                              tool_actions actions) {
  fence_device = actions.fence;
}

RAFTER_EXPORT void kokkosp_begin_parallel_for(const char* label, std::uint32_t device,
                                              std::uint64_t* id) {
  begin_kernel(label, device, id);
}
RAFTER_EXPORT void kokkosp_begin_parallel_reduce(const char* label, std::uint32_t device,
                                                 std::uint64_t* id) {
  begin_kernel(label, device, id);
}
RAFTER_EXPORT void kokkosp_begin_parallel_scan(const char* label, std::uint32_t device,
                                               std::uint64_t* id) {
  begin_kernel(label, device, id);
}

RAFTER_EXPORT void kokkosp_push_profile_region(const char* name) {
  if (active == nullptr) return;
  const std::lock_guard lock(calls);
  active->push_region(name);
}

RAFTER_EXPORT void kokkosp_pop_profile_region() {
  if (active == nullptr) return;
  const std::lock_guard lock(calls);
  active->pop_region();
}

RAFTER_EXPORT void kokkosp_begin_deep_copy(space_handle to, const char* to_label,
                                           const void* to_data, space_handle from,
                                           const char* from_label, const void* from_data,
                                           std::uint64_t bytes) {
  if (active == nullptr) return;
  if (mine.copying) drop_copy();
  const bool fill =
      std::strcmp(from_label, "Scalar") == 0 || std::strcmp(from_label, "(none)") == 0;
  std::uint32_t marks = known_bytes;
  if (!is_host(to) || !is_host(from)) marks |= on_device;
  if (!fill && std::strcmp(to.name, from.name) != 0) marks |= between_spaces;
  const auto label =
      std::string("deep_copy to ") + (*to_label == 0 ? "(unmanaged)" : to_label) +
      (fill ? "" : std::string(" from ") + (*from_label == 0 ? "(unmanaged)" : from_label));
  fence_devices();
  // Kokkos does not copy a view onto itself.
  const auto size = static_cast<double>(to_data == from_data ? 0 : bytes);
  mine.copying = begin_launch(label, {marks, fill ? 0 : size, size}) != ignored;
}

RAFTER_EXPORT void kokkosp_end_deep_copy() {
  if (active == nullptr || !mine.copying) return;
  mine.copying = false;
  fence_devices();
  end_launch(mine.depth - 1);
}

RAFTER_EXPORT void kokkosp_allocate_data(space_handle space, const char* label, const void* data,
                                         std::uint64_t bytes) {
  if (active == nullptr) return;
  const std::lock_guard lock(calls);
  has_device = has_device || !is_host(space);
  active->allocated(label, data, bytes, is_host(space));
}

RAFTER_EXPORT void kokkosp_deallocate_data(space_handle /*space*/, const char* label,
                                           const void* data, std::uint64_t /*bytes*/) {
  if (active == nullptr) return;
  const std::lock_guard lock(calls);
  active->freed(label, data);
}
}

}  // namespace rafter::tool
