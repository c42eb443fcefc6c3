#pragma once

#include "rafter/benchmarks/profile/preload/allocations.hpp"

// Finds the pages that a launch touches from their referenced bits, which the program cannot see.
namespace rafter::tool::pages {

struct usage {
  double bytes = 0;
  bool huge = false;
};

/// Returns false if the system cannot.
bool forget_references(allocations& live);
/// By the allocations' addresses. Those too small to be measured in pages are left out.
std::map<std::uintptr_t, usage> referenced(const allocations& live);
/// Before an allocation that has been set apart is freed.
void release(std::uintptr_t address, const allocation& gone);

/// Since the process started, which is before Kokkos loads the tool; 0 if that is unknown.
double process_age();

}  // namespace rafter::tool::pages
