#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>

// What the tool inside a program and rafter outside it agree on.
namespace rafter::tool {

/// Names the folder in which each process keeps its files.
inline constexpr auto folder_variable = "RAFTER_PROFILE_FOLDER";
/// If set, every label is sampled, whatever that adds to the run.
inline constexpr auto all_bytes_variable = "RAFTER_PROFILE_ALL_BYTES";
/// A `process_record` and its `kernel_record`s. It is mapped, so it is up to date however the
/// program ends.
inline constexpr auto record_ending = ".record";
/// Added to that file's name. Each `sample_record` is followed by its `view_pages`, and each
/// `window_record` by its `view_use`s.
inline constexpr auto samples_ending = ".samples";
inline constexpr auto windows_ending = ".windows";

inline constexpr int most_labels = 2048;
inline constexpr auto other_labels = "(all further labels)";
/// The label of an unlabelled lambda is its function, this character, and its number there.
inline constexpr char number_mark = '\x1f';
/// Starts a region's label, since a kernel may have the same name.
inline constexpr char region_mark = '\x1e';

enum mark : std::uint32_t {
  on_device = 1,
  known_bytes = 2,  ///< Kokkos gives the size, of a copy or an initialization.
  with_gaps = 4,    ///< That size includes the gaps of a strided view.
  between_spaces = 8,
  allocated_again = 16,
  region = 32,
  overflow = 64,  ///< Several labels share the record.
};

enum class obstacle : std::uint32_t { none, no_pages, no_decoder, debugger, no_execution };

/// Kokkos does not tell a launch's size, so launches are told apart by when and how long they ran.
struct launch_counts {
  static constexpr int periods = 16, classes = 128;
  std::int64_t period_calls;  ///< Doubles whenever the periods are full.
  std::uint32_t count[periods][classes];

  /// Four to each doubling, from 100 ns.
  static int class_of(double seconds) {
    return std::min(static_cast<int>(4 * std::log2(std::max(1.0, seconds * 1e7))), classes - 1);
  }
  static double seconds_of(int time_class) { return 1e-7 * std::exp2((time_class + 0.5) / 4); }

  void add(std::int64_t call, double seconds) {
    period_calls = std::max<std::int64_t>(1, period_calls);
    if (call == periods * period_calls) {
      period_calls *= 2;
      for (int p = 0; p < periods; ++p) {
        for (int c = 0, from = 2 * p; c < classes; ++c)
          count[p][c] = from < periods ? count[from][c] + count[from + 1][c] : 0;
      }
    }
    ++count[call / period_calls][class_of(seconds)];
  }
};

struct kernel_record {
  char label[1024];
  std::int64_t calls, calls_allocated_again;
  double seconds;
  double kernel_seconds;             ///< Within a region.
  double read_bytes, written_bytes;  ///< Over all calls, as far as Kokkos gives them.
  std::uint32_t marks;
  launch_counts launches;
};

struct process_record {
  char host[256];
  std::int32_t rank, threads, kernels;
  obstacle missing;
  double seconds;        ///< From the program's start to its latest event.
  double added_seconds;  ///< By sampling.
};

/// Several views may have one label, or none.
struct view_name {
  char label[112];
  std::int32_t number;
};

/// The pages that one launch referenced.
struct sample_record {
  std::int32_t kernel, views;
  std::int64_t call;
  double seconds;  ///< That the launch would have taken unsampled.
};

struct view_pages {
  view_name name;
  double bytes;
  bool exact;   ///< Counted byte by byte, so that it has no gaps to take off.
  bool coarse;  ///< A part of a view on huge pages.
  double size;  ///< Of the whole view.
};

struct operation_counts {
  double instructions, flops, vector_flops, f32_flops;
  double integer_divisions, slow_flops;  ///< The latter are divisions and square roots.
  double function_calls, gathered_bytes;

  void add(const operation_counts& other, double times = 1) {
    using c = operation_counts;
    for (const auto count :
         {&c::instructions, &c::flops, &c::vector_flops, &c::f32_flops, &c::integer_divisions,
          &c::slow_flops, &c::function_calls, &c::gathered_bytes})
      this->*count += times * other.*count;
  }
};

/// In instructions. Each window that is too short is followed by one of six times its length.
inline constexpr int shortest_window = 20'000, longest_window = 720'000;

/// A stretch of one thread's instructions in a launch.
struct window_record {
  std::int32_t kernel, views;
  std::int64_t call;
  bool at_start;
  bool complete;  ///< It reached the end of the thread's work.
  bool settled;   ///< A longer one would tell no more.
  operation_counts counts;
  double outside_bytes;  ///< Streamed from or to memory that is no view.
};

enum class access_pattern : std::uint8_t { unknown, contiguous, strided, indirect };

/// Each byte counts once.
struct byte_counts {
  double touched, read, written;
};

struct view_use {
  view_name name;
  byte_counts bytes;      ///< With the rows of a stencil counted as one.
  byte_counts apart;      ///< If what seem to be such rows are separate arrays in one view.
  double least_sweep;     ///< They are rows only if the launch touches more bytes than this.
  double accessed_bytes;  ///< With repeats.
  double all_written;     ///< In the whole window, and not just its steady state.
  bool shows_progress;    ///< Its bytes measure the window's share of the launch.
  double density;         ///< The share of its pages' bytes that the launch uses.
  access_pattern pattern;
  bool scattered;  ///< Indirect, with jumps beyond what a prefetcher follows.
  bool settled;
  std::int64_t stride, phase;  ///< The latter is an element's offset within the stride.
};

/// As a launcher tells it; 0 without one.
inline int launcher_rank() {
  for (const auto* name :
       {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID", "SLURM_PROCID"}) {
    if (const char* rank = std::getenv(name)) return std::atoi(rank);
  }
  return 0;
}

}  // namespace rafter::tool
