#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

// A figure as data. All its text is drawn as it stands.
namespace rafter {

struct xy {
  double x = 0;
  double y = 0;
};

struct chart_axis {
  std::string title;
  double low = 0;
  double high = 1;
  double log_base = 0;                                ///< 0 for a linear axis.
  std::vector<std::pair<double, std::string>> ticks;  ///< If empty, round numbers.
};

/// A logarithmic axis from the power of ten below `low` to the one above `high`.
inline chart_axis decades(std::string title, double low, double high) {
  return {std::move(title), std::pow(10, std::floor(std::log10(low))),
          std::pow(10, std::floor(std::log10(high)) + 1), 10};
}

enum class stroke { none, solid, dashed, dotted };
enum class marker { none, dot, ring, triangle, open_triangle, square, diamond };
inline constexpr int ink = -1;  ///< The colour of text. The others count from 0, and repeat.

struct series {
  std::string name;  ///< For the legend, if not empty.
  std::vector<xy> points;
  int colour = 0;
  stroke line = stroke::solid;
  marker mark = marker::none;
};

/// Text beside a point, or along the line from it to `end`. It is left out if there is no room.
struct caption {
  std::string text;
  xy at;
  std::optional<xy> end;
  int colour = ink;
};

/// A vertical line, named above the chart.
struct vertical {
  std::string name;
  double x;
};

inline constexpr size_t max_verticals = 48;

struct chart {
  std::string title;
  chart_axis x, y;
  std::vector<series> data;
  std::vector<caption> captions;  ///< Earlier ones get the better places.
  std::vector<vertical> verticals;
  std::string footnote;
  double width = 860;   ///< In pixels, with the margins.
  double height = 440;  ///< Of the frame alone.
};

enum class picture_format { svg, pdf, png };

/// By the file's ending. Throws input_error.
picture_format format_of_picture(const std::string& file_name);

/// The picture's bytes. Throws input_error if gnuplot is missing or fails.
std::string draw(const chart& c, picture_format format);

}  // namespace rafter
