#include <csignal>
#include <fstream>

#include "regress/gated_program.hpp"

namespace rafter::testing {
namespace {

// The planted work is large, and the threshold with it, so that no noise decides a test.
TEST_F(GatedProgram, TheGateNamesASlowerKernelAndARenamedOne) {
  EXPECT_EQ(
      call({"gate", "--as", "kokkos", RAFTER_SOLVER, with("RENAMED=1 MORE_WORK=900", RAFTER_SOLVER),
            "--threshold", "100%", "--format", "json", "--", "model", "4"}),
      1)
      << err;
  EXPECT_STREQ(row("smooth", "cases")["verdict"].GetString(), "slower");
  EXPECT_STRNE(row("scale", "cases")["verdict"].GetString(), "slower");
  EXPECT_STREQ(row("triad", "cases")["verdict"].GetString(), "missing");
  EXPECT_STREQ(row("axpy", "cases")["reason"].GetString(), "perhaps renamed from triad");
}

TEST_F(GatedProgram, EveryWayToTakeLongerFailsAndIsNamed) {
  for (const auto& [change, name] : {std::array{"calls", "limit"},
                                     {"late", "advect"},
                                     {"spikes", "diffuse"},
                                     {"new", "whole run"},
                                     {"host", "outside kernels"}}) {
    EXPECT_EQ(call({"gate", "--as", "kokkos", RAFTER_CHANGED,
                    with("MORE_WORK=600 CHANGE=" + std::string(change), RAFTER_CHANGED), "--filter",
                    name, "--threshold", "50%", "--format", "json", "--", "25"}),
              1)
        << change << err << out;
    EXPECT_STREQ(parse_json(out)["cases"][0]["verdict"].GetString(), "slower") << change;
    if (change != std::string("calls")) continue;
    EXPECT_EQ(row(name, "cases")["base_calls"].GetInt(), 25 * 3);
    EXPECT_EQ(row(name, "cases")["new_calls"].GetInt(), 25 * 63);
  }
}

TEST_F(GatedProgram, ABuildThatEndsEarlyOrBadlyFails) {
  const auto gate = [&](const std::string& change) {
    return call({"gate", "--as", "kokkos", RAFTER_CHANGED, with("CHANGE=" + change, RAFTER_CHANGED),
                 "--filter", "limit", "--budget", "0.1s", "--format", "json", "--", "40"});
  };
  EXPECT_EQ(gate("early"), 1) << err << out;
  EXPECT_THAT(row("(whole run)", "cases")["reason"].GetString(),
              HasSubstr("ends early, after 60 of 120 calls of limit"));
  EXPECT_EQ(gate("status"), 2);
  EXPECT_THAT(err, HasSubstr("ended with status 3"));
}

TEST_F(GatedProgram, UnlabelledKernelsKeepTheirNamesWhenASignatureChanges) {
#ifdef __clang__
  const std::string function = "changed.cpp";
#else
  const std::string function = "unlabelled";
#endif
  call({"gate", "--as", "kokkos", RAFTER_CHANGED, with("CHANGE=signature", RAFTER_CHANGED),
        "--budget", "0.1s", "--format", "json", "--", "unlabelled"});
  for (const auto* side : {"base_calls", "new_calls"}) {
    EXPECT_EQ(row(function + " #1", "cases")[side].GetInt(), 1);
    EXPECT_EQ(row(function + " #2", "cases")[side].GetInt(), 2);
  }
}

TEST_F(GatedProgram, EachStartFindsTheUsersFilesAndInputAndChangesNone) {
  namespace fs = std::filesystem;
  const std::vector<std::string> files{"work/result", "work/old", "work/named", "elsewhere/linked"};
  fs::create_directory(folder / "elsewhere");
  for (const auto& name : files) folder.write(name, "mine\n");
  folder.write("beside", "mine\n");
  fs::create_directory_symlink(folder / "elsewhere", "out");
  fs::create_symlink(folder / "work/result", "latest");
  const auto program = script("work/program", R"sh(set -e
read -r steps
test "$(cat result old out/linked ../beside "${1#*=}" | tr -d '\n')" = minemineminemine"mine"
test ! -e fresh
rm old
for file in fresh latest out/linked "${1#*=}" "$(dirname "$0")/near"; do echo theirs >>"$file"; done
exec ')sh" RAFTER_CHANGED "' $steps");
  const auto gate = "'" RAFTER_PROGRAM "' gate --as kokkos program '" + program +
                    "' --budget 0.1s --threshold 9000% -- --to=\"$PWD\"/named >../log 2>&1";
  folder.write("deck", "2\n");
  // The last pipe stays open, as a CI service's may.
  for (const auto& command : {"echo 2 | " + gate, gate + " <../deck",
                              "mkfifo ../pipe; exec 5<>../pipe; echo 2 >&5; " + gate + " <&5"}) {
    EXPECT_EQ(std::system(command.c_str()), 0) << command << folder.read("log");
    for (const auto& name : files) EXPECT_EQ(folder.read(name), "mine\n") << name;
    EXPECT_EQ(std::distance(fs::directory_iterator("."), {}), 6);
  }
  std::ofstream("large").close();
  fs::resize_file("large", std::uintmax_t{3} << 30);
  EXPECT_THAT(complaint({"gate", "--as", "kokkos", program, program}),
              HasSubstr("Start the gate in a smaller folder"));
}

TEST_F(GatedProgram, ALabelOfAJobTakesTheTimeOfItsSlowestRank) {
#ifndef RAFTER_MPIEXEC
  GTEST_SKIP() << "MPI is not installed";
#else
  // The MPI library leaks.
  const std::string launcher =
      "ASAN_OPTIONS=detect_leaks=0 OMP_NUM_THREADS=1 "
      "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
      "OMPI_MCA_rmaps_base_oversubscribe=1 '" RAFTER_MPIEXEC "' -n 2";
  EXPECT_EQ(call({"gate", "--as", "kokkos", "--launcher", launcher, RAFTER_CHANGED,
                  with("MORE_WORK=600 CHANGE=kernel", RAFTER_CHANGED), "--filter", "advect",
                  "--threshold", "100%", "--format", "json", "--", "10"}),
            1)
      << err << out;
  EXPECT_EQ(verdict_of("advect"), "slower");
  EXPECT_EQ(row("advect", "cases")["new_calls"].GetInt(), 10);
  EXPECT_TRUE(std::filesystem::is_empty("."));
#endif
}

TEST_F(GatedProgram, ABenchmarksPeriodicCostCountsByTheChosenClock) {
  const auto base = script("base", benchmark_script("ms=10"));
  const auto next = script("next", benchmark_script(R"([ $least = 0.005 ] && ms=10 || ms=40)"));
  const auto gate = [&](const std::string& clock) {
    return call({"gate", "--as", "google-benchmark", base, next, "--time", clock, "--format",
                 "json", "--", "--benchmark_format=json"});
  };
  EXPECT_EQ(gate("real"), 1) << err;
  EXPECT_NEAR(row("mix", "cases")["ratio"].GetDouble(), 4, 1e-6);
  EXPECT_EQ(gate("cpu"), 0) << err;
  EXPECT_EQ(verdict_of("mix"), "same");
}

TEST_F(GatedProgram, TheGateNamesASlowerBenchmarkAndAFailedOne) {
  const auto gate = [&](const std::string& setting) {
    return call({"gate", "--as=google-benchmark", RAFTER_SUITE, with(setting, RAFTER_SUITE),
                 "--threshold", "100%", "--format", "json"});
  };
  EXPECT_EQ(gate("RENAMED=1 MORE_WORK=900"), 1) << err;
  EXPECT_STREQ(row("sum", "cases")["verdict"].GetString(), "slower");
  EXPECT_STREQ(row("other", "cases")["reason"].GetString(),
               R"(perhaps renamed from f<int*>(a[1], {$^|+?.\}))");
  EXPECT_EQ(json["cases"].Size(), 3);
  EXPECT_EQ(gate("RENAMED=1 BROKEN=1"), 1) << err;
  EXPECT_EQ(verdict_of("other"), "failed");
  EXPECT_STREQ(row("sum", "cases")["reason"].GetString(), "wrong sum");
}

TEST_F(GatedProgram, OneThatMisbehavesUnderTheGateIsNamedAndLeavesNothing) {
  const auto cause = [&](const std::string& kind, const std::string& body,
                         const std::string& mode = "model") {
    const auto program = script("program", "echo $$ >\"$0.id\"; " + body);
    EXPECT_EQ(call({"gate", "--as", kind, program, program, "--timeout", "2s", "--", mode, "2"}),
              2);
    EXPECT_NE(kill(std::stoi(folder.read("program.id")), 0), 0);
    return err;
  };
  const std::string solver = "exec '" RAFTER_SOLVER "' \"$@\"";
  EXPECT_THAT(cause("kokkos", solver, "abort"), HasSubstr("crashed (Aborted) while running"));
  EXPECT_THAT(cause("kokkos", solver, "hang"), HasSubstr("gave no answer for 2 s"));
  EXPECT_THAT(cause("kokkos", "true"), HasSubstr("never loaded"));
  EXPECT_THAT(cause("google-benchmark", "echo hello"), HasSubstr("not a Google Benchmark program"));
  EXPECT_THAT(cause("google-benchmark", "kill -SEGV $$"),
              HasSubstr("crashed (Segmentation fault)"));
  EXPECT_THAT(complaint({"gate", "--as", "kokkos", "a", "b", "input.ini"}),
              HasSubstr("belongs after --"));
}

}  // namespace
}  // namespace rafter::testing
