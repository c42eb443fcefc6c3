#include "rafter/benchmarks/regress/bisect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <memory>
#include <set>

#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/regress/child.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

/// git sets these for its hooks and aliases, and they would lead back to the user's checkout.
variables away_from_repository() {
  return {{"GIT_DIR", {}}, {"GIT_WORK_TREE", {}}, {"GIT_INDEX_FILE", {}}};
}

/// The lines that git prints, in `folder` or else the working folder.
std::vector<std::string> git(std::vector<std::string> words, const std::string& folder = "") {
  const auto doing = "running 'git " + words[0] + "'";
  // Its warnings stay apart from its answer.
  words.insert(words.begin(), {"/bin/sh", "-c", R"(exec git "$@" >&3)", "sh"});
  child program("git",
                {.words = words,
                 .environment = folder.empty() ? variables{} : away_from_repository(),
                 .folder = folder},
                3);
  program.doing = doing;
  std::vector<std::string> lines;
  while (const auto line = program.read_line(INFINITY)) lines.push_back(*line);
  program.await_end(INFINITY);
  return lines;
}

struct built_commit {
  tried_commit facts;
  std::shared_ptr<temporary_folder> folder;
  std::string program;

  std::string name() const { return facts.commit.substr(0, 12); }
};

std::string commit_named(const std::string& name) {
  git({"rev-parse", "--git-dir"});
  try {
    return git({"rev-parse", "--verify", "--end-of-options", name + "^{commit}"}).at(0);
  } catch (const input_error&) {
    throw input_error("'" + name + "' is no commit of this repository");
  }
}

class commit_search {
 public:
  commit_search(const bisect_options& options, bisection& result)
      : options_(options), result_(result) {}

  void run() {
    good_ = unbuilt(commit_named(options_.good));
    slow_ = unbuilt(commit_named(options_.bad));
    if (candidates().empty())
      throw input_error(
          fmt::format("'{}' must come before '{}' in the history", options_.good, options_.bad));
    with_context("the good commit", [&] { build(good_); });
    with_context("the bad commit", [&] { build(slow_); });
    last_good_ = good_;
    if (!choose_case()) return;
    while (const auto commit = next_commit()) try_commit(unbuilt(*commit));
    result_.untested = candidates();
    std::erase(result_.untested, slow_.facts.commit);
    if (result_.tried.size() > 1) result_.cases = measure(last_good_, slow_, "");
    result_.first_slow = slow_.facts;
  }

 private:
  static built_commit unbuilt(const std::string& commit) {
    return {
        {commit,
         printable(git({"log", "-1", "--no-show-signature", "--format=%s", commit, "--"}).at(0))}};
  }

  void build(built_commit& c) const {
    options_.say(fmt::format("building {} {}", c.name(), shortened(c.facts.subject, 60)));
    c.folder = std::make_shared<temporary_folder>();
    const auto& path = c.folder->path();
    // A worktree would leave its traces in the user's repository.
    const auto repository = std::filesystem::absolute(git({"rev-parse", "--git-common-dir"}).at(0));
    git({"clone", "--quiet", "--shared", "--no-checkout", repository, "."}, path);
    git({"fetch", "--quiet", "--update-shallow", "origin", c.facts.commit}, path);
    git({"checkout", "--quiet", "--detach", c.facts.commit}, path);
    process_request request{{"/bin/sh", "-c", options_.build}, away_from_repository()};
    request.environment["PWD"] = request.folder = path;
    child shell(shortened(options_.build, 60), request, child::no_channel);
    shell.doing = "building";
    shell.await_end(INFINITY);
    c.program = path + '/' + options_.program;
    if (!std::filesystem::is_regular_file(c.program))
      throw input_error("the build made no '" + options_.program + "'");
  }

  comparison measure(const built_commit& base, const built_commit& next,
                     const std::string& only) const {
    auto options = options_.gate;
    options.programs = {base.program, next.program};
    options.only = only;
    auto result = gate(options);
    if (interruption() != 0) throw wait_interrupted{};
    result.base = base.name();
    result.next = next.name();
    return result;
  }

  /// The surest one, since each commit must then be decided by it.
  bool choose_case() {
    result_.cases = measure(good_, slow_, "");
    slow_.facts.outcome = tried_commit::good;
    for (const auto& c : result_.cases.cases) {
      if (c.outcome != verdict::slower || !c.ratio) continue;
      if (slow_.facts.ratio && slow_.facts.ratio->low >= c.ratio->low) continue;
      result_.followed = c.name;
      slow_.facts.ratio = c.ratio;
      slow_.facts.outcome = tried_commit::slow;
      halfway_ = std::min(std::sqrt(c.ratio->centre), 1 + options_.gate.threshold);
    }
    result_.tried.push_back(slow_.facts);
    return !result_.followed.empty();
  }

  /// Those that may be the first slow one, newest first. A branch that began before GOOD lacks its
  /// gains and would seem slow, so its merge stands for it.
  std::vector<std::string> candidates() const {
    auto commits = git({"rev-list", "--topo-order", "--ancestry-path", slow_.facts.commit,
                        "^" + good_.facts.commit, "--"});
    std::erase_if(commits, [&](const auto& commit) { return cleared_.contains(commit); });
    return commits;
  }

  std::optional<std::string> next_commit() const {
    auto commits = candidates();
    std::erase_if(commits, [&](const auto& commit) {
      return std::ranges::count(result_.tried, commit, &tried_commit::commit) > 0;
    });
    if (commits.empty()) return std::nullopt;
    return commits[commits.size() / 2];
  }

  void try_commit(built_commit c) {
    auto& facts = c.facts;
    try {
      build(c);
      facts.reason = "it has no time for " + result_.followed;
      for (const auto& found : measure(good_, c, result_.followed).cases) {
        if (found.name != result_.followed || !found.ratio) continue;
        // A small slowdown lies near the threshold, so it is also told by the nearer end.
        const bool is_near =
            found.outcome == verdict::inconclusive || halfway_ < 1 + options_.gate.threshold;
        const bool slow =
            is_near ? found.ratio->centre > halfway_ : found.outcome == verdict::slower;
        facts.outcome = slow ? tried_commit::slow : tried_commit::good;
        facts.ratio = found.ratio;
        facts.reason =
            found.outcome == verdict::inconclusive ? "inconclusive, so its ratio decided" : "";
      }
    } catch (const input_error& error) {
      facts.reason = error.what();
    }
    result_.tried.push_back(facts);
    if (facts.outcome == tried_commit::slow) slow_ = c;
    if (facts.outcome != tried_commit::good) return;
    last_good_ = c;
    const auto earlier = git({"rev-list", facts.commit, "^" + good_.facts.commit, "--"});
    cleared_.insert(earlier.begin(), earlier.end());
  }

  const bisect_options& options_;
  bisection& result_;
  built_commit good_, last_good_, slow_;
  std::set<std::string> cleared_;
  double halfway_ = 1;
};

}  // namespace

bisection bisect(const bisect_options& options) {
  bisection result;
  try {
    commit_search(options, result).run();
  } catch (const wait_interrupted&) {  // NOLINT(bugprone-empty-catch): what was tried is shown.
  }
  return result;
}

}  // namespace rafter
