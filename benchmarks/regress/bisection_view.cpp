#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "rafter/benchmarks/regress/bisect.hpp"
#include "rafter/benchmarks/regress/comparison_view.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

std::string outcome_of(const tried_commit& c) {
  return std::array{"good", "slow", "skipped"}[c.outcome];
}

std::string conclusion(const bisection& result) {
  if (result.tried.empty() || (!result.followed.empty() && !result.first_slow))
    return "The search was interrupted.";
  if (!result.first_slow)
    return "No case is slower in the bad commit, so no commit was looked for.";
  const auto& [commit, subject, outcome, ratio, reason] = *result.first_slow;
  auto text = fmt::format("The first slow commit is {} ({}).", commit, subject);
  if (!result.untested.empty())
    return text +
           " The cause may also be in what was skipped just before it: " + joined(result.untested) +
           ".";
  const auto& cases = result.cases.cases;
  const auto followed = std::ranges::find(cases, result.followed, &compared_case::name);
  if (followed == cases.end() || followed->outcome != verdict::slower)
    text += " Its own change is not clearly over the threshold, so earlier ones may add to it.";
  return text;
}

}  // namespace

output describe(const bisection& result) {
  records tried{{"commit", "subject", "verdict", "ratio", "reason"}, {}};
  text_table table({"commit", "verdict", "ratio"}, 2);
  for (const auto& c : result.tried) {
    tried.rows.push_back({c.commit, c.subject, outcome_of(c),
                          c.ratio ? records::cell(c.ratio->centre) : records::cell(), c.reason});
    table.add_row(
        {c.commit.substr(0, 12), outcome_of(c),
         c.ratio ? fmt::format("{:.2f}", c.ratio->centre) : ""},
        shortened(c.subject, 60) + (c.reason.empty() ? "" : " (" + printable(c.reason) + ")"));
  }
  std::string text;
  if (!result.followed.empty())
    text = wrapped("The time of " + result.followed + ", divided by that in the good commit") +
           table.str() + '\n';
  if (!result.cases.cases.empty()) text += comparison_text(result.cases) + '\n';
  json_writer json;
  json.object([&] {
    json.member("first_slow_commit",
                result.first_slow ? records::cell(result.first_slow->commit) : records::cell());
    json.member("untested", result.untested);
    json.member("followed_case", result.followed);
    write_comparison(json, result.cases);
    tried.write(json.key("tried"));
  });
  return {text + wrapped(conclusion(result), 0), json.str(), tried.csv()};
}

}  // namespace rafter
