#include "rafter/benchmarks/host/system.hpp"

#include "profile/any_program.hpp"

namespace rafter::testing {
namespace {

TEST_F(AnyProgram, AProfileHasTimesAndSaysWhyItHasNoBytes) {
  ASSERT_EQ(call({"profile", "--out", folder / "p.json", "--", RAFTER_SOLVER, "bytes", "20"}), 0)
      << err;
  EXPECT_THAT(out, HasSubstr("absent,"));
  out = folder.read("p.json");
  EXPECT_THAT(out, HasSubstr("this system does not show which pages are used"));
  EXPECT_EQ(row("triad")["calls"].GetInt(), 20);
  EXPECT_GT(row("triad")["real_time"].GetDouble(), 0);
  EXPECT_FALSE(row("triad").HasMember("read_bytes"));
}

TEST_F(Commands, AProgramFindsItselfOnThePath) {
  std::filesystem::permissions(folder.write("second/mine", ""), std::filesystem::perms::owner_all);
  folder.write("first/mine", "not a program");
  const std::string before = std::getenv("PATH");
  setenv("PATH", (folder / "first:" + folder / "second").c_str(), 1);
  EXPECT_EQ(own_program("mine"), folder / "second/mine");
  setenv("PATH", before.c_str(), 1);
}

}  // namespace
}  // namespace rafter::testing
