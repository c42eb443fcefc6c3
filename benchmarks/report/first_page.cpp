

#include "rafter/benchmarks/report/page_parts.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

struct bar_column {
  std::string title;
  std::optional<double> offer::* figure;
  double scale;
  double longest = 0;
};

/// A figure that was not measured has an open bar, which shows without colour too.
std::string bar_cell(const offer& o, const bar_column& column, bool measured) {
  const auto value = o.*column.figure;
  if (!value) return "<td class=\"bar\"><div><span>-</span></div></td>";
  const double length = 100 * *value / column.longest;
  const bool is_score = column.figure != &offer::triad;
  auto shapes = fmt::format(R"(<rect class="{}" x="0.5" y="1.5" width="{:.2f}%" height="11"/>)",
                            measured ? "solid" : "open", length);
  if (is_score && !o.is_bound) {
    const double low = length * std::max(0.0, 1 - o.uncertainty);
    const double high = length * (1 + o.uncertainty);
    shapes += fmt::format(
        R"(<line x1="{0:.2f}%" x2="{1:.2f}%" y1="7" y2="7"/><line x1="{0:.2f}%" x2="{0:.2f}%" y1="3" y2="11"/>)"
        R"(<line x1="{1:.2f}%" x2="{1:.2f}%" y1="3" y2="11"/>)",
        low, high);
  }
  const auto text = column.figure == &offer::score ? score_text(o)
                                                   : (is_score && o.is_bound ? "\u2264 " : "") +
                                                         format_number(*value * column.scale);
  return fmt::format(
      R"(<td class="bar"><div>{}<svg height="14" aria-hidden="true">{}</svg></div></td>)",
      element("span", text), shapes);
}

std::string ranking_chart(const report_data& all, const decision& d) {
  std::vector<bar_column> columns{{"score", &offer::score, 1},
                                  {"score per 1,000 of price", &offer::per_price, 1e3},
                                  {"score per kW", &offer::per_watt, 1e3},
                                  {"triad GB/s", &offer::triad, 1e-9}};
  for (auto& column : columns) {
    for (const auto& o : d.offers)
      column.longest =
          std::max(column.longest, 1.01 * (o.*column.figure).value_or(0) * (1 + o.uncertainty));
  }
  std::erase_if(columns, [](const bar_column& c) { return c.longest == 0; });
  // Bandwidth is for those without a score, or where there is room.
  if (columns.size() == 4 &&
      std::ranges::all_of(d.offers, [](const offer& o) { return o.score.has_value(); }))
    columns.pop_back();
  std::string html = fmt::format(
      R"(<table class="offers{}"><thead><tr><th class="rank"></th><th class="word name">offer</th>)",
      d.offers.size() > 10 ? " many" : "");
  for (const auto& column : columns)
    html += element("th", column.title,
                    column.figure == &offer::score ? "class=\"word score\"" : "class=\"word\"");
  html += "<th class=\"word rules\">rules</th></tr></thead><tbody>\n";
  for (const auto& o : d.offers) {
    const auto& on = all.platforms[o.platform];
    const auto mark = on.kind == origin::imported ? " " + element("mark", "imported") : "";
    html +=
        fmt::format("<tr>{}<td class=\"word\" title=\"{}\">{}{}</td>", element("td", rank_text(o)),
                    xml_text(on.label), xml_text(shortened(on.label, 48)), mark);
    for (const auto& column : columns) html += bar_cell(o, column, on.kind == origin::measured);
    html += "<td class=\"word\">" +
            (rules_text(all, o) == "broken" ? element("mark", "broken") : rules_text(all, o)) +
            "</td></tr>\n";
  }
  return html + "</tbody></table>\n";
}

}  // namespace

std::string first_page(const report_data& all, const decision& d) {
  std::string html = "<section class=\"decision\">" + element("h1", "The offers, ranked");
  for (const auto& line : verdict_of(all, d))
    html += element("p", line, "class=\"verdict\"") + '\n';
  html += ranking_chart(all, d);
  const bool mixed = std::ranges::any_of(
      d.offers, [&](const offer& o) { return all.platforms[o.platform].kind != origin::measured; });
  html += element(
      "p",
      score_note(all, d) + (d.baseline ? " The whiskers show the uncertainty." : "") +
          (mixed ? " An open bar was predicted, or imported from another benchmark's log." : ""),
      "class=\"note\"");
  page_parts tables;
  if (const auto terms = terms_table(all, d); !terms.rows.empty()) tables.table(terms);
  if (const auto note = terms_note(all, d); !note.empty()) tables.paragraph(note);
  if (const auto families = families_table(all, d); !families.rows.empty()) {
    tables.table(families);
    tables.paragraph(
        "Each figure is the geometric mean of a family's rates over the baseline's. The score is "
        "their product, each raised to its weight.");
  }
  html += fmt::format("<div class=\"terms{}\">{}</div>", d.offers.size() > 6 ? " many" : "",
                      tables.html());
  html += "<dl class=\"statements\">";
  for (const auto& [topic, sentences] : statements_of(all, d)) {
    html += element("dt", topic) + "<dd>";
    for (const auto& sentence : sentences) html += element("p", sentence);
    html += "</dd>\n";
  }
  return html + "</dl></section>\n";
}

}  // namespace rafter
