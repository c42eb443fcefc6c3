#pragma once

#include "rafter/benchmarks/report/summary.hpp"
#include "rafter/benchmarks/support/chart.hpp"

namespace rafter {

std::string doubt_mark(const std::string& doubts);

/// What the report's sections are made of. In a table, the first `words` columns hold no numbers.
class page_parts {
 public:
  void heading(const char* tag, const std::string& text);
  void paragraph(const std::string& text);
  /// A section that prints only once a reader has opened it.
  void begin_details(const std::string& title, bool open = false);
  void end_details() { html_ += "</details>\n"; }
  void begin_table(const std::vector<std::string>& titles, size_t words);
  /// The caller opens it.
  void row(const std::vector<std::string>& cells, size_t words, const std::string& doubts = "");
  void end_table() { html_ += "</tbody></table></div>\n"; }
  void table(const spelt_table& spelt);
  void figures(const std::vector<chart>& charts, size_t most_figures);

 protected:
  std::string html_;
  std::string missing_why_;  ///< The figures.
};

/// Scaling, latency, NUMA nodes and transfers, as far as the runs have them.
void add_hardware_sections(page_parts& page, const study& all);

}  // namespace rafter
