#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rafter/benchmarks/results/sections.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

std::string format_title(const case_result& c) {
  const auto name = c.axis_text("matrix_format");
  return lower_case(c.storage) == name ? name : name + " (" + c.storage + ")";
}

/// Another format is advised only if it is surely faster, since a matrix usually starts as CSR.
std::string advice_among(const ranking& all, const case_group& cases) {
  const case_result& best = *cases.front();
  const auto csr = std::ranges::find_if(
      cases, [](const auto* c) { return c->axis_text("matrix_format") == "csr"; });
  if (csr == cases.end())
    return format_title(best) + ". Add csr to see what repays the conversion.";
  if (*csr == &best || !best.has(metric::conversion_seconds)) return "csr. No conversion pays.";
  const factor gain = all.cost_over(best, **csr);
  if (gain.judge() != factor::faster)
    return fmt::format("csr, which needs no conversion. The gain of {} is {}.", format_title(best),
                       gain.phrase());
  const double conversion = best.median().values.at(metric::conversion_seconds);
  return fmt::format(
      "{}, which is {} than csr. Converting takes {}, which is repaid after {:.0f} products.",
      format_title(best), gain.phrase(), format_seconds(conversion),
      std::max(2.0, std::ceil(conversion / ((*csr)->median().seconds - best.median().seconds))));
}

}  // namespace

std::string format_advice(const ranking& problem) {
  const auto formats = [](const case_group& cases) {
    return group_by(cases, [](const auto& c) { return c.axis_text("matrix_format"); }).size();
  };
  if (formats(problem.cases) < 2) return "";
  auto text = wrapped("    Format to use: " + advice_among(problem, problem.cases), 6);
  auto plain = problem.cases;
  std::erase_if(plain, [](const auto* c) { return c->axis_text("impl") != "plain"; });
  if (formats(plain) > 1 && plain.size() < problem.cases.size())
    text += wrapped("    With plain Kokkos loops: " + advice_among(problem, plain), 6);
  return text;
}

}  // namespace rafter
