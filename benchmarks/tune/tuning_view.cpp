#include "rafter/benchmarks/tune/tuner.hpp"

#include <fmt/format.h>

#include "rafter/benchmarks/core/grouping.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {

output tuning_output(const std::vector<tuned_case>& cases) {
  std::string text;
  records rows{{"name", "candidates", "tried", "default", "winner", "gain", "low", "high"}, {}};
  for (const auto& c : cases) {
    text += (text.empty() ? "" : "\n") + wrapped(c.name) +
            wrapped(fmt::format("  {} on {}: timed {} of {} configurations", format_shape(c.shape),
                                c.device, std::min<int64_t>(c.candidates, std::ssize(c.trials)),
                                c.candidates),
                    4) +
            wrapped("  default: " + configuration_text(c.defaults), 4);
    rows.rows.push_back(
        {c.name, c.candidates, int64_t{std::ssize(c.trials)}, configuration_text(c.defaults)});
    bool failed = false;
    for (const auto& t : c.trials) {
      if (!t.error.empty())
        text += wrapped(
            fmt::format("  FAILED with {}: {}", configuration_text(t.configuration), t.error), 4);
      failed = failed || !t.error.empty();
    }
    if (const auto& w = c.winner) {
      const auto gain = fmt::format("{:.3f}x (95% confidence interval: {:.3f} to {:.3f})",
                                    w->gain.centre, w->gain.low, w->gain.high);
      text += w->configuration != c.defaults
                  ? wrapped("  winner:  " + configuration_text(w->configuration), 4) +
                        wrapped("  The winner is verified. Its speedup over the default is " +
                                    gain + ".",
                                4)
              : w->gain.low == w->gain.high
                  ? "  The default stays: there is no other configuration to choose.\n"
                  : wrapped("  The default stays: the best alternative has a speedup of only " +
                                gain + ".",
                            4);
      rows.rows.back().insert(rows.rows.back().end(), {configuration_text(w->configuration),
                                                       w->gain.centre, w->gain.low, w->gain.high});
    } else if (!failed) {
      text += "  The search is not finished. Run the same command again to resume it.\n";
    }
    rows.rows.back().resize(rows.names.size());
  }
  return {text, to_t4(cases), rows.csv()};
}

}  // namespace rafter
