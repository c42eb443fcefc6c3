#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "rafter/benchmarks/report/views.hpp"
#include "rafter/benchmarks/support/chart.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/html.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {

inline std::string doubt_mark(const std::string& doubts) {
  return doubts.empty() ? "" : " " + element("mark", doubts);
}

/// What the report's sections are made of. In a table, the first `words` columns hold no numbers.
class page_parts {
 public:
  void heading(const char* tag, const std::string& text) { html_ += element(tag, text) + '\n'; }

  void paragraph(const std::string& text) { html_ += element("p", text, "class=\"note\"") + '\n'; }

  /// A section that prints only once a reader has opened it.
  void begin_details(const std::string& title, bool open = false) {
    html_ += fmt::format("<details{}>{}\n", open ? " open" : "", element("summary", title));
  }

  void end_details() { html_ += "</details>\n"; }
  void begin_table(const std::vector<std::string>& titles, size_t words) {
    html_ += fmt::format("<div class=\"scroll\"><table{}><thead><tr>",
                         titles.size() > 8 ? " class=\"wide\"" : "");
    for (size_t c = 0; c < titles.size(); ++c)
      html_ += element("th", titles[c], c < words ? "class=\"word\"" : "");
    html_ += "</tr></thead><tbody>\n";
  }

  void row(const std::vector<std::string>& cells, size_t words, const std::string& doubts = "",
           const std::string& opening = "<tr>") {
    html_ += opening;
    for (size_t c = 0; c < cells.size(); ++c)
      html_ += fmt::format("<td{}>{}{}</td>", c < words ? " class=\"word\"" : "",
                           xml_text(cells[c]), c == 0 ? doubt_mark(doubts) : "");
    html_ += "</tr>\n";
  }

  void end_table() { html_ += "</tbody></table></div>\n"; }
  void table(const cell_table& whole) {
    begin_table(whole.titles, whole.words);
    for (const auto& cells : whole.rows) row(cells, whole.words);
    end_table();
  }

  void figures(const std::vector<chart>& charts, size_t most_figures) {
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

  const std::string& html() const { return html_; }

 protected:
  std::string html_;
  std::string missing_why_;  ///< The figures.
};

/// Scaling, latency, NUMA nodes and transfers, as far as the runs have them.
void add_hardware_sections(page_parts& page, const report_data& all);

/// The HTML that fills the first printed page. Its bars need no gnuplot.
std::string first_page(const report_data& all, const decision& d);

/// For the most portable variants: the efficiency on each platform, best first, and the portability
/// over so many.
chart cascade_chart(const problem_findings& problem);

/// The machines' roofs together, and then each of the first few with its cases.
std::vector<chart> roofline_charts(const report_data& all);

/// Bandwidth against the halo, the pad or the size, wherever a file has at least three of them.
std::vector<chart> sweep_charts(const report_data& all);

}  // namespace rafter
