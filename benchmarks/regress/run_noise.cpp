#include <algorithm>
#include <cmath>
#include <map>

#include "rafter/benchmarks/regress/run_comparison.hpp"

namespace rafter {
namespace {

// Times are compared as logarithms, so every figure here is a relative one.

/// The scatter between two runs that is assumed before any evidence, and its weight in cases.
constexpr double assumed_noise = 0.18;
constexpr double assumed_weight = 4;
/// Equal times, as of a copied file, do not show that a machine has no noise at all.
constexpr double least_noise = 0.002;
/// The weight, in runs, of all cases' noise beside one case's own.
constexpr double pooled_weight = 2;
/// On a shared core a case runs at one of two speeds, up to 1.6 times apart, for seconds at a time.
/// Its neighbours may all be spared, so a machine that is noisy at all is allowed such a jump.
constexpr double shared_core_jump = 0.47;
constexpr double jump_over_typical = 10;
constexpr size_t remembered_runs = 30;
/// The base's level is that of its latest runs, so that an accepted change soon becomes the norm.
constexpr size_t level_runs = 5;

std::vector<double> log_times(const entry_runs& runs, size_t most) {
  std::vector<double> times;
  for (size_t i = runs.size() - std::min(runs.size(), most); i < runs.size(); ++i)
    times.push_back(std::log(runs[i]->seconds));
  return times;
}

/// What both sides' runs say of one case.
struct evidence {
  const case_runs* runs;
  double change = 0;
  double drift = 0;        ///< The part of it that a changed roof would explain.
  double sampling = 0;     ///< The variance that the repetitions leave in it.
  double runs_factor = 0;  ///< Its variance over that of one run.
  double squares = 0;      ///< A sum of estimates of one run's variance,
  double freedom = 0;      ///< and their number.
  double jump = 0;         ///< The largest change from one run to the next.
};

void add_side(evidence& e, const entry_runs& runs, double sign) {
  const size_t used = std::min(runs.size(), level_runs);
  std::vector<double> roofs;
  for (size_t i = runs.size() - used; i < runs.size(); ++i) {
    roofs.push_back(std::log(std::max(1.0, runs[i]->roof)));
    e.sampling += std::pow(runs[i]->error / used, 2);
  }
  e.change += sign * median(log_times(runs, level_runs));
  e.drift -= sign * median(roofs);
  e.runs_factor += (used > 2 ? 1.4 : 1) / used;

  const size_t first = runs.size() - std::min(runs.size(), remembered_runs);
  const auto levels = levels_of(log_times(runs, remembered_runs), 0.05);
  for (size_t i = first + 1; i < runs.size(); ++i) {
    const auto begins_level = [&](const level& l) { return l.begin + first == i; };
    if (std::any_of(levels.begin(), levels.end(), begins_level)) continue;
    const double step = std::abs(std::log(runs[i]->seconds / runs[i - 1]->seconds));
    if (step > std::log(largest_spike)) continue;
    e.squares += step * step / 2;
    e.jump = std::max(e.jump, step);
    ++e.freedom;
  }
}

/// How much the cases disagree on the change. What they share is no noise, and nor is a gap between
/// groups of them that is wider than a shared core explains. So a larger slowdown widens no range.
double scatter_among_cases(const std::vector<evidence>& all) {
  std::vector<double> changes;
  changes.reserve(all.size());
  for (const auto& e : all) {
    // Only some cases follow the memory roof.
    const double without_roof = e.change - e.drift;
    changes.push_back(std::abs(without_roof) < std::abs(e.change) ? without_roof : e.change);
  }
  std::sort(changes.begin(), changes.end());
  std::vector<double> deviations;
  double freedom = 0;
  for (auto first = changes.begin(), last = first; first != changes.end(); first = last) {
    for (++last; last != changes.end() && *last - *(last - 1) <= shared_core_jump; ++last)
      ++freedom;
    if (last - first < 2) continue;
    const double middle = median({first, last});
    for (auto change = first; change != last; ++change)
      deviations.push_back(std::abs(*change - middle));
  }
  if (deviations.empty()) return assumed_noise;
  std::sort(deviations.begin(), deviations.end());
  // Four fifths of normal values lie within 1.28 standard deviations. A few real changes are left
  // among the rest.
  const double seen =
      std::clamp(deviations[(deviations.size() - 1) * 4 / 5] / 1.28, least_noise, assumed_noise);
  // A geometric mean, since in any other the assumption would outweigh hundreds of quiet cases.
  return seen * std::pow(assumed_noise / seen, assumed_weight / (assumed_weight + freedom));
}

/// Half of each case's interval, such that they hold together, where the base has few runs.
class noise_model {
 public:
  explicit noise_model(const std::vector<evidence>& all)
      : cases_(all.size()), among_cases_(scatter_among_cases(all)) {
    std::vector<double> variances;
    for (const auto& e : all) {
      if (e.freedom > 0) variances.push_back(e.squares / e.freedom);
      jump_ = std::max(jump_, e.jump);
    }
    std::sort(variances.begin(), variances.end());
    if (!variances.empty()) typical_variance_ = variances[(variances.size() - 1) / 2];
  }

  double reach(const evidence& e) {
    const double alone = from_all_cases(e);
    if (e.freedom == 0) return alone;
    const double own =
        (e.squares + pooled_weight * typical_variance_) / (e.freedom + pooled_weight);
    const double error = std::sqrt(std::max(own * e.runs_factor, e.sampling));
    // A long history would have shown a case's own jumps.
    const double unseen =
        std::clamp((30 - e.freedom) / 18, 0.0, 1.0) *
        std::min({shared_core_jump, jump_, jump_over_typical * std::sqrt(typical_variance_)});
    // Few runs leave Student's interval wider than no history would.
    return std::max({t(1000) * error, std::min(t(e.freedom) * error, alone), unseen});
  }

 private:
  double t(double degrees) {
    const auto [entry, is_new] = quantiles_.emplace(static_cast<int>(degrees), 0);
    if (is_new) entry->second = student_t(1 - 0.05 / static_cast<double>(cases_), entry->first);
    return entry->second;
  }

  /// All that the cases can say of one that has a single run a side.
  double from_all_cases(const evidence& e) {
    return std::max(t(1000) * std::sqrt(among_cases_ * among_cases_ + e.sampling),
                    std::min(shared_core_jump, jump_over_typical * among_cases_));
  }

  size_t cases_;
  double among_cases_;
  double typical_variance_ = 0;
  double jump_ = 0;
  std::map<int, double> quantiles_;
};

/// `drift` is the part of the change that a changed roof would explain.
run_change allowing_for_roof(const interval& change, double drift) {
  return {
      interval{change.centre, change.low - std::max(0.0, drift), change.high - std::min(0.0, drift)}
          .exp(),
      std::exp(-drift)};
}

std::optional<run_change> creep_in(const case_runs& runs, double threshold, double sigmas) {
  entry_runs window;
  for (const auto* side : {&runs.base, &runs.next})
    window.insert(window.end(),
                  side->end() - std::min<std::ptrdiff_t>(std::ssize(*side), remembered_runs),
                  side->end());
  const auto found = creep_of(log_times(window, window.size()), std::log1p(threshold), sigmas);
  if (!found) return {};
  const auto roof_from = [&](size_t run) {
    return std::log(
        std::max(1.0, median({window[run]->roof, window[run + 1]->roof, window[run + 2]->roof})));
  };
  auto change =
      allowing_for_roof(found->change, roof_from(found->begin) - roof_from(window.size() - 3));
  change.creep_start = window[found->begin];
  return change;
}

}  // namespace

std::vector<run_change> changes_between_runs(const std::vector<const case_runs*>& cases,
                                             double threshold) {
  if (cases.empty()) return {};
  const auto has_history = [](const case_runs& runs) {
    return runs.base.size() >= suite_noise::least_runs;
  };
  std::vector<evidence> all;
  std::vector<std::vector<double>> histories;
  for (const auto* runs : cases) {
    auto& e = all.emplace_back(evidence{runs});
    add_side(e, runs->base, -1);
    add_side(e, runs->next, 1);
    if (has_history(*runs)) histories.push_back(log_times(runs->base, remembered_runs));
  }
  noise_model noise(all);
  const suite_noise suite(histories, all.size(), std::log1p(threshold));
  const double sigmas = student_t(1 - 0.05 / static_cast<double>(all.size()), 1000);
  std::vector<run_change> changes;
  size_t history = 0;
  for (const auto& e : all) {
    const auto& runs = *e.runs;
    const double reach = has_history(runs) ? 0 : noise.reach(e);
    auto& change = changes.emplace_back(allowing_for_roof(
        has_history(runs) ? suite.change(history++, log_times(runs.next, remembered_runs),
                                         runs.next.back()->error)
                          : interval{e.change, e.change - reach, e.change + reach},
        e.drift));
    if (!has_history(runs) || judge(change.ratio, threshold) == verdict::slower) continue;
    const auto creep = creep_in(runs, threshold, sigmas);
    if (creep && judge(creep->ratio, threshold) == verdict::slower) change = *creep;
  }
  return changes;
}

}  // namespace rafter
