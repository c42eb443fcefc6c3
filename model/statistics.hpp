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

/// The relative standard error of the median.
double median_error(const std::vector<double>& values);
/// The fraction by which a ratio of two medians with these errors may be off. It includes 3% for
/// where the data happens to lie in memory, which no sample shows.
double ratio_uncertainty(double error_a, double error_b);

/// The mean without the lowest and the highest fifth, which disturbed samples do not move.
double trimmed_mean(const std::vector<double>& values);

/// The t within which Student's distribution holds `confidence`, on both sides together.
double student_t(double confidence, int degrees_of_freedom);

struct interval {
  double centre, low, high;

  /// From logarithms.
  interval exp() const;
};

/// Around trimmed_mean, by Tukey and McLaughlin's method. Takes at least two values.
interval trimmed_interval(std::vector<double> values, double confidence);

/// Pennycook, Sewall and Lee's performance portability: the harmonic mean of an implementation's
/// efficiencies, which is 0 if it did not run on some platform.
inline double portability(const std::vector<double>& efficiencies) {
  double inverses = 0;
  for (const double e : efficiencies) {
    if (e <= 0) return 0;
    inverses += 1 / e;
  }
  return efficiencies.empty() ? 0 : static_cast<double>(efficiencies.size()) / inverses;
}

}  // namespace rafter
