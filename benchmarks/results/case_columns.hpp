#pragma once

#include "rafter/benchmarks/core/grouping.hpp"
#include "rafter/benchmarks/support/text.hpp"

// What the tables of a run are made of.
namespace rafter {

using word_list = std::vector<std::string>;

word_list shared_labels(const case_group& cases);
word_list own_labels(const case_result& c, const word_list& shared);
/// A key that is equal for cases that name the same kinds of site.
std::string site_axes_of(const case_result& c);

struct column {
  std::string title;
  text_table::align side;
  std::function<std::string(const case_result&)> cell;
};

column axis_column(const case_result& example, const std::string& name);
/// From the median counters.
column figure_column(std::string title, const std::function<std::string(const counters&)>& format);
column rate_column(std::string title, const char* counter);
column best_column(const char* counter);
column time_column();
column spread_column();
void add_roof_columns(std::vector<column>& to);

text_table table_of(const std::vector<column>& columns);
word_list cells_of(const std::vector<column>& columns, const case_result& c);
/// A row for each case, with the labels that not all have.
std::string rows_of(const case_group& cases, const std::vector<column>& columns);

}  // namespace rafter
