// Finds the figures in a table: a long one, with a row for each, or a wide one, as a matrix.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "rafter/benchmarks/report/result_table.hpp"

namespace rafter {
namespace {

/// Columns that tell of a row, or are derived from its figures.
constexpr auto descriptions =
    "#|no|no.|nr|nr.|id|index|row|rank|unnamed: 0|year|date|run|version|cores|threads|sockets|"
    "nodes|ranks|gpus|devices|clock|memory|size|peak|price|cost|watts|power|tdp|unit|units|note|"
    "notes|remark|remarks|comment|comments|speedup|speed-up|ratio";
constexpr auto statistics = "sum|min|max|minimum|maximum|std|stddev|stdev|std dev|count";

bool has_digit(const std::string& text) {
  return text.find_first_of("0123456789") != std::string::npos;
}

class shape_reader {
 public:
  shape_reader(report_data& into, const input_file& file, sheet& table, table_values values)
      : data_(into), file_(file), table_(table), values_(values) {}

  result_table read(const std::string& label) && {
    const auto platform = table_.column({"platform", "device", "machine", "system", "hardware"});
    const auto variant =
        table_.column({"application", "variant", "model", "implementation", "layout"});
    found_.is_long = platform && variant;
    found_.lists_devices = platform && !variant;
    if (platform && variant) {
      read_long(*platform, *variant, label);
    } else {
      read_wide(platform, variant, label);
    }
    return std::move(found_);
  }

 private:
  void leave_out(const std::string& what, const std::string& name) {
    data_.warnings.push_back(fmt::format(
        "{}: the {} '{}' is left out, as it is no platform or variant.", file_.name, what, name));
  }

  void add(const sheet::row& row, size_t column, const heading& platform, const heading& variant,
           const std::string& problem) {
    found_.cells.push_back(
        {&row, column, platform.name, variant.name, problem, table_.figure(row, column)});
    auto& q = found_.cells.back().figure;
    if (q && q->value == 0) q.reset();
    if (!q) return;
    if (!(q->value > 1e-30 && q->value < 1e30))
      table_.fail(row, column, "is not above 0; write X for a case that did not run");
    if (units_ && q->in.base.empty() && !says_none(row.cells[*units_])) {
      const auto found = read_unit(row.cells[*units_]);
      if (!found) table_.fail(row, *units_, "is not a unit that rafter knows, such as ms or GB/s");
      q->in = *found;
    }
    if (q->in.base.empty()) q->in = variant.in.base.empty() ? platform.in : variant.in;
  }

  void read_long(size_t platform, size_t variant, const std::string& label) {
    const auto problem = table_.column({"problem", "kernel", "benchmark"});
    // Raw figures are preferred to the efficiencies that were derived from them.
    std::multimap<int, size_t> columns;
    for (size_t c = 0; c < table_.header.size(); ++c) {
      if (c == platform || c == variant || c == problem || !holds_figures(c) || describes(c))
        continue;
      auto kind = values_named(table_.titles[c]);
      if (values_ != table_values::automatic && table_.header[c].key == "fom") kind = values_;
      if (kind == table_values::automatic || values_ == table_values::automatic || kind == values_)
        columns.emplace(kind == table_values::automatic ? 9 : static_cast<int>(kind), c);
    }
    if (columns.empty())
      file_.fail("no column of numbers is called time, rate or efficiency; rename one");
    const auto [kind, column] = *columns.begin();
    if (columns.count(kind) > 1 && kind != static_cast<int>(table_values::efficiency)) {
      file_.fail(fmt::format("the figure could be under '{}' or '{}'; remove one",
                             table_.titles[column],
                             table_.titles[std::next(columns.begin())->second]));
    }
    take_corner(column);
    take_names(platform);
    take_names(variant);
    for (const auto& row : table_.rows) {
      add(row, column, name_in(row.cells[platform]), name_in(row.cells[variant]),
          problem ? row.cells[*problem] : label);
    }
  }

  void read_wide(std::optional<size_t> platform, std::optional<size_t> variant,
                 const std::string& label) {
    size_t words = 0;
    while (words < table_.header.size() && (holds_figures(words) || describes(words))) ++words;
    const size_t names = variant.value_or(platform.value_or(words % table_.header.size()));
    take_corner(names);
    const auto is_fraction = [](const auto& text) {
      return read_quantity(text).value_or(quantity{}).proves != 0;
    };
    if (!platform && !variant && any_cell(names, is_fraction))
      file_.fail("no column names its rows; add one called platform or variant");
    take_names(names);

    std::vector<size_t> columns;
    std::vector<std::string*> titles;
    bool other_names = false;
    for (size_t c = 0; c < table_.header.size(); ++c) {
      const auto& title = table_.titles[c];
      if (c == names || c == units_ || (c < names && title.empty())) continue;
      if (describes(c) || names_a_summary(title) || is_one_of(table_.header[c].key, statistics) ||
          is_remark(c)) {
        other_names = other_names || (!describes(c) && is_remark(c));
        leave_out("column", title);
      } else {
        columns.push_back(c);
        titles.push_back(&table_.titles[c]);
      }
    }
    table_.read_alike(columns);
    read_capital_units(titles);
    // Beside "Kokkos (A)", the B of "Kokkos (B)" is part of a name.
    const auto lacks_unit = [&](size_t c) { return table_.header[c].in.base.empty(); };
    if (std::ranges::any_of(columns, lacks_unit)) {
      for (const size_t c : columns) {
        if (table_.titles[c].ends_with("(B)") || table_.titles[c].ends_with("(W)"))
          table_.header[c].in = {};
      }
    }
    for (const size_t c : columns) {
      const auto kind = values_named(table_.titles[c]);
      if (const auto q = read_quantity(table_.titles[c]); q && !platform && !variant)
        file_.fail("its first row holds numbers; add a header that names the columns, without #");
      if (kind != table_values::automatic && other_names && columns.size() == 1) {
        file_.fail(fmt::format(
            "it has one figure in each row, under '{}'; call the columns that tell the rows apart "
            "platform and application",
            table_.titles[c]));
      }
      if (kind != table_values::automatic && found_.by_columns != table_values::automatic &&
          kind != found_.by_columns)
        file_.fail(
            fmt::format("'{}' holds another kind of figure than the columns before it; keep "
                        "one kind in a table",
                        table_.titles[c]));
      if (kind != table_values::automatic) found_.by_columns = kind;
      for (const auto& row : table_.rows) {
        const auto side = name_in(row.cells[names]);
        const auto top = name_in(table_.titles[c]);
        add(row, c, variant ? top : side, variant ? side : top, label);
      }
    }
  }

  /// Respells "OPENMP (S)" as "OPENMP (s)". The letter stays part of the name if a name beside it
  /// has no unit of time, as with "SP (A)", or if the table's unit or kind is stated to be another.
  void read_capital_units(const std::vector<std::string*>& names) {
    const auto is_time = [](const std::string* name) {
      return values_in(heading(lower_case(*name)).in) == table_values::time;
    };
    const auto says_otherwise = [](const std::string& text) {
      const auto kind = values_named(text);
      return (kind != table_values::automatic && kind != table_values::time) ||
             unit_named(text).scale != 1;
    };
    if (!std::ranges::all_of(names, is_time) || units_ || values_ == table_values::rate ||
        values_ == table_values::efficiency ||
        std::ranges::any_of(std::array{found_.corner, table_.title, stem_of(file_)},
                            says_otherwise))
      return;
    const auto is_no_time = [](const std::string& text) {
      const auto kind = values_in(read_quantity(text).value_or(quantity{}).in);
      return kind == table_values::rate || kind == table_values::efficiency;
    };
    for (size_t c = 0; c < table_.header.size(); ++c) {
      if (!describes(c) &&
          (values_in(table_.header[c].in) == table_values::rate || any_cell(c, is_no_time)))
        return;
    }
    for (auto* name : names) {
      if (ends_in_capital_time_unit(*name))
        name->replace(name->size() - 2, 2, lower_case(name->substr(name->size() - 2)));
    }
    table_.header = std::vector<heading>(table_.titles.begin(), table_.titles.end());
  }

  /// The title of `column` speaks for all the figures.
  void take_corner(size_t column) {
    read_capital_units({&table_.titles[column]});
    found_.corner = table_.titles[column];
  }

  /// `column` names platforms or variants, of which a total is none.
  void take_names(size_t column) {
    for (const auto& name : table_.drop_summaries(column)) leave_out("row", name);
    std::erase_if(table_.rows, [&](const auto& row) {
      const bool is_statistic = !found_.is_long && is_one_of(row.cells[column], statistics);
      if (is_statistic) leave_out("row", row.cells[column]);
      return is_statistic;
    });
    std::vector<std::string*> names;
    names.reserve(table_.rows.size());
    for (auto& row : table_.rows) names.push_back(&row.cells[column]);
    read_capital_units(names);
  }

  /// Only the unit of a result leaves a name: "A100 80 GB" stays whole.
  static heading name_in(const std::string& text) {
    heading h(text);
    if (values_in(h.in) == table_values::automatic || h.name.empty())
      std::tie(h.name, h.in) = std::pair(text, unit{});
    return h;
  }

  template <class Test>
  bool any_cell(size_t c, const Test& test) const {
    return std::ranges::any_of(table_.rows, [&](const auto& row) { return test(row.cells[c]); });
  }
  bool describes(size_t c) const { return is_one_of(table_.header[c].key, descriptions); }
  bool holds_figures(size_t c) const {
    // "0.4*" and "~0.4" count, so that they are refused and do not vanish.
    return any_cell(c, [](const std::string& text) {
      const auto q = read_quantity(text);
      return q ? q->in.base.empty() || values_in(q->in) != table_values::automatic
               : has_digit(text) &&
                     std::ranges::none_of(text, [](unsigned char x) { return std::isalpha(x); });
    });
  }
  /// A variant that never ran has only crosses, and is no remark.
  bool is_remark(size_t c) const {
    const auto is_cross = [](const auto& text) { return is_one_of(text, "x"); };
    return !holds_figures(c) && !(any_cell(c, is_cross) && any_cell(c, has_digit)) &&
           any_cell(c, [](const auto& text) { return !says_none(text); });
  }

  report_data& data_;
  const input_file& file_;
  sheet& table_;
  table_values values_;
  std::optional<size_t> units_ = table_.column({"unit", "units", "time unit"});
  result_table found_;
};

}  // namespace

void add_table(report_data& into, const input_file& file, const std::string& problem,
               table_values values) {
  if (std::ssize(file.text) > 4 * MiB)
    file.fail("it is not a result of rafter or BabelStream, and a table may be at most 4 MiB");
  sheet table(file);
  add_figures(into, file, table, shape_reader(into, file, table, values).read(problem), values);
}

}  // namespace rafter
