#include "rafter/benchmarks/profile/preload/windows.hpp"

namespace rafter::tool::windows {

obstacle prepare(std::span<void (*const)(std::uint64_t)> /*ends*/) { return obstacle::no_decoder; }
std::optional<trace> look_ahead(int /*instructions*/) { return trace{}; }
void arm(double /*seconds*/, int /*instructions*/) {}
std::optional<trace> disarm(double& /*seconds*/) { return std::nullopt; }

}  // namespace rafter::tool::windows
