#pragma once

#include <string>
#include <vector>
#include "rafter/benchmarks/core/grouping.hpp"
#include "rafter/benchmarks/core/ranking.hpp"
#include "rafter/benchmarks/core/result.hpp"

// The parts of a run's text.
namespace rafter {

/// One family's cases. What they share goes into headings, and what differs into columns. The
/// figures are those whose metrics the cases have.
/// A sweep of several kernels over overlapping blocks has a row for each configuration.
std::string family_tables(const case_group& family, const platform& on, bool with_best);

// rafter's own names, for a reader who knows STREAM and Kokkos but not the manual.

/// Says what the kernels, loops, layouts and grids of these cases are.
std::string glossary(const case_group& cases);

/// "blocked/r1w1 (reads 1 array and writes 1), 1-D grid, f32"
std::string problem_title(const case_result& c);

/// A value of `impl` or `index` in a sentence, or "" if it is not one of rafter's own.
std::string loop_words(const std::string& name);

/// What a platform's scaling, NUMA nodes, latencies and transfers come to.
std::string machine_summary(const run_result& run, size_t platform);

/// For `halo`: the times of the faces, what they mean, and the scaling over ranks.
std::string face_tables(case_group cases, const platform& on);
std::string halo_legend(const case_group& cases);
std::string halo_summary(case_group cases, const platform& on);

/// For a problem of `spmv` that ran in several formats: which to use, and what repays converting.
std::string format_advice(const ranking& problem);

/// Whether it visits overlapping blocks. Another family's halo is one of ghost cells.
inline bool overlapped(const case_result& c) { return !c.axis_text("grid").empty(); }

/// Each case's sustained rate beside its first, and its course.
std::string sustained_text(const case_group& cases, double duration);

/// Whether the suite kept its size rule, and what it skipped.
std::string suite_summary(const suite_facts& suite);

/// Each case's slowest, median and fastest rank, and the slow ranks by name. Its length does not
/// grow with the ranks. Empty without a launcher.
std::string ranks_text(const case_group& cases, const platform& on);

/// The same for the ranks' memory roofs.
std::string rank_roofs_text(const platform& on);

/// The least, the median and the greatest, in GB/s.
std::vector<std::string> extremes(const std::vector<double>& rates);

/// For each problem that one back end solved in several ways, the fastest and what the others cost,
/// and what a halo or a pad costs.
std::string variants_summary(const std::vector<ranking>& problems);

/// The one layout to use for those problems, or "" if none ran in several.
std::string layout_advice(const std::vector<ranking>& problems);

/// Those of a problem's cases that have its smallest halo and pad. Neither is a choice, so variants
/// compare only where they are equal.
ranking in_easiest_conditions(ranking problem);

}  // namespace rafter
