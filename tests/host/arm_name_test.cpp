#include "rafter/benchmarks/host/arm_name.hpp"

#include "rafter/benchmarks/support/units.hpp"
#include "scratch.hpp"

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

}  // namespace
}  // namespace rafter::testing
