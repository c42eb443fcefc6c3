#pragma once

#include "rafter/benchmarks/report/offers.hpp"

namespace rafter {

/// The HTML that fills the first printed page. Its bars need no gnuplot.
std::string first_page(const study& all, const decision& d);

}  // namespace rafter
