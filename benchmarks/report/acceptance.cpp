#include "rafter/benchmarks/report/acceptance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <set>
#include <thread>

#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/report/rules.hpp"
#include "rafter/benchmarks/report/suite_list.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

/// By family and then by problem, the fastest variant's rate.
using node_rates = std::map<std::string, std::map<std::string, double>>;

struct measured_file {
  std::vector<std::pair<std::string, node_rates>> nodes;  ///< With their hosts.
  broken_rules broken;
  std::string device, release;
  bool is_suite = false;
};

/// A host's ranks work together, so the slowest of them gives its time.
double rate_on(const case_result& c, const std::vector<size_t>& ranks, size_t of_all) {
  std::vector<double> times;
  times.reserve(c.repetitions.size());
  for (const auto& sample : c.repetitions) {
    double slowest = sample.rank_seconds.empty() ? sample.seconds : 0;
    for (size_t i = 0; i < ranks.size() && !sample.rank_seconds.empty(); ++i)
      slowest = std::max(slowest, sample.rank_seconds[ranks[i]]);
    times.push_back(slowest);
  }
  const auto& first = c.repetitions.front();
  const double items = first.values.at(metric::items_per_second) * first.seconds *
                       static_cast<double>(ranks.size()) / static_cast<double>(of_all);
  return (c.family == "latency" ? 1 : items) / median(times);
}

measured_file read_nodes(const std::string& path, bool only_listed) {
  const auto run = read_result(path);
  if (run.predicted || run.profile)
    throw input_error(fmt::format("{} is a {}, and not a result of 'rafter run'", path,
                                  run.predicted ? "prediction" : "profile"));
  const size_t p = offered_platform(run);
  const platform& on = run.platforms[p];
  measured_file file{{},
                     check_run(run, p, on.facts.peak_bytes_per_second),
                     on.facts.name,
                     run.build.version + ' ' + run.build.commit,
                     run.suite.has_value()};
  std::map<std::string, std::vector<size_t>> hosts;
  for (size_t r = 0; r < on.ranks.size(); ++r) hosts[on.ranks[r].host].push_back(r);
  if (hosts.empty()) hosts[on.host] = {0};
  for (const auto& host : hosts) file.nodes.emplace_back(host.first, node_rates());
  for (const auto* c : cases_of(run, p)) {
    if (c->repetitions.empty() || c->has_site() || ((only_listed || run.suite) && !is_listed(*c)))
      continue;
    const auto problem = problem_name(*c);
    auto node = file.nodes.begin();
    for (const auto& host : hosts) {
      double& best = node++->second[c->family][problem];
      best = std::max(best, rate_on(*c, host.second, std::max<size_t>(1, on.ranks.size())));
    }
  }
  return file;
}

/// The median over its nodes, in the problems that a score covers.
node_rates offered_rates(const measured_file& offer) {
  node_rates rates = offer.nodes.front().second;
  for (auto& [family, problems] : rates) {
    for (auto& [name, rate] : problems) {
      std::vector<double> all;
      all.reserve(offer.nodes.size());
      for (const auto& node : offer.nodes) all.push_back(node.second.at(family).at(name));
      rate = median(all);
    }
  }
  rates["latency"].erase("latency/launch");
  if (rates["latency"].empty()) rates.erase("latency");
  return rates;
}

void compare_node(const node_rates& offered, const node_rates& own, judged_node& node) {
  double sum = 0;
  std::vector<std::string> missing;
  for (const auto& [family, problems] : offered) {
    for (const auto& [name, rate] : problems) {
      if (!own.contains(family) || !own.at(family).contains(name)) {
        missing.push_back(name);
        continue;
      }
      const double ratio = own.at(family).at(name) / rate;
      sum += std::log(ratio) / static_cast<double>(problems.size() * offered.size());
      if (name.starts_with("stream/triad"))
        node.triad_ratio = std::min(ratio, node.triad_ratio.value_or(ratio));
    }
  }
  if (missing.empty()) {
    node.ratio = std::exp(sum);
  } else {
    node.faults.push_back(fmt::format("it lacks {} of the offer's problems, such as {}",
                                      missing.size(), missing.front()));
  }
}

/// The furthest from the mean goes first, so that one slow node does not condemn the others.
void require_agreement(acceptance& result) {
  std::vector<judged_node*> left;
  std::vector<double> ratios;
  for (auto& node : result.nodes) {
    if (node.ratio) ratios.push_back(*node.ratio);
    if (node.faults.empty()) left.push_back(&node);
  }
  if (ratios.empty()) return;
  result.mean = mean(ratios);
  for (const double ratio : ratios)
    result.spread = std::max(result.spread, std::abs(ratio / result.mean - 1));

  const auto ratio_of = [](const judged_node* node) { return node->ratio.value_or(0); };
  std::ranges::stable_sort(left, {}, ratio_of);
  double sum = 0;
  for (const auto* node : left) sum += ratio_of(node);
  for (auto low = left.begin(), end = left.end(); end - low > 1;) {
    const double centre = sum / static_cast<double>(end - low);
    const double below = 1 - ratio_of(*low) / centre, above = ratio_of(end[-1]) / centre - 1;
    if (std::max(below, above) <= result.limits.spread) break;
    // Of two, it is the slower that is named.
    const bool slow = below + 1e-9 >= above;
    judged_node* const node = slow ? *low++ : *--end;
    node->faults.push_back(fmt::format("its score is {:.1f}% {} the nodes' mean",
                                       100 * (slow ? below : above), slow ? "below" : "above"));
    sum -= ratio_of(node);
  }
}

/// A busy or noisy node is only slower. These could make one look faster than it is.
bool voids_figures(const std::string& rule) {
  return std::ranges::any_of(std::array{"Sizes:", "Rates:", "Result:"},
                             [&](const char* topic) { return rule.starts_with(topic); });
}

}  // namespace

bool acceptance::accepted() const {
  return std::ranges::all_of(nodes, [](const auto& node) { return node.faults.empty(); });
}

acceptance judge_delivery(const std::string& offer, const std::vector<std::string>& delivered,
                          const acceptance_limits& limits) {
  const auto bid = read_nodes(offer, false);
  const auto offered = offered_rates(bid);
  if (offered.empty()) throw input_error(offer + " has no case that a score covers");

  // A file takes far longer to read than to judge.
  std::vector<measured_file> files(delivered.size());
  const size_t readers = std::clamp<size_t>(std::thread::hardware_concurrency(), 1, 8);
  std::vector<std::future<void>> tasks;
  tasks.reserve(readers);
  for (size_t first = 0; first < readers; ++first) {
    tasks.push_back(std::async(std::launch::async, [&, first] {
      for (size_t i = first; i < files.size(); i += readers)
        files[i] = read_nodes(delivered[i], bid.is_suite);
    }));
  }
  for (auto& task : tasks) task.get();

  acceptance result{offer, limits};
  std::map<std::string, std::vector<std::string>> remarks;
  for (size_t i = 0; i < files.size(); ++i) {
    std::vector<std::string> faults;
    for (const auto& [rule, example] : files[i].broken) {
      const bool like_offer = bid.broken.contains(rule) && !rule.starts_with("Result:");
      if (voids_figures(rule) && !like_offer) {
        faults.push_back("its run broke a rule (" + rule + ")");
      } else if (!like_offer) {
        remarks[rule].push_back(delivered[i]);
      }
    }
    if (files[i].device != bid.device)
      remarks["The device is not the offer's " + bid.device].push_back(delivered[i]);
    if (files[i].release != bid.release)
      remarks["The release is not the offer's " + bid.release].push_back(delivered[i]);
    for (const auto& [host, rates] : files[i].nodes) {
      auto& node = result.nodes.emplace_back(judged_node{host, delivered[i], {}, {}, faults});
      compare_node(offered, rates, node);
      for (const auto& [what, ratio] :
           {std::pair{"score", node.ratio}, {"triad", node.triad_ratio}}) {
        if (ratio && *ratio < 1 - limits.tolerance)
          node.faults.push_back(
              fmt::format("its {} is {:.1f}% below the offer's", what, 100 * (1 - *ratio)));
      }
    }
  }
  require_agreement(result);
  for (const auto& broken : bid.broken) {
    if (bid.is_suite)
      result.warnings.push_back("The offer's own run broke a rule (" + broken.first + ").");
  }
  for (const auto& [remark, names] : remarks)
    result.warnings.push_back(
        fmt::format("{}, in {}{}.", remark, names.front(),
                    names.size() > 1 ? " and " + counted(names.size() - 1, "more file") : ""));
  return result;
}

}  // namespace rafter
