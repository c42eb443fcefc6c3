#pragma once

#include <poll.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rafter/benchmarks/host/process.hpp"

namespace rafter {

/// This process's standard input, for any number of programs. A pipe is read only as far as they
/// read, since a CI service may leave it open and silent. A terminal counts as empty.
class replayed_input {
 public:
  /// `file` is where it may keep a copy.
  explicit replayed_input(const std::string& file);

  /// What one program gets.
  class feed {
   public:
    explicit feed(replayed_input& input);
    feed(const feed&) = delete;
    feed& operator=(const feed&) = delete;
    ~feed();

    int descriptor() const { return read_end_; }
    /// What to wait for before the next `advance`.
    pollfd awaited();
    void advance();

   private:
    replayed_input& input_;
    int read_end_ = -1, write_end_ = -1;
    size_t sent_ = 0;
  };

 private:
  std::string file_ = "/dev/null";  ///< Empty for a pipe.
  std::string text_;
  bool ended_ = false;
};

/// Thrown when an interrupt ends the wait for a program.
struct wait_interrupted {};

/// A program under the gate, which is killed with all its children at the end. Whatever goes wrong
/// with it throws input_error.
class child {
 public:
  static constexpr int no_channel = -1;

  /// It reads and writes lines on `descriptor`. Messages call it `name`.
  child(std::string name, process_request request, int descriptor, replayed_input* input = nullptr);
  child(const child&) = delete;
  child& operator=(const child&) = delete;
  ~child();

  std::string doing = "starting";
  std::string hang_advice = "; if it is only slow, raise --timeout";
  /// Asked when it has been silent for too long.
  std::function<bool()> has_progressed = [] { return false; };
  double grace_seconds = 0;  ///< Between asking it to end and killing it.

  int channel() const { return channel_; }
  /// None once it has ended, or closed the descriptor.
  std::optional<std::string> read_line(double timeout_seconds);
  /// Waits for its end, which must be a good one.
  void await_end(double timeout_seconds);
  void signal(int number) const;
  /// Says how it ended.
  std::string stop();

  /// The end of its stdout and stderr.
  const std::string& printed() const { return printed_; }
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  bool has_ended() const;
  /// Returns once `done` holds or it has ended, and all that it sent has been read.
  template <class Done>
  void listen(double timeout_seconds, const Done& done);

  std::string program_;
  std::optional<replayed_input::feed> input_;
  pid_t id_ = 0;
  int channel_ = -1, output_ = -1;
  bool channel_open_ = true, output_open_ = true;
  std::string received_, printed_;
};

}  // namespace rafter
