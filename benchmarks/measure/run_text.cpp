#include "rafter/benchmarks/measure/run_text.hpp"

#include <fmt/format.h>

#include <set>

#include "rafter/benchmarks/core/labels.hpp"
#include "rafter/benchmarks/measure/case_tables.hpp"
#include "rafter/benchmarks/measure/lessons.hpp"
#include "rafter/benchmarks/measure/platform_text.hpp"
#include "rafter/benchmarks/measure/ranks_view.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

std::string legend(const case_group& cases, bool predicted) {
  auto text =
      wrapped(predicted ? "The roofline takes the moved bytes at the roof of memory, or of a cache "
                          "that holds them, so it is a lower "
                          "bound. On a GPU, Hong-Kim adds indexing and coalescing. GB/s counts the "
                          "bytes that the kernel needs, over the longer time."
                        : "GB/s counts the bytes that the kernel needs; moved is the modelled "
                          "memory traffic over those. roof is the share of the limit measured "
                          "beside the case; spread is the times' interquartile range.",
              0);
  std::set<std::string> labels;
  for (const auto* c : cases) labels.insert(c->labels.begin(), c->labels.end());
  for (const auto& label : labels)
    text += wrapped(fmt::format("{}: {}.", label, label_meaning(label)));
  return text;
}

}  // namespace

std::string run_text(const run_result& run) {
  std::string text =
      run.predicted ? "PREDICTED from published figures. Nothing was measured.\n" : "";
  for (size_t p = 0; p < run.platforms.size(); ++p) {
    case_group cases;
    for (const auto& c : run.cases) {
      if (c.platform == p) cases.push_back(&c);
    }
    text += (p == 0 ? "" : "\n") + platform_summary(run.platforms[p]);
    if (cases.empty()) continue;

    for (const auto& family : group_by(cases, [](const auto& c) { return c.family; })) {
      text += family_tables(family, run.platforms[p]);
    }
    text += ranks_text(cases, run.platforms[p]);
    text += "\n" + legend(cases, run.predicted);
    if (const auto learned = lessons(cases); !learned.empty() && !run.predicted)
      text += "\nLessons (costs leave out what a drifting roof explains)\n" + learned;
    for (const auto* c : cases) {
      if (!c->tuned_from.empty())
        text += wrapped(fmt::format("Tuned by '{}': {} with {}", c->tuned_from, c->name,
                                    configuration_text(c->tuning)));
    }
    for (const auto* c : cases) {
      if (c->error) text += "\n" + wrapped(fmt::format("FAILED {}: {}", c->name, *c->error));
    }
  }
  if (run.partial) text += "\nThe run was interrupted, so these results are partial.\n";
  return text;
}

}  // namespace rafter
