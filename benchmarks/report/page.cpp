
#include <cmath>
#include <utility>

#include "rafter/benchmarks/core/result.hpp"
#include "rafter/benchmarks/profile/profile_view.hpp"
#include "rafter/benchmarks/report/page_parts.hpp"

namespace rafter {
namespace {

class page_writer : page_parts {
 public:
  page_writer(const report_data& all, const findings& found, const decision& d)
      : all_(all), found_(found), decision_(d) {}

  page write() {
    if (!decision_.offers.empty() && (!all_.entries.empty() || all_.profiles.size() > 1)) {
      html_ += first_page(all_, decision_);
    } else {
      heading("h1", all_.entries.empty() ? "Kernel profile" : "Performance portability");
    }
    if (!found_.warnings.empty())
      html_ +=
          fmt::format("<p class=\"note\">See the <a href=\"#warnings\">{}</a> at the end.</p>\n",
                      counted(found_.warnings.size(), "warning"));
    machines();
    add_hardware_sections(*this, all_);
    profiles();
    if (!all_.entries.empty()) {
      answers();
      scores();
      details();
    }
    provenance();
    return {html_page("rafter report", html_), missing_why_};
  }

 private:
  const std::string& label(size_t platform) const { return all_.platforms[platform].label; }

  /// The problem is named in its first variant's row.
  static std::string row_opening(const problem_findings& problem, const variant_scores& v) {
    if (&v != problem.variants.data()) return "<tr>";
    return "<tr class=\"first\">" +
           element("th", problem.name, fmt::format("rowspan=\"{}\"", problem.variants.size()));
  }

  void answers() {
    if (found_.answers.empty()) return;
    const bool several = all_.platforms.size() > 1;
    begin_details("The best layout or variant in each problem");
    auto sorted = found_.answers;
    std::ranges::stable_partition(sorted, [](const auto& a) { return a.second.is_layout; });
    for (const auto& [problem, best] : sorted) answer(problem, best, several);
    paragraph(std::string(several ? "The choice is the one with the smallest mean slowdown from "
                                    "each machine's fastest. "
                                  : "") +
              "Each layout is represented by its fastest loop. A range in brackets is how far a "
              "factor may move in another run. Within noise means that the range includes 1, and "
              "reaches no further than 1.2x.");
    end_details();
  }

  void answer(const std::string& problem, const best_choice& best, bool several) {
    html_ +=
        fmt::format("<section class=\"answer\"><p>{} {}{}</p>", element("span", problem + ":"),
                    element("strong", answer_name(best)), doubt_mark(doubts_text(best.doubts)));
    for (size_t p = 0; several && p < best.costs.size(); ++p) {
      const auto& cost = best.costs[p];
      const auto rival =
          cost.times || cost.local_best.empty() ? "" : "; the fastest there is " + cost.local_best;
      const bool undecided = cost.times && cost.times->judge() == factor::too_noisy;
      html_ += fmt::format("<span class=\"chip {}\">{} {}</span> ",
                           cost.tie()  ? "good"
                           : undecided ? ""
                                       : "poor",
                           element("b", label(cost.platform)), xml_text(cost_text(cost) + rival));
    }
    paragraph(answer_notes(best));
    html_ += "</section>\n";
  }

  void machines() {
    for (size_t first = 0; first < decision_.offers.size() && decision_.baseline; first += 6) {
      const auto rates =
          rates_table(all_, decision_, first, std::min(first + 6, decision_.offers.size()));
      if (rates.rows.empty()) break;
      if (first == 0) {
        heading("h2", "The scored rates");
        paragraph(
            "Each is the median of the fastest variant's samples, and over several files the "
            "median of those.");
      }
      table(rates);
    }
    if (all_.entries.empty() || machines_table(all_, found_).rows.empty()) return;
    heading("h2", "The machines");
    table(machines_table(all_, found_));
    paragraph(
        "Achieved GB/s is the fastest triad from main memory, unless the note names another "
        "kernel. GB/s per 1,000 of price and per watt count all the devices that the price covers. "
        "To add datasheet peaks, prices and watts, use 'rafter report --machines'.");
  }

  void scores() {
    begin_details("Performance portability", decision_.offers.empty());
    paragraph(
        "Performance portability is the harmonic mean of a variant's efficiency over the machines, "
        "or 0 if it failed or is missing on one. Application efficiency compares it with the "
        "fastest variant on each machine. Architectural efficiency compares it with " +
        std::string(found_.against == "roof" ? "the measured roofline."
                                             : "the datasheet's bandwidth."));
    std::vector<std::string> titles{"problem",
                                    "variant",
                                    "application",
                                    "architectural",
                                    "ran on",
                                    "application, where it ran",
                                    "architectural, where it ran"};
    titles.resize(found_.has_gaps ? 7 : 4);
    begin_table(titles, 2);
    std::vector<const problem_findings*> compared;
    for (const auto& problem : found_.problems) {
      for (const auto& v : problem.variants) {
        std::vector cells{v.name,
                          share_text(v.application),
                          share_text(v.architectural),
                          fmt::format("{} of {}", v.supported, v.cells.size()),
                          share_text(v.application_supported),
                          share_text(v.architectural_supported)};
        cells.resize(titles.size() - 1);
        row(cells, 1, doubts_text(v.doubts), row_opening(problem, v));
      }
      if (problem.platforms.size() > 1 && problem.variants.size() > 1) compared.push_back(&problem);
    }
    end_table();
    std::ranges::stable_sort(compared, std::greater(),
                             [](const auto* p) { return p->variants.size(); });
    std::vector<chart> cascades;
    cascades.reserve(compared.size());
    for (const auto* problem : compared) cascades.push_back(cascade_chart(*problem));
    figures(cascades, 4);
    end_details();
  }

  void heat_cell(const variant_scores::cell& cell) {
    const report_entry* e = cell.entry;
    if (e == nullptr || e->rate == 0) {
      html_ +=
          "<td>" + (e != nullptr && !e->doubts.empty() ? element("mark", "failed") : "-") + "</td>";
      return;
    }
    // One hue, whose lightness alone carries the value.
    const double share = std::pow(std::min(1.0, cell.application), 2);
    html_ += fmt::format(
        "<td class=\"heat\" style=\"background:hsl(204,70%,{:.0f}%);color:{}\">{} {}{}</td>",
        97 - 65 * share, share > 0.75 ? "#fff" : "#000", percent(cell.application),
        e->bytes_per_second ? element("small", gigabytes(*e->bytes_per_second) + " GB/s") : "",
        doubt_mark(joined(e->doubts)));
  }

  void details() {
    if (const auto rooflines = roofline_charts(all_); !rooflines.empty()) {
      begin_details("Rooflines");
      figures(rooflines, 8);
      end_details();
    }
    begin_details("Each variant's speed, as a percentage of the fastest on that machine");
    // Narrow enough to print.
    constexpr size_t most_columns = 12;
    for (auto first = found_.problems.begin(); first != found_.problems.end();) {
      const auto last = std::find_if(first, found_.problems.end(), [&](const auto& p) {
        return p.platforms != first->platforms;
      });
      for (size_t from = 0; from < first->platforms.size(); from += most_columns) {
        const size_t to = std::min(from + most_columns, first->platforms.size());
        std::vector<std::string> titles{"problem", "variant"};
        for (size_t p = from; p < to; ++p) titles.push_back(label(first->platforms[p]));
        begin_table(titles, 2);
        for (auto problem = first; problem != last; ++problem) {
          for (const auto& v : problem->variants) {
            html_ += row_opening(*problem, v) + element("td", v.name, "class=\"word\"");
            for (size_t p = from; p < to; ++p) heat_cell(v.cells[p]);
            html_ += "</tr>\n";
          }
        }
        end_table();
      }
      first = last;
    }
    end_details();
    if (const auto sweeps = sweep_charts(all_); !sweeps.empty()) {
      heading("h2", "Sweeps");
      figures(sweeps, 12);
    }
  }

  void profiles() {
    if (const auto times = profiles_table(all_, decision_); !times.rows.empty()) {
      heading("h2", "The application: time in each kernel");
      table(times);
    }
    for (const auto& [platform, run] : all_.profiles) {
      const auto& name = label(platform);
      begin_details("Kernel profile: " + name, all_.profiles.size() == 1);
      paragraph(profile_summary(run));
      figures({profile_chart({{name, &run}}, {})}, 1);
      for (const auto& [titles, rows, notes] : {profile_table(run, 300), regions_table(run, 300)}) {
        if (rows.empty()) continue;
        begin_table(titles, 1);
        for (const auto& [cells, remark] : rows) row(cells, 1, remark);
        end_table();
        for (const auto& note : notes) paragraph(note);
      }
      html_ += "<ol>";
      for (const auto& advice : profile_advice(run)) html_ += element("li", advice) + '\n';
      html_ += "</ol>\n";
      end_details();
    }
  }

  void provenance() {
    html_ += "<h2 id=\"warnings\">Provenance and warnings</h2>\n<ul>";
    for (const auto& warning : found_.warnings) html_ += element("li", warning) + '\n';
    html_ += "</ul>\n";
    for (const auto& doubt : found_.doubts)
      html_ += fmt::format("<p class=\"note\">{} {}.</p>\n", element("mark", doubt),
                           xml_text(label_meaning(doubt)));
    html_ += "<dl>";
    for (auto p = all_.platforms.begin(); p != all_.platforms.end();) {
      const auto& sources = p->sources;
      std::vector<std::string> labels;
      for (; p != all_.platforms.end() && p->sources == sources; ++p) labels.push_back(p->label);
      html_ += element("dt", joined(labels));
      for (const auto& source : sources) html_ += element("dd", source) + '\n';
    }
    html_ += element("dt", "SHA-256 of each file");
    for (const auto& file : all_.files)
      html_ += element("dd", (file.sha256.empty() ? "none" : file.sha256) + ' ' + file.path) + '\n';
    html_ += "</dl>\n";
  }

  const report_data& all_;
  const findings& found_;
  const decision& decision_;
};

}  // namespace

page report_page(const report_data& all, const findings& found, const decision& d) {
  return page_writer(all, found, d).write();
}

}  // namespace rafter
