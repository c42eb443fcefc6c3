// The verdicts for other programs to read: JSON, CSV and JUnit.
#include <fmt/format.h>

#include <map>

#include "rafter/benchmarks/regress/comparison_view.hpp"
#include "rafter/benchmarks/support/output.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

std::vector<records::cell> ratio_cells(const compared_case& c) {
  if (!c.ratio) return {{}, {}, {}};
  return {c.ratio->centre, c.ratio->low, c.ratio->high};
}

void write_totals(json_writer& json, const compared_case& c) {
  if (!c.totals) return;
  for (const size_t side : {0, 1}) {
    const auto& [calls, seconds, share] = (*c.totals)[side];
    const std::string prefix = side == 0 ? "base_" : "new_";
    json.member(prefix + "seconds", seconds);
    json.member(prefix + "share", share);
    if (calls > 0) json.member(prefix + "calls", calls);
  }
}

void write_changes(json_writer& json, const comparison& result, const compared_case& c) {
  records changes{{"date", "commit", "file", "ratio"}, {}};
  for (size_t l = 1; l < c.levels.size(); ++l) {
    const auto& [file, date, commit] = result.runs[c.runs[c.levels[l].begin]];
    changes.rows.push_back({date, commit, file, c.levels[l].value / c.levels[l - 1].value});
  }
  changes.write(json.key("changes"));
}

/// Some readers of JUnit show the message, and GitLab shows the body.
std::string outcome_element(const std::string& tag, const std::string& message,
                            const std::string& body) {
  return fmt::format("<{0} message=\"{1}\">{2}</{0}>", tag, message, body);
}

}  // namespace

void write_comparison(json_writer& json, const comparison& result) {
  json.member("base", result.base);
  json.member("new", result.next);
  json.member("threshold", result.threshold);
  if (!result.note.empty()) json.member("note", result.note);
  json.key("cases").array(result.cases, [&](const compared_case& c) {
    json.object([&] {
      json.member("name", c.name);
      json.member("verdict", name_of(c.outcome));
      const auto cells = ratio_cells(c);
      json.member("ratio", cells[0]);
      json.member("low", cells[1]);
      json.member("high", cells[2]);
      write_totals(json, c);
      if (c.allowed) json.member("allowed", true);
      if (!c.reason.empty()) json.member("reason", c.reason);
      if (!c.history.empty()) json.member("history", c.history);
      if (c.levels.size() > 1) write_changes(json, result, c);
    });
  });
}

std::string comparison_json(const comparison& result) {
  json_writer json;
  json.object([&] { write_comparison(json, result); });
  return json.str();
}

std::string comparison_csv(const comparison& result) {
  records all{{"name", "verdict", "ratio", "low", "high", "allowed", "reason", "latest_change"},
              {}};
  for (const auto& c : result.cases) {
    const auto cells = ratio_cells(c);
    all.rows.push_back({c.name, name_of(c.outcome), cells[0], cells[1], cells[2], c.allowed,
                        c.reason, latest_change(result, c)});
  }
  return all.csv();
}

std::string comparison_junit(const comparison& result) {
  std::string body;
  std::map<std::string, size_t> counts;
  for (const auto& c : result.cases) {
    const std::string element = result.fails(c) ? "failure" : c.undecided() ? "skipped" : "";
    auto cells = verdict_cells(c);
    cells.push_back(note_on(result, c));
    std::erase(cells, "");
    const auto summary = xml_text(joined(cells));
    ++counts[element];
    body += fmt::format(
        "  <testcase classname=\"rafter\" name=\"{}\">{}</testcase>\n", xml_text(c.name),
        element.empty() ? "<system-out>" + summary + "</system-out>"
                        : outcome_element(element, summary, xml_text(c.name) + ": " + summary));
  }
  const int errors = result.error.empty() ? 0 : 1;
  if (errors > 0)
    body += fmt::format("  <testcase classname=\"rafter\" name=\"comparison\">{}</testcase>\n",
                        outcome_element("error", xml_text(result.error), xml_text(result.error)));
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n <testsuite name=\"rafter\" "
      "tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n{} "
      "</testsuite>\n</testsuites>\n",
      result.cases.size() + errors, counts["failure"], errors, counts["skipped"], body);
}

}  // namespace rafter
