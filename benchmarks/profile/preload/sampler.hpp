#pragma once

#include <random>
#include <set>
#include <span>

#include "rafter/benchmarks/profile/preload/access_pattern.hpp"
#include "rafter/benchmarks/profile/preload/launch_history.hpp"
#include "rafter/benchmarks/profile/preload/record_file.hpp"

namespace rafter::tool {

/// Chooses the launches whose pages are counted or whose instructions are seen, one at a time.
class sampler {
 public:
  sampler(record_file& file, std::span<void (*const)(std::uint64_t)> ends);

  void allocated(const char* label, std::uintptr_t address, std::uint64_t bytes);
  void freed(std::uintptr_t address);

  /// Returns whether it observes the launch. Nothing but the launch may follow.
  bool begin(int slot, double elapsed);
  /// Another launch has begun, whose pages could not be told from those of the observed one.
  void disturb() { counts_pages_ = false; }
  /// Of every launch. Returns the seconds without those that a window held it up for.
  double end(int slot, double seconds, bool observed);

 private:
  struct label_state {
    launch_history history;
    int window_length = shortest_window;
    bool has_had_longest = false;
    int windows = 0;          ///< In mid-launch.
    double since_window = 0;  ///< The seconds of the launches since the last such.
  };

  bool wants_pages(const label_state& label, int slot) const;
  bool wants_window(const label_state& label) const;
  /// Returns whether a longer window is worth taking.
  bool keep_window(const windows::trace& trace, int slot, bool at_start);
  void keep_pages(int slot, double seconds);

  record_file& file_;
  allocations live_;
  /// For each label, how many numbers its views have taken, and those that are free again.
  std::map<std::string, std::pair<int, std::set<int>>> numbers_;
  std::vector<label_state> labels_;
  bool samples_all_ = std::getenv(all_bytes_variable) != nullptr;
  bool has_windows_, counts_pages_ = false;
  double elapsed_ = 0, live_bytes_ = 0, seconds_per_byte_ = 1e-11, pages_seconds_ = 0;
  window_summary at_start_{};
  std::minstd_rand random_;
};

}  // namespace rafter::tool
