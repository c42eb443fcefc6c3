#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "rafter/benchmarks/ranks/transport.hpp"
#include "rafter/model/integers.hpp"

namespace rafter {

/// An error that every rank knows of, so that all can end in step.
struct shared_error : std::runtime_error {
  explicit shared_error(const std::string& cause, bool is_wrong = false)
      : std::runtime_error(cause), wrong(is_wrong) {}
  bool wrong;  ///< A wrong result, and not bad input.
};

/// The processes that a launcher started; without one, only this. All ranks must make the same
/// calls.
class ranks {
 public:
  ranks() = default;
  ranks(const ranks&) = delete;
  ranks& operator=(const ranks&) = delete;
  ~ranks();

  static const ranks& alone();
  /// Those that have started MPI, or else only this process.
  static const ranks& joined();
  /// Throws input_error under a launcher, for a command whose copies would disturb each other.
  static void require_alone(const std::string& command);
  /// Starts MPI if a launcher started several processes. Throws input_error if it cannot serve
  /// them. `like_osu` starts it without support for threads, which adds to every message's time.
  void join(bool like_osu);

  int rank() const { return rank_; }
  int size() const { return static_cast<int>(nodes_.size()); }
  /// For each rank, the lowest one that shares its memory.
  const std::vector<int>& nodes() const { return nodes_; }
  bool shares_node(int other) const { return nodes_[other] == nodes_[rank_]; }
  int on_this_node() const { return static_cast<int>(std::ranges::count(nodes_, nodes_[rank_])); }
  /// "rank 3 on node17"
  std::string name() const;

  void barrier() const;
  double largest(double value) const;
  /// Every rank's text or vector of numbers, in their order.
  template <class Sequence>
  std::vector<Sequence> gather(const Sequence& own) const {
    std::vector<Sequence> all;
    for (const auto& bytes : gather_bytes(own.data(), own.size() * sizeof(own[0]))) {
      auto& theirs = all.emplace_back(bytes.size() / sizeof(own[0]), 0);
      std::ranges::copy(bytes, reinterpret_cast<char*>(theirs.data()));
    }
    return all;
  }
  /// The lowest failing rank's error, after its name.
  std::optional<std::string> first_error(const std::optional<std::string>& own) const;
  /// If `action` throws on any of several ranks, throws shared_error on all.
  void together(const std::function<void()>& action) const;
  /// Throws shared_error unless all ranks give the same text.
  void require_same(const std::string& work) const;
  /// Ends every rank, for an error that the others cannot learn of.
  void abort(int status) const;

  /// Between two ranks only: `count` messages of `bytes` each, all in flight at once.
  void transfer(int partner, bool sending, char* data, int64_t bytes, int count) const;
  /// Between two ranks only: `count` times, the one that `begins` sends `data` and gets it back.
  void ping_pong(int partner, bool begins, std::span<char> data, int count) const;
  /// Adds up `own` over all ranks.
  void sum(std::span<const float> own, std::span<float> sums) const;
  /// Null for one rank.
  std::unique_ptr<transport> messages() const;

 private:
  std::vector<std::string> gather_bytes(const void* data, size_t bytes) const;

  [[maybe_unused]] bool started_ = false;
  int rank_ = 0;
  std::vector<int> nodes_{0};
};

std::string host_name();

/// The processes that a launcher says it started: 1 without a launcher, and 0 if it does not say.
int launched_processes();

}  // namespace rafter
