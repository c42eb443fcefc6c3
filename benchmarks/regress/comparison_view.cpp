#include "rafter/benchmarks/regress/comparison_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/html.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

constexpr size_t most_shown = 60;
constexpr size_t most_drawn = 300;

/// Whether a long table omits the case, as a small part of the run with no clear change.
bool is_left_out(const comparison& result, const compared_case& c) {
  return result.cases.size() > 12 && c.totals && (*c.totals)[0].share < 0.01 &&
         (*c.totals)[1].share < 0.01 &&
         (c.outcome == verdict::same || (c.outcome == verdict::inconclusive && !result.strict));
}

std::vector<const compared_case*> worst_first(const comparison& result) {
  std::vector<const compared_case*> cases;
  cases.reserve(result.cases.size());
  for (const auto& c : result.cases) {
    if (!is_left_out(result, c)) cases.push_back(&c);
  }
  const auto key = [](const compared_case* c) {
    return std::tuple(!c->blocks(), std::min(c->outcome, verdict::incomparable),
                      c->levels.size() < 2, c->outcome, c->ratio ? -c->ratio->centre : 0, c);
  };
  const auto end = cases.begin() + static_cast<std::ptrdiff_t>(std::min(cases.size(), most_shown));
  std::partial_sort(cases.begin(), end, cases.end(),
                    [&](const auto* a, const auto* b) { return key(a) < key(b); });
  cases.erase(end, cases.end());
  return cases;
}

/// The latest runs as bars, on a scale of at least 20%, so that a steady case looks steady.
std::string sparkline(const std::vector<double>& history) {
  const std::vector shown(history.end() - std::min<std::ptrdiff_t>(std::ssize(history), 12),
                          history.end());
  std::string line;
  for (const double seconds : shown) {
    const auto [least, most] = std::minmax_element(shown.begin(), shown.end());
    line += std::array{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}[std::lround(
        7 * std::log(seconds / *least) / std::log(std::max(1.2, *most / *least)))];
  }
  return line;
}

bool has_totals(const comparison& result) {
  return std::ranges::any_of(result.cases, [](const auto& c) { return c.totals.has_value(); });
}

/// The share of the run, the calls and one call's time. Each says "BASE to NEW" if it has changed.
std::vector<std::string> totals_cells(const compared_case& c) {
  if (!c.totals) return {};
  const auto& [base, next] = *c.totals;
  const auto& latest = next.seconds > 0 ? next : base;
  const auto share = latest.share < 0.01 ? "<1%" : percent(latest.share);
  if (latest.calls == 0) return {share, "-", "-"};
  const auto one_call = [](const side_totals& t) {
    return format_seconds(t.seconds / static_cast<double>(t.calls));
  };
  const bool changed = c.outcome == verdict::slower || c.outcome == verdict::faster;
  return {share,
          (base.calls == next.calls ? "" : std::to_string(base.calls) + " to ") +
              std::to_string(next.calls),
          (changed && base.calls > 0 ? one_call(base) + " to " : "") + one_call(latest)};
}

/// The verdict, and the figures that the terminal and Markdown set beside it.
struct verdict_columns {
  explicit verdict_columns(const comparison& result)
      : history(
            std::ranges::any_of(result.cases, [](const auto& c) { return !c.history.empty(); })) {
    if (history) titles.emplace_back("history");
    if (has_totals(result)) titles.insert(titles.end(), {"of the run", "calls", "one call"});
  }

  std::vector<std::string> cells(const compared_case& c) const {
    auto all = verdict_cells(c);
    if (history) all.push_back(sparkline(c.history));
    std::ranges::copy(totals_cells(c), std::back_inserter(all));
    return all;
  }

  bool history;
  std::vector<std::string> titles{"verdict", "ratio", "interval"};
};

std::string spell_ratio(double ratio) {
  return ratio < 100 ? fmt::format("{:.2f}", ratio) : fmt::format("{:.3g}", ratio);
}

/// The verdict on the change as a whole, which claims no more than the cases show.
std::string headline(const comparison& result) {
  const auto count = [&](const auto& test) {
    return static_cast<size_t>(std::ranges::count_if(result.cases, test));
  };
  if (!result.error.empty()) return "error";
  if (count([&](const auto& c) { return result.fails(c); }) > 0) return "failed";
  if (!result.note.empty()) return "nothing to compare yet";
  if (const size_t allowed =
          count([](const auto& c) { return c.allowed && c.outcome <= verdict::slower; }))
    return "passed with " + counted(allowed, "allowed regression");
  if (count([](const auto& c) {
        return c.outcome == verdict::same || c.outcome == verdict::faster;
      }) == 0)
    return "nothing was decided";
  const size_t open = count([](const auto& c) { return c.undecided(); });
  return open == 0 ? "no regression found"
                   : fmt::format("no regression found, with {} of {} cases undecided", open,
                                 result.cases.size());
}

std::string sides(const comparison& result) {
  return fmt::format("{} compared with the base, {}", result.next, result.base);
}

std::string tally(const comparison& result) {
  if (result.cases.empty()) return "There are no cases.";
  std::map<verdict, size_t> counts;
  for (const auto& c : result.cases) ++counts[c.outcome];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [outcome, count] : counts)
    parts.push_back(fmt::format("{} {}", count, name_of(outcome)));
  return fmt::format("{} at a threshold of {:g}%: {}.", counted(result.cases.size(), "case"),
                     100 * result.threshold, joined(parts));
}

std::string footnotes(const comparison& result) {
  if (!result.note.empty()) return result.note;
  std::string text =
      "The ratio is the new time divided by the base time. The intervals are simultaneous 95% "
      "confidence intervals.";
  if (has_totals(result))
    text += " Each time is a total over the run. A small part of it must change by more to count.";
  if (std::ranges::any_of(result.cases, [&](const auto& c) { return is_left_out(result, c); }))
    text += " Labels under 1% of the run with no clear change are only in the JSON and CSV.";
  if (result.cases.size() > most_shown && worst_first(result).size() == most_shown)
    text += fmt::format(" Only the worst {} cases are shown; the JSON output has all of them.",
                        most_shown);
  if (std::ranges::count(result.cases, verdict::inconclusive, &compared_case::outcome) > 0)
    text += " To decide the inconclusive cases, use " + result.advice + ".";
  return text;
}

/// The first few cases that fail, each in a sentence.
std::string findings_html(const comparison& result) {
  std::string html;
  size_t shown = 0;
  for (const auto* c : worst_first(result)) {
    if (!c->blocks() || ++shown > 3) break;
    const auto cells = verdict_cells(*c);
    const auto note = note_on(result, *c);
    const auto finding = c->outcome == verdict::slower && c->ratio
                             ? fmt::format("is {}x slower ({}x to {}x)", cells[1],
                                           spell_ratio(c->ratio->low), spell_ratio(c->ratio->high))
                         : c->outcome == verdict::failed ? "failed"
                                                         : "is " + cells[0];
    html += element(
        "p",
        fmt::format("{} {}{}.", shortened(c->name, 120), finding, note.empty() ? "" : ": " + note),
        "class=\"verdict\"");
  }
  return html;
}

}  // namespace

std::vector<std::string> verdict_cells(const compared_case& c) {
  const auto word = name_of(c.outcome) + (c.allowed ? " (allowed)" : "");
  if (!c.ratio) return {word, "", ""};
  return {word, spell_ratio(c.ratio->centre),
          spell_ratio(c.ratio->low) + "-" + spell_ratio(c.ratio->high)};
}

std::string note_on(const comparison& result, const compared_case& c) {
  std::vector parts{shortened(c.reason, 300), latest_change(result, c)};
  std::erase(parts, "");
  return joined(parts, "; ");
}

std::string comparison_text(const comparison& result) {
  const verdict_columns columns(result);
  text_table table(columns.titles, 1);
  std::string said;
  for (const auto* c : worst_first(result)) {
    const auto note = note_on(result, *c);
    const bool repeats = std::exchange(said, note) == note && c->outcome == verdict::incomparable;
    table.add_row(columns.cells(*c),
                  shortened(c->name, 92) + (note.empty() || repeats ? "" : " (" + note + ")"));
  }
  return wrapped(sides(result)) + (result.cases.empty() ? "" : table.str()) +
         wrapped(tally(result)) + wrapped(footnotes(result), 0) + "Verdict: " + headline(result) +
         ".\n";
}

std::string comparison_markdown(const comparison& result) {
  if (!result.error.empty())
    return "### Benchmarks: error\n\n" + markdown_code(result.error) + "\n";
  const verdict_columns columns(result);
  std::string titles, rules;
  for (const auto& title : columns.titles) {
    titles += fmt::format(" {:c}{} |", std::toupper(title[0]), title.substr(1));
    rules += title == "verdict" || title == "history" ? " --- |" : " ---: |";
  }
  auto text = fmt::format(
      "### Benchmarks: {}\n\n{} compared with the base, {}. {}\n\n| Case |{} Note |\n| --- |{} --- "
      "|\n",
      headline(result), markdown_code(result.next), markdown_code(result.base), tally(result),
      titles, rules);
  for (const auto* c : worst_first(result)) {
    auto cells = columns.cells(*c);
    if (result.fails(*c)) cells[0] = "**" + cells[0] + "**";
    text += fmt::format("| {} | {} | {} |\n", markdown_code(shortened(c->name, 300)),
                        joined(cells, " | "), markdown_code(note_on(result, *c)));
  }
  return text + "\n" + footnotes(result) + "\n";
}

std::string comparison_html(const comparison& result) {
  const auto title = "Benchmarks: " + headline(result);
  auto body = element("h1", title);
  if (!result.error.empty()) return html_page(title, body + element("p", result.error));
  body += "<div class=\"answer\">" + findings_html(result) +
          element("p", sides(result) + ". " + tally(result)) + "</div>\n";
  const auto row = [](const char* tag, const std::vector<std::string>& cells) {
    std::string html = "<tr>";
    for (size_t i = 0; i < cells.size(); ++i)
      html += element(tag, cells[i], i == 2 || i == 3 ? "" : "class=\"word\"");
    return html + "</tr>\n";
  };
  body += "<div class=\"scroll\"><table><thead>" +
          row("th", {"case", "verdict", "ratio", "interval", "note"}) + "</thead><tbody>\n";
  for (const auto* c : worst_first(result)) {
    const auto cells = verdict_cells(*c);
    body += row("td", {shortened(c->name, 120), cells[0], cells[1], cells[2], note_on(result, *c)});
  }
  body += "</tbody></table></div>\n" + element("p", footnotes(result), "class=\"note\"");
  const auto cases = cases_to_draw(result);
  if (!cases.empty()) body += element("h2", "Histories");
  try {
    for (size_t i = 0; i < std::min(cases.size(), most_drawn); ++i)
      body += html_figure(history_chart(result, *cases[i]));
    if (cases.size() > most_drawn)
      body += element("p", fmt::format("{} of {} histories are drawn.", most_drawn, cases.size()));
  } catch (const input_error& error) {
    body += element("p", std::string("This page has no figures: ") + error.what());
  }
  return html_page(title, body);
}

}  // namespace rafter
