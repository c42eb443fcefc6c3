#pragma once

#include <memory>

#include "rafter/benchmarks/core/backend.hpp"
#include "rafter/benchmarks/core/result.hpp"
#include "rafter/benchmarks/ranks/ranks.hpp"

// What makes several ranks measure as one machine. With one rank, none of it changes anything.
namespace rafter {

/// Confines this rank to its share of the cores that it has in common with others.
start_options share_node(const ranks& world, start_options options);

/// Reduces `own` to this rank's share of the memory and the caches, and flags shared cores.
/// The result times in step with the other ranks, and has facts from which all plan the same
/// shapes.
std::unique_ptr<backend> synchronise(const ranks& world, std::unique_ptr<backend> device,
                                     platform& own);

/// All ranks' platforms, as one.
platform gather_platform(const ranks& world, const platform& own);

/// All ranks' metrics, as their table combines them.
counters gather_metrics(const ranks& world, const counters& own);

/// Whether a signal has reached any rank. All then behave as if it had reached them.
bool interrupted(const ranks& world);

}  // namespace rafter
