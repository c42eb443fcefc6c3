#pragma once

#include <string>
#include <vector>

namespace rafter {

/// The end of a message about an unknown word: the nearest known one, or else all of them.
std::string suggestion(std::string_view typed, const std::vector<std::string>& known);

}  // namespace rafter
