#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rafter/benchmarks/support/text.hpp"

namespace rafter {

using std::int64_t;

inline constexpr int64_t KiB = 1024;
inline constexpr int64_t MiB = 1024 * KiB;
inline constexpr int64_t GiB = 1024 * MiB;

// The parsers throw input_error. `what` names the option in its message.

int64_t parse_integer(std::string_view text, std::string_view what, int64_t least, int64_t most);
double parse_number(std::string_view text, std::string_view what, double least, double most);
/// "5" or "5%", as 5.
double parse_percent(std::string_view text, std::string_view what, double least, double most);
/// A number of GB/s, in bytes a second.
double parse_bandwidth(std::string_view text, std::string_view what);
/// "256MiB" or "1.5 gb", in bytes.
int64_t parse_size(std::string_view text);
/// One size, or "16KiB..1GiB", which doubles from the first size up to the second.
std::vector<int64_t> parse_size_range(std::string_view text);
/// "30s", "2min" or "500 ms"; a bare number is seconds.
double parse_seconds(std::string_view text, std::string_view what);
/// Empty unless the whole text is a number, which need not be finite.
std::optional<double> to_number(std::string_view text);

/// The shortest text that parse_size reads back exactly.
std::string format_size(int64_t bytes);
/// Three digits and a binary unit.
std::string format_bytes(double bytes);
std::string format_shape(const std::vector<int64_t>& shape);
std::string format_seconds(double seconds);
/// At least three significant digits, and never an exponent.
std::string format_number(double value);

std::string percent(double fraction);
std::string gigabytes(double bytes_per_second);

}  // namespace rafter
