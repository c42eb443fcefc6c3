#pragma once

#include <string>
#include <vector>

#include "rafter/harness/backend.hpp"

namespace rafter {

/// The arguments for Kokkos::initialize, program name first, with the number of threads settled.
/// Throws input_error for a flag on which Kokkos would abort.
std::vector<std::string> kokkos_arguments(const start_options& options, int gpus);

}  // namespace rafter
