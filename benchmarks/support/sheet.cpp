#include "rafter/benchmarks/support/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace rafter {
namespace {

size_t filled(const sheet::row& r) {
  return std::count_if(r.cells.begin(), r.cells.end(), [](const auto& c) { return !c.empty(); });
}

/// A name may begin with #, so a line that has figures in cells of their own is a row.
bool is_comment(const sheet::row& r, size_t width) {
  const auto is_figure = [](const auto& cell) { return read_quantity(cell).has_value(); };
  return r.cells[0].starts_with("```") ||
         (r.cells[0].starts_with("# ") &&
          (r.cells.size() != width || std::none_of(r.cells.begin(), r.cells.end(), is_figure))) ||
         (r.cells[0].starts_with('#') && filled(r) == 1);
}

/// How many rows have the commonest number of cells among those with several, and that number.
std::pair<size_t, size_t> usual_width(const std::vector<sheet::row>& rows) {
  std::map<size_t, size_t> count;
  std::pair<size_t, size_t> best{0, 0};
  for (const auto& r : rows) {
    if (filled(r) > 1 && !is_comment(r, r.cells.size()) && ++count[r.cells.size()] >= best.first)
      best = {count[r.cells.size()], r.cells.size()};
  }
  return best;
}

}  // namespace

bool is_one_of(std::string_view word, std::string_view words) {
  return fmt::format("|{}|", words).find('|' + lower_case(word) + '|') != std::string::npos;
}

bool says_none(const std::string& cell) {
  return is_one_of(cell, "|x|-|--|\u2013|\u2014|na|n/a|#n/a|nan|inf|infinity|none|null|failed");
}

bool names_a_summary(const std::string& name) {
  return is_one_of(heading(name.substr(0, name.find(':'))).key,
                   "total|totals|subtotal|grand total|overall|average|averages|avg|avg.|mean|"
                   "median|geomean|geo mean|geometric mean|harmonic mean|arithmetic mean");
}

std::vector<sheet::row> sheet::cut(const std::string& text, char separator) {
  std::vector<row> rows{{1, {""}}};
  size_t line = 1;
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool ends_line = c == '\n' || (c == '\r' && text[i + 1] != '\n');
    auto& cell = rows.back().cells.back();
    line += ends_line ? 1 : 0;
    if (c == '"' && quoted && text[i + 1] == '"') {
      cell += text[i++];
    } else if (c == '"' && (quoted || cell.empty())) {
      quoted = !quoted;
    } else if (!quoted && ends_line) {
      rows.push_back({line, {""}});
    } else if (!quoted && c == separator) {
      rows.back().cells.emplace_back();
    } else if (c != '\r' && (c != ' ' || !cell.empty())) {
      cell += c;
    }
  }
  for (auto& r : rows) {
    for (auto& cell : r.cells) cell = trim(cell);
  }
  const auto is_rule = [](const auto& c) {
    return c.size() != 1 && c.find_first_not_of("-:") == std::string::npos;
  };
  std::erase_if(rows,
                [&](const row& r) { return std::all_of(r.cells.begin(), r.cells.end(), is_rule); });
  return rows;
}

sheet::sheet(const std::string& file_name, std::vector<row> all, char separator)
    : origin_{file_name, ""} {
  take(std::move(all), separator);
}

sheet::sheet(const input_file& file) : origin_{file.name, ""} {
  // Decimal commas would cut a table too, so the comma must do better to win.
  std::vector<row> all;
  std::pair<size_t, size_t> best{1, 0};
  char separator = 0;
  for (const char candidate : {'\t', ';', '|', ','}) {
    auto found = cut(file.text, candidate);
    if (const auto usual = usual_width(found); usual.first > best.first) {
      best = usual;
      separator = candidate;
      all = std::move(found);
    }
  }
  const size_t width = best.second;
  std::erase_if(all, [&](const row& r) { return is_comment(r, width); });

  // A title has fewer cells than the rows below it. A header may lack its corner.
  size_t most = 0;
  for (const auto& r : all) most = std::max(most, r.cells.size() == width ? filled(r) : 0);
  const auto first = std::find_if(all.begin(), all.end(), [&](const row& r) {
    return r.cells.size() >= width - 1 && !r.cells[0].starts_with("# ") &&
           filled(r) >= std::max<size_t>(most - 1, r.cells[0].empty() && most == 2 ? 1 : 2);
  });
  for (auto r = all.begin(); r != first; ++r) {
    for (const auto& cell : r->cells) title += cell + ' ';
  }
  all.erase(all.begin(), first);
  if (all.size() < 2) file.fail("it holds no table with a header and at least one row");
  all[0].cells.resize(std::max(width, all[0].cells.size()));
  take(std::move(all), separator);
}

void sheet::take(std::vector<row> all, char separator) {
  semicolons_ = separator == ';';
  std::vector<size_t> used;
  for (size_t c = 0; c < all[0].cells.size(); ++c) {
    const auto holds = [&](const row& r) { return c < r.cells.size() && !r.cells[c].empty(); };
    if (std::any_of(all.begin(), all.end(), holds)) used.push_back(c);
  }
  for (const auto& r : all) {
    row kept{r.line, {}};
    for (const size_t c : used) kept.cells.push_back(c < r.cells.size() ? r.cells[c] : "");
    if (filled(kept) < filled(r))
      fail(r, "it has more cells than the header; quote a cell that holds the separator");
    // Tables that were joined repeat their header.
    if (kept.cells == titles) continue;
    if (titles.empty()) {
      titles = kept.cells;
      continue;
    }
    for (const auto& cell : kept.cells) {
      const char mark = read_quantity(cell).value_or(quantity{}).proves;
      if (mark != 0 && decimal_marks_.find(mark) == std::string::npos) decimal_marks_ += mark;
    }
    rows.push_back(std::move(kept));
  }
  header = std::vector<heading>(titles.begin(), titles.end());
  if (rows.empty()) origin_.fail("it holds no table with a header and at least one row");
}

std::optional<size_t> sheet::column(const std::vector<std::string>& keys) const {
  for (const auto& key : keys) {
    const auto matches = [&](const heading& h) { return h.key == key; };
    const auto found = std::find_if(header.begin(), header.end(), matches);
    if (found == header.end()) continue;
    if (std::any_of(found + 1, header.end(), matches))
      origin_.fail(fmt::format("two columns are called {}; remove one", key));
    return found - header.begin();
  }
  return std::nullopt;
}

std::optional<quantity> sheet::figure(const row& r, size_t column, bool often_thousands) const {
  if (says_none(r.cells[column])) return std::nullopt;
  auto q = read_quantity(r.cells[column]);
  if (!q) fail(r, column, "is not a number; write X for a missing value");
  const bool usual = q->doubtful == '.' && !semicolons_ && !often_thousands;
  if (q->doubtful != 0 && decimal_marks_.size() != 1 && !(usual && decimal_marks_.empty())) {
    fail(r, column,
         fmt::format("may mean {:g} or {:.0f}; write it with another number of decimals, or "
                     "without a thousands separator",
                     q->value, q->value * 1000));
  }
  if (q->doubtful != 0 && !decimal_marks_.empty() && q->doubtful != decimal_marks_[0])
    q->value = std::round(q->value * 1000);
  const unit& above = header[column].in;
  if (q->in.base.empty()) q->in = above;
  if (!above.base.empty() && q->in.base != above.base)
    fail(r, column, "has another kind of unit than its column; convert it");
  return q;
}

std::vector<std::string> sheet::drop_summaries(size_t column) {
  std::vector<std::string> names;
  std::erase_if(rows, [&](const row& r) {
    // A spreadsheet's last row may have its name in the margin.
    const auto& name = r.cells[column].empty() ? r.cells[0] : r.cells[column];
    if (names_a_summary(name)) names.push_back(name);
    return names_a_summary(name);
  });
  return names;
}

void sheet::fail(const row& r, const std::string& cause) const {
  origin_.fail(fmt::format("line {}: {}", r.line, cause));
}

void sheet::fail(const row& r, size_t column, const std::string& cause) const {
  fail(r, fmt::format("'{}' under '{}' {}", r.cells[column], titles[column], cause));
}

}  // namespace rafter
