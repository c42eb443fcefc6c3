#pragma once

#include <memory>
#include <string>

#include "rafter/benchmarks/core/backend.hpp"

namespace rafter {

/// A bandwidth probe with its data, verified and ready to be sampled.
class bandwidth_probe {
 public:
  /// `footprint` is the bytes of all its arrays.
  bandwidth_probe(const backend& device, const variant& pattern, int64_t footprint, bool cached);

  const std::string& name() const { return name_; }
  /// At the pace of the slowest rank.
  double sample_bytes_per_second();
  double sample_own_bytes_per_second();

 private:
  const backend* device_;
  std::string name_;
  std::unique_ptr<instance> data_;
  double bytes_;
  int64_t launches_;
};

struct measured_roofs {
  roofs figures;
  /// The fastest probe of main memory, which stays allocated to be sampled beside each case.
  bandwidth_probe memory;
};

measured_roofs measure_roofs(const backend& device);

}  // namespace rafter
