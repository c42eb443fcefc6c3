// Tables of times, rates or efficiencies: long, with a row for each figure, or wide, as a matrix.

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <set>

#include "rafter/benchmarks/report/study.hpp"
#include "rafter/benchmarks/support/pattern.hpp"
#include "rafter/benchmarks/support/sheet.hpp"

namespace rafter {
namespace {

constexpr auto automatic = table_values::automatic;
constexpr auto duration = table_values::time;
constexpr auto rate = table_values::rate;
constexpr auto efficiency = table_values::efficiency;

/// Columns that tell of a row, or are derived from its figures.
constexpr auto descriptions =
    "#|no|no.|nr|nr.|id|index|row|rank|unnamed: 0|year|date|run|version|cores|threads|sockets|"
    "nodes|ranks|gpus|devices|clock|memory|size|peak|price|cost|watts|power|tdp|unit|units|note|"
    "notes|remark|remarks|comment|comments|speedup|speed-up|ratio";
constexpr auto statistics = "sum|min|max|minimum|maximum|std|stddev|stdev|std dev|count";

bool has_digit(const std::string& text) {
  return text.find_first_of("0123456789") != std::string::npos;
}

table_values values_in(const unit& u) {
  if (u.base.ends_with("/s")) return rate;
  return u.base == "%"                               ? efficiency
         : u.base == "s" || u.base.starts_with("s/") ? duration
                                                     : automatic;
}

/// The first unit of a result in a title or a file's name.
unit unit_named(const std::string& text) {
  if (const heading whole{std::string(trim(text))}; values_in(whole.in) != automatic)
    return whole.in;
  auto words = text;
  std::replace_if(
      words.begin(), words.end(), [](char c) { return std::strchr("_()[],:", c); }, ' ');
  for (const auto& word : split(words, " ")) {
    const auto found = read_unit(word).value_or(unit{});
    if (values_in(found) != automatic && !is_one_of(word, "s|h|us|min|day")) return found;
  }
  return {};
}

/// What a title or a file's name says that the numbers are. If it says two things, it says nothing.
table_values values_named(const std::string& text) {
  const auto words = [](const char* list) {
    return pattern(fmt::format("(^|[^a-z])({})([^a-z]|$)", list), "");
  };
  static const auto shares = words("%|eff|efficiency|efficiencies|of.peak");
  static const auto rates = words("rates?|bandwidths?|throughput|per.sec(ond)?|higher.is.better");
  static const auto times = words("fom|times?|timings?|runtimes?|lower.is.better");
  const auto lower = lower_case(text);
  if (shares.found_in(lower)) return efficiency;
  if (const auto by_unit = values_in(unit_named(text)); by_unit != automatic)
    return by_unit == duration && rates.found_in(lower) ? automatic : by_unit;
  return rates.found_in(lower) == times.found_in(lower) ? automatic
         : rates.found_in(lower)                        ? rate
                                                        : duration;
}

class table_reader {
 public:
  table_reader(study& into, const input_file& file, std::string problem, table_values values)
      : study_(into), file_(file), table_(file), problem_(std::move(problem)), values_(values) {}

  void read() {
    const auto platform = table_.column({"platform", "device", "machine", "system", "hardware"});
    const auto variant =
        table_.column({"application", "variant", "model", "implementation", "layout"});
    platform&& variant ? read_long(*platform, *variant) : read_wide(platform, variant);
    settle_units();
    settle_values(platform && !variant);
    add_entries(platform && variant);
  }

 private:
  struct cell {
    const sheet::row* row;
    size_t column;
    std::string platform, variant, problem;
    std::optional<quantity> figure;
  };

  void warn(const std::string& text) { study_.warnings.push_back(file_.name + ": " + text); }
  void leave_out(const std::string& what, const std::string& name) {
    warn(fmt::format("the {} '{}' is left out, as it is no platform or variant.", what, name));
  }

  void add(const sheet::row& row, size_t column, const heading& platform, const heading& variant,
           const std::string& problem) {
    auto& q = cells_
                  .emplace_back(cell{&row, column, platform.name, variant.name, problem,
                                     table_.figure(row, column)})
                  .figure;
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

  void read_long(size_t platform, size_t variant) {
    const auto problem = table_.column({"problem", "kernel", "benchmark"});
    // Raw figures are preferred to the efficiencies that were derived from them.
    std::multimap<int, size_t> columns;
    for (size_t c = 0; c < table_.header.size(); ++c) {
      if (c == platform || c == variant || c == problem || !holds_figures(c) || describes(c))
        continue;
      auto kind = values_named(table_.titles[c]);
      if (values_ != automatic && table_.header[c].key == "fom") kind = values_;
      if (kind == automatic || values_ == automatic || kind == values_)
        columns.emplace(kind == automatic ? 9 : static_cast<int>(kind), c);
    }
    if (columns.empty())
      file_.fail("no column of numbers is called time, rate or efficiency; rename one");
    const auto [kind, column] = *columns.begin();
    if (columns.count(kind) > 1 && kind != static_cast<int>(efficiency)) {
      file_.fail(fmt::format("the figure could be under '{}' or '{}'; remove one",
                             table_.titles[column],
                             table_.titles[std::next(columns.begin())->second]));
    }
    read_capital_units({column});
    corner_ = table_.titles[column];
    for (const size_t names : {platform, variant}) {
      for (const auto& name : table_.drop_summaries(names)) leave_out("row", name);
      read_capital_units_in_rows(names);
    }
    for (const auto& row : table_.rows) {
      add(row, column, name_in(row.cells[platform]), name_in(row.cells[variant]),
          problem ? row.cells[*problem] : problem_);
    }
  }

  void read_wide(std::optional<size_t> platform, std::optional<size_t> variant) {
    size_t words = 0;
    while (words < table_.header.size() && (holds_figures(words) || describes(words))) ++words;
    const size_t names = variant.value_or(platform.value_or(words % table_.header.size()));
    read_capital_units({names});
    corner_ = table_.titles[names];
    if (any_cell(names,
                 [](const auto& text) {
                   return read_quantity(text).value_or(quantity{}).proves != 0;
                 }) &&
        !platform && !variant)
      file_.fail("no column names its rows; add one called platform or variant");
    for (const auto& name : table_.drop_summaries(names)) leave_out("row", name);
    std::erase_if(table_.rows, [&](const auto& row) {
      if (is_one_of(row.cells[names], statistics)) leave_out("row", row.cells[names]);
      return is_one_of(row.cells[names], statistics);
    });

    std::vector<size_t> columns;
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
      }
    }
    table_.read_alike(columns);
    read_capital_units(columns);
    read_capital_units_in_rows(names);
    // Beside "Kokkos (A)", the B of "Kokkos (B)" is part of a name.
    const auto lacks_unit = [&](size_t c) { return table_.header[c].in.base.empty(); };
    if (std::any_of(columns.begin(), columns.end(), lacks_unit)) {
      for (const size_t c : columns) {
        if (table_.titles[c].ends_with("(B)") || table_.titles[c].ends_with("(W)"))
          table_.header[c].in = {};
      }
    }
    for (const size_t c : columns) {
      const auto kind = values_named(table_.titles[c]);
      if (const auto q = read_quantity(table_.titles[c]); q && !platform && !variant)
        file_.fail("its first row holds numbers; add a header that names the columns, without #");
      if (kind != automatic && other_names && columns.size() == 1) {
        file_.fail(fmt::format(
            "it has one figure in each row, under '{}'; call the columns that tell the rows apart "
            "platform and application",
            table_.titles[c]));
      }
      if (kind != automatic && by_columns_ != automatic && kind != by_columns_)
        file_.fail(
            fmt::format("'{}' holds another kind of figure than the columns before it; keep "
                        "one kind in a table",
                        table_.titles[c]));
      if (kind != automatic) by_columns_ = kind;
      for (const auto& row : table_.rows) {
        const auto side = name_in(row.cells[names]);
        const auto top = name_in(table_.titles[c]);
        add(row, c, variant ? top : side, variant ? side : top, problem_);
      }
    }
  }

  /// Respells "OPENMP (S)" as "OPENMP (s)". The letter stays part of the name if a name beside it
  /// has no unit of time, as with "SP (A)", or if the table's unit or kind is stated to be another.
  void lower_capital_units(const std::vector<std::string*>& names) const {
    const auto is_time = [](const std::string* name) {
      return values_in(heading(lower_case(*name)).in) == duration;
    };
    if (!std::ranges::all_of(names, is_time) || units_) return;
    if (values_ != automatic && values_ != duration) return;
    for (const auto& text : {corner_, table_.title, stem()}) {
      const auto kind = values_named(text);
      if ((kind != automatic && kind != duration) || unit_named(text).scale != 1) return;
    }
    const auto is_no_time = [](const std::string& text) {
      const auto kind = values_in(read_quantity(text).value_or(quantity{}).in);
      return kind == rate || kind == efficiency;
    };
    for (size_t c = 0; c < table_.header.size(); ++c) {
      const auto kind = values_in(table_.header[c].in);
      if (!describes(c) && (kind == rate || any_cell(c, is_no_time))) return;
    }
    for (auto* name : names) {
      if (ends_in_capital_time_unit(*name))
        name->replace(name->size() - 2, 2, lower_case(name->substr(name->size() - 2)));
    }
  }

  void read_capital_units(const std::vector<size_t>& columns) {
    std::vector<std::string*> titles;
    titles.reserve(columns.size());
    for (const size_t c : columns) titles.push_back(&table_.titles[c]);
    lower_capital_units(titles);
    for (const size_t c : columns) table_.header[c] = heading(table_.titles[c]);
  }

  void read_capital_units_in_rows(size_t column) {
    std::vector<std::string*> names;
    names.reserve(table_.rows.size());
    for (auto& row : table_.rows) names.push_back(&row.cells[column]);
    lower_capital_units(names);
  }

  std::string stem() const { return std::filesystem::path(file_.name).stem().string(); }

  /// Only the unit of a result leaves a name: "A100 80 GB" stays whole.
  static heading name_in(const std::string& text) {
    heading h(text);
    if (values_in(h.in) == automatic || h.name.empty())
      std::tie(h.name, h.in) = std::pair(text, unit{});
    return h;
  }

  template <class Test>
  bool any_cell(size_t c, const Test& test) const {
    return std::any_of(table_.rows.begin(), table_.rows.end(),
                       [&](const auto& row) { return test(row.cells[c]); });
  }
  bool describes(size_t c) const { return is_one_of(table_.header[c].key, descriptions); }
  bool holds_figures(size_t c) const {
    // "0.4*" and "~0.4" count, so that they are refused and do not vanish.
    return any_cell(c, [](const std::string& text) {
      const auto q = read_quantity(text);
      return q ? q->in.base.empty() || values_in(q->in) != automatic
               : has_digit(text) && std::none_of(text.begin(), text.end(),
                                                 [](unsigned char x) { return std::isalpha(x); });
    });
  }
  /// A variant that never ran has only crosses, and is no remark.
  bool is_remark(size_t c) const {
    const auto is_cross = [](const auto& text) { return is_one_of(text, "x"); };
    return !holds_figures(c) && !(any_cell(c, is_cross) && any_cell(c, has_digit)) &&
           any_cell(c, [](const auto& text) { return !says_none(text); });
  }

  /// Gives every figure one base unit, or none.
  void settle_units() {
    unit stated = unit_named(corner_);
    if (stated.base.empty()) stated = unit_named(table_.title);
    const bool percentages = std::any_of(cells_.begin(), cells_.end(), [](const cell& c) {
      return c.row->cells[c.column].ends_with('%');
    });
    const cell* first = nullptr;
    for (auto& c : cells_) {
      if (!c.figure) continue;
      if (c.figure->in.base.empty()) c.figure->in = stated;
      // Beside "50%", 60 is a percentage too, but 0.6 could be a fraction.
      if (percentages && c.figure->in.base.empty() && c.figure->value > 1.5 &&
          c.figure->value <= 100)
        c.figure->in = {"%", 0.01};
      if (first == nullptr) first = &c;
      if (first->figure && c.figure->in.base != first->figure->in.base) {
        table_.fail(*c.row, c.column,
                    fmt::format("cannot be compared with '{}' under '{}'; give every figure or "
                                "every column a unit of one kind",
                                first->row->cells[first->column], table_.titles[first->column]));
      }
      unit_ = c.figure->in;
      // 70 * 0.01 would print as 0.7000000000000001.
      c.figure->value = unit_.base == "%" ? c.figure->value / 100 : c.figure->value * unit_.scale;
      figures_.push_back(c.figure->value);
    }
    if (figures_.empty())
      file_.fail("it is not a result of rafter or BabelStream, nor a table of numbers");
    std::sort(figures_.begin(), figures_.end());
  }

  void settle_values(bool of_devices) {
    for (const auto hint : {values_in(unit_), values_named(corner_), by_columns_,
                            values_named(table_.title), values_named(stem())}) {
      if (values_ == automatic) values_ = hint;
    }
    const bool assumed = values_ == automatic;
    if (assumed) {
      // A matrix of devices that could all be percentages is the field's usual table.
      if (!of_devices || figures_.back() > 100 || !unit_.base.empty()) {
        file_.fail(
            "nothing says whether its numbers are times, rates or efficiencies; put a unit "
            "in the header, or give --values");
      }
      values_ = efficiency;
      study_.warnings.push_back(
          file_.name +
          " does not say what its numbers are. They were read as shares of the peak; --values time "
          "or rate changes that.");
    }
    if (values_ != efficiency || unit_.base == "%") return;
    if (figures_.back() > 200)
      file_.fail("its numbers are too large for efficiencies; give --values");
    if (figures_.back() <= 1.5 && unit_named(stem()).base != "%") return;
    whole_ = 100;
    if (assumed || unit_named(stem()).base == "%" || figures_.front() > 1) return;
    const auto doubt = fmt::format("{:g} looks like a fraction and {:g} like a percentage",
                                   figures_.front(), figures_.back());
    if (figures_[(figures_.size() - 1) / 2] <= 1.5 || figures_.back() < 10)
      file_.fail(doubt + "; write every efficiency as a percentage, with % in the header");
    warn(doubt + ". All were read as percentages.");
  }

  void add_entries(bool is_long) {
    const auto source =
        fmt::format("{}: a table{} of {}", file_.name, is_long ? ", under '" + corner_ + "'," : "",
                    values_ == duration ? "times"
                    : values_ == rate   ? "rates"
                                        : "efficiencies");
    std::set<std::string> seen;
    std::set<size_t> platforms;
    std::map<std::string, size_t> rows_of;
    for (const auto& c : cells_) {
      if (c.platform.empty() || c.variant.empty())
        table_.fail(*c.row, c.column, "lacks its platform or its variant; name it");
      if (!seen.insert(lower_case(c.platform + '\n' + c.variant + '\n' + c.problem)).second)
        table_.fail(*c.row,
                    fmt::format("{} on {} is given twice; keep one, or tell them apart in "
                                "a table with the columns platform, application and problem",
                                c.variant, c.platform));
      study_entry e{study_.platform_labelled(c.platform), c.problem, {}, c.variant};
      auto& on = study_.platforms[e.platform];
      on.tabulated = on.tabulated || on.sources.empty();
      if (on.sources.empty() || on.sources.back() != source) on.sources.push_back(source);
      if (c.figure) e.rate = values_ == duration ? 1 / c.figure->value : c.figure->value;
      if (c.figure && values_ == efficiency)
        (is_long && lower_case(corner_).starts_with("app") ? e.of_best : e.of_peak) =
            e.rate / whole_;
      study_.entries.push_back(e);
      platforms.insert(e.platform);
      ++rows_of[lower_case(c.variant) + " in " + c.problem];
    }
    // A misspelt name looks just like this, and would score 0.
    for (const auto& [name, rows] : rows_of) {
      if (rows < platforms.size())
        warn(fmt::format("{} has rows for only {} of {} platforms.", name, rows, platforms.size()));
    }
  }

  study& study_;
  const input_file& file_;
  sheet table_;
  std::optional<size_t> units_ = table_.column({"unit", "units", "time unit"});
  std::string problem_;
  table_values values_;
  table_values by_columns_ = automatic;
  std::string corner_;  ///< The title that speaks for all the figures.
  std::vector<cell> cells_;
  std::vector<double> figures_;  ///< In order.
  unit unit_;
  double whole_ = 1;  ///< The figure that stands for an efficiency of 1.
};

}  // namespace

void add_table(study& into, const input_file& file, const std::string& problem,
               table_values values) {
  if (std::ssize(file.text) > 4 * MiB)
    file.fail("it is not a result of rafter or BabelStream, and a table may be at most 4 MiB");
  table_reader(into, file, problem, values).read();
}

}  // namespace rafter
