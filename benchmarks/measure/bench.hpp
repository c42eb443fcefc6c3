#pragma once

#include <functional>
#include <map>

#include "rafter/benchmarks/measure/ranks.hpp"
#include "rafter/benchmarks/measure/repetitions.hpp"
#include "rafter/benchmarks/measure/roofs.hpp"
#include "rafter/benchmarks/measure/sampling.hpp"
#include "rafter/benchmarks/measure/turns.hpp"

namespace rafter {

/// Verifies and times the cases of one back end, on every rank at once.
class bench {
 public:
  /// `on` is of all the ranks.
  bench(const ranks& world, const backend& device, const platform& on, bandwidth_probe& roof,
        const sampling_plan& sampling)
      : world_(world), device_(device), on_(on), roof_(roof), sampling_(sampling) {}

  /// The results by their places in the selection; none if interrupted. A failure stays inside its
  /// case. `announce` is told of each case before it is verified.
  std::map<size_t, case_result> measure(const turn_group& group,
                                        const std::function<void(const std::string&)>& announce);

 private:
  struct runner;
  void prepare(runner& r, const instance* owner) const;
  sample take(runner& r) const;
  /// Whether the timing spoiled any data, which is from now on reset for every sample.
  bool any_spoiled(std::vector<runner>& runners) const;
  void take_turns(std::vector<runner>& runners) const;
  /// Times a later group again, until the machine is as fast as it was for the first.
  void match_first_group(std::vector<runner>& runners) const;

  const ranks& world_;
  const backend& device_;
  const platform& on_;
  bandwidth_probe& roof_;
  sampling_plan sampling_;
  double common_seconds_ = 0;  ///< Of the first case in the latest problem's first group.
};

}  // namespace rafter
