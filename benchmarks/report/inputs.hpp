#pragma once

#include <list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/result.hpp"
#include "rafter/benchmarks/support/input_file.hpp"

// Results from several machines and tools, in one form.
namespace rafter {

inline constexpr std::string_view predicted_mark = " (predicted)";

/// Where figures come from. A platform is of the first kind that it has.
enum class origin { measured, predicted, imported, table };
std::string name_of(origin kind);

struct report_platform {
  std::string label;
  std::string device;
  bool tabulated = false;  ///< Known only from a table.
  std::optional<roofs> measured;
  std::optional<double> peak;  ///< Bytes a second, of what was measured.
  std::optional<double> price, watts;
  double cache_bytes = 0;  ///< Of the last level, if known.
  double ranks = 1;
  double sockets = 0;             ///< That those use, if its files say.
  std::optional<double> devices;  ///< How many of one rank's devices that price and power are for.
  std::string unit;               ///< What was measured, such as "2 GPUs".
  std::vector<std::string> energy_domains;
  bool ran_suite = false;
  bool is_host_of_gpu = false;  ///< It is then part of that GPU's offer.
  std::vector<std::string> sources;
  origin kind = origin::table;
  double drift = 0;  ///< The spread of the memory roof during its runs.

  /// How many times the offer holds what was measured.
  double multiple() const;
};

/// One variant of one problem on one platform.
struct report_entry {
  size_t platform = 0;
  std::string kernel;
  std::vector<axis> setting;  ///< The axes that are part of the problem.
  std::string variant;
  std::string layout;       ///< Empty where there is no such choice.
  std::string storage;      ///< "SoA", "AoS" or "AoSoA".
  double rate = 0;          ///< Higher is better; 0 if it failed or did not run.
  double noise = 0;         ///< The relative standard error of that.
  double factor_error = 0;  ///< The same in a factor, with few samples and drift allowed for.
  int64_t field_bytes = 0;
  int imported_arrays = 0;  ///< Those that another tool's kernel touches.
  std::optional<double> bytes_per_second, of_roof, of_peak, of_best;
  std::vector<std::string> doubts;
  origin kind = origin::table;
  size_t file = 0;  ///< Tells rafter's own files apart.
  bool listed =
      false;  ///< Whether it is on the list of the procurement suite, and from a run of it.
  std::optional<double> watts;

  /// The kernel and the setting, perhaps without one axis.
  std::string problem(std::string_view without = "") const;
};

/// Of several runs, the one on the largest arrays counts; among those a failure, or else the
/// fastest.
bool outranks(const report_entry& a, const report_entry& b);

/// The same for a case.
std::string problem_name(const case_result& c);
/// The back end that a run offers: its GPU, or else the first.
size_t offered_platform(const run_result& run);

struct input_record {
  std::string path, label, sha256;
};

enum class table_values { automatic, time, rate, efficiency };

struct report_data {
  std::vector<report_platform> platforms;
  std::vector<report_entry> entries;
  std::vector<std::string> warnings;
  /// rafter's own files, and for each of their platforms its place here.
  std::list<std::pair<run_result, std::vector<size_t>>> runs;
  std::vector<std::pair<size_t, run_result>> profiles;  ///< With their platforms.
  std::vector<input_record> files;

  /// Files that share a label are one platform.
  size_t platform_labelled(const std::string& label, origin kind = origin::table);
  /// Warns if the platform already has another.
  void name_device(size_t platform, const std::string& device);

 private:
  std::map<std::string, size_t> places_;
};

// These throw input_error.

/// LABEL and FILE, either of which may hold '='.
std::pair<std::string, std::string> split_label(const std::string& argument);
/// Each argument is [LABEL=]FILE, whose kind its content decides.
report_data read_inputs(const std::vector<std::string>& arguments, table_values values);
/// Peaks, prices, watts and counts of devices, by label.
void read_machine_facts(report_data& into, const std::string& path);

/// Leaves a warning if it cannot.
void add_checksums(report_data& all);

/// Marks imported results that may have come from the cache. Call it once all facts are read.
void judge_cache_fit(report_data& all);

struct log_line {
  size_t number = 0;
  std::string rank;  ///< Empty if no launcher's tag names one.
  std::string text;  ///< Trimmed, and without the tag.
};

std::vector<log_line> log_lines(const input_file& file);
/// Of STREAM or BabelStream.
bool looks_like_log(const input_file& file);
void add_log(report_data& into, const input_file& file, const std::string& label);

/// `problem` names the rows, unless the table does.
void add_table(report_data& into, const input_file& file, const std::string& problem,
               table_values values);

}  // namespace rafter
