// With RAFTER_FAKE set, this program is rafter on the fake device, for a launcher to start.
#include "rafter/benchmarks/cli/main.hpp"

#include <gtest/gtest.h>

#include "cli/fake_device.hpp"

int main(int argc, char** argv) {
  // This machine's own counters would add launches.
  setenv("RAFTER_SYSFS", "/nonexistent", 0);
  int starts = 0;
  if (std::getenv("RAFTER_FAKE") != nullptr) {
    const rafter::testing::fake_metrics rows;
    return rafter::main(argc, argv, rafter::testing::fake_catalogue(starts));
  }
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
