#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

// Every figure that a sample can have beside its time, in the order of the CSV's columns. A row has
// the members of `metric_definition`, and makes the constant `metric::NAME`.
// clang-format off
#define RAFTER_METRICS(row)                                                                \
  row(calls,                    "count",    amount, worst, neither, in_profiles)           \
  row(total_seconds,            "s",        amount, worst, less,    in_profiles)           \
  row(share,                    "fraction", amount, worst, less,    in_profiles)           \
  row(read_bytes,               "B",        amount, sum,   less,    in_profiles)           \
  row(written_bytes,            "B",        amount, sum,   less,    in_profiles)           \
  row(bytes_per_second,         "B/s",      rate,   sum,   more,    in_runs | in_profiles) \
  row(items_per_second,         "1/s",      rate,   sum,   more,    in_runs)               \
  row(useful_bytes,             "B",        amount, sum,   neither, in_runs | in_profiles) \
  row(moved_bytes,              "B",        amount, sum,   less,    in_runs)               \
  row(flops,                    "flop",     amount, sum,   neither, in_runs | in_profiles) \
  row(roof_bytes_per_second,    "B/s",      amount, sum,   more,    in_runs | in_profiles) \
  row(roofline_efficiency,      "fraction", amount, mean,  more,    in_runs | in_profiles) \
  row(peak_efficiency,          "fraction", rate,   mean,  more,    in_runs)               \
  row(redundancy,               "fraction", amount, mean,  less,    in_runs)               \
  row(touched_bytes_per_second, "B/s",      rate,   sum,   more,    in_runs)               \
  row(touched_peak_efficiency,  "fraction", rate,   mean,  more,    in_runs)               \
  row(latency_seconds,          "s",        amount, worst, less,    in_runs)               \
  row(page_bytes,               "B",        amount, worst, more,    in_runs)               \
  row(break_even_bytes,         "B",        amount, mean,  less,    in_runs)               \
  row(in_core_seconds,          "s",        amount, worst, less,    in_runs)               \
  row(joules,                   "J",        amount, sum,   less,    in_runs)               \
  row(watts,                    "W",        rate,   sum,   less,    in_runs)               \
  row(bytes_per_joule,          "B/J",      amount, mean,  more,    in_runs)               \
  row(elapsed_seconds,          "s",        amount, worst, neither, in_runs)               \
  row(nonzeros,                 "count",    amount, sum,   neither, in_runs)               \
  row(conversion_seconds,       "s",        amount, worst, less,    in_runs)               \
  row(sweep_seconds,            "s",        amount, worst, less,    in_runs)               \
  row(pack_x_seconds,           "s",        amount, worst, less,    in_runs)               \
  row(send_x_seconds,           "s",        amount, worst, less,    in_runs)               \
  row(unpack_x_seconds,         "s",        amount, worst, less,    in_runs)               \
  row(pack_y_seconds,           "s",        amount, worst, less,    in_runs)               \
  row(send_y_seconds,           "s",        amount, worst, less,    in_runs)               \
  row(unpack_y_seconds,         "s",        amount, worst, less,    in_runs)               \
  row(pack_z_seconds,           "s",        amount, worst, less,    in_runs)               \
  row(send_z_seconds,           "s",        amount, worst, less,    in_runs)               \
  row(unpack_z_seconds,         "s",        amount, worst, less,    in_runs)               \
  row(roofline_seconds,         "s",        amount, worst, less,    in_predictions)        \
  row(hong_kim_seconds,         "s",        amount, worst, less,    in_predictions)        \
  row(prediction_error,         "fraction", amount, worst, less,    in_predictions)        \
  row(vector_share,             "fraction", amount, mean,  more,    in_profiles)           \
  row(f32_share,                "fraction", amount, mean,  neither, in_profiles)           \
  row(saving_seconds,           "s",        amount, worst, less,    in_profiles)           \
  row(imbalance,                "ratio",    amount, worst, less,    in_profiles)           \
  row(least_seconds,            "s",        amount, worst, less,    in_profiles)
// clang-format on

namespace rafter {

namespace metric {
#define RAFTER_METRIC_NAME(name, ...) inline constexpr const char* name = #name;
RAFTER_METRICS(RAFTER_METRIC_NAME)
#undef RAFTER_METRIC_NAME
}  // namespace metric

enum class over_samples {
  amount,  ///< The median or mean of its values.
  rate,    ///< The median or mean amount in a call, divided by the median or mean time.
};
enum class over_ranks { sum, mean, worst };
/// Where neither is better, the worst is the largest.
enum class better { more, less, neither };
/// The CSV files that have its column. A prediction's has those of a run as well.
enum metric_scope : unsigned { in_runs = 1, in_predictions = 2, in_profiles = 4 };

struct metric_definition {
  std::string name;
  std::string unit;  ///< A "count" is a whole number.
  over_samples samples = over_samples::amount;
  over_ranks ranks = over_ranks::mean;
  better direction = better::neither;
  unsigned scope = 0;
};

std::vector<metric_definition>& metric_table();
/// One that only a later release knows has the defaults, and no unit.
metric_definition metric_named(std::string_view name);

/// Values of metrics, by their names.
using counters = std::map<std::string, double, std::less<>>;

/// The ranks' values as one. A metric that any rank lacks is left out.
counters combine_ranks(const std::vector<counters>& each);

}  // namespace rafter
