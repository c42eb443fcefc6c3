#pragma once

#include <string>

namespace rafter {

/// The datasheet bandwidth, in bytes a second, from a JSON file with `peak_GBps`.
/// Throws input_error.
double read_machine_peak(const std::string& path);

}  // namespace rafter
