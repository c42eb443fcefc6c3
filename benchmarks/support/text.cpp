#include "rafter/benchmarks/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <rapidjson/memorystream.h>
#include <rapidjson/stringbuffer.h>
#include <algorithm>
#include <cctype>
#include <numeric>

namespace rafter {
namespace {

bool begins_character(char c) { return (c & 0xC0) != 0x80; }
size_t columns_of(const std::string& text) {
  return std::count_if(text.begin(), text.end(), begins_character);
}

}  // namespace

std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(" \t\r");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r") - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (auto& c : result) c = lower_letter(c);
  return result;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::vector<std::string> split(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts;
  for (;;) {
    const auto end = text.find(separator);
    parts.emplace_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + separator.size());
  }
}

std::string as_word(const std::string& text) {
  auto word = lower_case(text.substr(0, 24));
  std::ranges::replace_if(
      word, [](unsigned char c) { return c > 127 || (std::isalnum(c) == 0 && c != '-'); }, '_');
  return word;
}

std::string printable(std::string text) {
  text = valid_utf8(text);
  size_t kept = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto rest = std::string_view(text).substr(i);
    const auto byte = static_cast<unsigned char>(rest[0]);
    // The bytes of a control character, or of U+FFFE or U+FFFF, which XML forbids.
    const size_t unfit = byte < ' ' || byte == 127                                              ? 1
                         : byte == 0xC2 && static_cast<unsigned char>(rest[1]) < 0xA0           ? 2
                         : rest.starts_with("\xEF\xBF\xBE") || rest.starts_with("\xEF\xBF\xBF") ? 3
                                                                                                : 0;
    text[kept++] = unfit > 0 ? ' ' : rest[0];
    if (unfit > 0) i += unfit - 1;
  }
  text.resize(kept);
  return text;
}

std::string shortened(const std::string& text, size_t characters) {
  std::vector<size_t> starts;
  for (size_t i = 0; i < text.size(); ++i) {
    if (begins_character(text[i])) starts.push_back(i);
  }
  if (starts.size() <= characters) return text;
  const size_t tail = (characters - 3) / 2;
  return text.substr(0, starts[characters - 3 - tail]) + "..." +
         text.substr(starts[starts.size() - tail]);
}

std::string wrapped(const std::string& text, size_t hang) {
  std::string result;
  std::string line = printable(text);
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

std::string listed(std::vector<std::string> parts) {
  if (parts.size() < 2) return joined(parts);
  const auto last = parts.back();
  parts.pop_back();
  return joined(parts) + " and " + last;
}

std::string counted(size_t count, const std::string& thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

text_table::text_table(const std::vector<std::string>& titles, size_t words) {
  for (const auto& title : titles) add_column(title, sides_.size() < words ? left : right);
}

void text_table::add_column(std::string title, align side) {
  rows_.front().cells.push_back(printable(std::move(title)));
  sides_.push_back(side);
}

void text_table::add_row(std::vector<std::string> cells, std::string remark) {
  cells.resize(sides_.size());
  for (auto& cell : cells) cell = printable(cell);
  rows_.push_back({std::move(cells), printable(std::move(remark))});
}

std::string text_table::str() const {
  std::vector<size_t> widths(sides_.size());
  for (const auto& r : rows_) {
    for (size_t c = 0; c < widths.size(); ++c)
      widths[c] = std::max(widths[c], columns_of(r.cells[c]));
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
    } else if (columns_of(line) + 2 + columns_of(r.remark) <= page_width) {
      text += line + "  " + r.remark + '\n';
    } else {
      text += line + '\n' + wrapped("    ^ " + r.remark, 6);
    }
  }
  return text;
}

std::string valid_utf8(std::string_view bytes) {
  rapidjson::StringBuffer text;
  while (!bytes.empty()) {
    rapidjson::MemoryStream rest(bytes.data(), bytes.size());
    unsigned code = 0;
    const bool valid = rapidjson::UTF8<>::Decode(rest, &code);
    rapidjson::UTF8<>::Encode(text, valid ? code : static_cast<unsigned char>(bytes[0]));
    bytes.remove_prefix(valid ? rest.Tell() : 1);
  }
  return {text.GetString(), text.GetSize()};
}

}  // namespace rafter
