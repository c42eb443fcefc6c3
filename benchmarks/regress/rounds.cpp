#include "rafter/benchmarks/regress/rounds.hpp"

#include <cmath>
#include <map>
#include <random>
#include <set>

#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/pattern.hpp"

namespace rafter {

void time_in_turns(gated_case& c, double seconds, const std::function<double(size_t)>& time) {
  static std::mt19937 random(std::random_device{}());
  std::vector<double> logs;
  // Three pairs let one be disturbed, unless they take long enough to even that out.
  for (const running_clock clock;
       logs.empty() || clock.seconds() < (logs.size() < 3 ? 8 : 1) * seconds;) {
    const size_t first = random() % 2;
    const int pauses = resumptions();
    std::array<double, 2> taken{};
    for (const size_t side : {first, 1 - first}) taken[side] = time(side);
    if (!c.open) return;
    // A batch system suspends the programs too, perhaps in the middle of a batch.
    if (resumptions() == pauses) logs.push_back(std::log(taken[1] / taken[0]));
  }
  c.starts.push_back(median(logs));
}

std::vector<gated_case> match_cases(const std::array<std::vector<std::string>, 2>& names,
                                    const gate_options& options) {
  // Each side's own names, under the common name that they follow.
  std::array<std::map<std::string, std::vector<std::string>>, 2> own;
  std::vector<gated_case> all;
  for (const size_t side : {1, 0}) {
    const std::set<std::string> others(names[1 - side].begin(), names[1 - side].end());
    std::string last_common;
    for (const auto& name : names[side]) {
      if (!others.contains(name)) {
        own[side][last_common].push_back(name);
        continue;
      }
      last_common = name;
      if (side == 1) all.push_back({{name}});
    }
  }
  for (const size_t side : {1, 0}) {
    for (const auto& [place, lone] : own[side]) {
      const auto counterparts = own[1 - side].find(place);
      const bool renamed =
          counterparts != own[1 - side].end() && counterparts->second.size() == lone.size();
      for (size_t i = 0; i < lone.size(); ++i) {
        all.emplace_back(gated_case{{lone[i]}})
            .close(side == 0 ? verdict::missing : verdict::added,
                   !renamed ? ""
                            : (side == 0 ? "perhaps renamed to " : "perhaps renamed from ") +
                                  counterparts->second[i]);
      }
    }
  }
  if (!options.only.empty())
    std::erase_if(all, [&](const gated_case& c) { return c.result.name != options.only; });
  if (!options.chosen.filter.empty()) {
    const pattern wanted(options.chosen.filter, "--filter");
    std::erase_if(all, [&](const gated_case& c) { return !wanted.found_in(c.result.name); });
    if (all.empty()) throw input_error("--filter matches nothing that the programs run");
  }
  return all;
}

}  // namespace rafter
