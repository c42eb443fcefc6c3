#pragma once

#include <functional>
#include <map>

#include "rafter/benchmarks/measure/repetitions.hpp"
#include "rafter/benchmarks/measure/roofs.hpp"
#include "rafter/benchmarks/measure/sampling.hpp"
#include "rafter/benchmarks/measure/turns.hpp"
#include "rafter/benchmarks/ranks/ranks.hpp"

namespace rafter {

/// Verifies and times the cases of one back end, on every rank at once.
class bench {
 public:
  /// `on` is of all the ranks.
  bench(const ranks& world, const backend& device, const platform& on, roof_meter& roofs,
        const sampling_plan& sampling)
      : world_(world), device_(device), on_(on), roofs_(roofs), sampling_(sampling) {}

  /// The results by their places in the selection. A failure stays inside its case. After a signal
  /// they are those that have a sample. `announce` is told of each case before it is verified.
  std::map<size_t, case_result> measure(const turn_group& group,
                                        const std::function<void(const std::string&)>& announce);

 private:
  struct runner;
  void prepare(runner& r, const instance* owner) const;
  /// Verifies each case and takes its first sample, until a signal comes.
  std::vector<runner> first_round(const turn_group& group,
                                  const std::function<void(const std::string&)>& announce) const;
  sample take(runner& r) const;
  /// Returns false, and adds nothing, if a signal has come.
  bool add_sample(runner& r) const;
  /// Whether the timing spoiled any data, which is from now on reset for every sample.
  bool any_spoiled(std::vector<runner>& runners) const;
  /// After a signal there is no time to take those samples again.
  void drop_spoiled(std::vector<runner>& runners) const;
  /// Adds rounds until there are enough, or a signal comes.
  void take_turns(std::vector<runner>& runners) const;
  /// Times a later group again, until the machine is as fast as it was for the first.
  void match_first_group(std::vector<runner>& runners) const;

  const ranks& world_;
  const backend& device_;
  const platform& on_;
  roof_meter& roofs_;
  sampling_plan sampling_;
  double common_seconds_ = 0;  ///< Of the first case in the latest problem's first group.
};

}  // namespace rafter
