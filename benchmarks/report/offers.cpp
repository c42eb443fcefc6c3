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
  offer o{.platform = platform, .of_suite = on.ran_suite, .broken = check_offer(all, platform)};
  if (const auto* e = found.headline[platform]; e != nullptr && e->kernel == "stream/triad")
    o.triad = e->bytes_per_second.value_or(0) * on.multiple();
  for (const auto& problem : d.problems) {
    if (problem.listed && problem.kernel == "stream/triad" && problem.best.contains(platform))
      o.triad = problem.best.at(platform).bytes_per_second;
  }
  double watts = 0, share_with_watts = 0;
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
      // One thread's chase says nothing of the power under load.
      if (!best.watts || problem.family() == "latency") continue;
      watts += share * w.value * *best.watts;
      share_with_watts += share * w.value;
    }
  }
  // A model errs alike in all its problems, where the samples of a run do not.
  o.uncertainty = std::hypot(placement_noise,
                             on.kind == origin::predicted ? sum : std::sqrt(squares), on.drift / 2);
  if (on.kind == origin::measured && o.uncertainty > most_noise)
    o.broken.emplace("Noise: the score is uncertain by over 10%",
                     "repeat the run on an idle machine");
  if (on.kind != origin::predicted) o.uncertainty = std::min(o.uncertainty, 1.0);
  if (watts > 0) o.watts = watts / share_with_watts * on.multiple();
  o.watts_measured = o.watts.has_value();
  return o;
}

void settle_classes(const report_data& all, std::vector<offer>& offers) {
  const auto class_of = [&](const offer& o) {
    return o.broken.empty() ? 0 : all.platforms[o.platform].kind == origin::predicted ? 2 : 1;
  };
  int best = 2;
  for (const auto& o : offers) best = std::min(best, class_of(o));
  for (auto& o : offers) o.competes = class_of(o) == best;
}

/// Counters miss fans, disks and power supplies, so measured watts would beat stated ones unfairly.
void settle_watts(const report_data& all, decision& d) {
  const bool all_measured = std::ranges::all_of(
      d.offers, [](const offer& o) { return !o.competes || !o.score || o.watts_measured; });
  std::set<bool> origins;
  for (auto& o : d.offers) {
    if (const auto stated = all.platforms[o.platform].watts;
        stated && !(all_measured && o.watts_measured)) {
      o.watts = stated;
      o.watts_measured = false;
    }
    if (o.competes && o.score && o.watts) origins.insert(o.watts_measured);
  }
  if (origins.size() > 1)
    d.warnings.emplace_back(
        "Some watts were measured and others stated, which favours the measured ones. State them "
        "all with --machines.");
}

void add_costs(offer& o, const std::optional<double>& price, const decision_options& terms) {
  if (!o.score) return;
  if (o.watts) o.per_watt = *o.score / *o.watts;
  if (!price) return;
  o.per_price = *o.score / *price;
  if (terms.budget) {
    const double units = std::floor(*terms.budget / *price * (1 + 1e-12));
    o.units_in_budget = units;
    o.for_budget = *o.score * units;
  }
  if (terms.years && terms.price_per_kwh && o.watts) {
    const double cost = *price + *o.watts / 1000 * 8760 * *terms.years * *terms.price_per_kwh;
    o.lifetime_cost = cost;
    o.per_lifetime_cost = *o.score / cost;
  }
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
  std::ranges::stable_sort(offers, std::greater(), [](const offer& o) {
    return std::tuple(o.competes && o.score, o.score, o.triad);
  });
  for (size_t i = 0, leader = 0; i < offers.size() && offers[i].score && offers[i].competes; ++i) {
    if (!is_tie(offers[leader], offers[i],
                offers[leader].score.value_or(1) / offers[i].score.value_or(1)))
      leader = i;
    offers[i].rank = static_cast<int>(leader + 1);
    if (leader != i) offers[leader].tied = offers[i].tied = true;
  }
}

std::vector<std::string> sensitivity_of(const report_data& all, const decision& d,
                                        size_t baseline) {
  std::vector<std::string> found;
  for (const auto& by : criteria) {
    const auto leader = [&](const std::vector<weight>& weights) -> const offer& {
      return *std::ranges::max_element(d.offers, {}, [&](const offer& o) {
        return o.rank > 0 ? (o.*by.figure).value_or(0) / o.score.value_or(1) *
                                score_of(d, weights, o.platform, baseline)
                          : 0;
      });
    };
    const offer& winner = leader(d.weights);
    for (size_t i = 0; i < d.weights.size() && d.weights.size() > 1; ++i) {
      for (const double factor : {0.5, 2.0}) {
        auto weights = d.weights;
        weights[i].value *= factor;
        const offer& other = leader(weights);
        // One that is tied with the winner is no news.
        if (!is_tie(winner, other,
                    (winner.*by.figure).value_or(1) / (other.*by.figure).value_or(1)) &&
            &other != &winner)
          found.push_back(fmt::format(
              "{} leads{} if the weight of {} is {}.", all.platforms[other.platform].label,
              by.figure == &offer::score ? "" : std::string(" in the ") + by.words, weights[i].name,
              factor < 1 ? "halved" : "doubled"));
      }
    }
  }
  return found;
}

}  // namespace

std::vector<std::string> offer::rules_broken() const {
  std::vector<std::string> rules;
  rules.reserve(broken.size());
  for (const auto& entry : broken) rules.push_back(entry.first);
  return rules;
}

bool is_tie(const offer& a, const offer& b, double lead) {
  const double noise = std::hypot(a.uncertainty, b.uncertainty);
  // Runs of the suite on one machine differ by up to 5%, and a vendor's noise must not buy much
  // more.
  return std::log(lead) <= (a.of_suite && b.of_suite ? std::clamp(noise, 0.05, 0.07) : noise);
}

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
  decision d{.problems = rate_problems(all), .layout = choose_common_layout(all), .terms = options};
  d.weights = options.weights_file ? read_weights(*options.weights_file, all, d.problems)
                                   : default_weights(all, d.problems);
  const size_t asked = options.baseline ? platform_named(all, *options.baseline) : 0;
  for (size_t p = 0; p < all.platforms.size(); ++p) {
    if (all.platforms[p].kind != origin::table && !all.platforms[p].is_host_of_gpu)
      d.offers.push_back(offer_of(all, found, d, p));
  }
  settle_classes(all, d.offers);
  int merit = 0;
  for (const auto& o : d.offers) {
    const int own = options.baseline && o.platform == asked ? 3 : o.competes ? 2 : 1;
    if (!o.missing.empty() || d.weights.empty() || own <= merit) continue;
    merit = own;
    d.baseline = o.platform;
  }
  if (d.baseline && options.baseline && *d.baseline != asked)
    d.warnings.push_back(fmt::format("{} has no score, so the baseline is {}.",
                                     all.platforms[asked].label, all.platforms[*d.baseline].label));
  for (auto& o : d.offers) {
    if (d.baseline && o.missing.empty()) o.score = score_of(d, d.weights, o.platform, *d.baseline);
  }
  settle_watts(all, d);
  for (auto& o : d.offers) add_costs(o, all.platforms[o.platform].price, options);
  for (const auto& [asked_for, figure, lack] :
       {std::tuple{options.budget.has_value(), &offer::for_budget, "--budget needs prices"},
        {options.years.has_value(), &offer::per_lifetime_cost,
         "The lifetime cost needs prices and watts"}}) {
    if (asked_for &&
        std::ranges::none_of(d.offers, [f = figure](const offer& o) { return (o.*f).has_value(); }))
      d.warnings.push_back(std::string(lack) + ", which --machines gives.");
  }
  give_ranks(d.offers);
  if (d.baseline) d.sensitivity = sensitivity_of(all, d, *d.baseline);
  return d;
}

}  // namespace rafter
