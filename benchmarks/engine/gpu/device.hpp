#pragma once

#include "rafter/model/machine.hpp"

// What Kokkos does not tell about a GPU, from its runtime. Only a build with a GPU defines these.
namespace rafter {

/// Throws input_error if there is no usable device, for which Kokkos would abort.
int count_gpus();

/// The GPU that Kokkos has chosen.
machine describe_gpu();

/// A number that tells it from the others of its node, and is the same in every process.
int64_t gpu_address();
/// Its PCI address as Linux writes it, or nothing.
std::string gpu_bus();

}  // namespace rafter
