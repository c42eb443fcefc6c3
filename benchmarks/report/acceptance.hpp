#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rafter/benchmarks/support/output.hpp"

// Whether delivered nodes are as fast as the offer, and as each other.
namespace rafter {

struct acceptance_limits {
  double tolerance = 0.10;  ///< By which a node may fall short of the offer.
  double spread = 0.05;     ///< By which it may differ from the nodes' mean.
};

struct judged_node {
  std::string host, file;
  std::optional<double> ratio, triad_ratio;  ///< To the offer's, if it has all that those need.
  std::vector<std::string> faults;           ///< None if it is accepted.
};

struct acceptance {
  std::string offer;
  acceptance_limits limits;
  std::vector<judged_node> nodes;
  double mean = 0;    ///< Of the ratios.
  double spread = 0;  ///< The furthest of them from that mean, as a fraction of it.
  std::vector<std::string> warnings;

  bool accepted() const;
};

/// Each host of each delivered file is a node. Throws input_error.
acceptance judge_delivery(const std::string& offer, const std::vector<std::string>& delivered,
                          const acceptance_limits& limits);

output acceptance_output(const acceptance& result);
std::string acceptance_markdown(const acceptance& result);
std::string acceptance_html(const acceptance& result);

}  // namespace rafter
