#include "rafter/benchmarks/regress/gate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/regress/worker_process.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

/// A ceiling: most cases are decided in half of it.
constexpr double seconds_a_case = 10;
constexpr size_t least_starts = 3;
constexpr double seconds_a_start = 0.25;
constexpr size_t least_pairs = 3;

struct abandoned {};

struct contest {
  compared_case result;
  std::string shape;
  std::string launches;
  std::vector<double> starts;
  bool open = true;
};

/// Both programs, started afresh, so that their memory lies elsewhere than last time.
class rivals {
 public:
  explicit rivals(const gate_options& options)
      : options_(options),
        sides_{
            {{options.programs[0], options.arguments}, {options.programs[1], options.arguments}}} {
    for (auto& side : sides_) side.await_greeting(std::min(10.0, options.patience_seconds));
  }

  /// Every case that either side has. What one side refuses, the other may have added or removed.
  std::vector<contest> select() {
    const selection& chosen = options_.chosen;
    message request{"select", fmt::format("{}", fmt::join(chosen.words, " ")),
                    "filter:" + chosen.filter};
    for (const auto& [name, values] : chosen.axes)
      request.push_back(fmt::format("{}:{}", name, values));
    for (auto setting : chosen.settings) {
      std::replace(setting.begin(), setting.end(), '=', ':');
      request.push_back(setting);
    }
    const std::array answers{ask(1, request), ask(0, request)};
    for (const auto& side : sides_) {
      for (const auto& text : side.warnings()) options_.warn(text);
    }
    std::vector<contest> all;
    std::set<std::string> seen;
    for (const auto& names : answers) {
      for (size_t i = 1; i < names.size() && names[0] == "ok"; ++i) {
        if (seen.insert(names[i]).second) all.push_back({{names[i]}});
      }
    }
    if (all.empty()) throw input_error(answers[0].back());
    return all;
  }

  /// Has both sides verify the case, at the base's shape. Closes it if they cannot race.
  void admit(contest& c) {
    const auto base = ask(0, {"open", c.result.name, "", "verify"});
    if (base[0] == "ok" && base.size() < 4) sides_[0].fail("sent an incomplete answer to the gate");
    const auto next = ask(1, {"open", c.result.name, base[0] == "ok" ? base[1] : "", "verify"});
    if (next[0] == "ok" && next.size() < 4) sides_[1].fail("sent an incomplete answer to the gate");
    for (const auto& answer : {base, next}) {
      if (answer[0] == "refused") throw input_error(answer.back());
    }
    c.open = base[0] == "ok" && next[0] == "ok" && base[3] == next[3];
    if (c.open) {
      c.shape = base[1];
      c.launches = base[2];
    } else if (next[0] != "ok") {
      c.result = {c.result.name,
                  next[0] == "absent" ? verdict::missing : verdict::failed,
                  {},
                  next.size() > 1 ? next[1] : ""};
    } else if (base[0] != "ok") {
      c.result.outcome = verdict::added;
    } else {
      c.result = {c.result.name, verdict::incomparable, {}, base[3] + "; now " + next[3]};
    }
  }

  void reopen(const contest& c) {
    const size_t first = random_() % 2;
    for (const size_t side : {first, 1 - first}) {
      const auto answer = ask(side, {"open", c.result.name, c.shape, "trust"});
      if (answer[0] != "ok")
        sides_[side].fail("could not run " + c.result.name + " again: " + answer.back());
    }
  }

  void race(contest& c) {
    std::vector<double> logs;
    for (const running_clock clock;
         logs.size() < least_pairs || clock.seconds() < seconds_a_start;) {
      const size_t first = random_() % 2;
      const int pauses = resumptions();
      std::array<double, 2> seconds{};
      for (const size_t side : {first, 1 - first}) {
        const auto answer = ask(side, {"time", c.launches});
        seconds[side] =
            answer[0] == "ok" && answer.size() > 1 ? to_number(answer[1]).value_or(0) : 0;
        if (!(seconds[side] > 1e-15 && seconds[side] < 1e15))
          sides_[side].fail("answered '" + answer.back() + "' when the gate asked for a time");
      }
      // A batch system suspends the workers too, perhaps in the middle of a batch.
      if (resumptions() == pauses) logs.push_back(std::log(seconds[1] / seconds[0]));
    }
    c.starts.push_back(trimmed_mean(logs));
  }

 private:
  message ask(size_t side, const message& request) {
    auto answer = sides_[side].ask(request, options_.patience_seconds);
    if (answer.empty()) throw abandoned{};
    return answer;
  }

  const gate_options& options_;
  std::array<worker_process, 2> sides_;
  std::mt19937 random_{std::random_device()()};
};

void look(contest& c, size_t cases, double threshold, bool last) {
  if (const auto ratio = interval_of_starts(c.starts, cases, last)) {
    c.result.ratio = ratio;
    c.result.outcome = judge(*ratio, threshold);
    c.open = c.result.outcome == verdict::inconclusive;
  }
}

void sample_until_decided(const gate_options& options, std::vector<contest>& all) {
  const running_clock clock;
  for (size_t start = 0;; ++start) {
    const double began = clock.seconds();
    rivals pair(options);
    if (start == 0) all = pair.select();
    const double budget =
        options.budget_seconds.value_or(seconds_a_case * static_cast<double>(all.size()));
    const auto decided = [&] {
      return static_cast<size_t>(
          std::count_if(all.begin(), all.end(), [](const auto& c) { return !c.open; }));
    };
    for (auto& c : all) {
      if (!c.open) continue;
      options.progress(decided(), all.size(),
                       fmt::format("round {}: {}", start + 1, c.result.name));
      start == 0 ? pair.admit(c) : pair.reopen(c);
      if (!c.open) continue;
      pair.race(c);
      look(c, all.size(), options.threshold, false);
    }
    const double midway_through_next = clock.seconds() + (clock.seconds() - began) / 2;
    if (decided() == all.size() || (start + 1 >= least_starts && midway_through_next > budget))
      return;
  }
}

}  // namespace

std::optional<interval> interval_of_starts(const std::vector<double>& starts, size_t cases,
                                           bool last_look) {
  // Neighbouring looks mostly err together, so these seven err as often as five apart would.
  constexpr std::array<size_t, 7> early_looks{5, 7, 9, 11, 14, 20, 50};
  const size_t n = starts.size();
  if (n < 2 ||
      (!last_look && std::find(early_looks.begin(), early_looks.end(), n) == early_looks.end()))
    return std::nullopt;
  const double error = 0.05 / static_cast<double>(cases) * (last_look ? 0.5 : 0.5 / 5);
  const double reach =
      student_t(1 - error, static_cast<int>(n - 1)) * standard_deviation(starts) / std::sqrt(n);
  return interval{mean(starts), mean(starts) - reach, mean(starts) + reach}.exp();
}

comparison gate(const gate_options& options) {
  std::vector<contest> all;
  try {
    sample_until_decided(options, all);
  } catch (const abandoned&) {  // NOLINT(bugprone-empty-catch): what was sampled is judged.
  }
  comparison result{options.programs[0],
                    options.programs[1],
                    options.threshold,
                    {},
                    "a longer --budget, or a quieter machine"};
  for (auto& c : all) {
    if (c.open) look(c, all.size(), options.threshold, true);
    if (c.open && interruption() != 0) c.result.reason = "the gate was interrupted";
    result.cases.push_back(c.result);
  }
  return result;
}

}  // namespace rafter
