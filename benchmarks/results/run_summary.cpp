
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "rafter/benchmarks/results/sections.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

/// A case's choice on some axes, for a reader who has not met rafter's names.
std::string choice_of(const case_result& c, const std::vector<std::string>& axes) {
  std::string text;
  for (const auto& name : axes) {
    const auto words = phrase(c, name);
    // As an impl, it names the plain loop of a grid, under whichever policy is faster.
    if (const auto loop = loop_words(name == "impl" && words == "mdrange" ? "plain" : words);
        !loop.empty()) {
      text.insert(0, loop);
    } else {
      const bool continues = text.find(" with ") != std::string::npos;
      text += (name == "layout" || name == "matrix_format" ? " on "
               : continues                                 ? " and "
                                                           : " with ") +
              words;
    }
  }
  return text.starts_with(' ') ? text.substr(text.find(' ', 1) + 1) : text;
}

/// Names of layouts keep their spelling.
std::string sentence(std::string text) {
  for (const auto* word : {"a ", "an ", "the ", "spatial ", "temporal ", "order ", "block ",
                           "pinned ", "pageable ", "row ", "field "}) {
    if (text.starts_with(word)) text[0] = static_cast<char>(std::toupper(text[0]));
  }
  return wrapped("    " + text + ".", 6);
}

std::string per_point(const case_result& a, const case_result& b) {
  return a.shape == b.shape ? "" : " for each point";
}

std::pair<double, double> conditions_of(const case_result* c) {
  return {to_number(value_on(*c, "halo")).value_or(0), to_number(value_on(*c, "pad")).value_or(0)};
}

/// Each other choice on `axes`, at its own best on the rest of `varying`.
std::string rivals_text(const ranking& r, const std::vector<std::string>& axes,
                        const std::vector<std::string>& varying,
                        std::set<const case_result*>& told) {
  std::vector<std::string> ties;
  std::string text;
  for (const auto& same : group_by(r.cases, [&](const auto& c) { return values_on(c, axes); })) {
    const case_result& rival = *same.front();
    if (!told.insert(&rival).second) continue;
    auto differing = varying;
    std::erase_if(differing,
                  [&](const auto& a) { return value_on(rival, a) == value_on(r.fastest(), a); });
    const auto name = choice_of(rival, differing);
    const factor gap = r.cost_over(rival, r.fastest());
    if (gap.judge() == factor::within_noise) {
      ties.push_back(name);
    } else if (gap.judge() == factor::too_noisy) {
      text += sentence("For " + name + ", it is " + gap.phrase());
    } else {
      text += sentence(name + " is " + gap.phrase() + per_point(rival, r.fastest()));
    }
  }
  if (ties.empty()) return text;
  return sentence(listed(ties) + (ties.size() > 1 ? " are" : " is") + " within noise of it") + text;
}

/// Each other halo and pad, one at a time and with its own fastest variant.
std::string conditions_text(const ranking& all, const case_result& easiest,
                            std::set<const case_result*>& told) {
  std::string text;
  for (const auto& [name, other] : {std::pair{"halo", "pad"}, {"pad", "halo"}}) {
    auto cases = all.cases;
    std::erase_if(cases, [&, fixed = other](const auto* c) {
      return value_on(*c, fixed) != value_on(easiest, fixed);
    });
    std::ranges::stable_sort(cases, {}, conditions_of);
    for (const auto& same :
         group_by(cases, [](const auto& c) { return values_on(c, {"halo", "pad"}); })) {
      const case_result& harder = *same.front();
      if (!told.insert(&harder).second) continue;
      const factor cost = all.cost_over(harder, easiest);
      text += sentence(cost.judge() == factor::slower || cost.judge() == factor::faster
                           ? fmt::format("With {}, it is {}{} than with {}", phrase(harder, name),
                                         cost.phrase(), per_point(harder, easiest),
                                         phrase(easiest, name))
                           : fmt::format("The cost of {} over {} is {}", phrase(harder, name),
                                         phrase(easiest, name), cost.phrase()));
    }
  }
  return text;
}

/// Temporal blocking wins by moving fewer bytes, so its GB/s would make it look slow.
std::string steps_text(const case_result& c, const counters& figures) {
  const auto text = gigabytes(figures.at(metric::items_per_second)) + " Gupdates/s";
  const auto depth = c.tuning.find("depth");
  const int64_t passes =
      ceil_div(c.steps, depth == c.tuning.end() ? 1 : std::max<int64_t>(1, depth->second));
  if (passes == c.steps)
    return text + ", at " + percent(figures.at(metric::roofline_efficiency)) + " of the roof";
  constexpr std::array fractions{"half",    "a third",   "a quarter", "a fifth",
                                 "a sixth", "a seventh", "an eighth"};
  const int64_t saving = c.steps % passes == 0 ? c.steps / passes : 0;
  const double of_bandwidth = figures.at(metric::moved_bytes) / c.median().seconds /
                              figures.at(metric::roof_bytes_per_second);
  return fmt::format(
      "{}. It moves {} of the bytes{}", text,
      saving >= 2 && saving <= 8 ? fractions[saving - 2] : percent(1.0 * passes / c.steps),
      of_bandwidth < 0.5   ? ", and is limited by arithmetic"
      : of_bandwidth > 0.8 ? ", and is still limited by memory"
                           : "");
}

/// In the unit of what limits the case.
std::string rate_text(const case_result& c) {
  const auto [seconds, figures, by_rank] = c.median();
  auto bandwidth = gigabytes(figures.at(metric::bytes_per_second)) + " GB/s";
  if (!c.has(metric::roofline_efficiency)) return bandwidth;
  if (c.steps > 1) return steps_text(c, figures);
  const auto share = percent(figures.at(metric::roofline_efficiency));
  const auto by_flops = std::ranges::count_if(c.repetitions, [](const repetition& r) {
    return r.values.at(metric::roofline_efficiency) * r.seconds >
           1.001 * r.values.at(metric::useful_bytes) / r.values.at(metric::roof_bytes_per_second);
  });
  if (2 * by_flops > std::ssize(c.repetitions) && c.has(metric::flops))
    return fmt::format("{} Gflop/s, or {} of the compute roof",
                       gigabytes(figures.at(metric::flops) / seconds), share);
  return fmt::format("{}, or {} of the roof", bandwidth, share);
}

/// Whether memory or rafter's code keeps a stencil from the roof.
std::string limit_text(const case_result& c) {
  if (!c.has(metric::in_core_seconds) || !c.has(metric::moved_bytes)) return "";
  const auto [seconds, figures, by_rank] = c.median();
  const double core = figures.at(metric::in_core_seconds);
  const double memory = figures.at(metric::moved_bytes) / figures.at(metric::roof_bytes_per_second);
  if (core <= 0 || memory > 0.8 * seconds) return "";
  const auto rate = gigabytes(figures.at(metric::useful_bytes) / core);
  if (core > memory)
    return sentence(
        fmt::format("the cores and their caches limit it: with its data in L2 it runs "
                    "at {} GB/s, and it reaches {} of that",
                    rate, percent(std::min(1.0, core / seconds))));
  return sentence(fmt::format(
      "With its data in L2 it runs at {} GB/s, so memory limits it more than the cores do{}", rate,
      core + memory > 0.85 * seconds && core + memory < 1.15 * seconds
          ? ". Their two times add up to about its own, so they hardly overlap"
          : ""));
}

std::string problem_text(const ranking& all) {
  const ranking r = in_easiest_conditions(all);
  const case_result& best = r.fastest();
  const auto varying = split_axes(r.cases).varying;
  auto conditions = split_axes(all.cases).varying;
  std::erase_if(conditions, [](const auto& name) { return name != "halo" && name != "pad"; });
  const auto where = conditions.empty() ? "" : "With " + choice_of(best, conditions) + ", ";
  auto text =
      wrapped("  " + problem_title(best), 4) +
      sentence(where +
               (varying.empty() ? "it reaches " : choice_of(best, varying) + " is fastest: ") +
               rate_text(best)) +
      limit_text(best);
  // A layout's name means another storage in each order, so the two are one choice.
  const auto varies = [&](const char* name) {
    return std::count(varying.begin(), varying.end(), name) > 0;
  };
  std::set told{&best};
  for (const auto& name : varying) {
    if (name == "order" && varies("layout")) continue;
    text += rivals_text(
        r, name == "layout" ? std::vector<std::string>{name, "order"} : std::vector{name}, varying,
        told);
  }
  text += conditions_text(all, best, told) + format_advice(r);
  if (const auto sweeps = best.tuning.find("sweeps");
      sweeps != best.tuning.end() && sweeps->second > 1)
    text += sentence(fmt::format(
        "the fastest makes {} calls in each launch, so these factors include the cost of a launch",
        sweeps->second));
  std::set<std::string> doubts;
  for (const auto* c : told) doubts.insert(c->labels.begin(), c->labels.end());
  doubts.erase("busy");
  // The ranges say these already.
  doubts.erase("noisy");
  doubts.erase("partial");
  for (const auto& label : doubts) text += sentence("Warning: " + label_meaning(label));
  return text;
}

}  // namespace

ranking in_easiest_conditions(ranking problem) {
  const auto easiest = conditions_of(std::ranges::min(problem.cases, {}, conditions_of));
  std::erase_if(problem.cases, [&](const auto* c) { return conditions_of(c) != easiest; });
  return problem;
}

std::string variants_summary(const std::vector<ranking>& problems) {
  std::string text;
  for (const auto& r : problems) {
    const bool has_news = r.cases.size() > 1 || !limit_text(r.fastest()).empty();
    if (has_news && r.fastest().has(metric::bytes_per_second)) text += problem_text(r);
  }
  return text;
}

}  // namespace rafter
