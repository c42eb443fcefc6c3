#include "rafter/model/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rafter {

double quantile(std::vector<double> values, double fraction) {
  std::sort(values.begin(), values.end());
  const double position = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<size_t>(position);
  const auto above = std::min(below + 1, values.size() - 1);
  return std::lerp(values[below], values[above], position - std::floor(position));
}

double median(const std::vector<double>& values) { return quantile(values, 0.5); }

double mean(const std::vector<double>& values) {
  // Summing differences from the first value keeps the mean of equal values exact.
  double excess = 0;
  for (const double value : values) excess += value - values.front();
  return values.front() + excess / static_cast<double>(values.size());
}

double standard_deviation(const std::vector<double>& values) {
  if (values.size() < 2) return 0;
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

double spread(const std::vector<double>& values) {
  return (quantile(values, 0.75) - quantile(values, 0.25)) / median(values);
}

double median_error(const std::vector<double>& values) {
  // The median of n normal values scatters by 0.93 of their interquartile range over sqrt(n).
  return 0.93 * spread(values) / std::sqrt(values.size());
}

double ratio_uncertainty(double error_a, double error_b) {
  return std::hypot(0.03, 3 * error_a, 3 * error_b);
}

double trimmed_mean(const std::vector<double>& values) {
  auto sorted = values;
  std::sort(sorted.begin(), sorted.end());
  const auto cut = std::ssize(sorted) / 5;
  return mean({sorted.begin() + cut, sorted.end() - cut});
}

double student_t(double confidence, int degrees_of_freedom) {
  // The probability is a finite series in the angle atan(t / sqrt(n)), which bisection inverts.
  const int n = std::min(degrees_of_freedom, 1000);
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int i = 0; i < 50; ++i) {
    const double angle = (low + high) / 2;
    const double cosine = std::cos(angle);
    double sum = 0;
    double term = n % 2 == 0 ? 1 : cosine;
    for (int k = 2 + n % 2; k <= n; k += 2) {
      sum += term;
      term *= cosine * cosine * (k - 1) / k;
    }
    const double within =
        n % 2 == 0 ? std::sin(angle) * sum : (angle + std::sin(angle) * sum) * 2 / std::numbers::pi;
    (within < confidence ? low : high) = angle;
  }
  return std::sqrt(n) * std::tan(low);
}

interval interval::exp() const { return {std::exp(centre), std::exp(low), std::exp(high)}; }

interval trimmed_interval(std::vector<double> values, double confidence) {
  const double centre = trimmed_mean(values);
  std::sort(values.begin(), values.end());
  const size_t cut = values.size() / 5;
  const size_t kept = values.size() - 2 * cut;
  const double least = values[cut];
  const double most = values[cut + kept - 1];
  for (auto& value : values) value = std::clamp(value, least, most);
  const double error =
      standard_deviation(values) * std::sqrt((values.size() - 1.0) / (kept * (kept - 1.0)));
  const double reach = student_t(confidence, static_cast<int>(kept - 1)) * error;
  return {centre, centre - reach, centre + reach};
}

}  // namespace rafter
