#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/axes.hpp"
#include "rafter/benchmarks/core/build_info.hpp"
#include "rafter/benchmarks/core/metrics.hpp"
#include "rafter/benchmarks/core/variant.hpp"
#include "rafter/model/machine.hpp"
#include "rafter/model/problem.hpp"

namespace rafter {

/// One back end.
struct platform {
  std::string backend;
  std::string host;
  machine facts;
  std::string binding;
  roofs measured;
  std::vector<std::string> labels;  ///< Reasons to doubt all its figures.
  std::vector<platform> ranks;      ///< Under a launcher, those that this is the sum of.
  int cores = 0;                    ///< Of a CPU, that its threads use.
  /// The performance cores of its sockets, or the GPUs that it could see. 0 in older files.
  int capacity = 0;
  std::vector<int64_t> socket_numbers;
  std::vector<std::string> energy_domains;  ///< That `watts` adds up.
  std::string energy_missing;               ///< Why there are none.
};

struct repetition {
  double seconds = 0;  ///< Of one call.
  counters values;
  std::vector<double> rank_seconds;  ///< Under a launcher, each rank's own.
};

/// What one call of a profiled kernel touches in the views with one label.
struct view_traffic {
  std::string label;
  double read_bytes = 0, written_bytes = 0;
  std::string pattern;      ///< contiguous, strided or indirect; empty if it is not known.
  double stride_bytes = 0;  ///< From one element to the next; 0 unless the pattern is regular.
};

/// A cause of a profiled kernel's slowness, and what to change.
struct kernel_finding {
  std::string kind, view, text;
};

struct case_result {
  std::string name;
  std::string family;
  std::string kernel;
  size_t platform = 0;
  std::vector<axis> axes;
  std::vector<int64_t> shape;
  std::string storage;
  int64_t footprint_bytes = 0;
  int steps = 1;
  tuning_values tuning;
  std::string tuned_from;  ///< The file whose winner `tuning` is, if any.
  int64_t batch = 0;       ///< Calls timed together in each repetition.
  /// If it took turns in a later group: how far the common member's time was from its first.
  double group_drift = 0;
  std::vector<std::string> labels;
  std::optional<std::string> error;
  std::vector<repetition> repetitions;  ///< Empty if the case failed.
  std::vector<view_traffic> views;
  std::string bound;  ///< The roof above a profiled kernel: memory or compute, if it is known.
  std::vector<kernel_finding> findings;
  kernel_wording wording;

  std::string axis_text(std::string_view axis_name) const { return text_on(axes, axis_name); }
  bool has_site() const;
  /// Whether it has this metric, which a failed case never does.
  bool has(std::string_view name_of_metric) const;
  std::vector<double> times() const;
  /// In its fastest sample, which is what STREAM and Spatter report.
  double best_rate(const std::string& rate) const;
  /// The relative standard error of the median time, beside another case of its problem.
  double time_error() const;
  /// The median time, and the metrics as their table aggregates them.
  repetition median() const;
  /// Likewise for the mean.
  repetition mean() const;
  repetition standard_deviation() const;
};

/// All the times that a program was between `pushRegion` and `popRegion` with one name.
struct region_total {
  std::string name;
  double calls = 0, seconds = 0, kernel_seconds = 0;
};

/// A program's run, whose kernels are the cases. Each has one repetition, with its mean time.
struct profile_facts {
  std::string command;
  std::string failure;  ///< How it ended, unless well.
  double seconds = 0;
  double outside_seconds = 0;  ///< Spent in no kernel.
  double added_seconds = 0;    ///< By sampling, and not a part of the others.
  std::string machine;         ///< That the cases' `least_seconds` are for.
  std::string missing;         ///< Which figures could not be had, and why.
  std::vector<region_total> regions;
};

struct suite_facts {
  std::string name;
  bool size_rule_kept = false;  ///< Each array of `stream` held four times the last-level caches.
  std::vector<std::string> skipped;
};

struct run_result {
  std::string date;
  std::string executable;
  build_info build;
  std::vector<platform> platforms;
  std::vector<case_result> cases;
  std::map<std::string, std::string> context;  ///< What the user added.
  bool partial = false;                        ///< The run was interrupted.
  bool predicted = false;  ///< Nothing ran: each case has one repetition, from a model.
  std::optional<profile_facts> profile;
  std::optional<suite_facts> suite;
  double duration_seconds = 0;  ///< For which it was to keep repeating its cases.
};

/// Why a result with this label is in doubt.
std::string label_meaning(const std::string& label);

bool was_busy(const platform& p);

/// The measurements that a prediction's error rests on, whichever machine is predicted.
std::string prediction_error_basis(bool gpu);

/// One back end on several ranks, with their threads, caches, roofs and peaks summed.
platform combine_ranks(std::vector<platform> each);

/// Each rank's median bytes a second; empty without a launcher.
std::vector<double> rank_rates(const case_result& c);

/// The ranks that took over 10% longer than the middle rank in at least three quarters of the
/// samples.
std::vector<size_t> slow_ranks(const case_result& c);

}  // namespace rafter
