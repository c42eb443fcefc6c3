#pragma once

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "examples.hpp"
#include "rafter/benchmarks/core/metrics.hpp"

// A device whose kernels only sleep, so that the harness and the commands are tested without
// Kokkos.
namespace rafter::testing {

/// While it lives, the table has these rows, and the fake device has their meters.
struct fake_metrics {
  static inline double joules = 0;

  fake_metrics() {
    metric_table().push_back(
        {"fake_joules", "J", over_samples::amount, over_ranks::sum, better::less, in_runs});
    metric_table().push_back(
        {"fake_watts", "W", over_samples::rate, over_ranks::sum, better::less, in_runs});
  }
  fake_metrics(const fake_metrics&) = delete;
  fake_metrics& operator=(const fake_metrics&) = delete;
  ~fake_metrics() { metric_table().resize(metric_table().size() - 2); }
};

/// "wrong" fails verification, "stop" is interrupted, "huge" cannot allocate, "throws" fails later
/// and "slow" is slow. A signal cuts the verification of "cut" short, and comes in the seventh
/// launch of "late". The nth launch of "metered" takes n * n joules. "good" is whichever
/// RAFTER_FAKE names.
class fake_instance final : public instance {
 public:
  explicit fake_instance(std::string_view name) : name_(name) {
    if (const char* fault = std::getenv("RAFTER_FAKE"); fault != nullptr && name == "good")
      name_ = fault;
    if (name_ == "huge") throw std::runtime_error("out of memory");
  }
  void retune(const tuning_values& /*values*/) override {}
  void reset() override {}
  std::optional<std::string> verify() override {
    if (name_ == "cut") {
      std::raise(SIGTERM);
      return "interrupted";
    }
    return name_ == "wrong" ? std::optional<std::string>("a wrong element") : std::nullopt;
  }
  int64_t run() override {
    ++launches_;
    if (name_ == "metered") fake_metrics::joules += launches_ * launches_;
    if (name_ == "stop" || (name_ == "late" && launches_ == 7)) std::raise(SIGTERM);
    if (name_ == "throws") throw std::runtime_error("the device is lost");
    std::this_thread::sleep_for(std::chrono::milliseconds(name_ == "slow" ? 60 : 2));
    return 1;
  }

 private:
  std::string_view name_;
  int launches_ = 0;
};

inline variant fake_variant(std::string_view name) {
  variant v{.family = "fake", .backend = "one", .method = "plain"};
  v.outline.kernel = {.name = name, .inputs = 2, .outputs = 1, .flops = 2};
  if (name == "tunable") v.outline.traversal = &traversals::streamed;
  v.run_length = [](const problem& task) { return task.points(); };
  v.make = [name](const problem&, const machine&) { return std::make_unique<fake_instance>(name); };
  return v;
}

class fake_backend : public backend {
 public:
  fake_backend() { facts_.caches = {{1, MiB}}; }
  const machine& facts() const override { return facts_; }
  placement threads() const override { return {.unbound = true}; }
  void fence() const override {}
  std::vector<variant> bandwidth_probes() const override { return {fake_variant("probe")}; }
  flop_probe compute_probe(int /*element_bytes*/) const override {
    return {std::make_unique<fake_instance>("flops"), 1e12};
  }
  std::vector<meter> meters() const override {
    if (metric_named("fake_joules").unit.empty()) return {};
    const auto read = [] { return fake_metrics::joules; };
    return {{"fake_joules", read}, {"fake_watts", read}};
  }

 private:
  machine facts_ = example_cpu();
};

struct fake_runtime final : runtime {
  std::unique_ptr<backend> open(const std::string& /*name*/) const override {
    return std::make_unique<fake_backend>();
  }
};

/// Counts its starts in `starts`.
inline catalogue fake_catalogue(int& starts) {
  catalogue all{.backends = {"one", "two"}};
  for (const auto* name : {"good", "wrong", "stop", "huge", "tunable"})
    all.variants.push_back(fake_variant(name));
  all.variants.emplace_back(fake_variant("good")).backend = "two";
  if (!metric_named("fake_joules").unit.empty()) all.variants.push_back(fake_variant("metered"));
  all.start = [&starts](const start_options&) {
    ++starts;
    return std::make_unique<fake_runtime>();
  };
  return all;
}

}  // namespace rafter::testing
