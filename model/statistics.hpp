#pragma once

#include <vector>

namespace rafter {

// Each takes at least one value.

/// Interpolates linearly between the order statistics.
double quantile(std::vector<double> values, double fraction);
double median(const std::vector<double>& values);
double mean(const std::vector<double>& values);
/// With n - 1 degrees of freedom; 0 for one value.
double standard_deviation(const std::vector<double>& values);
/// The interquartile range over the median, which one disturbed sample does not move.
double spread(const std::vector<double>& values);

}  // namespace rafter
