#include "profile/any_program.hpp"

namespace rafter::testing {
namespace {

constexpr double view_bytes = 8 << 20;

std::string warnings_of(const rapidjson::Value& row) {
  return row.HasMember("label") ? row["label"].GetString() : "";
}

/// "kind view" for each finding of a row.
std::string findings_of(const rapidjson::Value& row) {
  std::string all;
  for (const auto& f : row["findings"].GetArray())
    all += std::string(f["kind"].GetString()) + ' ' + f["view"].GetString() + ';';
  return all;
}

class AnyProgramOnX86 : public AnyProgram {
 protected:
  void SetUp() override {
#ifndef __x86_64__
    GTEST_SKIP() << "instructions are read only on x86-64";
#endif
  }

  void profile(const std::string& mode, const std::string& steps) {
    ASSERT_EQ(call({"profile", "--format", "json", "--all-bytes", "--out", folder / "p.json", "--",
                    RAFTER_PLANTED, mode, steps}),
              0)
        << err;
  }

  /// In units of a view of 2^20 doubles.
  void expect_bytes(const char* name, double read, double written) {
    ASSERT_TRUE(row(name).HasMember("read_bytes")) << name << ' ' << warnings_of(row(name));
    EXPECT_NEAR(row(name)["read_bytes"].GetDouble() / view_bytes, read, 0.05 * read) << name;
    EXPECT_NEAR(row(name)["written_bytes"].GetDouble() / view_bytes, written, 0.05 * written)
        << name;
  }
};

TEST_F(AnyProgramOnX86, BytesAreRightOrAbsent) {
  ASSERT_EQ(
      call({"profile", "--format", "json", "--machine", "h100", "--all-bytes", "--out",
            folder / "p.json", "--plot", folder / "own.svg", "--", RAFTER_SOLVER, "bytes", "20"}),
      0)
      << err;
  expect_bytes("triad", 2, 1);
  expect_bytes("part", 0.1, 0.1);
  expect_bytes("alias", 0, 1);
  expect_bytes("one field", 0, 0.125);
  expect_bytes("deep_copy to c from a", 1, 1);
  EXPECT_EQ(row("triad")["calls"].GetInt(), 20);
  EXPECT_STREQ(row("alias")["views"][0]["label"].GetString(), "c");
  EXPECT_EQ(row("triad")["views"].Size(), 3);
  EXPECT_GT(row("triad")["least_seconds"].GetDouble(), 20 * 3 * view_bytes / 3400e9);
  EXPECT_FALSE(row("foreign").HasMember("read_bytes"));
  EXPECT_EQ(warnings_of(row("foreign")), "outside_views");
  EXPECT_THAT(folder.read("own.svg"), ::testing::AllOf(HasSubstr("triad ("), HasSubstr("Gflop/s")));

  EXPECT_EQ(call({"compare", folder / "p.json", folder / "p.json"}), 0) << err;
  EXPECT_EQ(call({"model", "roofline", folder / "p.json", "--plot", folder / "p.svg"}), 0) << err;
  EXPECT_THAT(folder.read("p.svg"), HasSubstr("triad ("));
  EXPECT_EQ(too_wide(out), "");
  EXPECT_THAT(
      out, ::testing::AllOf(HasSubstr("(outside kernels)"), HasSubstr("Most time to gain\n  1. ")));

  // Rank 1 does a quarter of the work, so these figures can only be the other profile's.
  call({"profile", "--format", "json", "--bytes-from", folder / "p.json", "--",
        with("PMI_RANK=1", RAFTER_SOLVER), "model", "1"});
  expect_bytes("triad", 2, 1);
  EXPECT_NEAR(row("triad")["flops"].GetDouble() / (1 << 20), 3, 0.3);
}

TEST_F(AnyProgramOnX86, EveryKindOfKernelIsFollowedToItsEnd) {
  profile("faults", "3");
  profile("counts", "10");
  expect_bytes("k1", 2, 1);
}

TEST_F(AnyProgramOnX86, FlopsAndBytesAgreeWithTheSource) {
  profile("counts", "10");
  const auto expect = [&](const char* name, double read, double written, double flops) {
    expect_bytes(name, read, written);
    ASSERT_TRUE(row(name).HasMember("flops")) << name;
    EXPECT_NEAR(row(name)["flops"].GetDouble() / (1 << 20), flops, 0.1 * flops) << name;
  };
  expect("k1", 2, 1, 2);
  expect("k2", 1, 0.5, 3);
  expect("k3", 2.0 / 16, 1.0 / 16, 400.0 / 16);
  expect("k4", 2, 0, 2);
  expect("k5", 1, 1, 4);
  expect("k6", 1, 1.0 / 1024, 2);
  expect("k7", 1, 0, 3);
  expect("k8", 1, 1, 2);
  expect("deep_copy to u from v", 1.0 / 1024, 1.0 / 1024, 0);
  EXPECT_STREQ(row("k1")["bound"].GetString(), "memory");
  EXPECT_GT(row("k2")["vector_share"].GetDouble(), 0.95);
  EXPECT_GT(row("k2")["f32_share"].GetDouble(), 0.95);
  EXPECT_STREQ(row("k1")["views"][0]["pattern"].GetString(), "contiguous");
  EXPECT_EQ(row("k1")["views"][0]["stride_bytes"].GetDouble(), 8);
  EXPECT_EQ(row("k2")["views"][0]["stride_bytes"].GetDouble(), 4);
}

TEST_F(AnyProgramOnX86, PlantedLayoutFaultsAreFoundAndMendedOnesAreNot) {
  profile("faults", "10");
  EXPECT_EQ(findings_of(row("k1")), "loop_order u;loop_order v;");
  EXPECT_EQ(row("k1")["views"][0]["stride_bytes"].GetDouble(), 8192);
  expect_bytes("k1", 1, 1);
  EXPECT_EQ(findings_of(row("k2")), "partial_records p;");
  EXPECT_EQ(row("k2")["views"][0]["stride_bytes"].GetDouble(), 64);
  expect_bytes("k2", 0.5, 0.25);
  EXPECT_EQ(findings_of(row("k3")), "indirect b;");
  EXPECT_EQ(findings_of(row("work (initialization)")), "allocation work;");
  EXPECT_EQ(call({"model", "roofline", folder / "p.json"}), 0) << err;
  EXPECT_THAT(out, HasSubstr("LayoutLeft"));

  profile("mended", "10");
  for (const auto* name : {"k1", "k2", "k3", "k4", "work (initialization)"})
    EXPECT_EQ(findings_of(row(name)), "") << name;
}

// Rank 0 has four times the work of rank 1 in triad.
TEST_F(AnyProgramOnX86, RanksShowTheirImbalanceUnderEitherLauncher) {
  const std::string ranks = "cd '" + folder / "" +
                            "'; export OMP_NUM_THREADS=1 PMI_SIZE=2 PMI_JOBID=1; PMI_RANK=1 \"$@\" "
                            "& PMI_RANK=0 \"$@\"; wait";
  const auto expect_imbalance = [&] {
    const auto& triad = row("triad");
    EXPECT_NEAR(triad["useful_bytes"].GetDouble() / view_bytes, 3.75, 0.11);
    const double first = triad["rank_times"][0].GetDouble();
    const double second = triad["rank_times"][1].GetDouble();
    EXPECT_NEAR(triad["imbalance"].GetDouble(), 2 * std::max(first, second) / (first + second),
                1e-6);
  };
  ASSERT_EQ(call({"profile", "--format", "json", "--", script("launch", ranks), RAFTER_SOLVER,
                  "model", "20"}),
            0)
      << err;
  expect_imbalance();
#ifndef __SANITIZE_ADDRESS__
  ASSERT_EQ(std::system(("'" + folder / "launch" +
                         "' '" RAFTER_PROGRAM "' profile --out p.json -- '" RAFTER_SOLVER
                         "' model 20 >/dev/null 2>&1")
                            .c_str()),
            0);
  out = folder.read("p.json");
  expect_imbalance();
  EXPECT_EQ(folder.entries(), 2);
#endif
}

}  // namespace
}  // namespace rafter::testing
