#include "rafter/results/machine_file.hpp"
#include "rafter/results/output_file.hpp"
#include "scratch.hpp"

namespace rafter::testing {
namespace {

TEST(OutputFile, CheckingLeavesAnOldFileAloneAndWritingReplacesIt) {
  const scratch folder;
  const output_file file(folder.write("r.json", "old"));
  EXPECT_EQ(folder.read("r.json"), "old");
  file.write("new");
  EXPECT_EQ(folder.read("r.json"), "new");
  EXPECT_EQ(folder.entries(), 1);
}

TEST(OutputFile, WritesThroughALinkAndToADevice) {
  const scratch folder;
  std::filesystem::create_symlink(folder.write("real", "old"), folder / "link");
  output_file(folder / "link").write("new");
  EXPECT_EQ(folder.read("real"), "new");
  output_file("/dev/null").write("gone");
  EXPECT_TRUE(std::filesystem::is_character_file("/dev/null"));
}

TEST(OutputFile, RefusesWhatCannotBeWritten) {
  const scratch folder;
  for (const auto& name :
       {folder / "absent/r.json", folder / "", std::string(), folder / std::string(300, 'x')}) {
    EXPECT_THAT(refusal([&] { const output_file file(name); }), HasSubstr("cannot write")) << name;
  }
}

TEST(MachineFile, IsReadAsPeopleSaveIt) {
  const scratch folder;
  for (const auto* text : {R"({"name": "A100", "peak_GBps": 2039})",
                           "\xEF\xBB\xBF{\r\n\"Peak_gbps\": 2.039e3,\r\n}\r\n",
                           "// datasheet\n{\"peak_GBps\": \"2039\"}"}) {
    EXPECT_EQ(read_machine_peak(folder.write("m.json", text)), 2039e9) << text;
  }
}

TEST(MachineFile, BadOnesNameTheirCause) {
  const scratch folder;
  const auto cause = [&](const std::string& text) {
    return refusal([&] { read_machine_peak(folder.write("m.json", text)); });
  };
  EXPECT_THAT(cause(""), HasSubstr("not JSON"));
  EXPECT_THAT(cause(std::string(500'000, '[')), HasSubstr("not JSON"));
  EXPECT_THAT(cause(std::string(2'000'000, ' ')), HasSubstr("larger than 1 MiB"));
  EXPECT_THAT(cause("[1]"), HasSubstr("peak_GBps"));
  EXPECT_THAT(cause(R"({"peak_GBps": -3})"), HasSubstr("above 0"));
  EXPECT_THAT(cause(R"({"peak_GBps": "2,039"})"), HasSubstr("'2,039'"));
  EXPECT_THAT(cause(R"({"peak_GBps": 2.039e12})"), HasSubstr("is in GB/s"));
  EXPECT_THAT(cause(R"({"peak_GBps": 1, "peak_GBps": 2})"), HasSubstr("twice"));
  EXPECT_THAT(refusal([&] { read_machine_peak(folder / "absent"); }), HasSubstr("No such file"));
}

}  // namespace
}  // namespace rafter::testing
