#include "profile/any_program.hpp"
#include "rafter/benchmarks/core/result_file.hpp"

namespace rafter::testing {
namespace {

TEST_F(AnyProgram, NoResultChanges) {
  for (const std::string mode :
       {"bytes", "handler", "file", "background", "timers", "fork", "unfinalized"}) {
    const auto program =
        script("run", "exec '" RAFTER_SOLVER "' " + mode + " 12 >\"$1\" 2>/dev/null");
    ASSERT_EQ(std::system(("'" + program + "' '" + folder / "alone" + "'").c_str()), 0);
    EXPECT_EQ(call({"profile", "--format", "json", "--", program, folder / "profiled"}), 0)
        << mode << err;
    EXPECT_THAT(folder.read("alone"), HasSubstr("sum "));
    EXPECT_EQ(folder.read("profiled"), folder.read("alone")) << mode;
    EXPECT_EQ(row("triad")["calls"].GetInt(), 12) << mode;
  }
}

TEST_F(AnyProgram, LabelsStayTextAndTheirNumberIsBounded) {
  ASSERT_EQ(call({"profile", "--format", "json", "--out", folder / "p.json", "--out",
                  folder / "p.csv", "--", RAFTER_SOLVER, "labels", "60"}),
            0)
      << err;
  EXPECT_GT(row("(all further labels)")["calls"].GetInt(), 900);
  EXPECT_EQ(json["benchmarks"].Size(), 2048);
  EXPECT_EQ(row("after the views")["calls"].GetInt(), 1);
  // GCC names a lambda by its function, and Clang by its file.
  EXPECT_THAT(out, ::testing::AnyOf(HasSubstr("solver::triad\""), HasSubstr("solver.cpp\"")));
  EXPECT_THAT(folder.read("p.csv"), HasSubstr(",'=sizes,"));
  EXPECT_EQ(call({"report", folder / "p.json", "--out", folder / "p.html"}), 0) << err;
  EXPECT_THAT(folder.read("p.html"), ::testing::AllOf(HasSubstr("&lt;b&gt;`rm`"),
                                                      Not(HasSubstr("<b>`")), HasSubstr("<svg")));
}

TEST_F(AnyProgram, ProfilesCompareByTotalTimeAndNameTheProgramsCommit) {
  const auto program = script("run", "exec '" RAFTER_SOLVER "' bytes 5 >/dev/null");
  const auto commit =
      "cd '" + folder / "" +
      "' && git init -q && git -c user.name=a -c user.email=a@b commit -qm a --allow-empty && "
      "printf %s $(git rev-parse --short=12 HEAD) >head";
  ASSERT_EQ(std::system(commit.c_str()), 0);
  ASSERT_EQ(call({"profile", "--out", folder / "p.json", "--", program}), 0) << err;
  auto profile = read_result(folder / "p.json");
  EXPECT_EQ(profile.build.project_commit, folder.read("head"));

  if (profile.profile) profile.profile->seconds *= 3;
  for (auto& c : profile.cases) {
    for (const auto* figure : {"calls", "total_seconds"})
      c.repetitions.front().values.at(figure) *= c.name == "triad" ? 5 : 1;
  }
  EXPECT_EQ(call({"compare", folder / "p.json", folder.write("q.json", to_json(profile))}), 1);
  EXPECT_THAT(out, ::testing::ContainsRegex("slower +5.00 [^\n]* triad"));
  EXPECT_THAT(out, ::testing::ContainsRegex("slower +3.00 [^\n]* .whole run."));
}

TEST_F(AnyProgram, RegionsAddUpTheirKernelsAndArgumentsAreKeptOnRequest) {
  ASSERT_EQ(call({"profile", "--format", "json", "--", RAFTER_SOLVER, "bytes", "4", "secret"}), 0);
  EXPECT_THAT(out, Not(HasSubstr("secret")));
  const double triad = row("triad")["total_seconds"].GetDouble();
  const auto& regions = json["context"]["profile"]["regions"];
  ASSERT_EQ(regions.Size(), 2);
  EXPECT_STREQ(regions[1]["name"].GetString(), "inner");
  EXPECT_EQ(regions[1]["calls"].GetDouble(), 4);
  EXPECT_NEAR(regions[1]["kernel_seconds"].GetDouble(), triad, 1e-4 * triad);
  EXPECT_GT(regions[0]["kernel_seconds"].GetDouble(), triad);
  EXPECT_EQ(row("a (initialization)")["written_bytes"].GetDouble(), 8 << 20);

  ASSERT_EQ(call({"profile", "--record-args", "--", RAFTER_SOLVER, "bytes", "1", "secret"}), 0);
  EXPECT_THAT(out, ::testing::AllOf(HasSubstr("secret"), HasSubstr("in kernels")));
}

TEST_F(AnyProgram, AFailureKeepsTheProfileAndAnAbsentToolIsExplained) {
  EXPECT_EQ(call({"profile", "--format", "json", "--", RAFTER_SOLVER, "abort", "5"}), 1);
  EXPECT_EQ(row("smooth")["calls"].GetInt(), 5);
  EXPECT_THAT(err, HasSubstr("crashed (Aborted)"));
  EXPECT_THAT(complaint({"profile", "--", "true", "--kokkos-num-threads=1"}),
              HasSubstr("Kokkos_ENABLE_LIBDL"));
  EXPECT_THAT(complaint({"profile", "--", folder / "absent"}), HasSubstr("cannot start"));
  const auto input = folder.write("input.ini", "mine");
  EXPECT_EQ(call({"profile", "--out", input, "--", "true", input}), 2);
  EXPECT_EQ(folder.read("input.ini"), "mine");
}

}  // namespace
}  // namespace rafter::testing
