// Two Google Benchmark programs, started for one run of one benchmark at a time.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rafter/benchmarks/regress/benchmark_file.hpp"
#include "rafter/benchmarks/regress/rounds.hpp"
#include "rafter/benchmarks/regress/side_starter.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/pattern.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

/// Short samples keep the two sides close in time. A long one is the library's default.
constexpr double short_sample = 0.005, long_sample = 0.5;

/// In the spelling that both POSIX's and ECMAScript's regular expressions take.
std::string exactly(const std::string& name) {
  std::string text = "^";
  for (const char c : name) {
    const auto among = [c](std::string_view set) { return set.find(c) != std::string_view::npos; };
    text += among("^[\\")         ? std::string{'\\', c}
            : among(".{}()*+?$|") ? std::string{'[', c, ']'}
                                  : std::string{c};
  }
  return text + '$';
}

class benchmark_programs : public program_pair {
 public:
  explicit benchmark_programs(const gate_options& options) : options_(options), sides_(options) {}

  void run_round(std::vector<gated_case>& all, const round_plan& round) override {
    sides_.restore();
    if (round.number == 0) all = benchmarks(round);
    for (auto& c : all) {
      if (!c.open) continue;
      round.announce(c.result.name);
      const double sample = samples_.try_emplace(c.result.name, short_sample).first->second;
      time_in_turns(c, sample == short_sample ? round.seconds_a_case : 0,
                    [&](size_t side) { return time(side, c, sample); });
      if (round.number == 0 && c.open && !user_chose_time())
        try_long_samples(c, std::clamp(round.seconds_left / 10 / static_cast<double>(all.size()),
                                       long_sample / 5, long_sample));
    }
  }

 private:
  bool user_chose_time() const {
    return std::ranges::any_of(options_.arguments, [](const auto& word) {
      return word.starts_with("--benchmark_min_time");
    });
  }

  /// Short samples miss a cost that comes once in many iterations. Long ones take their place if
  /// they keep telling another story.
  void try_long_samples(gated_case& c, double sample) {
    const double by_short = c.starts[0];
    c.starts.clear();
    do {
      time_in_turns(c, 0, [&](size_t side) { return time(side, c, sample); });
      if (!c.open) return;
      if (std::abs(median(c.starts) - by_short) < std::log1p(options_.threshold)) {
        c.starts = {by_short};
        return;
      }
    } while (c.starts.size() < 3);
    // These were chosen for their result, so they must not decide.
    c.starts.clear();
    samples_[c.result.name] = sample;
  }

  std::string run(size_t side, const std::vector<std::string>& flags, const std::string& doing) {
    const auto program = sides_.start(side, flags, {});
    program->doing = doing;
    program->await_end(options_.timeout_seconds);
    return program->printed();
  }

  /// Versions from 1.8 on prefer a unit after the time, and the older ones refuse it.
  std::vector<run_entry> results(size_t side, const std::string& name, double sample) {
    const auto file = sides_.scratch() + "/run.json";
    std::filesystem::remove(file);
    std::vector<std::string> flags{"--benchmark_filter=" + exactly(name), "--benchmark_out=" + file,
                                   "--benchmark_out_format=json"};
    if (!user_chose_time()) flags.push_back(fmt::format("--benchmark_min_time={}", sample));
    run(side, flags, "running " + name);
    std::error_code absent;
    if (std::filesystem::file_size(file, absent) == 0 || absent) return {};
    return with_context("the results of '" + options_.programs[side] + "'",
                        [&] { return read_runs(file, options_.cpu_time).front().entries; });
  }

  /// The lines of its list, whose format new versions of the library take from the results'.
  std::vector<std::string> listing(size_t side, std::vector<std::string> flags) {
    flags.insert(flags.end(), {"--benchmark_list_tests=true", "--benchmark_format=console"});
    auto lines = split(run(side, flags, "listing its benchmarks"), "\n");
    std::erase(lines, "");
    return lines;
  }

  /// A program may print more than its list, so a line counts only once it has run.
  std::vector<gated_case> benchmarks(const round_plan& round) {
    std::array<std::vector<std::string>, 2> names;
    std::map<std::string, std::string> failures;
    for (const size_t side : {0, 1}) {
      const auto lines = listing(side, {});
      const auto chatter = listing(side, {"--benchmark_filter=^$"});
      std::map<std::string, int> seen;
      for (const auto& line : lines) {
        if (std::count(chatter.begin(), chatter.end(), line) > 0 || ++seen[line] > 1 ||
            !is_wanted(line))
          continue;
        round.announce(line);
        for (const auto& entry : results(side, line, short_sample)) {
          names[side].push_back(entry.name);
          listed_as_[entry.name] = line;
          if (side == 1 && !entry.failure.empty()) failures[entry.name] = entry.failure;
        }
      }
      if (names[side].empty() && side == 0)
        throw input_error(
            fmt::format("'{}' ran no benchmark: it is not a Google Benchmark program, or a filter "
                        "matches nothing",
                        options_.programs[side]));
    }
    auto all = match_cases(names, options_);
    for (auto& c : all) {
      if (failures.contains(c.result.name)) c.close(verdict::failed, failures[c.result.name]);
    }
    return all;
  }

  bool is_wanted(const std::string& name) const {
    return options_.chosen.filter.empty() ||
           pattern(options_.chosen.filter, "--filter").found_in(name);
  }

  double time(size_t side, gated_case& c, double sample) {
    const auto all = results(side, listed_as_.at(c.result.name), sample);
    const auto own = std::ranges::find(all, c.result.name, &run_entry::name);
    if (own != all.end() && own->failure.empty() && own->seconds > 0) return own->seconds;
    if (own != all.end() && own->failure.empty()) {
      c.close(verdict::inconclusive, "a time is 0");
    } else if (side == 1) {
      c.close(own == all.end() ? verdict::missing : verdict::failed,
              own == all.end() ? "" : own->failure);
    } else if (c.open) {
      c.close(verdict::added, "the base failed it");
    }
    return 1;
  }

  const gate_options& options_;
  side_starter sides_;
  std::map<std::string, double> samples_;  ///< The least seconds of each case's samples.
  std::map<std::string, std::string> listed_as_;
};

}  // namespace

std::unique_ptr<program_pair> google_benchmark_rounds(const gate_options& options) {
  return std::make_unique<benchmark_programs>(options);
}

}  // namespace rafter
