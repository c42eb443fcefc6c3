#include "rafter/report/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "rafter/model/units.hpp"

namespace rafter {

std::string wrapped(const std::string& text, size_t hang) {
  std::string result;
  std::string line = text;
  while (line.size() > page_width) {
    const size_t space = line.rfind(' ', page_width);
    if (space == std::string::npos || space <= hang) break;
    result += line.substr(0, space) + '\n';
    line = std::string(hang, ' ') + line.substr(space + 1);
  }
  return result + line + '\n';
}

std::string joined(const std::vector<std::string>& parts, const std::string& separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string percent(double fraction) { return fmt::format("{:.0f}%", 100 * fraction); }

std::string gigabytes(double bytes_per_second) { return format_number(bytes_per_second / 1e9); }

void text_table::add_column(std::string title, align side) {
  rows_.front().cells.push_back(std::move(title));
  sides_.push_back(side);
}

void text_table::add_row(std::vector<std::string> cells, std::string remark) {
  cells.resize(sides_.size());
  rows_.push_back({std::move(cells), std::move(remark)});
}

std::string text_table::str() const {
  std::vector<size_t> widths(sides_.size());
  for (const auto& r : rows_) {
    for (size_t c = 0; c < widths.size(); ++c) widths[c] = std::max(widths[c], r.cells[c].size());
  }
  const bool roomy = std::accumulate(widths.begin(), widths.end(), 2 * widths.size()) <= page_width;

  std::string text;
  for (const auto& r : rows_) {
    std::string line;
    for (size_t c = 0; c < widths.size(); ++c) {
      line += roomy ? "  " : " ";
      line += sides_[c] == left ? fmt::format("{:<{}}", r.cells[c], widths[c])
                                : fmt::format("{:>{}}", r.cells[c], widths[c]);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    if (r.remark.empty()) {
      text += line + '\n';
    } else if (line.size() + 2 + r.remark.size() <= page_width) {
      text += line + "  " + r.remark + '\n';
    } else {
      text += line + '\n' + wrapped("    ^ " + r.remark, 6);
    }
  }
  return text;
}

}  // namespace rafter
