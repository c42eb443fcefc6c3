#include "rafter/benchmarks/ranks/synchronised.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <tuple>

#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/host/topology.hpp"

namespace rafter {
namespace {

class synchronised_backend final : public backend {
 public:
  synchronised_backend(const ranks& world, std::unique_ptr<backend> device, machine common)
      : world_(world), device_(std::move(device)), common_(std::move(common)) {}

  const machine& facts() const override { return common_; }
  placement threads() const override { return device_->threads(); }
  machine facts_at(const site& where) const override {
    if (where == site()) return common_;
    const machine part = device_->facts_at(where);
    machine m = common_;
    m.units = part.units;
    m.memory_bytes = std::min(m.memory_bytes, part.memory_bytes / m.sharers);
    for (size_t i = 0; i < std::min(m.caches.size(), part.caches.size()); ++i) {
      if (part.caches[i].bytes < m.caches[i].bytes) m.caches[i] = part.caches[i];
    }
    return m;
  }
  void move_to(const site& where) const override { device_->move_to(where); }
  void fence() const override { device_->fence(); }
  void line_up() const override { world_.barrier(); }
  double slowest(double seconds) const override { return world_.largest(seconds); }
  std::vector<variant> bandwidth_probes() const override { return device_->bandwidth_probes(); }
  std::vector<meter> meters() const override { return device_->meters(); }
  flop_probe compute_probe(int element_bytes) const override {
    return device_->compute_probe(element_bytes);
  }

 private:
  const ranks& world_;
  std::unique_ptr<backend> device_;
  machine common_;
};

/// The ranks on this node, this one included, that use any of these parts.
int users_of(const ranks& world, const std::vector<int64_t>& parts) {
  const auto all = world.gather(std::vector<double>(parts.begin(), parts.end()));
  int users = 0;
  for (int r = 0; r < world.size(); ++r)
    users += world.shares_node(r) &&
                     std::ranges::find_first_of(all[r], all[world.rank()]) != all[r].end()
                 ? 1
                 : 0;
  return std::max(1, users);
}

std::vector<platform> every_platform(const ranks& world, const platform& own) {
  std::vector<platform> all;
  for (auto& text : world.gather(to_json({.platforms = {own}}))) {
    all.push_back(parse_result({"another rank", std::move(text)}).platforms.front());
  }
  return all;
}

}  // namespace

start_options share_node(const ranks& world, start_options options) {
  if (world.size() == 1) return options;
  const auto sets = world.gather(allowed_cpus());
  int place = 0;
  int alike = 0;
  options.node_ranks = 0;
  for (int r = 0; r < world.size(); ++r) {
    if (!world.shares_node(r)) continue;
    if (r == world.rank())
      std::tie(options.node_rank, place) = std::pair(options.node_ranks, alike);
    ++options.node_ranks;
    alike += sets[r] == sets[world.rank()] ? 1 : 0;
  }
  confine_to_share(place, alike);
  return options;
}

std::unique_ptr<backend> synchronise(const ranks& world, std::unique_ptr<backend> device,
                                     platform& own) {
  if (world.size() == 1) return device;
  machine& m = own.facts;
  const placement where = device->threads();
  const int on_same_cores = users_of(world, where.cores);
  if (on_same_cores > 1) own.labels.emplace_back("shared_cores");
  m.sharers = m.gpu ? on_same_cores : world.on_this_node();
  m.memory_bytes /= m.sharers;
  m.caches.back().bytes /= users_of(world, m.gpu ? where.cores : where.last_caches);

  machine common = m;
  const auto all = every_platform(world, own);
  common.caches = all.front().facts.caches;
  common.sharers = static_cast<int>(world.largest(m.sharers));
  for (const auto& p : all)
    common.memory_bytes = std::min(common.memory_bytes, p.facts.memory_bytes);
  return std::make_unique<synchronised_backend>(world, std::move(device), common);
}

platform gather_platform(const ranks& world, const platform& own) {
  if (world.size() == 1) return own;
  auto all = combine_ranks(every_platform(world, own));
  // The result format, in which they travel, does not hold this.
  all.facts.streaming_stores = own.facts.streaming_stores;
  all.facts.vector_bytes = own.facts.vector_bytes;
  return all;
}

counters gather_metrics(const ranks& world, const counters& own) {
  if (world.size() == 1) return own;
  // They travel in the order of the table, since ranks may have different meters.
  std::vector<double> values;
  for (const auto& m : metric_table())
    values.push_back(own.contains(m.name) ? own.at(m.name) : NAN);
  std::vector<counters> each;
  for (const auto& theirs : world.gather(values)) {
    auto& named = each.emplace_back();
    for (size_t i = 0; i < values.size(); ++i) {
      if (!std::isnan(theirs.at(i))) named[metric_table()[i].name] = theirs[i];
    }
  }
  return combine_ranks(each);
}

bool interrupted(const ranks& world) {
  const auto signal = static_cast<int>(world.largest(interruption()));
  if (signal != 0 && interruption() == 0) std::raise(signal);
  return signal != 0;
}

}  // namespace rafter
