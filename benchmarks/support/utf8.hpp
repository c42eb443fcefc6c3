#pragma once

#include <string>
#include <string_view>

namespace rafter {

/// Takes each byte that is no part of a UTF-8 character as Latin-1, so that names stay distinct.
std::string valid_utf8(std::string_view bytes);

}  // namespace rafter
