#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "rafter/benchmarks/regress/worker.hpp"

namespace rafter {

/// A program that runs as the gate's worker, and is killed with all its children at the end.
/// Throws input_error if it cannot start, is not rafter, ends, hangs or breaks the protocol.
class worker_process {
 public:
  worker_process(std::string program, const std::vector<std::string>& arguments);
  worker_process(const worker_process&) = delete;
  worker_process& operator=(const worker_process&) = delete;
  ~worker_process();

  /// Apart from starting, so that two programs can start at once.
  void await_greeting(double patience_seconds);
  /// The answer begins with ok, absent, failed or refused. Empty after an interrupt.
  message ask(const message& request, double patience_seconds);
  /// The warnings among what it last printed.
  std::vector<std::string> warnings() const;
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  message receive(double patience_seconds);
  /// Says how it ended.
  std::string stop();

  std::string program_;
  pid_t id_ = 0;
  int channel_ = -1;
  int output_ = -1;      ///< Its stdout and stderr.
  std::string printed_;  ///< The end of that.
  std::string doing_ = "starting";
  bool greeted_ = false;
};

}  // namespace rafter
