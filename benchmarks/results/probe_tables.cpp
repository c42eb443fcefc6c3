#include "rafter/benchmarks/results/probe_tables.hpp"

#include <fmt/format.h>

#include "rafter/benchmarks/core/curves.hpp"
#include "rafter/benchmarks/results/case_columns.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

/// Returns the title.
std::string add_figures(std::vector<column>& columns, const case_group& cases, const platform& on,
                        bool with_best) {
  const case_result& first = *cases.front();
  const auto add = [&](std::initializer_list<column> more) { columns.insert(columns.end(), more); };
  const auto data = [](const case_result& c) {
    return format_bytes(static_cast<double>(c.footprint_bytes));
  };
  if (first.family == "sparse") {
    add({time_column(), rate_column("GB/s", "bytes_per_second"),
         rate_column("touched", "touched_bytes_per_second")});
    if (with_best) add({best_column("touched_bytes_per_second")});
    add_roof_columns(columns);
    return "sparse: GB/s counts each element once, and touched counts every access, as Spatter "
           "does";
  }
  if (first.family == "transfer") {
    add({{"data", text_table::right, data},
         time_column(),
         rate_column("GB/s", "bytes_per_second")});
    if (with_best) add({best_column("bytes_per_second")});
    return "transfer: copies between the host and the GPU";
  }
  if (first.kernel == "launch") {
    add({time_column()});
    return "latency/launch: an empty kernel and its fence";
  }
  const machine& one_rank = on.ranks.empty() ? on.facts : on.ranks.front().facts;
  add({{"data", text_table::right,
        [](const auto& c) { return format_bytes(1.0 * c.shape[0] * c.shape[1]); }},
       {"from", text_table::left,
        [&](const auto& c) { return level_of_chase(c, cases, one_rank); }}});
  if (!on.facts.gpu)
    add({figure_column("pages", [](const auto& v) {
      return v.contains("page_bytes") ? format_bytes(v.at("page_bytes")) : "";
    })});
  add({time_column()});
  return "latency/chase: one thread's dependent loads, in a random cycle";
}

}  // namespace

std::string probe_tables(const case_group& family, const platform& on, bool with_best) {
  std::string text;
  const auto table_key = [](const case_result& c) {
    return (c.family == "latency" ? c.kernel : "") + site_axes_of(c);
  };
  for (const auto& cases : group_by(family, table_key)) {
    const auto [varying, constant] = split_axes(cases);
    const bool is_sparse = cases.front()->family == "sparse";
    std::vector<column> columns;
    for (const auto* names : {&constant, &varying}) {
      for (const auto& name : *names) {
        if (name == "kernel" ? cases.front()->family != "latency" : name != "size" || is_sparse)
          columns.push_back(axis_column(*cases.back(), name));
      }
    }
    const auto title = add_figures(columns, cases, on, with_best);
    columns.push_back(spread_column());
    const auto labels = shared_labels(cases);
    text += '\n' + wrapped(title + (labels.empty() ? "" : " [" + joined(labels) + "]")) +
            rows_of(cases, columns);
  }
  return text;
}

}  // namespace rafter
