#include "rafter/benchmarks/measure/bench.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "rafter/benchmarks/core/family.hpp"
#include "rafter/benchmarks/host/system.hpp"
#include "rafter/benchmarks/measure/case_record.hpp"
#include "rafter/benchmarks/measure/lockstep.hpp"
#include "rafter/benchmarks/measure/placed_instance.hpp"
#include "rafter/benchmarks/select/procurement.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

constexpr double noisy_spread = 0.1;
/// What the probe left in the caches is a negligible part of a longer launch.
constexpr double needs_no_warming = 0.05;

}  // namespace

struct bench::runner {
  const variant& source;
  const problem& task;
  std::string storage;
  case_result result;
  std::unique_ptr<instance> data;
  work done;
  int64_t launches = 0;
  double last_seconds = 0;
  int64_t page_bytes = 0;  ///< Where it decides the figure.
};

void bench::prepare(runner& r, const instance* owner) const {
  const machine& m = device_.facts();
  r.done = count_work(r.task, m);
  for (double* amount : {&r.done.items, &r.done.useful_bytes, &r.done.touched_bytes,
                         &r.done.moved_bytes, &r.done.flops})
    *amount *= world_.size();
  r.result.footprint_bytes *= world_.size();
  try {
    r.data = make_at_site(device_, r.source, r.task, owner);
    r.result.error = verify_at_site(device_, *r.data, r.task.where);
    if (const auto arrays = r.data->host_arrays();
        r.source.description->reports_pages && !arrays.empty())
      r.page_bytes = page_bytes_at(arrays.front().data());
  } catch (const std::exception& failure) {
    r.result.error = failure.what();
  }
  r.result.error = world_.first_error(r.result.error);
}

std::vector<bench::runner> bench::first_round(
    const turn_group& group, const std::function<void(const std::string&)>& announce) const {
  std::vector<runner> runners;
  std::map<std::string, const instance*> owners;
  for (const auto* c : group.cases) {
    if (interrupted(world_)) return runners;
    announce(c->source->name);
    runner r{*c->source->source, c->task, c->storage(),
             describe_case(*c->source, c->task, device_.facts())};
    auto& owner = owners[r.storage];
    prepare(r, owner);
    // A signal may have cut the verification short, so its verdict means nothing.
    if (interrupted(world_)) return runners;
    if (r.data) owner = r.data.get();
    // Verifying a large group takes longer than several rounds, and a signal should not waste that.
    add_sample(runners.emplace_back(std::move(r)));
  }
  // A wrong case may have left its NaNs in the arrays that it shares.
  if (std::ranges::none_of(runners, [](const auto& r) { return r.result.error.has_value(); }))
    return runners;
  for (auto& r : runners) {
    if (r.result.error || interrupted(world_)) continue;
    const auto wrong = world_.first_error(verify_at_site(device_, *r.data, r.task.where));
    if (!interrupted(world_)) r.result.error = wrong;
  }
  return runners;
}

sample bench::take(runner& r) const {
  try {
    if (r.launches == 0) r.launches = sampling_.launches.value_or(0);
    if (r.launches == 0) {
      device_.move_to(r.task.where);
      r.launches = choose_batch(device_, *r.data, sampling_.batch_seconds);
    }
    if (interrupted(world_)) return {1};
    roofs_.refresh();
    // The roof is that of the whole device.
    device_.move_to({});
    const double roof_now = roofs_.sample_memory() * world_.size();
    device_.move_to(r.task.where);
    if (r.last_seconds < needs_no_warming) r.data->run();
    const timing taken = time_batch(device_, *r.data, r.launches);
    r.last_seconds = taken.seconds;
    r.result.batch = taken.calls;
    auto s = with_counters(taken.seconds, roof_now, r.task, r.done, on_);
    if (r.page_bytes > 0) s.values["page_bytes"] = static_cast<double>(r.page_bytes);
    if (world_.size() > 1) s.rank_seconds = world_.gather(taken.own_seconds);
    return s;
  } catch (const std::exception& failure) {
    // The other ranks are already waiting at the next barrier.
    if (world_.size() > 1) throw;
    r.result.error = failure.what();
    return {1};
  }
}

bool bench::add_sample(runner& r) const {
  if (interrupted(world_)) return false;
  if (r.result.error) return true;
  auto taken = take_sample(r.result.name, [&] { return take(r); });
  if (interrupted(world_)) return false;
  if (!r.result.error) r.result.repetitions.push_back(std::move(taken));
  return true;
}

bool bench::any_spoiled(std::vector<runner>& runners) const {
  bool any = false;
  for (auto& r : runners) {
    if (r.result.error || interrupted(world_)) continue;
    try {
      any = r.data->spoiled(true) || any;
    } catch (const std::runtime_error& failure) {
      r.result.error = failure.what();
    }
    r.result.error = world_.first_error(r.result.error);
  }
  return world_.largest(any ? 1 : 0) > 0;
}

void bench::drop_spoiled(std::vector<runner>& runners) const {
  std::map<std::string, bool> spoiled;
  for (auto& r : runners) {
    if (r.result.error) continue;
    const auto [entry, is_new] = spoiled.emplace(r.storage, true);
    if (is_new) {
      try {
        entry->second = r.data->spoiled(true);
      } catch (const std::runtime_error&) {
        // A verification that was cut short may have caused it, so this is no failure.
        entry->second = true;
      }
      entry->second = world_.largest(entry->second ? 1 : 0) > 0;
    }
    if (entry->second) r.result.repetitions.clear();
  }
}

void bench::take_turns(std::vector<runner>& runners) const {
  std::vector<size_t> order(runners.size());
  std::iota(order.begin(), order.end(), 0);
  // No case always follows the same one, and all ranks draw the same orders.
  std::mt19937 random(1);
  size_t rounds = 0;
  for (const auto& r : runners) rounds = std::max(rounds, r.result.repetitions.size());
  for (; rounds < static_cast<size_t>(sampling_.repetitions); ++rounds) {
    std::shuffle(order.begin(), order.end(), random);
    for (const size_t i : order) {
      if (add_sample(runners[i])) continue;
      // The cases' medians must be of the same stretch of time.
      for (auto& r : runners) {
        if (r.result.repetitions.size() > rounds) r.result.repetitions.pop_back();
      }
      return;
    }
  }
}

void bench::match_first_group(std::vector<runner>& runners) const {
  std::vector<std::vector<repetition>> closest(runners.size());
  double least = INFINITY;
  for (int attempt = 0; attempt < 3 && least > 0.03; ++attempt) {
    for (auto& r : runners) {
      if (attempt > 0) r.result.repetitions.clear();
    }
    take_turns(runners);
    const case_result& control = runners[0].result;
    if (control.error) return;
    if (control.repetitions.empty() || (attempt > 0 && interrupted(world_))) break;
    const double drift = std::abs(std::log(median(control.times()) / common_seconds_));
    if (drift >= least) continue;
    least = drift;
    for (size_t i = 0; i < runners.size(); ++i) closest[i] = runners[i].result.repetitions;
  }
  for (size_t i = 0; i < runners.size(); ++i) {
    runners[i].result.repetitions = closest[i];
    runners[i].result.group_drift = closest[i].empty() ? 0 : least;
  }
}

std::map<size_t, case_result> bench::measure(
    const turn_group& group, const std::function<void(const std::string&)>& announce) {
  auto runners = first_round(group, announce);
  if (runners.empty()) return {};
  const bool controlled = group.repeats_first && common_seconds_ > 0;
  for (;;) {
    controlled ? match_first_group(runners) : take_turns(runners);
    if (!any_spoiled(runners)) break;
    for (auto& r : runners) r.result.repetitions.clear();
  }
  if (interrupted(world_)) drop_spoiled(runners);
  const case_result& first = runners[0].result;
  if (!group.repeats_first && !group.apart)
    common_seconds_ = first.error || first.repetitions.empty() ? 0 : median(first.times());

  std::map<size_t, case_result> results;
  for (size_t i = group.repeats_first ? 1 : 0; i < runners.size(); ++i) {
    if (!runners[i].result.error && runners[i].result.repetitions.empty()) continue;
    auto& result = results[group.cases[i]->place] = runners[i].result;
    if (result.error) {
      result.repetitions.clear();
      continue;
    }
    const problem& task = runners[i].task;
    if (std::ssize(result.repetitions) < sampling_.repetitions)
      result.labels.emplace_back("partial");
    if (result.has("roofline_efficiency") && in_cache(task, device_.facts_at(task.where)))
      result.labels.emplace_back("in_cache");
    if (is_scaled_down(*group.cases[i]->source, task, device_.facts()))
      result.labels.emplace_back("scaled_down");
    if (spread(result.times()) > noisy_spread) result.labels.emplace_back("noisy");
    if (group.apart || group.repeats_first != controlled) result.labels.emplace_back("timed_apart");
    result.labels.insert(result.labels.end(), on_.labels.begin(), on_.labels.end());
  }
  return results;
}

}  // namespace rafter
