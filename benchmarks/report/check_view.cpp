#include "rafter/benchmarks/report/views.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {

output check_output(const report_data& all, const decision& d) {
  auto offers = d.offers;
  std::ranges::sort(offers, {}, &offer::platform);
  std::string text;
  records rows{{"label", "rules_kept", "rule", "example"}, {}};
  for (const auto& o : offers) {
    const auto& on = all.platforms[o.platform];
    text += wrapped(printable(on.label) +
                    (o.broken.empty() ? " kept every rule that its files can show."
                                      : " broke " + counted(o.broken.size(), "rule") + ":"));
    if (o.broken.empty()) rows.rows.push_back({on.label, true, {}, {}});
    for (const auto& [rule, example] : o.broken) {
      text +=
          wrapped(printable("  " + rule + (example.empty() ? "" : " (" + example + ")") + "."), 4);
      rows.rows.push_back({on.label, false, rule, example});
    }
    if (!on.peak)
      text += "  Its rates were not held against a datasheet, since the run had no --peak.\n";
  }
  json_writer json;
  json.object([&] {
    json.member("rules_kept",
                std::ranges::all_of(offers, [](const offer& o) { return o.broken.empty(); }));
    json.key("offers").array(offers, [&](const offer& o) {
      json.object([&] {
        json.member("label", all.platforms[o.platform].label);
        json.member("rules_kept", o.broken.empty());
        json.member("rules_broken", o.rules_broken());
      });
    });
  });
  return {text, json.str(), rows.csv()};
}

}  // namespace rafter
