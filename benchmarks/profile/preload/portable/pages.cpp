#include "rafter/benchmarks/profile/preload/pages.hpp"

namespace rafter::tool::pages {

bool forget_references(allocations& /*live*/) { return false; }
std::map<std::uintptr_t, usage> referenced(const allocations& /*live*/) { return {}; }
void release(std::uintptr_t /*address*/, const allocation& /*gone*/) {}
double process_age() { return 0; }

}  // namespace rafter::tool::pages
