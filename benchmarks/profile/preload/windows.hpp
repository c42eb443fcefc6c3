#pragma once

#include <optional>
#include <span>

#include "rafter/benchmarks/profile/preload/record.hpp"

// A window is the next instructions of a thread, emulated on a copy of its registers and of what it
// writes. The thread then goes on as if nothing had happened. One thread at a time may use these.
namespace rafter::tool::windows {

struct access {
  std::uintptr_t address;
  std::uint32_t time;         ///< In instructions.
  std::uint16_t instruction;  ///< The same for each pass through a loop.
  std::uint8_t bytes;
  bool writes : 1;
  std::uint8_t element_bytes : 7;
};

/// Valid until the next window. The stack's accesses are left out.
struct trace {
  std::span<const access> accesses;
  operation_counts counts;
  bool complete;  ///< The thread ran out of work.
};

/// Before any other call. The addresses are those of the functions that end a launch.
obstacle prepare(std::span<void (*const)(std::uint64_t)> ends);

/// Returns twice, like setjmp: with nothing in the emulation, where the caller must go straight on
/// to the launch, and then with what was seen there.
std::optional<trace> look_ahead(int instructions);

/// Has a window taken once this thread has run for so long, unless the program has a use for the
/// signal.
void arm(double seconds, int instructions);
/// Gives the window, if there was one, and how long it held the thread up.
std::optional<trace> disarm(double& seconds);

}  // namespace rafter::tool::windows
