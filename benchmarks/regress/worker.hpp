#pragma once

#include <string>
#include <vector>

#include "rafter/benchmarks/core/backend.hpp"
#include "rafter/benchmarks/select/selection.hpp"

// The side of the gate's protocol that runs in each of the two programs. Older releases speak it
// too, so within a version a message may only gain fields at its end. docs/architecture.md lists
// them.
namespace rafter {

inline constexpr int worker_descriptor = 3;
inline constexpr auto worker_greeting = "rafter-worker";
inline constexpr auto worker_protocol = "1";

using message = std::vector<std::string>;

/// One line, with tabs between the fields. Returns false if the other side has gone.
bool send_message(int descriptor, const message& fields);

/// Answers requests until the gate closes the descriptor.
void serve(const catalogue& from, const start_options& options, const selection& files = {});

}  // namespace rafter
