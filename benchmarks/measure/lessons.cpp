#include "rafter/benchmarks/measure/lessons.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rafter/benchmarks/support/text.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

const std::vector<std::string> problem_axes{"kernel", "type", "fields", "grid", "size", "shape"};

double figure(const case_result& c, const char* counter) { return c.median().values.at(counter); }
double rate(const case_result& c) { return figure(c, "items_per_second"); }

const case_result& fastest(const case_group& cases) {
  return **std::max_element(cases.begin(), cases.end(),
                            [](const auto* a, const auto* b) { return rate(*a) < rate(*b); });
}

/// How many times as long `other` takes. Cases run one after another on a machine that may drift,
/// so only as much of the gap counts as remains beside the roof of each moment.
double cost(const case_result& best, const case_result& other) {
  const double drift =
      figure(best, "roof_bytes_per_second") / figure(other, "roof_bytes_per_second");
  return rate(best) / rate(other) / std::max(1.0, drift);
}

bool level(const case_result& best, const case_result& other) {
  return within_noise(cost(best, other), 1, spread(best.times()), spread(other.times()));
}

/// What each other choice on `axes` costs, when it is at its own best on the remaining axes.
std::string costs(const case_group& cases, const case_result& best,
                  const std::vector<std::string>& axes) {
  case_group rivals;
  for (const auto& same : group_by(cases, [&](const auto& c) { return values_on(c, axes); })) {
    if (values_on(*same.front(), axes) != values_on(best, axes)) rivals.push_back(&fastest(same));
  }
  std::sort(rivals.begin(), rivals.end(),
            [&](const auto* a, const auto* b) { return cost(best, *a) < cost(best, *b); });

  std::vector<std::string> ties;
  std::vector<std::string> slower;
  for (const auto* rival : rivals) {
    std::vector<std::string> words;
    words.reserve(axes.size());
    for (const auto& name : axes) words.push_back(phrase(*rival, name));
    const bool noisy =
        std::find(rival->labels.begin(), rival->labels.end(), "noisy") != rival->labels.end();
    const auto name = joined(words, " in ") + (noisy ? " [noisy]" : "");
    const double gap = cost(best, *rival);
    if (level(best, *rival)) {
      ties.push_back(name);
    } else {
      slower.push_back(fmt::format(slower.empty() ? fmt::runtime("{} takes {:.{}f} times as long")
                                                  : fmt::runtime("{} {:.{}f} times"),
                                   name, gap, gap < 2 ? 2 : 1));
    }
  }
  std::string text;
  if (!ties.empty()) text += fmt::format(" Level with it: {}.", joined(ties));
  if (!slower.empty()) text += fmt::format(" By {}, {}.", joined(axes, " and "), joined(slower));
  return text;
}

std::string lesson(const case_group& cases, const std::vector<std::string>& qualifiers) {
  const auto varying = split_axes(cases).varying;
  const case_result& best = fastest(cases);
  std::vector<std::string> subject{best.family + "/" + best.kernel};
  for (const auto& name : qualifiers) subject.push_back(phrase(best, name));
  std::vector<std::string> winner;
  winner.reserve(varying.size());
  for (const auto& name : varying) winner.push_back(phrase(best, name));

  auto text = fmt::format("  {}: fastest is {}, at {} GB/s and {} of the roof.", joined(subject),
                          joined(winner), gigabytes(figure(best, "bytes_per_second")),
                          percent(figure(best, "roofline_efficiency")));
  // A layout's name means another storage in each order, so the two are one choice.
  const auto varies = [&](const char* name) {
    return std::find(varying.begin(), varying.end(), name) != varying.end();
  };
  const bool paired = varies("layout") && varies("order");
  for (const auto& name : varying) {
    if (paired && name == "order") continue;
    text += costs(
        cases, best,
        paired && name == "layout" ? std::vector<std::string>{name, "order"} : std::vector{name});
  }
  if (const auto sweeps = best.tuning.find("sweeps");
      sweeps != best.tuning.end() && sweeps->second > 1) {
    text += fmt::format(" It makes {} calls in each launch, so gaps include launch time.",
                        sweeps->second);
  }
  if (!best.labels.empty()) text += fmt::format(" In doubt: {}.", joined(best.labels));
  return wrapped(text, 4);
}

}  // namespace

std::string lessons(const case_group& cases) {
  case_group measured;
  std::copy_if(cases.begin(), cases.end(), std::back_inserter(measured),
               [](const auto* c) { return !c->error; });
  std::string text;
  for (const auto& family : group_by(measured, [](const auto& c) { return c.family; })) {
    std::vector<std::string> qualifiers;
    for (const auto& name : split_axes(family).varying) {
      if (name != "kernel" &&
          std::find(problem_axes.begin(), problem_axes.end(), name) != problem_axes.end())
        qualifiers.push_back(name);
    }
    for (const auto& same :
         group_by(family, [](const auto& c) { return values_on(c, problem_axes); })) {
      if (same.size() > 1) text += lesson(same, qualifiers);
    }
  }
  return text;
}

}  // namespace rafter
