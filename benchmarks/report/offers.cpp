#include "rafter/benchmarks/report/offers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

/// Of one machine, for where its data happens to lie in memory. Two then differ by 3%.
constexpr double placement_noise = 0.021;

double total_of(const std::vector<weight>& weights) {
  double sum = 0;
  for (const auto& w : weights) sum += w.value;
  return sum;
}

double score_of(const decision& d, const std::vector<weight>& weights, size_t platform,
                size_t baseline) {
  double sum = 0;
  for (const auto& w : weights)
    sum += w.value * std::log(relative_rate(d, w, platform, baseline).value_or(1));
  return std::exp(sum / total_of(weights));
}

offer offer_of(const report_data& all, const findings& found, const decision& d, size_t platform) {
  const auto& on = all.platforms[platform];
  offer o{.platform = platform, .rules_broken = broken_rules(all, platform)};
  if (const auto* e = found.headline[platform]; e != nullptr && e->kernel == "stream/triad")
    o.triad = e->bytes_per_second;
  double squares = 0;
  double sum = 0;
  for (const auto& w : d.weights) {
    for (const auto& [place, share] : w.shares) {
      const auto& problem = d.problems[place];
      if (!problem.best.contains(platform)) {
        o.missing.push_back(problem.name);
        continue;
      }
      const auto& best = problem.best.at(platform);
      const double error = 3 * best.noise * share * w.value / total_of(d.weights);
      squares += error * error;
      sum += error;
      o.is_bound = o.is_bound || best.is_bound;
    }
  }
  // A model errs alike in all its problems, where the samples of a run do not.
  o.uncertainty = std::hypot(placement_noise,
                             on.kind == origin::predicted ? sum : std::sqrt(squares), on.drift / 2);
  return o;
}

size_t platform_named(const report_data& all, const std::string& typed) {
  std::vector<std::string> labels;
  for (const auto& p : all.platforms) {
    const auto label = lower_case(p.label);
    if (label == lower_case(typed) || label == lower_case(typed) + std::string(predicted_mark))
      return labels.size();
    labels.push_back(p.label);
  }
  throw input_error(
      fmt::format("--baseline '{}' is not among the labels{}", typed, suggestion(typed, labels)));
}

/// An offer ties with the first of its group, so that a chain of small gaps is no tie.
void give_ranks(std::vector<offer>& offers) {
  std::ranges::stable_sort(offers, std::greater(),
                           [](const offer& o) { return std::pair(o.score, o.triad); });
  for (size_t i = 0, leader = 0; i < offers.size() && offers[i].score; ++i) {
    const double gap = std::log(offers[leader].score.value_or(1) / offers[i].score.value_or(1));
    if (gap > std::hypot(offers[leader].uncertainty, offers[i].uncertainty)) leader = i;
    offers[i].rank = static_cast<int>(leader + 1);
    if (leader != i) offers[leader].tied = offers[i].tied = true;
  }
}

std::vector<std::string> sensitivity_of(const report_data& all, const decision& d,
                                        size_t baseline) {
  std::vector<std::string> found;
  for (size_t i = 0; i < d.weights.size() && d.weights.size() > 1; ++i) {
    for (const double factor : {0.5, 2.0}) {
      auto weights = d.weights;
      weights[i].value *= factor;
      const auto& best = *std::ranges::max_element(d.offers, {}, [&](const offer& o) {
        return o.score ? score_of(d, weights, o.platform, baseline) : 0;
      });
      if (&best != d.offers.data())
        found.push_back(fmt::format("{} leads if the weight of {} is {}.",
                                    all.platforms[best.platform].label, weights[i].name,
                                    factor < 1 ? "halved" : "doubled"));
    }
  }
  return found;
}

}  // namespace

std::optional<double> relative_rate(const decision& d, const weight& w, size_t platform,
                                    size_t baseline) {
  double sum = 0;
  for (const auto& [place, share] : w.shares) {
    const auto& best = d.problems[place].best;
    if (!best.contains(platform) || !best.contains(baseline)) return std::nullopt;
    sum += share * std::log(best.at(platform).rate / best.at(baseline).rate);
  }
  return std::exp(sum);
}

decision decide(const report_data& all, const findings& found, const decision_options& options) {
  decision d{.problems = rate_problems(all), .layout = choose_common_layout(all)};
  d.weights = options.weights_file ? read_weights(*options.weights_file, all, d.problems)
                                   : default_weights(all, d.problems);
  const size_t asked = options.baseline ? platform_named(all, *options.baseline) : 0;
  for (size_t p = 0; p < all.platforms.size(); ++p) {
    if (all.platforms[p].kind == origin::table) continue;
    const auto& o = d.offers.emplace_back(offer_of(all, found, d, p));
    if (o.missing.empty() && !d.weights.empty() && (!d.baseline || p == asked)) d.baseline = p;
  }
  if (d.baseline && options.baseline && *d.baseline != asked)
    d.warnings.push_back(fmt::format("{} has no score, so the baseline is {}.",
                                     all.platforms[asked].label, all.platforms[*d.baseline].label));
  for (auto& o : d.offers) {
    if (!d.baseline || !o.missing.empty()) continue;
    const auto& on = all.platforms[o.platform];
    const double score = score_of(d, d.weights, o.platform, *d.baseline);
    const double whole = score * on.devices.value_or(on.ranks) / on.ranks;
    o.score = score;
    if (on.price) o.per_price = whole / *on.price;
    if (on.watts) o.per_watt = whole / *on.watts;
  }
  give_ranks(d.offers);
  if (d.baseline) d.sensitivity = sensitivity_of(all, d, *d.baseline);
  return d;
}

}  // namespace rafter
