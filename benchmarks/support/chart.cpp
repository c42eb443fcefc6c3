#include "rafter/benchmarks/support/chart.hpp"

#include <cmath>

namespace rafter {

double chart_axis::fraction(double value) const {
  return log_base > 0 ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

chart_axis decades(std::string title, double low, double high) {
  return {std::move(title), std::pow(10, std::floor(std::log10(low))),
          std::pow(10, std::floor(std::log10(high)) + 1), 10};
}

}  // namespace rafter
