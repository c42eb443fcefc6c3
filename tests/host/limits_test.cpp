#include "rafter/benchmarks/host/limits.hpp"

#include "rafter/benchmarks/host/kokkos_flags.hpp"
#include "scratch.hpp"

namespace rafter::testing {
namespace {

TEST(Limits, TheTightestGroupOfVersion2Counts) {
  const scratch root;
  root.write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:   8000 kB\n");
  root.write("proc/self/cgroup", "0::/job/step\n");
  root.write("sys/fs/cgroup/job/memory.max", "5000000\n");
  root.write("sys/fs/cgroup/job/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
  root.write("sys/fs/cgroup/job/step/cpu.max", "150000 100000\n");
  EXPECT_EQ(read_limits(root / "").memory_bytes, 5'000'000);
  EXPECT_EQ(read_limits(root / "").cpus, 1.5);
}

TEST(Limits, Version1AndNoLimit) {
  const scratch root;
  root.write("proc/meminfo", "MemAvailable: 8000 kB\n");
  root.write("proc/self/cgroup", "4:memory:/docker/abc\n2:cpu,cpuacct:/\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(read_limits(root / "").memory_bytes, 8'192'000);
  EXPECT_EQ(read_limits(root / "").cpus, std::nullopt);
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "4096000\n");
  EXPECT_EQ(read_limits(root / "").memory_bytes, 4'096'000);
}

TEST(KokkosFlags, PassThroughUnlessKokkosWouldAbort) {
  const auto words = kokkos_arguments({3, {"--kokkos-tools-args=a"}}, 0);
  EXPECT_THAT(words, ::testing::IsSupersetOf({"--kokkos-num-threads=3", "--kokkos-tools-args=a"}));
  EXPECT_THAT(refusal([] { kokkos_arguments({3, {"--kokkos-num-threads=x"}}, 0); }),
              HasSubstr("whole number"));
  EXPECT_THAT(refusal([] { kokkos_arguments({3, {"--kokkos-device-id=2"}}, 2); }),
              HasSubstr("from 0 to 1"));
  EXPECT_THAT(refusal([] { kokkos_arguments({3, {"--kokkos-nonsense"}}, 0); }),
              HasSubstr("--kokkos-nonsense"));
}

TEST(KokkosFlags, AskForTheTeamThatCanStart) {
  std::string warning;
  const start_options options{
      8, {"--kokkos-num-threads=6"}, 0, 1, [&](const auto& text) { warning = text; }};
  EXPECT_EQ(kokkos_arguments(options, 0, {1, [](int) { return 4; }}).back(),
            "--kokkos-num-threads=4");
  EXPECT_THAT(warning, HasSubstr("only 4 of 6 threads"));
}

}  // namespace
}  // namespace rafter::testing
