#pragma once

#include <cstdint>
#include <string_view>

namespace rafter {

/// Carries messages between ranks. Those from one rank to another with one tag arrive in order.
class transport {
 public:
  virtual ~transport() = default;
  /// Whether its buffers may lie in the memory of a GPU back end, as Kokkos names that.
  virtual bool takes_memory_of(std::string_view backend) const = 0;
  virtual void start_receive(int peer, int tag, char* data, std::int64_t bytes) = 0;
  virtual void start_send(int peer, int tag, const char* data, std::int64_t bytes) = 0;
  /// For all that were started.
  virtual void wait() = 0;
};

}  // namespace rafter
