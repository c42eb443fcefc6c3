#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "rafter/benchmarks/profile/profile_view.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

/// The first finding of each kind, with the other views that it holds for.
std::string findings_text(const case_result& c) {
  std::vector<std::string> sentences;
  for (auto f = c.findings.begin(); f != c.findings.end(); ++f) {
    if (std::ranges::find(c.findings, f->kind, &kernel_finding::kind) != f) continue;
    sentences.push_back(f->text);
    std::vector<std::string> others;
    for (const auto& other : std::span(f + 1, c.findings.end())) {
      if (other.kind == f->kind) others.push_back("'" + other.view + "'");
    }
    if (!others.empty()) sentences.push_back("The same goes for " + joined(others, ", ") + ".");
  }
  return joined(sentences, " ");
}

std::string next_step(const case_result& c, const platform& on) {
  const repetition& call = c.repetitions.front();
  if (metric_of(c, metric::imbalance) > 1.15) {
    const auto& times = call.rank_seconds;
    return fmt::format("Rank {} takes {:.2f} times the mean, so balance the work first.",
                       std::max_element(times.begin(), times.end()) - times.begin(),
                       call.values.at(metric::imbalance));
  }
  if (!c.findings.empty()) return findings_text(c);
  if (c.name.starts_with("deep_copy to "))
    return "See whether swapping the views, or writing in place, can replace the copy.";
  if (c.name.ends_with(" (initialization)"))
    return "This is the first touch of new pages, which some kernel must pay for.";
  const auto efficiency = metric_of(c, metric::roofline_efficiency);
  if (!efficiency) return "Its distance from the roof is not known.";
  if (c.bound == "compute")
    return "Arithmetic is its limit, so no layout will help. The roof needs fused multiply-adds "
           "on the widest vectors, and many that are independent of each other.";
  if (*efficiency < 0.5 && c.bound.empty())
    return "Its flops are not known. If they are its limit, it gains less.";
  if (*efficiency < 0.5)
    return "Its layout shows no fault. Divisions, branches and chains of dependent instructions "
           "can hold a kernel this far below the roof.";
  double only_written = 0;
  for (const auto& view : c.views)
    only_written += std::max(0.0, view.written_bytes - view.read_bytes);
  if (!on.facts.gpu && *efficiency < 1 && only_written > 0.2 * call.values.at(metric::useful_bytes))
    return "Ordinary stores first read what they overwrite. Streaming stores, as in "
           "rafter::launch, or fusing it with the kernel that reads its result would save that.";
  return "Memory is its limit, so move fewer bytes: fuse it with a kernel on the same views, or "
         "use a smaller type.";
}

}  // namespace

std::vector<std::string> profile_advice(const run_result& run) {
  std::vector<std::string> all;
  std::vector<std::string> steps;
  const double seconds = std::max(1e-9, run.profile ? run.profile->seconds : 0);
  for (const auto& c : run.cases) {
    const double saving = metric_of(c, metric::saving_seconds).value_or(0);
    const auto& values = c.repetitions.front().values;
    if (all.size() >= 3 &&
        (all.size() >= 10 || c.findings.empty() || values.at(metric::share) < 0.02))
      continue;
    const auto state =
        saving > 0
            ? fmt::format("runs at {} of the {}roof. Reaching it would save {}, or {} of the run.",
                          percent(values.at(metric::roofline_efficiency)),
                          c.bound.empty() ? "" : c.bound + " ", format_seconds(saving),
                          percent(saving / seconds))
            : fmt::format("takes {} of the run.", percent(values.at(metric::share)));
    auto step = next_step(c, run.platforms.front());
    const auto view = c.findings.size() == 1 ? "'" + c.findings[0].view + "'" : "";
    auto& gist = steps.emplace_back(step);
    const size_t named = view.empty() ? std::string::npos : gist.find(view);
    if (named != std::string::npos) gist.erase(named, view.size());
    if (const size_t first = std::ranges::find(steps, gist) - steps.begin(); first < all.size())
      step = fmt::format("The advice is as in {}{}.", first + 1,
                         named == std::string::npos ? "" : ", for " + view);
    all.push_back(fmt::format("{} {} {}", shortened(c.name, 80), state, step));
  }
  return all;
}

}  // namespace rafter
