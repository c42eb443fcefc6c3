// Two builds of rafter, as workers.
#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <set>
#include <utility>

#include "rafter/benchmarks/regress/child.hpp"
#include "rafter/benchmarks/regress/rounds.hpp"
#include "rafter/benchmarks/regress/worker.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

constexpr auto not_rafter =
    ", so it is not rafter, or too old to support 'rafter gate'; for other programs see --as";

class worker_pair : public program_pair {
 public:
  explicit worker_pair(const gate_options& options) : options_(options) {}

  void run_round(std::vector<gated_case>& all, const round_plan& round) override {
    for (auto& side : sides_) side.reset();
    // Both start before either is awaited.
    for (const size_t side : {0, 1}) start(side);
    for (auto& side : sides_) await_greeting(*side);
    if (round.number == 0) all = select();
    for (auto& c : all) {
      if (!c.open) continue;
      round.announce(c.result.name);
      round.number == 0 ? admit(c) : reopen(c);
      if (c.open)
        time_in_turns(c, round.seconds_a_case, [&](size_t side) { return time(side, c); });
    }
  }

 private:
  void start(size_t side) {
    // An idle worker's threads must sleep, or they would spin on the other one's cores.
    process_request request{
        {options_.programs[side], "worker", "--protocol", worker_protocol},
        {{"OMP_WAIT_POLICY", "passive"}, {"GOMP_SPINCOUNT", {}}, {"KMP_BLOCKTIME", {}}}};
    request.words.insert(request.words.end(), options_.arguments.begin(), options_.arguments.end());
    sides_[side] = std::make_unique<child>(options_.programs[side], request, worker_descriptor);
  }

  /// It must begin with one of `firsts`. `doubt` ends the message if it does not.
  static message receive(child& worker, double timeout_seconds, const message& firsts,
                         const std::string& doubt = "") {
    const auto line = worker.read_line(timeout_seconds);
    if (!line) worker.fail(fmt::format("{} while {}{}", worker.stop(), worker.doing, doubt));
    auto fields = split(*line, "\t");
    if (std::ranges::count(firsts, fields[0]) == 0)
      worker.fail(fmt::format("sent '{}', which is not part of the gate's protocol{}",
                              fields[0].substr(0, 40), doubt));
    return fields;
  }

  void await_greeting(child& worker) const {
    const auto usual_advice = std::exchange(worker.hang_advice, not_rafter);
    const auto greeting =
        receive(worker, std::min(10.0, options_.timeout_seconds), {worker_greeting}, not_rafter);
    worker.hang_advice = usual_advice;
    if (greeting.size() < 2 || greeting[1] != worker_protocol)
      worker.fail(
          fmt::format("does not support version {} of the gate's protocol", worker_protocol));
  }

  message ask(size_t side, const message& request) {
    if (request[0] == "open") sides_[side]->doing = "running " + request[1];
    // If it has gone, receiving says how.
    send_message(sides_[side]->channel(), request);
    return receive(*sides_[side], options_.timeout_seconds, {"ok", "absent", "failed", "refused"});
  }

  /// Every case that either side has. What one side refuses, the other may have added or removed.
  std::vector<gated_case> select() {
    const selection& chosen = options_.chosen;
    message request{"select", joined(chosen.words, " "), "filter:" + chosen.filter};
    for (const auto& [name, values] : chosen.axes)
      request.push_back(fmt::format("{}:{}", name, values));
    if (chosen.procurement) request.emplace_back("suite:procurement");
    for (const auto& setting : chosen.settings) request.push_back(replaced(setting, "=", ":"));
    const std::array answers{ask(1, request), ask(0, request)};
    const std::string mark = "rafter: warning: ";
    for (const auto& line : split(sides_[0]->printed() + '\n' + sides_[1]->printed(), "\n")) {
      if (line.starts_with(mark)) options_.warn(line.substr(mark.size()));
    }
    std::vector<gated_case> all;
    std::set<std::string> seen;
    for (const auto& names : answers) {
      for (size_t i = 1; i < names.size() && names[0] == "ok"; ++i) {
        if (seen.insert(names[i]).second) all.push_back({{names[i]}});
      }
    }
    if (all.empty()) throw input_error(answers[0].back());
    if (!options_.only.empty())
      std::erase_if(all, [&](const gated_case& c) { return c.result.name != options_.only; });
    return all;
  }

  /// Has both sides verify the case, at the base's shape. Closes it if they cannot both run it.
  void admit(gated_case& c) {
    const auto base = ask(0, {"open", c.result.name, "", "verify"});
    if (base[0] == "ok" && base.size() < 4)
      sides_[0]->fail("sent an incomplete answer to the gate");
    const auto next = ask(1, {"open", c.result.name, base[0] == "ok" ? base[1] : "", "verify"});
    if (next[0] == "ok" && next.size() < 4)
      sides_[1]->fail("sent an incomplete answer to the gate");
    for (const auto& answer : {base, next}) {
      if (answer[0] == "refused") throw input_error(answer.back());
    }
    if (next[0] != "ok")
      return c.close(next[0] == "absent" ? verdict::missing : verdict::failed,
                     next.size() > 1 ? next[1] : "");
    if (base[0] != "ok") return c.close(verdict::added);
    if (base[3] != next[3]) return c.close(verdict::incomparable, base[3] + "; now " + next[3]);
    c.shape = base[1];
    c.launches = base[2];
  }

  void reopen(const gated_case& c) {
    const size_t first = random_() % 2;
    for (const size_t side : {first, 1 - first}) {
      const auto answer = ask(side, {"open", c.result.name, c.shape, "trust"});
      if (answer[0] != "ok")
        sides_[side]->fail("could not run " + c.result.name + " again: " + answer.back());
    }
  }

  double time(size_t side, const gated_case& c) {
    const auto answer = ask(side, {"time", c.launches});
    const double seconds =
        answer[0] == "ok" && answer.size() > 1 ? to_number(answer[1]).value_or(0) : 0;
    if (!(seconds > 1e-15 && seconds < 1e15))
      sides_[side]->fail("answered '" + answer.back() + "' when the gate asked for a time");
    return seconds;
  }

  const gate_options& options_;
  std::array<std::unique_ptr<child>, 2> sides_;
  std::mt19937 random_{std::random_device()()};
};

}  // namespace

std::unique_ptr<program_pair> rafter_rounds(const gate_options& options) {
  return std::make_unique<worker_pair>(options);
}

}  // namespace rafter
