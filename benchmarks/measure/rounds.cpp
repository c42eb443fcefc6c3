#include "rafter/benchmarks/measure/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "rafter/benchmarks/core/family.hpp"
#include "rafter/benchmarks/core/sustained.hpp"
#include "rafter/benchmarks/host/system.hpp"
#include "rafter/benchmarks/measure/case_record.hpp"
#include "rafter/benchmarks/measure/devices.hpp"
#include "rafter/benchmarks/measure/in_core.hpp"
#include "rafter/benchmarks/ranks/synchronised.hpp"
#include "rafter/benchmarks/select/procurement.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

constexpr double noisy_spread = 0.1;
/// What the probe left in the caches is a negligible part of a longer launch.
constexpr double needs_no_warming = 0.05;

struct timed_case {
  const variant& source;
  const problem& task;
  std::string storage;
  case_result result;
  work done;
  std::unique_ptr<instance> data;
  int64_t launches = 0;
  double last_seconds = 0;
  int64_t page_bytes = 0;  ///< Where it decides the figure.
  std::unique_ptr<in_core_probe> in_core = nullptr;
  std::optional<double> watts = std::nullopt;
  double watts_until = 0;  ///< The time at which they are measured again.
};

/// A probe may fail late, and a case has a metric only if all its samples do.
void drop_partial_metrics(std::vector<repetition>& samples) {
  std::map<std::string, size_t> counts;
  for (const auto& sample : samples) {
    for (const auto& value : sample.values) ++counts[value.first];
  }
  for (auto& sample : samples)
    std::erase_if(sample.values, [&](const auto& v) { return counts[v.first] < samples.size(); });
}

struct round_timer {
  const ranks& world;
  const backend& device;
  const platform& on;
  roof_sampler& roofs;
  power_meter& power;
  const sampling_plan& sampling;
  std::function<void(const std::string&)> announce;
  std::vector<meter> meters = device.meters();
  double common_seconds = 0;  ///< Of the first case in the latest problem's first group.
  stopwatch clock{};
  double visit_until = 0;  ///< In a run for a duration, when the next group has its turn.

  /// The same on every rank.
  double elapsed() const { return world.largest(clock.seconds()); }

  void prepare(timed_case& one, const instance* owner) const {
    one.result.footprint_bytes *= world.size();
    const auto attempt = [&](const auto& step) {
      try {
        step();
      } catch (const std::exception& failure) {
        one.result.error = failure.what();
      }
      one.result.error = world.first_error(one.result.error);
      return !one.result.error;
    };
    // A verification may wait for every rank, so none starts unless all have their data.
    if (!attempt([&] { one.data = make_at_site(device, one.source, one.task, owner); })) return;
    attempt([&] {
      one.result.error = verify_at_site(device, *one.data, one.task.where);
      if (const auto arrays = one.data->host_arrays();
          one.source.description->reports_pages && !arrays.empty())
        one.page_bytes = page_bytes_at(arrays.front().data());
      // Ranks may have other caches, and would then disagree on what to time.
      const auto small = plan_in_core(one.source, one.task, device.facts_at(one.task.where));
      if (small && world.size() == 1 && sampling.duration_seconds == 0 && !one.result.error)
        one.in_core = std::make_unique<in_core_probe>(device, one.source, *small);
    });
  }

  /// Verifies each case and takes its first sample, until a signal comes.
  std::vector<timed_case> first_round(const turn_group& group) const {
    std::vector<timed_case> cases;
    std::map<std::string, const instance*> owners;
    for (const auto* c : group.cases) {
      if (interrupted(world)) return cases;
      announce(c->source->name);
      timed_case one{*c->source->source, c->task, c->storage(),
                     describe_case(*c->source, c->task, device.facts()),
                     count_work(c->task, device.facts())};
      auto& owner = owners[one.storage];
      prepare(one, owner);
      // A signal may have cut the verification short, so its verdict means nothing.
      if (interrupted(world)) return cases;
      if (one.data) owner = one.data.get();
      // Verifying a large group takes longer than several rounds, which a signal would waste.
      add_sample(cases.emplace_back(std::move(one)));
    }
    // A wrong case may have left its NaNs in the arrays that it shares.
    if (std::ranges::none_of(cases, [](const auto& one) { return one.result.error.has_value(); }))
      return cases;
    for (auto& one : cases) {
      if (one.result.error || interrupted(world)) continue;
      const auto wrong = world.first_error(verify_at_site(device, *one.data, one.task.where));
      if (!interrupted(world)) one.result.error = wrong;
    }
    return cases;
  }

  static void add_in_core(timed_case& one, counters& values) {
    try {
      values[metric::in_core_seconds] = one.in_core->seconds();
    } catch (const std::runtime_error&) {
      // The small grids get many more calls than the case, which they say nothing against.
      one.in_core.reset();
    }
  }

  repetition take_sample(timed_case& one) const {
    if (one.launches == 0) one.launches = sampling.launches.value_or(0);
    if (one.launches == 0) {
      device.move_to(one.task.where);
      one.launches = choose_batch(device, *one.data, sampling.batch_seconds);
    }
    if (interrupted(world)) return {};
    roofs.refresh();
    // The roof is that of the whole device.
    device.move_to({});
    const double roof_now = roofs.sample_memory();
    device.move_to(one.task.where);
    if (one.last_seconds < needs_no_warming) one.data->run();
    const timing taken = time_batch(device, *one.data, one.launches, meters);
    one.last_seconds = taken.seconds;
    one.result.batch = taken.calls;

    auto own = with_counters(taken.seconds, roof_now, one.task, one.done, on);
    if (one.page_bytes > 0) own.values[metric::page_bytes] = static_cast<double>(one.page_bytes);
    const double now = elapsed();
    if (sampling.duration_seconds > 0) own.values[metric::elapsed_seconds] = now;
    if (now >= one.watts_until) {
      const double launch_seconds = taken.own_seconds * taken.calls / one.launches;
      if (const auto watts = power.watts(*one.data, launch_seconds)) one.watts = watts;
      one.watts_until = sampling.duration_seconds > 0 ? now + 30 : INFINITY;
    }
    if (one.watts)
      own.values[metric::joules] = own.amounts[metric::watts] = *one.watts * taken.seconds;
    own.values.merge(one.data->own_metrics());
    if (one.in_core) add_in_core(one, own.values);
    for (const auto& [name, amount] : taken.metered)
      (metric_named(name).samples == over_samples::rate ? own.amounts : own.values)[name] = amount;
    for (const auto& [name, amount] : own.amounts) own.values[name] = amount / taken.seconds;
    repetition all{taken.seconds, gather_metrics(world, own.values)};
    if (all.values.contains(metric::joules) && all.values.contains(metric::useful_bytes))
      all.values[metric::bytes_per_joule] =
          all.values.at(metric::useful_bytes) / all.values.at(metric::joules);
    if (world.size() == 1) return all;
    // More ranks make no single access faster.
    if (all.values.contains(metric::latency_seconds))
      all.values[metric::items_per_second] = 1 / all.values.at(metric::latency_seconds);
    // Ranks that wait for each other have no speed of their own.
    for (const auto& seconds :
         world.gather(std::vector{one.data->waits_for_ranks() ? taken.seconds : taken.own_seconds}))
      all.rank_seconds.push_back(seconds.front());
    return all;
  }

  /// Returns false, and adds nothing, if a signal has come.
  bool add_sample(timed_case& one) const {
    if (interrupted(world)) return false;
    if (one.result.error) return true;
    repetition taken;
    try {
      taken = take_sample(one);
    } catch (const std::exception& failure) {
      // The other ranks are already waiting at the next barrier.
      if (world.size() > 1) throw;
      one.result.error = failure.what();
    }
    if (interrupted(world)) return false;
    if (!one.result.error) one.result.repetitions.push_back(std::move(taken));
    return true;
  }

  /// Whether the timing spoiled any data, which is from now on reset for every sample.
  bool any_spoiled(std::vector<timed_case>& cases) const {
    bool any = false;
    for (auto& one : cases) {
      if (one.result.error || interrupted(world)) continue;
      try {
        any = one.data->spoiled(true) || any;
      } catch (const std::runtime_error& failure) {
        one.result.error = failure.what();
      }
      one.result.error = world.first_error(one.result.error);
    }
    return world.largest(any ? 1 : 0) > 0;
  }

  /// After a signal there is no time to take those samples again.
  void drop_spoiled(std::vector<timed_case>& cases) const {
    std::map<std::string, bool> spoiled;
    for (auto& one : cases) {
      if (one.result.error) continue;
      const auto [entry, is_new] = spoiled.emplace(one.storage, true);
      if (is_new) {
        try {
          entry->second = one.data->spoiled(true);
        } catch (const std::runtime_error&) {
          // A verification that was cut short may have caused it, so this is no failure.
          entry->second = true;
        }
        entry->second = world.largest(entry->second ? 1 : 0) > 0;
      }
      if (entry->second) one.result.repetitions.clear();
    }
  }

  /// Adds rounds until there are enough, or a signal comes.
  void take_turns(std::vector<timed_case>& cases) const {
    std::vector<size_t> order(cases.size());
    std::iota(order.begin(), order.end(), 0);
    // No case always follows the same one, and all ranks draw the same orders.
    std::mt19937 random(1);
    size_t rounds = 0;
    for (const auto& one : cases) rounds = std::max(rounds, one.result.repetitions.size());
    for (; rounds < static_cast<size_t>(sampling.repetitions); ++rounds) {
      std::shuffle(order.begin(), order.end(), random);
      for (const size_t i : order) {
        if (add_sample(cases[i])) continue;
        // The cases' medians must be of the same stretch of time.
        for (auto& one : cases) {
          if (one.result.repetitions.size() > rounds) one.result.repetitions.pop_back();
        }
        return;
      }
    }
  }

  /// Adds rounds until the visit ends, or a signal comes.
  void keep_going(std::vector<timed_case>& cases) const {
    const auto works = [](const timed_case& one) { return !one.result.error; };
    while (elapsed() < visit_until && std::ranges::any_of(cases, works)) {
      for (auto& one : cases) {
        if (!add_sample(one)) return;
        if (one.result.repetitions.size() >= 1000)
          condense(one.result.repetitions, sampling.duration_seconds);
      }
    }
  }

  /// Times a later group again, until the machine is as fast as it was for the first.
  void match_first_group(std::vector<timed_case>& cases) const {
    std::vector<std::vector<repetition>> closest(cases.size());
    double least = INFINITY;
    for (int attempt = 0; attempt < 3 && least > 0.03; ++attempt) {
      for (auto& one : cases) {
        if (attempt > 0) one.result.repetitions.clear();
      }
      take_turns(cases);
      const case_result& control = cases[0].result;
      if (control.error) return;
      if (control.repetitions.empty() || (attempt > 0 && interrupted(world))) break;
      const double drift = std::abs(std::log(median(control.times()) / common_seconds));
      if (drift >= least) continue;
      least = drift;
      for (size_t i = 0; i < cases.size(); ++i) closest[i] = cases[i].result.repetitions;
    }
    for (size_t i = 0; i < cases.size(); ++i) {
      cases[i].result.repetitions = closest[i];
      cases[i].result.group_drift = closest[i].empty() ? 0 : least;
    }
  }

  void measure(const turn_group& group, std::map<size_t, case_result>& results) {
    auto cases = first_round(group);
    if (cases.empty()) return;
    const bool lasts = sampling.duration_seconds > 0;
    const bool controlled = group.repeats_first && common_seconds > 0 && !lasts;
    for (;;) {
      lasts ? keep_going(cases) : controlled ? match_first_group(cases) : take_turns(cases);
      if (!any_spoiled(cases)) break;
      for (auto& one : cases) {
        one.result.repetitions.clear();
        one.watts_until = 0;
        if (lasts) add_sample(one);
      }
    }
    if (interrupted(world)) drop_spoiled(cases);
    const case_result& first = cases[0].result;
    if (!group.repeats_first && !group.apart)
      common_seconds = first.error || first.repetitions.empty() ? 0 : median(first.times());

    for (size_t i = group.repeats_first ? 1 : 0; i < cases.size(); ++i) {
      if (!cases[i].result.error && cases[i].result.repetitions.empty()) continue;
      auto& result = results[group.cases[i]->place];
      // A run for a duration has been here before.
      if (result.error) continue;
      const auto earlier = std::exchange(result, cases[i].result).repetitions;
      result.repetitions.insert(result.repetitions.begin(), earlier.begin(), earlier.end());
      if (result.error) {
        result.repetitions.clear();
        continue;
      }
      if (lasts) condense(result.repetitions, sampling.duration_seconds);
      drop_partial_metrics(result.repetitions);
      const problem& task = cases[i].task;
      if (!lasts && std::ssize(result.repetitions) < sampling.repetitions)
        result.labels.emplace_back("partial");
      if (result.has(metric::roofline_efficiency) && in_cache(task, device.facts_at(task.where)))
        result.labels.emplace_back("in_cache");
      if (is_scaled_down(*group.cases[i]->source, task, device.facts()))
        result.labels.emplace_back("scaled_down");
      if (spread(result.times()) > noisy_spread) result.labels.emplace_back("noisy");
      if (group.apart || group.repeats_first != controlled)
        result.labels.emplace_back("timed_apart");
    }
  }
};

}  // namespace

std::map<size_t, case_result> time_in_rounds(
    const ranks& world, const backend& device, const platform& on, roof_sampler& roofs,
    power_meter& power, const sampling_plan& sampling, const std::vector<turn_group>& groups,
    const std::function<void(size_t, const std::string&)>& announce) {
  std::map<size_t, case_result> results;
  round_timer timer{world, device, on, roofs, power, sampling, [&](const std::string& name) {
                      announce(results.size(), name);
                    }};
  // Groups do not fit in memory together, so each is visited many times.
  const double duration = sampling.duration_seconds;
  const auto count = static_cast<double>(groups.size());
  const double visit = count == 1 ? duration : std::min(30 / count, duration / (8 * count));
  const auto goes_on = [&] {
    return timer.elapsed() < duration && !interrupted(world) &&
           std::ranges::any_of(results, [](const auto& r) { return !r.second.error; });
  };
  for (bool first = true; first || goes_on(); first = false) {
    for (const auto& group : groups) {
      if (!first && !goes_on()) break;
      timer.visit_until = std::min(duration, timer.elapsed() + visit);
      timer.measure(group, results);
    }
  }
  return results;
}

}  // namespace rafter
