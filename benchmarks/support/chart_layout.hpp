#pragma once

#include <string>
#include <vector>

#include "rafter/benchmarks/support/chart.hpp"

namespace rafter {

inline constexpr double font_pixels = 13;

/// Where everything that is not data goes, in pixels from the lower left corner.
struct chart_layout {
  struct label {
    std::string text;
    xy centre;
    double degrees = 0;
    int colour = ink;
    double size = font_pixels;
    bool from_left = false;  ///< `centre` is where the text begins.
  };

  explicit chart_layout(const chart& c);

  xy size;
  xy low, high;  ///< The frame's corners.
  std::vector<label> labels;
  std::vector<series> leaders;   ///< Thin lines: verticals, and from a label to what it names.
  std::vector<series> swatches;  ///< The legend's.
};

/// Roughly, in Helvetica at font_pixels.
double text_width(const std::string& text);

/// Positions at least `gap` apart between the limits, near to those in `wanted`, which ascend.
std::vector<double> spread_apart(const std::vector<double>& wanted, double gap, double low,
                                 double high);

}  // namespace rafter
