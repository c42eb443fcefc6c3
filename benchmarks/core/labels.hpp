#pragma once

#include <string>

namespace rafter {

/// Why a result with this label is in doubt.
std::string label_meaning(const std::string& label);

}  // namespace rafter
