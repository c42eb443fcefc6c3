#pragma once

#include <cstdint>
#include <string>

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

}  // namespace rafter
