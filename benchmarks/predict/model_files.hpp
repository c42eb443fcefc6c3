#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rafter/model/hong_kim.hpp"
#include "rafter/model/memory_roofline.hpp"
#include "rafter/model/occupancy.hpp"

// The inputs of `rafter model`. These throw input_error.
namespace rafter {

struct hong_kim_input {
  machine_sheet gpu;
  hong_kim_kernel kernel;
  std::optional<occupancy> resident;  ///< If the file leaves active_blocks to it.
};

/// `gpu` takes the place of the file's own.
hong_kim_input read_hong_kim(const std::string& path, const std::optional<machine_sheet>& gpu);

/// From JSON or a table, or the built-in ones for "published".
std::vector<application> read_applications(const std::string& path);

}  // namespace rafter
