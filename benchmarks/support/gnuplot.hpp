#pragma once

#include <string>

#include "rafter/benchmarks/support/chart.hpp"

namespace rafter {

enum class picture_format { svg, pdf, png };

/// By the file's ending. Throws input_error.
picture_format format_of_picture(const std::string& file_name);

/// The picture's bytes. Throws input_error if gnuplot is missing or fails.
std::string draw(const chart& c, picture_format format);

}  // namespace rafter
