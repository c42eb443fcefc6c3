#pragma once

#include <string>

#include "rafter/model/space/search_space.hpp"

namespace rafter {

/// A file in Kernel Tuner's T1 format, or else a built-in space's name. Throws input_error.
space_definition read_space(const std::string& name_or_path);

/// What an expression gives, as a parameter's values: a list's items, or the one value.
python::list values_of(const std::string& expression);

}  // namespace rafter
