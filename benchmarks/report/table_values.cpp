// Decides whether a table's figures are times, rates or efficiencies, and in which unit.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "rafter/benchmarks/report/result_table.hpp"
#include "rafter/benchmarks/support/pattern.hpp"

namespace rafter {
namespace {

/// Gives every figure one base unit, or none.
void convert_units(const sheet& table, result_table& found) {
  unit stated = unit_named(found.corner);
  if (stated.base.empty()) stated = unit_named(table.title);
  const bool percentages = std::ranges::any_of(
      found.cells, [](const auto& c) { return c.row->cells[c.column].ends_with('%'); });
  const result_table::cell* first = nullptr;
  for (auto& c : found.cells) {
    if (!c.figure) continue;
    if (c.figure->in.base.empty()) c.figure->in = stated;
    // Beside "50%", 60 is a percentage too, but 0.6 could be a fraction.
    if (percentages && c.figure->in.base.empty() && c.figure->value > 1.5 && c.figure->value <= 100)
      c.figure->in = {"%", 0.01};
    if (first == nullptr) first = &c;
    if (first->figure && c.figure->in.base != first->figure->in.base) {
      table.fail(*c.row, c.column,
                 fmt::format("cannot be compared with '{}' under '{}'; give every figure or "
                             "every column a unit of one kind",
                             first->row->cells[first->column], table.titles[first->column]));
    }
    // 70 * 0.01 would print as 0.7000000000000001.
    c.figure->value =
        c.figure->in.base == "%" ? c.figure->value / 100 : c.figure->value * c.figure->in.scale;
  }
}

/// Whether efficiencies without a unit, in rising order, are percentages rather than fractions.
bool are_percentages(report_data& into, const input_file& file, const std::vector<double>& figures,
                     bool assumed) {
  if (figures.back() > 200) file.fail("its numbers are too large for efficiencies; give --values");
  if (unit_named(stem_of(file)).base == "%") return true;
  if (figures.back() <= 1.5) return false;
  if (assumed || figures.front() > 1) return true;
  const auto doubt = fmt::format("{:g} looks like a fraction and {:g} like a percentage",
                                 figures.front(), figures.back());
  if (figures[(figures.size() - 1) / 2] <= 1.5 || figures.back() < 10)
    file.fail(doubt + "; write every efficiency as a percentage, with % in the header");
  into.warnings.push_back(fmt::format("{}: {}. All were read as percentages.", file.name, doubt));
  return true;
}

/// `whole` is the figure that stands for an efficiency of 1.
void add_entries(report_data& into, const input_file& file, const sheet& table,
                 const result_table& found, table_values values, double whole) {
  const auto source = fmt::format("{}: a table{} of {}", file.name,
                                  found.is_long ? ", under '" + found.corner + "'," : "",
                                  values == table_values::time   ? "times"
                                  : values == table_values::rate ? "rates"
                                                                 : "efficiencies");
  std::set<std::string> seen;
  std::set<size_t> platforms;
  std::map<std::string, size_t> rows_of;
  for (const auto& c : found.cells) {
    if (c.platform.empty() || c.variant.empty())
      table.fail(*c.row, c.column, "lacks its platform or its variant; name it");
    if (!seen.insert(lower_case(c.platform + '\n' + c.variant + '\n' + c.problem)).second)
      table.fail(*c.row, fmt::format("{} on {} is given twice; keep one, or tell them apart in "
                                     "a table with the columns platform, application and problem",
                                     c.variant, c.platform));
    report_entry e{into.platform_labelled(c.platform), c.problem, {}, c.variant};
    auto& on = into.platforms[e.platform];
    on.tabulated = on.tabulated || on.sources.empty();
    if (on.sources.empty() || on.sources.back() != source) on.sources.push_back(source);
    if (c.figure) e.rate = values == table_values::time ? 1 / c.figure->value : c.figure->value;
    if (c.figure && values == table_values::efficiency)
      (found.is_long && lower_case(found.corner).starts_with("app") ? e.of_best : e.of_peak) =
          e.rate / whole;
    into.entries.push_back(e);
    platforms.insert(e.platform);
    ++rows_of[lower_case(c.variant) + " in " + c.problem];
  }
  // A misspelt name looks just like this, and would score 0.
  for (const auto& [name, rows] : rows_of) {
    if (rows < platforms.size())
      into.warnings.push_back(fmt::format("{}: {} has rows for only {} of {} platforms.", file.name,
                                          name, rows, platforms.size()));
  }
}

}  // namespace

table_values values_in(const unit& u) {
  if (u.base.ends_with("/s")) return table_values::rate;
  return u.base == "%"                               ? table_values::efficiency
         : u.base == "s" || u.base.starts_with("s/") ? table_values::time
                                                     : table_values::automatic;
}

unit unit_named(const std::string& text) {
  if (const heading whole{std::string(trim(text))}; values_in(whole.in) != table_values::automatic)
    return whole.in;
  auto words = text;
  std::replace_if(
      words.begin(), words.end(), [](char c) { return std::strchr("_()[],:", c); }, ' ');
  for (const auto& word : split(words, " ")) {
    const auto found = read_unit(word).value_or(unit{});
    if (values_in(found) != table_values::automatic && !is_one_of(word, "s|h|us|min|day"))
      return found;
  }
  return {};
}

table_values values_named(const std::string& text) {
  const auto words = [](const char* list) {
    return pattern(fmt::format("(^|[^a-z])({})([^a-z]|$)", list), "");
  };
  static const auto shares = words("%|eff|efficiency|efficiencies|of.peak");
  static const auto rates = words("rates?|bandwidths?|throughput|per.sec(ond)?|higher.is.better");
  static const auto times = words("fom|times?|timings?|runtimes?|lower.is.better");
  const auto lower = lower_case(text);
  if (shares.found_in(lower)) return table_values::efficiency;
  if (const auto by_unit = values_in(unit_named(text)); by_unit != table_values::automatic)
    return by_unit == table_values::time && rates.found_in(lower) ? table_values::automatic
                                                                  : by_unit;
  return rates.found_in(lower) == times.found_in(lower) ? table_values::automatic
         : rates.found_in(lower)                        ? table_values::rate
                                                        : table_values::time;
}

void add_figures(report_data& into, const input_file& file, const sheet& table, result_table found,
                 table_values values) {
  convert_units(table, found);
  std::vector<double> figures;
  unit in;
  for (const auto& c : found.cells) {
    if (!c.figure) continue;
    figures.push_back(c.figure->value);
    in = c.figure->in;
  }
  if (figures.empty())
    file.fail("it is not a result of rafter or BabelStream, nor a table of numbers");
  std::ranges::sort(figures);
  for (const auto hint : {values_in(in), values_named(found.corner), found.by_columns,
                          values_named(table.title), values_named(stem_of(file))}) {
    if (values == table_values::automatic) values = hint;
  }
  const bool assumed = values == table_values::automatic;
  if (assumed) {
    // A matrix of devices that could all be percentages is the field's usual table.
    if (!found.lists_devices || figures.back() > 100 || !in.base.empty())
      file.fail(
          "nothing says whether its numbers are times, rates or efficiencies; put a unit in the "
          "header, or give --values");
    values = table_values::efficiency;
    into.warnings.push_back(file.name +
                            " does not say what its numbers are. They were read as shares of the "
                            "peak; --values time or rate changes that.");
  }
  const bool scaled = values == table_values::efficiency && in.base != "%" &&
                      are_percentages(into, file, figures, assumed);
  add_entries(into, file, table, found, values, scaled ? 100 : 1);
}

}  // namespace rafter
