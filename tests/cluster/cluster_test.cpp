#include <sys/wait.h>

#include <numeric>
#include <set>

#include "cli/commands.hpp"
#include "rafter/benchmarks/cluster/network.hpp"
#include "rafter/benchmarks/core/result.hpp"
#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/results/run_text.hpp"

namespace rafter::testing {
namespace {

TEST(Cluster, AThousandRanksFitAScreenAndNameTheSlowOnes) {
  std::vector<platform> each;
  repetition sample{2e-3,
                    {{"bytes_per_second", 5e12},
                     {"items_per_second", 1},
                     {"useful_bytes", 1e10},
                     {"moved_bytes", 1e10},
                     {"flops", 0},
                     {"roof_bytes_per_second", 1e13},
                     {"roofline_efficiency", 0.5}}};
  for (int r = 0; r < 1000; ++r) {
    each.push_back({"openmp",
                    "node" + std::to_string(r / 2),
                    example_cpu(),
                    "rafter",
                    {{{"memory", "copy", 1e10}}, 2, 1},
                    {}});
    sample.rank_seconds.push_back(r == 617 ? 2e-3 : r % 50 == 0 ? 1.3e-3 : 1e-3 + r % 7 * 1e-5);
  }
  run_result run{
      .platforms = {combine_ranks(each)},
      .cases = {{"stream/copy/type:f64", "stream", "copy", 0, {{"type", "f64"}}, {100}}}};
  run.cases[0].repetitions.assign(4, sample);
  // A rank that stumbles once is not slow.
  run.cases[0].repetitions[0].rank_seconds[3] = 2e-3;

  const scratch folder;
  const auto read = read_result(folder.write("r.json", to_json(run)));
  ASSERT_EQ(read.platforms.size(), 1);
  EXPECT_EQ(read.platforms[0].measured.bandwidth.back().bytes_per_second, 1e13);
  EXPECT_EQ(slow_ranks(read.cases[0]).size(), 21);
  EXPECT_NEAR(rank_rates(read.cases[0])[617], 5e9, 1);
  const auto text = run_text(read);
  EXPECT_THAT(text, HasSubstr("\nWarning: rank 617 on node308 runs at 5"));
  EXPECT_LT(std::count(text.begin(), text.end(), '\n'), 25) << text;
  EXPECT_EQ(too_wide(text), "");
}

TEST(Cluster, PairsCrossTheCutAndUseEachRankOnce) {
  const std::vector<int> nodes{0, 1, 2, 3, 4, 0, 1, 2, 3, 4};
  std::set<std::vector<std::pair<int, int>>> distinct;
  for (int number = 0; number < 6; ++number) {
    const auto cut = pair_across_cut(nodes, number);
    std::set<int> used, senders, receivers;
    for (const auto& [from, to] : cut.pairs) {
      used.insert({from, to});
      senders.insert(nodes[from]);
      receivers.insert(nodes[to]);
    }
    EXPECT_EQ(used.size(), 8);
    EXPECT_EQ(senders.size(), 2);
    for (const int node : senders) EXPECT_FALSE(receivers.contains(node));
    distinct.insert(cut.pairs);
  }
  EXPECT_GT(distinct.size(), 3);
}

TEST_F(Commands, TheMemoryRooflineTakesMeasuredFigures) {
  const auto file = folder.write(
      "n.json", to_json(network_result{
                    "", 8, 4, 2, 400e9, {{KiB, 1e9, {2e9}}, {MiB, 20e9, {10e9, 20e9, 30e9}}}}));
  ASSERT_EQ(call({"model", "memory", "--from", file, "--format", "csv", "--ratio", "10"}), 0)
      << err;
  EXPECT_THAT(out, ::testing::EndsWith("\n100,20,20,200\n50,10,40,100\n25,5,80,50\n"));
  EXPECT_THAT(complaint({"network"}), HasSubstr("mpirun"));
}

#ifdef RAFTER_MPIEXEC

/// Two ranks on shared memory and the loopback interface.
class Launcher : public Commands {
 protected:
  int launch(const std::string& first, const std::string& second, const std::string& arguments,
             const std::string& options = "") {
    const auto command =
        "cd '" + folder / "" +
        "' && env -u OMP_PROC_BIND -u OMP_PLACES -u OMP_NUM_THREADS ASAN_OPTIONS=detect_leaks=0 "
        "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
        "OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo "
        "OMPI_MCA_plm=isolated OMPI_MCA_rmaps_base_oversubscribe=1 timeout 200 '" RAFTER_MPIEXEC
        "' " +
        options + " -n 1 " + first + " " + arguments +
        (second.starts_with("-n") ? " : " : " : -n 1 ") + second + " " + arguments +
        " >out 2>err </dev/null";
    const int status = std::system(command.c_str());
    out = folder.read("out");
    err = folder.read("err");
    return WEXITSTATUS(status);
  }

  static std::string fake(const std::string& fault = "none") {
    return "env RAFTER_FAKE=" + fault + " '" RAFTER_TESTS "'";
  }
};

TEST_F(Launcher, NamesASlowedRankInOneFileThatOtherCommandsRead) {
  ASSERT_EQ(launch(fake(), fake("slow"), "run fake/good --size 8kB --repetitions 5 --out r.json"),
            0)
      << err;
  EXPECT_THAT(out, HasSubstr("Warning: rank 1 on "));
  const auto json = parse_json(folder.read("r.json"));
  EXPECT_EQ(json["context"]["platforms"][1]["rank"].GetInt(), 1);
  const auto& row = json["benchmarks"][0];
  EXPECT_EQ(row["useful_bytes"].GetDouble(), 2 * 24'000);
  EXPECT_EQ(row["real_time"].GetDouble(),
            std::max(row["rank_times"][0].GetDouble(), row["rank_times"][1].GetDouble()));
  EXPECT_EQ(call({"compare", folder / "r.json", folder / "r.json"}), 0) << err;
  ASSERT_EQ(call({"report", folder / "r.json", "--format", "json"}), 0) << err;
  EXPECT_EQ(parse_json(out)["machines"].Size(), 1);
  EXPECT_THAT(out, HasSubstr("rank 1 on "));
}

TEST_F(Launcher, AMetersReadingsAreAddedOverRanks) {
  ASSERT_EQ(launch(fake("metered"), fake("metered"),
                   "run fake/good --size 8kB --repetitions 3 --benchmark_min_time=2x --peak 10 "
                   "--out r.json"),
            0)
      << err;
  const auto [seconds, values, by_rank] = read_result(folder / "r.json").cases.at(0).median();
  // The middle sample is each rank's 5th and 6th launch.
  EXPECT_EQ(values.at("fake_joules"), 25 + 36);
  EXPECT_NEAR(values.at(metric::bytes_per_second) * seconds, 2 * 24'000, 1e-6);
  EXPECT_NEAR(values.at(metric::peak_efficiency) * seconds * 10e9, 24'000, 1e-6);
}

TEST_F(Launcher, ALatencyIsNotAddedOverRanks) {
  const std::string program = "'" RAFTER_PROGRAM "'";
  ASSERT_EQ(launch(program, program, "run latency/chase --size 8KiB --repetitions 1 --out r.json"),
            0)
      << err;
  const auto [seconds, values, by_rank] = read_result(folder / "r.json").cases.at(0).median();
  EXPECT_NEAR(values.at(metric::latency_seconds) / seconds, 1, 1e-9);
  EXPECT_NEAR(values.at(metric::items_per_second) * seconds, 1, 1e-9);
}

TEST_F(Launcher, OneRanksTroubleEndsTheRunByName) {
  EXPECT_EQ(launch(fake(), fake("wrong"), "run fake/good --size 8kB"), 1) << err;
  EXPECT_THAT(out, ::testing::ContainsRegex("FAILED .*: rank 1 on .*: a wrong element"));
  EXPECT_EQ(launch(fake(), fake("huge"), "run fake/good --size 8kB"), 1) << err;
  EXPECT_THAT(out, ::testing::ContainsRegex("rank 1 on .*: out of memory"));
  EXPECT_EQ(launch(fake(), fake("throws"), "run fake/good --size 8kB"), 2) << err;
  EXPECT_THAT(err, ::testing::ContainsRegex("rank 1 on .*: the device is lost"));
  EXPECT_EQ(launch(fake(), fake("stop"), "run fake/good --size 8kB"), 128 + SIGTERM) << err;
  EXPECT_EQ(launch(fake() + " run fake/good", fake() + " run fake/wrong", ""), 2);
  EXPECT_THAT(err, HasSubstr("other cases"));
}

TEST_F(Launcher, ASignalToOneRankLeavesAllWithTheSameRounds) {
  EXPECT_EQ(launch(fake(), fake("cut"), "run fake/good --size 8kB"), 128 + SIGTERM) << err;
  EXPECT_THAT(out, ::testing::Not(HasSubstr("FAILED")));
  EXPECT_EQ(
      launch(fake(), fake("late"), "run fake/good --size 8kB --benchmark_min_time=1x --out r.json"),
      128 + SIGTERM)
      << err;
  const auto run = read_result(folder / "r.json");
  ASSERT_EQ(run.cases.size(), 1);
  EXPECT_EQ(run.cases[0].repetitions.size(), 3);
  EXPECT_EQ(run.cases[0].repetitions[2].rank_seconds.size(), 2);
}

TEST_F(Launcher, NetworkSaysThatOneHostIsMemory) {
  ASSERT_EQ(launch(fake(), fake(), "network --size 1000B,1MiB --pairings 2 --out n.json"), 0)
      << err;
  EXPECT_THAT(out, HasSubstr("not of a network"));
  const auto result = read_network(folder / "n.json");
  EXPECT_EQ(result.rows[1].bisection.size(), 2);
  EXPECT_GT(result.latency, 0);
  EXPECT_GT(result.allreduce, 0);
}

/// Every rank holds its arrays against the undivided grid. The parts are uneven, and most are
/// thinner than the halo.
TEST_F(Launcher, TheHaloVerifiesOnOneToEightRanks) {
  const std::string program = "'" RAFTER_PROGRAM "'";
  ASSERT_EQ(
      launch(
          program, "-n 7 " + program,
          "run halo --on-ranks 1,2,3,4,5,6,7,8 --scaling strong --shape 19x7x5 --halo 3 --fields 2 "
          "--filter 'exchange.*(first|aosoa)|overlapped.*(first|last)' --threads 1 --repetitions 1 "
          "--benchmark_min_time=1x --out r.json",
          "--bind-to none --mca mpi_yield_when_idle 1"),
      0)
      << err << out;
  const auto run = read_result(folder / "r.json");
  ASSERT_EQ(run.cases.size(), 32);
  for (const auto& c : run.cases) {
    const auto [seconds, values, by_rank] = c.median();
    EXPECT_NEAR(values.at(metric::items_per_second) * seconds, 2 * 19 * 7 * 5, 1e-6) << c.name;
  }
  // Undivided, it has 25 x 13 x 11 - 19 x 7 x 5 ghost cells.
  EXPECT_NEAR(run.cases[0].median().values.at(metric::useful_bytes), 2910 * 2 * 16, 1e-6);
  EXPECT_THAT(out, ::testing::ContainsRegex("strong +8 +2x2x2 +19x7x5"));
  EXPECT_EQ(too_wide(out), "");
  EXPECT_EQ(call({"report", folder / "r.json"}), 0) << err;
}

TEST_F(Launcher, LargeFacesVerifyWithAndWithoutABuffer) {
  const std::string program = "'" RAFTER_PROGRAM "'";
  EXPECT_EQ(
      launch(
          program, program,
          "run halo/exchange --shape 97x91x3 --fields 2 --repetitions 1 --benchmark_min_time=1x"),
      0)
      << err;
  EXPECT_THAT(out, HasSubstr("on 1x1x2 ranks"));
}

TEST_F(Launcher, RanksOnOneCoreAreFlagged) {
  const std::string confined =
      "taskset -c $(sed -n 's/^Cpus_allowed_list:.\\([0-9]*\\).*/\\1/p' /proc/self/status) "
      "'" RAFTER_PROGRAM "'";
  ASSERT_EQ(launch(confined, confined, "run stream/dot --impl tuned --size 80kB --repetitions 1",
                   "--bind-to none --mca mpi_yield_when_idle 1"),
            0)
      << err;
  EXPECT_THAT(out, HasSubstr("shared_cores"));
}

#endif

}  // namespace
}  // namespace rafter::testing
