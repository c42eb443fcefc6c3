#include <fmt/format.h>

#include "rafter/benchmarks/host/chips.hpp"
#include "rafter/benchmarks/host/sites.hpp"
#include "rafter/benchmarks/host/topology.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "scratch.hpp"
#include "site_cpus.hpp"

namespace rafter::testing {
namespace {

TEST(ArmName, TellsChipsWithTheSameCoresApart) {
  EXPECT_EQ(arm_name({0x41, 0xd4f, "jep106:036b:0241", "Amazon EC2", MiB}),
            "NVIDIA Grace (Neoverse V2)");
  EXPECT_EQ(arm_name({0x41, 0xd4f, "", "Amazon EC2", 2 * MiB}), "AWS Graviton4 (Neoverse V2)");
  EXPECT_EQ(arm_name({0x41, 0xd40, "", "Amazon EC2", MiB}), "AWS Graviton3 (Neoverse V1)");
  EXPECT_EQ(arm_name({0x41, 0xd4f, "", "Google", 2 * MiB}), "Neoverse V2, Google, 2MiB L2");
  EXPECT_EQ(arm_name({0x41, 0xd4f, "", "", MiB}), "Neoverse V2, 1MiB L2");
}

TEST(ArmName, GivesOtherMakersTheirNamesOrNumbers) {
  EXPECT_EQ(arm_name({0x46, 0x001, "", "FUJITSU", 8 * MiB}), "Fujitsu A64FX");
  EXPECT_EQ(arm_name({0x51, 0x0ab}), "Arm CPU 0x51:0x0ab");
}

// HIP's figures go in, and those of AMD's data sheets must come out.
TEST(AmdGpu, AnMi300HasAnL2ForEachDieAndFourTransfersAClock) {
  const auto corrected = [](const char* architecture, int units, double megahertz, int64_t l2) {
    machine m;
    m.units = units;
    m.caches = {{2, l2}};
    m.peak_bytes_per_second = 2 * megahertz * 1e6 * 8192 / 8;
    correct_amd_gpu(m, architecture);
    return m;
  };
  const auto mi300x = corrected("gfx942:sramecc+:xnack-", 304, 1300, 4 * MiB);
  EXPECT_EQ(mi300x.caches[0].bytes, 32 * MiB);
  EXPECT_EQ(mi300x.line_bytes, 128);
  EXPECT_EQ(corrected("gfx90a", 110, 1600, 8 * MiB).line_bytes, 64);
  EXPECT_EQ(mi300x.last_level_bytes(), 256 * MiB);
  EXPECT_NEAR(mi300x.peak_bytes_per_second.value_or(0), 5.3e12, 0.05e12);
  EXPECT_EQ(corrected("gfx942", 228, 1300, 4 * MiB).caches[0].bytes, 24 * MiB);
  EXPECT_EQ(corrected("gfx942", 38, 1300, 4 * MiB).caches[0].bytes, 4 * MiB);
  EXPECT_EQ(corrected("gfx950", 256, 2000, 4 * MiB).caches[0].bytes, 32 * MiB);
  EXPECT_EQ(corrected("gfx90a", 110, 1600, 8 * MiB).last_level_bytes(), 8 * MiB);
  EXPECT_FALSE(corrected("gfx1100", 96, 1249, 6 * MiB).peak_bytes_per_second);
}

/// Made-up machines in hwloc's XML, with one L2 for each cluster and no L3.
class Chip : public ::testing::Test {
 protected:
  struct cluster {
    int cores;
    int64_t l2_bytes;
    std::string kind;
  };

  static std::string info(const std::string& name, const std::string& value) {
    return fmt::format(R"(<info name="{}" value="{}"/>)", name, value);
  }

  /// The slowest cluster comes first.
  void pretend(const std::string& infos, const std::vector<cluster>& clusters, bool ranked = true) {
    const auto object = [](const char* type, int first, int count, const std::string& rest) {
      return fmt::format(
          R"(<object type="{0}" os_index="{1}" cpuset="{2:#x}" complete_cpuset="{2:#x}")"
          R"( nodeset="0x1" complete_nodeset="0x1" {3}</object>)",
          type, first, ((1 << count) - 1) << first, rest);
    };
    std::string caches, kinds;
    int next = 0;
    for (const auto& [count, l2_bytes, kind] : clusters) {
      std::string cores;
      for (int core = next; core < next + count; ++core)
        cores += object("Core", core, 1, ">" + object("PU", core, 1, ">"));
      caches += object("L2Cache", next, count,
                       fmt::format(R"(depth="2" cache_size="{}">{})", l2_bytes, cores));
      kinds += fmt::format(R"(<cpukind cpuset="{:#x}" forced_efficiency="{}">{}</cpukind>)",
                           ((1 << count) - 1) << next, ranked ? next : -1, kind);
      next += count;
    }
    const auto memory = object("NUMANode", 0, next, R"(local_memory="8000000000">)");
    const auto whole =
        object("Machine", 0, next, ">" + memory + object("Package", 0, next, ">" + infos + caches));
    setenv("HWLOC_XMLFILE",
           folder.write("chip.xml", "<topology version=\"2.0\">" + whole + kinds + "</topology>")
               .c_str(),
           1);
  }
  ~Chip() override { unsetenv("HWLOC_XMLFILE"); }

  scratch folder;
};

TEST_F(Chip, ApplesPerformanceCoresAreTakenFirst) {
  pretend(info("CPUModel", "Apple M1 Pro"),
          {{2, 4 * MiB, info("DarwinCompatible", "apple,icestorm;ARM,v8")},
           {8, 24 * MiB, info("DarwinCompatible", "apple,firestorm;ARM,v8")}});
  EXPECT_EQ(default_threads(1), 8);
  EXPECT_THAT(cpus_at({.threads = 2}, 8), ElementsAre(2, 6));
  const auto fast = describe_host(8);
  EXPECT_EQ(fast.core_kinds, "performance");
  ASSERT_EQ(fast.caches.size(), 2);
  EXPECT_EQ(fast.caches[0].bytes, 24 * MiB);
  EXPECT_EQ(fast.caches[1].bytes, 24 * MiB);
  EXPECT_EQ(describe_host(10).core_kinds, "performance and efficiency");
}

TEST_F(Chip, BothKindsOfAnM5ProAreFast) {
  const std::vector<cluster> kinds{{6, 8 * MiB, info("DarwinCompatible", "slower")},
                                   {4, 16 * MiB, info("DarwinCompatible", "faster")}};
  for (const auto* name : {"Apple M5 Pro", "Apple M5 Max"}) {
    pretend(info("CPUModel", name), kinds);
    EXPECT_EQ(default_threads(1), 10) << name;
    EXPECT_EQ(describe_host(10).core_kinds, "");
  }
  pretend(info("CPUModel", "Apple M5"), kinds);
  EXPECT_EQ(default_threads(1), 4);
  pretend(info("CPUModel", "Apple chip that hwloc cannot rank"), kinds, false);
  EXPECT_EQ(default_threads(1), 10);
}

TEST_F(Chip, EveryTypeOfX86CoreBelowTheFastestIsAnEfficiencyCore) {
  const auto of = [](int cores, const char* type) {
    return cluster{cores, MiB, info("CoreType", type)};
  };
  pretend("", {of(2, "IntelLowPower"), of(8, "IntelAtom"), of(2, "IntelCore")});
  EXPECT_EQ(default_threads(1), 2);
  EXPECT_THAT(cpus_at({.threads = 2}, 2), ElementsAre(10, 11));
  pretend("", {of(2, "IntelLowPower"), of(4, "IntelAtom")});
  EXPECT_EQ(default_threads(1), 4);
  pretend("", {of(2, "AMDLowPower"), of(8, "AMDEfficiency"), of(4, "AMDPerformance")});
  EXPECT_EQ(default_threads(1), 4);
  pretend("", {of(4, "AMDPerformance"), of(8, "AMDEfficiency")}, false);
  EXPECT_THAT(cpus_at({.threads = 4}, 4), ElementsAre(0, 1, 2, 3));
  pretend("", {of(4, "AMDEfficiency"), of(4, "AMDEfficiency")});
  EXPECT_EQ(default_threads(1), 8);
}

TEST_F(Chip, OnlyAClearlyLowerCapacityMakesAnEfficiencyCore) {
  const auto of = [](const char* capacity) {
    return cluster{2, MiB, info("LinuxCapacity", capacity)};
  };
  const auto v2 = info("CPUImplementer", "0x41") + info("CPUPart", "0xd4f");
  pretend(v2, {of("718"), of("731"), of("997"), of("1024")});
  EXPECT_THAT(cpus_at({.threads = 4}, 4), ElementsAre(4, 5, 6, 7));

  pretend(v2 + info("SoC0ID", "jep106:036b:0241"), {of("1001"), of("1024")});
  const auto grace = describe_host(4);
  EXPECT_EQ(grace.name, "NVIDIA Grace (Neoverse V2)");
  EXPECT_EQ(grace.core_kinds, "");
  EXPECT_EQ(grace.last_level_bytes(), 114 * MiB);
}

}  // namespace
}  // namespace rafter::testing
