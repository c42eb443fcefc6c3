// The gate against shell scripts that speak its protocol, or fail to.
#include "rafter/benchmarks/regress/gate.hpp"

#include <csignal>
#include <random>

#include "cli/commands.hpp"
#include "rafter/benchmarks/host/interrupt.hpp"

namespace rafter::testing {
namespace {

class Gate : public Commands {
 protected:
  std::string script(const std::string& name, const std::string& body) {
    const auto path = folder.write(name, "#!/bin/sh\n" + body + "\n");
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    return path;
  }

  /// Its one case takes `seconds`, and it logs each request.
  std::string worker(const std::string& name, const std::string& seconds,
                     const std::string& opened = "ok\\t8x8\\t1\\tchip") {
    return script(name,
                  "printf 'rafter-worker\\t1\\n' >&3\nwhile read -r request <&3; do\n echo "
                  "\"$request\" >>\"$0.log\"; echo noise\n case $request in\n"
                  "select*) printf 'ok\\ta/b\\n';; open*) printf '" +
                      opened + "\\n';; *) " + seconds + ";;\n esac >&3\ndone");
  }

  std::string takes(const std::string& seconds) { return "printf 'ok\\t" + seconds + "\\n'"; }
};

TEST_F(Gate, RestartsThePairAtOneShapeUntilItCanDecide) {
  EXPECT_EQ(call({"gate", worker("base", takes("0.010")), worker("new", takes("0.012")), "--format",
                  "json"}),
            1)
      << err;
  const auto json = parse_json(out);
  EXPECT_STREQ(json["cases"][0]["verdict"].GetString(), "slower");
  EXPECT_NEAR(json["cases"][0]["ratio"].GetDouble(), 1.2, 1e-9);
  EXPECT_THAT(folder.read("new.log"), HasSubstr("open\ta/b\t8x8\tverify\n"));
  EXPECT_THAT(folder.read("new.log"), HasSubstr("open\ta/b\t8x8\ttrust\n"));
}

TEST_F(Gate, AWrongResultFailsEvenIfAllowed) {
  const auto good = worker("good", takes("1"));
  EXPECT_EQ(call({"gate", good, worker("wrong", takes("1"), "failed\\telement 7"), "--allow", "."}),
            1);
  EXPECT_THAT(out, HasSubstr("element 7"));
  EXPECT_THAT(complaint({"gate", good, worker("far", takes("1"), "ok\\t8x8\\t1\\tother")}),
              HasSubstr("status 2"));
  EXPECT_THAT(out, HasSubstr("incomparable"));
}

TEST_F(Gate, AProgramThatMisbehavesIsNamedAndLeavesNothing) {
  const auto good = worker("good", takes("1"));
  const auto cause = [&](const std::string& program) {
    EXPECT_EQ(call({"gate", good, program, "--timeout", "1s"}), 2);
    return err;
  };
  EXPECT_THAT(cause(folder / "absent"), HasSubstr("absent' "));
  EXPECT_THAT(cause(script("other", "echo usage; exit 1")), HasSubstr("not rafter"));
  EXPECT_THAT(cause(script("future", "printf 'rafter-worker\\t9\\n' >&3; sleep 9")),
              HasSubstr("version 1"));
  EXPECT_THAT(cause(script("flood", "exec yes >&3")), HasSubstr("sent 'y'"));
  EXPECT_THAT(cause(worker("crash", "kill -SEGV $$")),
              HasSubstr("crashed (Segmentation fault) while running a/b"));
  EXPECT_THAT(cause(worker("liar", takes("nan"))), HasSubstr("when the gate asked for a time"));
  EXPECT_THAT(cause(worker("hang", "echo $$ >\"$0.id\"; sleep 99")), HasSubstr("gave no answer"));
  EXPECT_NE(kill(std::stoi(folder.read("hang.id")), 0), 0);
}

TEST(RunningClock, StandsStillAcrossAPause) {
  catch_interrupts();
  const running_clock clock;
  std::raise(SIGCONT);
  EXPECT_EQ(clock.seconds(), 0);
}

TEST(GateIntervals, HoldTogetherOverAllLooksAndCases) {
  std::mt19937 random(4);
  std::normal_distribution placement(0.0, 0.03);
  int wrong = 0;
  for (int run = 0; run < 400; ++run) {
    bool missed = false;
    for (int c = 0; c < 5; ++c) {
      std::vector<double> starts;
      while (starts.size() < 12) {
        starts.push_back(placement(random));
        const auto ratio = interval_of_starts(starts, 5, starts.size() == 12);
        missed = missed || (ratio && (ratio->low > 1 || ratio->high < 1));
      }
    }
    wrong += missed ? 1 : 0;
  }
  EXPECT_GT(wrong, 5);
  EXPECT_LT(wrong, 28);
}

}  // namespace
}  // namespace rafter::testing
