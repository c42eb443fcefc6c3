#include "rafter/benchmarks/host/energy.hpp"

#include <atomic>
#include <filesystem>
#include <fstream>
#include <thread>

#include "cli/commands.hpp"
#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/support/stopwatch.hpp"

namespace rafter::testing {
namespace {

class Energy : public Commands {
 protected:
  /// At once, as the kernel's files change.
  void put(const std::string& name, const std::string& text) {
    const std::filesystem::path path = folder / name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(folder / "next") << text << '\n';
    std::filesystem::rename(folder / "next", path);
  }
  void set_joules(const std::string& zone, double joules) {
    put("class/powercap/intel-rapl:" + zone + "/energy_uj",
        std::to_string(std::llround(1e6 * joules)));
  }
  void add_zone(const std::string& zone, const std::string& name, double joules) {
    put("class/powercap/intel-rapl:" + zone + "/name", name);
    put("class/powercap/intel-rapl:" + zone + "/max_energy_range_uj", "1000000000");
    set_joules(zone, joules);
  }
};

TEST_F(Energy, NestedDomainsCountOnceAndMayWrap) {
  for (const auto& [zone, name] : {std::pair{"0", "package-0"},
                                   {"0:0", "core"},
                                   {"0:1", "dram"},
                                   {"1", "package-1"},
                                   {"1:0", "dram"},
                                   {"2", "psys"}})
    add_zone(zone, name, 990);
  energy_meter meter(node_energy(folder / ""));
  meter.begin();
  for (const auto& [zone, joules] :
       {std::pair{"0", 30}, {"0:0", 999}, {"0:1", 992}, {"1", 997}, {"2", 200}})
    set_joules(zone, joules);
  EXPECT_NEAR(meter.end().value_or(0), 40 + 2 + 7, 1e-6);
  EXPECT_THAT(meter.domains(),
              ::testing::ElementsAre("package-0", "dram of package-0", "package-1"));

  meter.begin();
  set_joules("0", 50);
  EXPECT_FALSE(meter.end());
  EXPECT_EQ(meter.missing(), "the counter of package-1 stood still");
  EXPECT_EQ(meter.window_seconds(), 0);
}

TEST_F(Energy, TheWidestSourceIsTakenOrTheCauseIsGiven) {
  EXPECT_THAT(node_energy(folder / "").missing, HasSubstr("no energy counter"));
  put("class/hwmon/hwmon1/device/power1_oem_info", "Grace Power Socket 0");
  put("class/hwmon/hwmon2/device/power1_oem_info", "CPU Power Socket 0");
  EXPECT_EQ(node_energy(folder / "").domains.size(), 1);
  add_zone("0", "package-0", 1);
  add_zone("1", "package-1", 1);
  std::filesystem::remove(folder / "class/powercap/intel-rapl:1/energy_uj");
  EXPECT_THAT(node_energy(folder / "").missing, HasSubstr("only root"));
  put("cray/pm_counters/energy", "1000 J 1700000000 us");
  energy_meter meter(node_energy(folder / ""));
  meter.begin();
  put("cray/pm_counters/energy", "1750 J 1703000000 us");
  EXPECT_EQ(meter.end(), 750);
}

TEST_F(Energy, AGpuIsReadThroughItsDriverOrNvml) {
  energy_meter nvidias(nvml_energy("0000:3b:00.0", RAFTER_NVML));
  nvidias.begin();
  EXPECT_NEAR(nvidias.end().value_or(0), 250, 1e-6);
  EXPECT_THAT(nvml_energy("0000:3c:00.0", RAFTER_NVML).missing, HasSubstr("does not find"));
  EXPECT_THAT(nvml_energy("0000:3b:00.0", "absent.so").missing, HasSubstr("cannot be loaded"));

  put("bus/pci/devices/0000:3b:00.0/hwmon/hwmon4/power1_average", "300000000");
  energy_meter amds(driver_energy(folder / "", "0000:3b:00.0"));
  const stopwatch clock;
  amds.begin();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  const double joules = amds.end().value_or(0);
  EXPECT_GE(joules, 300 * 0.02);
  EXPECT_LE(joules, 300 * clock.seconds());
}

TEST_F(Energy, RowsHaveItOnlyWhileTheCounterMoves) {
  add_zone("0", "package-0", 0);
  setenv("RAFTER_SYSFS", (folder / "").c_str(), 1);
  const std::vector<std::string> words{"run",   "fake/good",      "--size=8kB", "--repetitions=3",
                                       "--out", folder / "r.json"};
  EXPECT_EQ(call(words), 0);
  EXPECT_THAT(out, HasSubstr("Energy was not measured: the counter of package-0 stood still."));
  EXPECT_FALSE(read_result(folder / "r.json").cases.at(0).has("watts"));

  std::atomic done = false;
  std::thread counter([&, clock = stopwatch()] {
    for (; !done; std::this_thread::sleep_for(std::chrono::milliseconds(2)))
      set_joules("0", std::fmod(100 * clock.seconds(), 1000));
  });
  call(words);
  done = true;
  counter.join();
  setenv("RAFTER_SYSFS", "/nonexistent", 1);
  const auto run = read_result(folder / "r.json");
  EXPECT_THAT(run.platforms[0].energy_domains, ::testing::ElementsAre("package-0"));
  const auto& [seconds, values, by_rank] = run.cases.at(0).repetitions.at(2);
  EXPECT_NEAR(values.at("watts"), 100, 60);
  EXPECT_NEAR(values.at("joules"), values.at("watts") * seconds, 1e-9);
  EXPECT_NEAR(values.at("bytes_per_joule") * values.at("joules"), 24'000, 1e-6);
}

}  // namespace
}  // namespace rafter::testing
