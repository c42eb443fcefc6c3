#include "rafter/benchmarks/support/units.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "rafter/benchmarks/support/error.hpp"

namespace rafter {
namespace {

struct size_unit {
  std::string_view name;
  int64_t bytes;
};

constexpr std::array<size_unit, 9> size_units{{{"B", 1},
                                               {"KiB", KiB},
                                               {"MiB", MiB},
                                               {"GiB", GiB},
                                               {"TiB", 1024 * GiB},
                                               {"kB", 1'000},
                                               {"MB", 1'000'000},
                                               {"GB", 1'000'000'000},
                                               {"TB", 1'000'000'000'000}}};
constexpr int64_t largest = int64_t{1} << 56;

/// The number and the unit of "1.5 GB", the unit in lower case. What is no number counts as 0.
std::pair<double, std::string> number_and_unit(std::string_view text) {
  const auto unit_begin = text.find_last_of("0123456789.") + 1;
  return {to_number(text.substr(0, unit_begin)).value_or(0),
          unit_begin == 0 ? "" : lower_case(trim(text.substr(unit_begin)))};
}

}  // namespace

std::optional<double> to_number(std::string_view text) {
  const std::string number(text);
  char* end = nullptr;
  const double value = std::strtod(number.c_str(), &end);
  return !number.empty() && *end == '\0' ? std::optional(value) : std::nullopt;
}

int64_t parse_integer(std::string_view text, std::string_view what, int64_t least, int64_t most) {
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value < least || value > most) {
    throw input_error(
        fmt::format("{} must be a whole number from {} to {}, not '{}'", what, least, most, text));
  }
  return value;
}

double parse_number(std::string_view text, std::string_view what, double least, double most) {
  const double value = to_number(text).value_or(NAN);
  if (value >= least && value <= most) return value;
  throw input_error(
      fmt::format("{} must be a number from {:g} to {:g}, not '{}'", what, least, most, text));
}

double parse_percent(std::string_view text, std::string_view what, double least, double most) {
  if (text.ends_with('%')) text.remove_suffix(1);
  return parse_number(trim(text), fmt::format("{}, a percentage,", what), least, most);
}

double parse_seconds(std::string_view text, std::string_view what) {
  const auto [number, name] = number_and_unit(text);
  for (const auto& [known, scale] :
       {std::pair{"", 1.}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}}) {
    if (name == known && number * scale >= 1e-3 && number * scale <= 1e7) return number * scale;
  }
  throw input_error(fmt::format(
      "{} must be a time from 1ms to 100 days, such as 30s or 2min, not '{}'", what, text));
}

double parse_bandwidth(std::string_view text, std::string_view what) {
  return parse_number(text, fmt::format("{}, in GB/s,", what), 1e-3, 1e7) * 1e9;
}

int64_t parse_size(std::string_view text) {
  const auto [number, name] = number_and_unit(text);
  for (const auto& u : size_units) {
    if (lower_case(u.name) != name) continue;
    const double bytes = number * u.bytes;
    if (!std::isfinite(bytes) || bytes < 1)
      throw input_error(fmt::format("size '{}' must be a number of bytes above 0", text));
    if (bytes > largest)
      throw input_error(fmt::format("size '{}' is too large for any machine", text));
    return std::llround(bytes);
  }
  throw input_error(
      fmt::format("size '{}' needs a number and a unit, such as 256MiB or 1.5GB", text));
}

std::vector<int64_t> parse_size_range(std::string_view text) {
  const auto ends = split(text, "..");
  const int64_t first = parse_size(ends.front());
  const int64_t last = parse_size(ends.back());
  if (ends.size() > 2 || last < first) {
    throw input_error(fmt::format("size range '{}' must rise, as 16KiB..1GiB does", text));
  }
  std::vector<int64_t> sizes;
  for (int64_t size = first; size < last; size *= 2) sizes.push_back(size);
  sizes.push_back(last);
  return sizes;
}

std::string format_size(int64_t bytes) {
  size_unit best = size_units.front();
  for (const auto& u : size_units) {
    if (bytes % u.bytes == 0 && u.bytes > best.bytes) best = u;
  }
  return fmt::format("{}{}", bytes / best.bytes, best.name);
}

std::string format_bytes(double bytes) {
  size_t u = 0;
  while (u < 4 && bytes >= size_units[u + 1].bytes) ++u;
  const double value = bytes / size_units[u].bytes;
  return fmt::format(
      "{} {}", value == std::floor(value) ? fmt::format("{:.0f}", value) : format_number(value),
      size_units[u].name);
}

std::string format_shape(const std::vector<int64_t>& shape) {
  return fmt::format("{}", fmt::join(shape, "x"));
}

std::string format_seconds(double seconds) {
  for (const auto* name : {"s", "ms", "us"}) {
    if (seconds >= 1) return format_number(seconds) + " " + name;
    seconds *= 1000;
  }
  return format_number(seconds) + " ns";
}

std::string format_number(double value) {
  const int magnitude = value > 0 ? static_cast<int>(std::floor(std::log10(value))) : 0;
  return fmt::format("{:.{}f}", value, std::clamp(2 - magnitude, 0, 6));
}

std::string percent(double fraction) { return fmt::format("{:.0f}%", 100 * fraction); }

std::string gigabytes(double bytes_per_second) { return format_number(bytes_per_second / 1e9); }

}  // namespace rafter
