#pragma once

#include <string_view>

namespace rafter::tool {

/// A kernel's label, or for an unlabelled lambda a name that its signature and its policy do not
/// change: see `number_mark`. `launcher` is a variable of the function that launches it. Calls must
/// not overlap.
std::string_view name_for(std::string_view label, const void* launcher);

}  // namespace rafter::tool
