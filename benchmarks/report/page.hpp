#pragma once

#include <string>

#include "rafter/benchmarks/report/offers.hpp"

namespace rafter {

struct page {
  std::string html;         ///< Self-contained, and without scripts.
  std::string missing_why;  ///< Why it has no figures, if so.
};

page study_page(const study& all, const findings& found, const decision& d);

}  // namespace rafter
