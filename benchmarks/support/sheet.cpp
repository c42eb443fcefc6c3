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

bool has_figure(const sheet::row& r) {
  return std::ranges::any_of(r.cells, [](const auto& c) { return read_quantity(c).has_value(); });
}

/// A name may begin with #, so a line that has figures in cells of their own is a row.
bool is_comment(const sheet::row& r, size_t width) {
  return r.cells[0].starts_with("```") ||
         (r.cells[0].starts_with("# ") && (r.cells.size() != width || !has_figure(r))) ||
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

/// The number that a cell and the one before it would be, were the comma between them its own.
std::optional<quantity> rejoined(const sheet::row& r, size_t c) {
  const auto is_digit = [](char x) { return x >= '0' && x <= '9'; };
  if (r.cells[c - 1].empty() || !is_digit(r.cells[c - 1].back()) || !is_digit(r.cells[c][0]))
    return std::nullopt;
  return read_quantity(r.cells[c - 1] + ',' + r.cells[c]);
}

/// A title has fewer cells than the rows below it, and a header may lack its corner.
size_t find_header(const std::vector<sheet::row>& rows, size_t width) {
  size_t most = 0;
  for (const auto& r : rows) most = std::max(most, r.cells.size() == width ? filled(r) : 0);
  const auto found = std::ranges::find_if(rows, [&](const sheet::row& r) {
    return r.cells.size() >= width - 1 && !r.cells[0].starts_with("# ") &&
           filled(r) >= std::max<size_t>(most - 1, r.cells[0].empty() && most == 2 ? 1 : 2);
  });
  const size_t at = found - rows.begin();
  if (at == rows.size()) return at;
  // A title with a comma in it.
  if (found->cells.size() < width && at + 2 < rows.size() && found[1].cells.size() == width &&
      !has_figure(found[1]))
    return at + 1;
  // Commas in numbers can make most rows wider than the header, which then looks like a title.
  size_t above = at;
  while (above > 0 && has_figure(rows[above])) --above;
  const bool outgrown = rows[above].cells.size() < found->cells.size();
  return outgrown && filled(rows[above]) > 1 && !has_figure(rows[above]) ? above : at;
}

/// Whether a row reaches past its header. A stray separator at its end does not count, unless a
/// comma in a number may have pushed an empty cell there.
bool overflows(const sheet::row& r, const sheet::row& header, char separator, bool rows_are_even) {
  const size_t width = header.cells.size();
  for (size_t c = 1; c < r.cells.size(); ++c) {
    if (c >= width && !r.cells[c].empty()) return true;
    const auto number = separator == ',' ? rejoined(r, c) : std::nullopt;
    if (!number) continue;
    const bool untitled = c < width && header.cells[c].empty() && !header.cells[c - 1].empty();
    if (untitled || (r.cells.size() > width && (number->proves != ',' || !rows_are_even)))
      return true;
  }
  return false;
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
  std::pair<size_t, size_t> best{0, 0};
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

  const auto first = all.begin() + static_cast<std::ptrdiff_t>(find_header(all, width));
  for (auto r = all.begin(); r != first; ++r) {
    for (const auto& cell : r->cells) title += cell + ' ';
  }
  all.erase(all.begin(), first);
  if (all.size() < 2) file.fail("it holds no table with a header and at least one row");
  take(std::move(all), separator);
}

void sheet::take(std::vector<row> all, char separator) {
  semicolons_ = separator == ';';
  std::vector<size_t> used;
  for (size_t c = 0; c < all[0].cells.size(); ++c) {
    const auto holds = [&](const row& r) { return c < r.cells.size() && !r.cells[c].empty(); };
    if (std::any_of(all.begin(), all.end(), holds)) used.push_back(c);
  }
  const bool rows_are_even = std::all_of(all.begin() + 1, all.end(), [&](const row& r) {
    return r.cells.size() == all.back().cells.size();
  });
  has_whole_number_.resize(used.size());
  for (const auto& r : all) {
    row kept{r.line, {}};
    for (const size_t c : used) kept.cells.push_back(c < r.cells.size() ? r.cells[c] : "");
    if (!titles.empty() && overflows(r, all[0], separator, rows_are_even)) {
      fail(r, fmt::format("it has more cells than the header in line {}; quote a number or a name "
                          "that holds the separator, or give every column a title",
                          all[0].line));
    }
    // Tables that were joined repeat their header.
    if (kept.cells == titles) continue;
    if (titles.empty()) {
      titles = kept.cells;
      continue;
    }
    for (size_t c = 0; c < used.size(); ++c) {
      const auto q = read_quantity(kept.cells[c]).value_or(quantity{});
      if (q.proves != 0 && decimal_marks_.find(q.proves) == std::string::npos)
        decimal_marks_ += q.proves;
      if (q.value != 0 && q.proves == 0 && q.doubtful == 0) has_whole_number_[c] = true;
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
  // A program that prints three decimals prints them for every figure, so not 980 beside 1.250.
  const bool usual =
      q->doubtful == '.' && !semicolons_ && !often_thousands && !has_whole_number_[column];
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

void sheet::read_alike(const std::vector<size_t>& columns) {
  if (std::ranges::none_of(columns, [&](size_t c) -> bool { return has_whole_number_[c]; })) return;
  for (const size_t c : columns) has_whole_number_[c] = true;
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
