#include "rafter/benchmarks/report/page_parts.hpp"

#include <fmt/format.h>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/html.hpp"
#include "rafter/benchmarks/support/markup.hpp"

namespace rafter {

std::string doubt_mark(const std::string& doubts) {
  return doubts.empty() ? "" : " " + element("mark", doubts);
}

void page_parts::heading(const char* tag, const std::string& text) {
  html_ += element(tag, text) + '\n';
}

void page_parts::paragraph(const std::string& text) {
  html_ += element("p", text, "class=\"note\"") + '\n';
}

void page_parts::begin_details(const std::string& title, bool open) {
  html_ += fmt::format("<details{}>{}\n", open ? " open" : "", element("summary", title));
}

void page_parts::begin_table(const std::vector<std::string>& titles, size_t words) {
  html_ += fmt::format("<div class=\"scroll\"><table{}><thead><tr>",
                       titles.size() > 8 ? " class=\"wide\"" : "");
  for (size_t c = 0; c < titles.size(); ++c)
    html_ += element("th", titles[c], c < words ? "class=\"word\"" : "");
  html_ += "</tr></thead><tbody>\n";
}

void page_parts::row(const std::vector<std::string>& cells, size_t words,
                     const std::string& doubts) {
  for (size_t c = 0; c < cells.size(); ++c)
    html_ += fmt::format("<td{}>{}{}</td>", c < words ? " class=\"word\"" : "", xml_text(cells[c]),
                         c == 0 ? doubt_mark(doubts) : "");
  html_ += "</tr>\n";
}

void page_parts::table(const spelt_table& spelt) {
  begin_table(spelt.titles, spelt.words);
  for (const auto& cells : spelt.rows) {
    html_ += "<tr>";
    row(cells, spelt.words);
  }
  end_table();
}

void page_parts::figures(const std::vector<chart>& charts, size_t most_figures) {
  for (size_t i = 0; i < std::min(charts.size(), most_figures) && missing_why_.empty(); ++i) {
    try {
      html_ += html_figure(charts[i]);
    } catch (const input_error& error) {
      missing_why_ = error.what();
      paragraph("This page has no figures: " + missing_why_);
    }
  }
  if (charts.size() > most_figures)
    paragraph(fmt::format("{} of {} figures are shown.", most_figures, charts.size()));
}

}  // namespace rafter
