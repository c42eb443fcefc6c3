#pragma once

#include <string>

// Users' text, spelt so that it stays text.
namespace rafter {

/// For an element or a quoted attribute, in XML or HTML.
std::string xml_text(const std::string& text);

/// As code in a Markdown table's cell.
std::string markdown_code(const std::string& text);

}  // namespace rafter
