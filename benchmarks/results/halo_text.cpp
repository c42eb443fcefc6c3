#include <fmt/format.h>

#include <algorithm>

#include "rafter/benchmarks/core/halo_cases.hpp"
#include "rafter/benchmarks/results/sections.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

std::string division_of(const case_result& c, const platform& on) {
  const auto ranks = grid_of(c, on).ranks;
  return format_shape({ranks.begin(), ranks.end()});
}

/// A case by the axes on which those of its table differ.
std::string row_title(const case_result& c, const std::vector<std::string>& varying) {
  std::vector<std::string> words;
  for (const auto& name : varying) {
    if (name != "impl" && name != "scaling")
      words.push_back(name == "layout" ? value_on(c, name) : phrase(c, name));
  }
  return shortened(words.empty() ? c.axis_text("layout") : joined(words), 26);
}

std::string face_table(const case_group& cases, const platform& on) {
  text_table table({"microseconds", "pack x", "send", "unpack", "pack y", "send", "unpack",
                    "pack z", "send", "unpack"},
                   1);
  const auto varying = split_axes(cases).varying;
  for (const auto* c : cases) {
    std::vector cells{row_title(*c, varying)};
    const auto values = c->median().values;
    for (const auto& names : face_metrics) {
      for (const char* name : names)
        cells.push_back(values.at(name) > 0 ? format_number(1e6 * values.at(name)) : "-");
    }
    table.add_row(cells);
  }
  const case_result& first = *cases.front();
  return "\n" +
         wrapped(fmt::format(
             "halo/{}: the two faces across each dimension, with {} scaling on {} ranks",
             first.kernel, first.axis_text("scaling"), division_of(first, on))) +
         table.str();
}

/// Against the fewest ranks that ran.
std::string scaling_table(case_group cases, const platform& on) {
  std::ranges::stable_sort(cases, {}, [&](const auto* c) {
    return std::pair(!scales_strongly(c->axes) ? 0 : 1, ranks_in(*c, on));
  });
  text_table table({"  scaling", "ranks", "divided", "grid", "time", "efficiency"}, 1);
  for (const auto& curve : group_by(cases, [](const auto& c) { return c.axis_text("scaling"); })) {
    const auto rank_rate = [&](const case_result& c) {
      return c.median().values.at(metric::items_per_second) / ranks_in(c, on);
    };
    for (const auto* c : curve) {
      table.add_row(
          {"  " + c->axis_text("scaling"), std::to_string(ranks_in(*c, on)), division_of(*c, on),
           format_shape(grid_of(*c, on).points), format_seconds(c->median().seconds),
           curve.size() > 1 ? percent(rank_rate(*c) / rank_rate(*curve.front())) : ""},
          std::ranges::count(c->labels, "in_cache") > 0 ? "in_cache" : "");
    }
  }
  return wrapped("  " + brief_name(*cases.front(), {"on_ranks", "scaling"}) + ", over ranks", 4) +
         table.str();
}

}  // namespace

std::string face_tables(case_group cases, const platform& on) {
  std::erase_if(cases,
                [](const auto* c) { return !has_faces(*c) || !c->axis_text("on_ranks").empty(); });
  // Both loops pack alike, and the same layouts on other parts would only repeat the story.
  const auto with_any = [&](const char* name, const char* value) {
    if (std::ranges::any_of(cases, [&](const auto* c) { return c->axis_text(name) == value; }))
      std::erase_if(cases, [&](const auto* c) { return c->axis_text(name) != value; });
  };
  with_any("impl", "tuned");
  with_any("scaling", "weak");
  std::string text;
  for (const auto& same : group_by(cases, [](const auto& c) { return c.kernel; }))
    text += face_table(same, on);
  return text;
}

std::string halo_legend(const case_group& cases) {
  if (std::ranges::none_of(cases, [](const auto* c) { return has_faces(*c); })) return "";
  return wrapped(
             "For halo, the shape is each rank's part with weak scaling, and the whole grid with "
             "strong. An exchange reads and writes each ghost value once.") +
         wrapped(
             "The faces are timed one step after another, on the slowest rank. A face with no send "
             "goes to the rank itself. The case's own time is shorter, as such a face and a "
             "contiguous one need no buffer.");
}

std::string halo_summary(case_group cases, const platform& on) {
  std::erase_if(cases, [](const auto* c) { return !has_faces(*c); });
  std::string text;
  for (const auto& same :
       group_by(cases, [](const auto& c) { return brief_name(c, {"on_ranks", "scaling"}); })) {
    if (group_by(same, [](const auto& c) { return c.axis_text("on_ranks"); }).size() > 1)
      text += scaling_table(same, on);
  }
  if (!text.empty())
    text += wrapped(
        "    Efficiency is a rank's rate, as a share of that with the fewest ranks. It also falls "
        "where ranks share the memory of a node.",
        6);
  if (std::ranges::any_of(cases, [](const auto* c) { return c->has(metric::sweep_seconds); }))
    text += wrapped(
        "  'rafter model halo' predicts the exchange's share of a step on many more ranks.", 4);
  return text;
}

}  // namespace rafter
