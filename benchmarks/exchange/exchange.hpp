#pragma once

#include <memory>
#include <vector>

#include "rafter/benchmarks/engine/grid/fields.hpp"
#include "rafter/benchmarks/engine/runtime/spaces.hpp"
#include "rafter/benchmarks/ranks/transport.hpp"
#include "rafter/model/halo_pattern.hpp"

namespace rafter {

/// Each with the steps of a rank's array.
using halo_fields = std::vector<field_descriptor>;

/// Seconds for the two faces across one dimension.
struct face_times {
  double pack = 0, send = 0, unpack = 0;
};

/// Fills ghost cells by a pattern, through a transport. All ranks must make the same calls, with
/// fields that are stored alike.
class halo_exchange {
 public:
  virtual ~halo_exchange() = default;
  /// Goes on until it would have to wait for a message.
  virtual void start(halo_fields fields) = 0;
  virtual void finish() = 0;
  /// An exchange in which each step waits for the last, and even the faces that a rank sends to
  /// itself pass through a buffer.
  virtual std::array<face_times, 3> exchange_in_steps(halo_fields fields) = 0;
};

/// Defined for Kokkos's default and default host execution spaces. `messages` may be null for one
/// rank.
template <class Target>
std::unique_ptr<halo_exchange> make_exchange(const typename Target::space& space,
                                             const halo_pattern& pattern,
                                             std::unique_ptr<transport> messages);

}  // namespace rafter
