#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include "rafter/model/machine.hpp"

// What is known of particular chips, where the system reports too little or the wrong thing.
namespace rafter {

/// What Linux tells of an Arm CPU, which has no name of its own. Unknown parts are empty.
struct arm_identity {
  int implementer = 0;
  int part = 0;
  std::string soc;     ///< The chip's id.
  std::string vendor;  ///< Of the whole system.
  int64_t l2_bytes = 0;
};

/// A name that tells chips apart, even those with the same cores.
std::string arm_name(const arm_identity& cpu);

/// The L3 of one socket of a chip that `arm_name` or macOS has named, or 0. Apple's system-level
/// cache is reported by no system, and a virtual machine may hide that of the others.
int64_t known_last_level_bytes(const std::string& name);

/// Turns what HIP reports into what AMD's documents state. `m` comes with HIP's one cache, and with
/// a peak of two transfers for each memory clock. `architecture` is a name such as "gfx942".
void correct_amd_gpu(machine& m, std::string_view architecture);

}  // namespace rafter
