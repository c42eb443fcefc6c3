#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rafter {

inline constexpr size_t page_width = 100;

std::string_view trim(std::string_view text);
/// Of ASCII only, and inline, since every key of a JSON file passes through it many times.
constexpr char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
std::string lower_case(std::string_view text);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
/// The parts between separators, without the spaces around them.
std::vector<std::string> split(std::string_view text, std::string_view separator);

/// Users' text as one line of UTF-8, without the control characters that would steer a terminal.
std::string printable(std::string text);
/// What can stand for it in a case's name.
std::string as_word(const std::string& text);
/// At most `characters` of it, with dots in the middle.
std::string shortened(const std::string& text, size_t characters);

/// Breaks a paragraph at spaces to fit the page. Its further lines are indented by `hang`.
std::string wrapped(const std::string& text, size_t hang = 2);

std::string joined(const std::vector<std::string>& parts, const std::string& separator = ", ");
/// "a, b and c"
std::string listed(std::vector<std::string> parts);

/// "1 thread" or "2 threads"
std::string counted(size_t count, const std::string& thing);
/// Columns as wide as their content.
class text_table {
 public:
  enum align { left, right };

  text_table() = default;
  /// The first `words` columns are aligned left, and the others right.
  text_table(const std::vector<std::string>& titles, size_t words);

  void add_column(std::string title, align side);
  /// `remark` follows the cells, or goes below them if the page is too narrow.
  void add_row(std::vector<std::string> cells, std::string remark = "");
  std::string str() const;

 private:
  struct row {
    std::vector<std::string> cells;
    std::string remark;
  };
  std::vector<align> sides_;
  std::vector<row> rows_{1};  ///< The titles are the first.
};

/// The end of a message about an unknown word: the nearest known one, or else all of them.
std::string suggestion(std::string_view typed, const std::vector<std::string>& known);

/// Takes each byte that is no part of a UTF-8 character as Latin-1, so that names stay distinct.
std::string valid_utf8(std::string_view bytes);

// Users' text, spelt so that it stays text.

/// For an element or a quoted attribute, in XML or HTML.
std::string xml_text(const std::string& text);

/// As code in a Markdown table's cell.
std::string markdown_code(const std::string& text);

}  // namespace rafter
