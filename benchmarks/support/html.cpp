#include "rafter/benchmarks/support/html.hpp"

#include <fmt/format.h>

#include "rafter/benchmarks/support/text.hpp"

namespace rafter {

/// A file of support/page, which is compiled in.
std::string_view page_file(std::string_view name);

std::string element(const std::string& tag, const std::string& text,
                    const std::string& attributes) {
  return fmt::format("<{0}{1}{2}>{3}</{0}>", tag, attributes.empty() ? "" : " ", attributes,
                     xml_text(text));
}

std::string html_figure(const chart& c) {
  auto svg = draw(c, picture_format::svg);
  // gnuplot's own titles would show as tooltips.
  for (size_t at = svg.find("<title>"); at != std::string::npos; at = svg.find("<title>", at))
    svg.erase(at, svg.find("</title>", at) + 8 - at);
  return fmt::format("<figure class=\"scroll\" role=\"img\" aria-label=\"{}\">{}</figure>\n",
                     xml_text(c.title), svg.substr(svg.find("<svg")));
}

std::string html_page(const std::string& title, const std::string& body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
{}<style>{}</style></head><body>{}</body></html>
)",
                     element("title", title), page_file("style.css"), body);
}

}  // namespace rafter
