#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/backend.hpp"
#include "rafter/benchmarks/measure/sampling.hpp"

namespace rafter {

/// The kernel that measures one roof, with its data and its samples.
class roof_probe {
 public:
  /// Of bandwidth. `footprint` is the bytes of all its arrays. Throws if its result is wrong.
  roof_probe(const backend& device, const variant& pattern, int64_t footprint, bool cached);
  /// Of arithmetic.
  roof_probe(const backend& device, int element_bytes);

  const std::string& name() const { return name_; }
  /// Bytes or flops a second, at the pace of the slowest rank.
  double sample();
  const std::vector<double>& samples() const { return samples_; }
  /// This rank's own rate in the best sample. Ranks share memory, so their separate bests would add
  /// up to more than they ever get together.
  double best() const { return own_best_; }

 private:
  const backend* device_;
  std::string name_;
  std::unique_ptr<runnable> kernel_;
  double work_ = 0;
  int64_t launches_ = 0;
  bool cached_ = false;
  std::vector<double> samples_;
  double best_ = 0, own_best_ = 0;
};

/// A device's roofs, each the best of samples that are spread over a run. Other work can only lower
/// a sample, and does so for seconds at a time. Every rank must make the same calls.
class roof_sampler {
 public:
  /// Finds each level's fastest probe, and takes the first samples. Gives up once `stopped`, after
  /// which nothing else may be called. `footprint` is the bytes of main memory's probe.
  roof_sampler(const backend& device, int64_t footprint, const std::function<bool()>& stopped);

  /// Bytes a second now, at the pace of the slowest rank.
  double sample_memory() { return levels_.back().sample(); }
  void sample_all();
  /// The same, unless it was done within the last second.
  void refresh();
  roofs figures() const;
  /// Whether other work competed for the cores or the memory, on any rank.
  bool was_busy() const;

 private:
  const backend& device_;
  stopwatch since_start_, since_sample_;
  double waited_before_;
  roof_probe f32_, f64_;
  std::vector<roof_probe> levels_;  ///< Nearest first; main memory is last.
};

}  // namespace rafter
