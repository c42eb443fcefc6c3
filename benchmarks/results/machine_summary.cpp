#include "rafter/benchmarks/results/sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rafter/benchmarks/core/curves.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

std::string finding(const std::string& subject, const std::string& text) {
  return wrapped("  " + subject, 4) + wrapped("    " + text, 6);
}

std::string matrix_text(const node_matrix& matrix) {
  text_table table(matrix.titles, 1);
  for (const auto& row : matrix.rows) table.add_row(row);
  auto text = wrapped("  " + matrix.name, 4);
  const auto lines = table.str();
  for (size_t at = 0; at < lines.size(); at = lines.find('\n', at) + 1)
    text += "  " + lines.substr(at, lines.find('\n', at) + 1 - at);
  return text;
}

/// A cache's figure is from well inside it, and memory's from the largest size.
std::string levels_text(const curve& sizes, const machine& m) {
  std::vector<std::string> parts;
  const auto level_of = [&](const case_result& c) { return level_of_chase(c, sizes.cases, m); };
  for (const auto& same : group_by(sizes.cases, level_of)) {
    const auto level = level_of(*same.front());
    if (level.empty()) continue;
    const auto* typical = level == "memory" ? same.back() : same[(same.size() - 1) / 2];
    parts.push_back(fmt::format("{} from {}", format_seconds(typical->median().seconds), level));
  }
  if (const case_result& last = *sizes.cases.back(); level_of(last).empty())
    parts.push_back(fmt::format("{} in {} of data", format_seconds(last.median().seconds),
                                format_bytes(1.0 * last.shape.front() * last.shape.back())));
  return "A load takes " + listed(parts) + ".";
}

/// A kernel that is bound by memory gains the difference between the two roofs on each byte.
std::string repayment_text(const case_result& there, const case_result& back,
                           const run_result& run) {
  const auto rate = [](const case_result& c) {
    return c.median().values.at(metric::bytes_per_second);
  };
  const double round_trip = 1 / rate(there) + 1 / rate(back);
  const double on_gpu = 1 / there.median().values.at(metric::roof_bytes_per_second);
  auto text =
      fmt::format("Copying data to the GPU and back takes as long as {} passes over it there.",
                  format_number(round_trip / on_gpu));
  const platform& host =
      *std::ranges::min_element(run.platforms, {}, [](const auto& p) { return p.facts.gpu; });
  if (host.facts.gpu || host.measured.bandwidth.empty()) return text;
  const double gain = 1 / host.measured.bandwidth.back().bytes_per_second - on_gpu;
  if (gain <= 0)
    return text +
           " The CPU's memory is as fast, so a kernel that is bound by memory never repays that.";
  return text +
         fmt::format(
             " Against running on the CPU, a kernel that is bound by memory repays that in {}.",
             counted(static_cast<size_t>(std::ceil(round_trip / gain)), "call"));
}

std::string transfers_text(case_group cases, const run_result& run) {
  std::erase_if(cases, [](const auto* c) {
    return c->error || c->axis_text("host_memory").empty() || c->kernel == "both";
  });
  std::string text;
  for (auto& same : group_by(cases, [](const auto& c) { return c.axis_text("host_memory"); })) {
    std::ranges::stable_sort(same, std::greater(), &case_result::footprint_bytes);
    // A direction that did not run is taken to be like the other.
    const auto other = std::ranges::find_if(
        same, [&](const auto* c) { return c->kernel != same.front()->kernel; });
    text +=
        finding("transfer, " + phrase(*same.front(), "host_memory"),
                repayment_text(*same.front(), other == same.end() ? *same.front() : **other, run));
  }
  return text;
}

}  // namespace

std::string machine_summary(const run_result& run, size_t platform) {
  const auto cases = cases_of(run, platform);
  const auto& on = run.platforms[platform];
  std::string text;
  for (const auto& c : scaling_curves(cases))
    text += finding(c.name + ", over threads", saturation_text(c));
  for (const auto& matrix : node_matrices(cases)) text += matrix_text(matrix);
  for (const auto& c : latency_curves(cases))
    text += finding(c.name, levels_text(c, on.ranks.empty() ? on.facts : on.ranks.front().facts));
  for (const auto* c : cases) {
    if (!c->has(metric::break_even_bytes)) continue;
    text += finding(brief_name(*c),
                    fmt::format("A launch with its fence takes {}. Below {} of data, that is "
                                "longer than moving the data at the memory roof.",
                                format_seconds(c->median().seconds),
                                format_bytes(c->median().values.at(metric::break_even_bytes))));
  }
  return text + transfers_text(cases, run);
}

std::string suite_summary(const suite_facts& suite) {
  auto text =
      '\n' + wrapped(fmt::format("The {} suite {} STREAM's rule that each array is at least four "
                                 "times the last-level caches.",
                                 suite.name, suite.size_rule_kept ? "kept" : "did not keep"));
  for (const auto& note : suite.skipped) text += wrapped("  Skipped: " + note + ".", 4);
  return text;
}

}  // namespace rafter
