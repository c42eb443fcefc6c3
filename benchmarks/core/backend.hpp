#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/variant.hpp"
#include "rafter/model/machine.hpp"

namespace rafter {

/// How a back end's threads sit on the cores.
struct placement {
  std::string binding = "none";  ///< Who bound them: "rafter", "user", "none" or "unsupported".
  bool unbound = false;
  bool oversubscribed = false;
  // Numbers that tell a node's parts apart. A GPU is one core.
  std::vector<int64_t> cores, last_caches, sockets;
  /// The performance cores of those sockets, or the node's GPUs, whether they are used or not.
  int capacity = 0;
  std::string bus;  ///< A GPU's PCI address.
};

/// Arithmetic without memory traffic.
struct flop_probe {
  std::unique_ptr<runnable> kernel;
  double flops;  ///< In one call.
};

/// A running total, such as of joules, that is read before and after each timed batch.
struct meter {
  std::string metric;  ///< Its row says whether the increase is given per call or per second.
  std::function<double()> read;
};

/// A device, as the harness sees it.
class backend {
 public:
  virtual ~backend() = default;
  virtual const machine& facts() const = 0;
  virtual placement threads() const = 0;
  /// The part of it that a site uses. Throws input_error if threads or memory cannot be bound
  /// there.
  virtual machine facts_at(const site& /*where*/) const { return facts(); }
  /// An instance must be made and run with the threads at its site.
  virtual void move_to(const site& /*where*/) const {}
  /// Waits for all launched work.
  virtual void fence() const = 0;
  /// Waits for the other ranks, if there are any.
  virtual void line_up() const {}
  /// The longest of all ranks' times.
  virtual double slowest(double seconds) const { return seconds; }
  /// The access patterns of which the fastest is the bandwidth roof.
  virtual std::vector<variant> bandwidth_probes() const = 0;
  virtual flop_probe compute_probe(int element_bytes) const = 0;
  virtual std::vector<meter> meters() const { return {}; }
};

/// What Kokkos's OpenMP back end holds.
inline constexpr int max_threads = 512;

struct start_options {
  std::optional<int> threads;
  std::vector<std::string> kokkos_flags;
  int node_rank = 0;  ///< Among the ranks on this node.
  int node_ranks = 1;
  std::function<void(const std::string&)> warn = [](const std::string&) {};
};

/// Kokkos, running. It must outlive its back ends and every instance.
class runtime {
 public:
  virtual ~runtime() = default;
  virtual std::unique_ptr<backend> open(const std::string& name) const = 0;
};

}  // namespace rafter
