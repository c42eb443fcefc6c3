#include "rafter/benchmarks/results/run_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "rafter/benchmarks/results/sections.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

std::string legend(const case_group& cases, const platform& on, bool predicted) {
  std::string text =
      predicted
          ? "GB/s is the bytes that the kernel must read and write, divided by the predicted "
            "time.\n"
            "roofline is the least possible time: the modelled traffic at the bandwidth of memory "
            "or a cache.\n"
            "On a GPU, the Hong-Kim model adds the cost of indexing and of uncoalesced accesses.\n"
          : "GB/s counts the bytes that the kernel must read and write, as STREAM does.\n"
            "traffic is the modelled memory traffic, as a multiple of those bytes.\n"
            "of roof is the share of the roofline limit, with the memory bandwidth measured before "
            "each sample.\n"
            "spread is the interquartile range of the times, divided by their median.\n";
  const auto any = [&](const auto& test) { return std::ranges::any_of(cases, test); };
  if (!predicted && !any([](const auto* c) { return c->has(metric::roofline_efficiency); }))
    text.erase(0, text.find("spread is"));
  if (any([](const auto* c) { return c->has(metric::prediction_error); }))
    text += wrapped("error is the largest that was found for this kind of case, against " +
                    prediction_error_basis(on.facts.gpu) +
                    ". On any other machine it is untested, and may be larger.");
  if (any([](const auto* c) { return c->has(metric::peak_efficiency); }))
    text += "of peak is GB/s as a share of the datasheet's bandwidth.\n";
  for (const auto& same : group_by(cases, [](const auto& c) { return c.wording.rate_unit; })) {
    if (const auto& words = same.front()->wording; !words.rate_unit.empty())
      text += wrapped(words.rate_unit + " is " + words.rate_meaning + ".");
  }
  if (any([](const auto* c) {
        return c->has(metric::touched_bytes_per_second) && c->axis_text("type").empty();
      }))
    text +=
        "For gather and scatter, GB/s counts each element once, and touched every access, as "
        "Spatter does.\n";
  if (any([](const auto* c) { return overlapped(*c) && c->axis_text("halo") != "0"; }))
    text +=
        "redundant is the share of accesses that repeat a halo point; touched is GB/s with those "
        "counted.\n";
  if (any([](const auto* c) { return c->steps > 1; }))
    text += "Gupdates/s is billions of grid-point updates per second.\n";
  if (any([](const auto* c) { return c->has(metric::nonzeros); }))
    text += wrapped(
        "For spmv, GB/s counts 12 bytes for each nonzero, 4 for each row, and x and y once. "
        "Padding is traffic.");
  text += halo_legend(cases);
  std::set<std::string> labels;
  for (const auto* c : cases) labels.insert(c->labels.begin(), c->labels.end());
  for (const auto& label : labels)
    text += wrapped(fmt::format("{}: {}.", label, label_meaning(label)));
  return text;
}

constexpr auto busy_warning =
    "Warning: the machine was busy, so these figures may be too low and may not repeat. Stop other "
    "work, or ask for a whole node, and run again.";

std::string roof_range(const case_group& cases) {
  std::set<double> roofs;
  for (const auto* c : cases) {
    for (const auto& r : c->repetitions) roofs.insert(r.values.at(metric::roof_bytes_per_second));
  }
  return roofs.empty()
             ? ""
             : fmt::format("During the run, the memory bandwidth moved between {} and {} GB/s.\n",
                           gigabytes(*roofs.begin()), gigabytes(*roofs.rbegin()));
}

std::string platform_tables(const run_result& run, size_t p) {
  const auto cases = cases_of(run, p);
  auto text = platform_summary(run.platforms[p]) +
              (run.predicted ? "" : roof_range(cases) + against_published(run.platforms[p], cases));
  if (cases.empty()) return text;
  if (const platform& on = run.platforms[p]; !on.energy_missing.empty()) {
    text += wrapped("Energy was not measured: " + on.energy_missing + ".");
  } else if (!on.energy_domains.empty()) {
    text += wrapped("W and GB/J count the energy of: " + joined(on.energy_domains) + ".");
  }
  for (const auto& family : group_by(cases, [](const auto& c) { return c.family; }))
    text += family_tables(family, run.platforms[p], run.suite.has_value());
  const bool has_fits = text.find(" fits ") != std::string::npos;
  text += ranks_text(cases, run.platforms[p]) + "\n" + glossary(cases) +
          legend(cases, run.platforms[p], run.predicted);
  if (has_fits)
    text +=
        "fits goes by the cache sizes that the system reports. A virtual machine may get less.\n";
  if (run.suite)
    text += "best is the rate in the fastest sample, which STREAM and Spatter report.\n";
  if (run.duration_seconds > 0) text += sustained_text(cases, run.duration_seconds);
  for (const auto* c : cases) {
    if (!c->tuned_from.empty())
      text += wrapped(fmt::format("{} ran with {}, from '{}'.", c->name,
                                  configuration_text(c->tuning), c->tuned_from));
  }
  for (const auto* c : cases) {
    if (c->error) text += "\n" + wrapped(fmt::format("FAILED {}: {}", c->name, *c->error));
  }
  return text;
}

std::string summary_of(const run_result& run, size_t p) {
  auto problems = rank_variants(run);
  std::erase_if(problems, [&](const ranking& r) { return r.fastest().platform != p; });
  // Variants compare at one site: the whole device if they ran there, or else the best.
  for (auto& r : problems) {
    const auto site_of = [](const case_result* c) {
      return values_on(*c, {"threads", "cpu_node", "memory_node", "on_ranks", "scaling"});
    };
    const auto wanted = site_of(std::ranges::min(r.cases, {}, [](const case_result* c) {
      return std::tuple(c->has_site(), !c->axis_text("on_ranks").empty(),
                        c->axis_text("scaling") == "strong");
    }));
    std::erase_if(r.cases, [&](const auto* c) { return site_of(c) != wanted; });
  }
  auto text = variants_summary(problems) + machine_summary(run, p) +
              halo_summary(cases_of(run, p), run.platforms[p]) + layout_advice(problems);
  if (text.empty()) return "";
  if (text.find("x to") != std::string::npos)
    text += "\nA range in brackets is how far that factor may move in another run.\n";
  return (run.platforms.size() > 1 ? "\nSummary for " + run.platforms[p].backend + "\n"
                                   : "\nSummary\n") +
         (was_busy(run.platforms[p]) ? wrapped(std::string("  ") + busy_warning, 4) : "") + text;
}

}  // namespace

std::string run_text(const run_result& run) {
  std::string text =
      run.predicted ? "PREDICTED from published figures. Nothing was measured.\n" : "";
  if (std::any_of(run.platforms.begin(), run.platforms.end(), was_busy))
    text += wrapped(busy_warning) + '\n';
  for (size_t p = 0; p < run.platforms.size(); ++p)
    text += (p == 0 ? "" : "\n") + platform_tables(run, p);
  if (run.partial) text += "\nThe run was interrupted, so these results are partial.\n";
  for (size_t p = 0; p < run.platforms.size() && !run.predicted; ++p) text += summary_of(run, p);
  if (run.suite) text += suite_summary(*run.suite);
  return text;
}

}  // namespace rafter
