#include <random>

#include "rafter/benchmarks/core/machine_file.hpp"
#include "rafter/benchmarks/predict/model_files.hpp"
#include "rafter/benchmarks/support/output_file.hpp"
#include "rafter/benchmarks/support/sheet.hpp"
#include "rafter/benchmarks/tune/space_file.hpp"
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
    EXPECT_EQ(read_machine_peak(folder.write("m.json", text)).need("peak_GBps"), 2039) << text;
  }
}

TEST(InputFile, IsUtf8OrUtf16WithAByteOrderMark) {
  using namespace std::string_literals;
  const scratch folder;
  for (const auto& bytes : {"\u00e9\U0001F600"s, "\xEF\xBB\xBF\u00e9\U0001F600"s,
                            "\xFF\xFE\xE9\0\x3D\xD8\0\xDE"s, "\xFE\xFF\0\xE9\xD8\x3D\xDE\0"s})
    EXPECT_EQ(read_file(folder.write("t", bytes)).text, "\u00e9\U0001F600");
  // UTF-16 without its mark or with half a character, UTF-32, Latin-1, gzip and a workbook.
  for (const auto& bytes : {"x\0y\0"s, "\xFF\xFE\x3D\xD8x\0"s, "\xFF\xFE\0\0x\0\0\0"s, "caf\xE9"s,
                            "\x1f\x8b\x08"s, "PK\x03\x04\x14\0\0\0"s})
    EXPECT_THAT(refusal([&] { read_file(folder.write("t", bytes)); }),
                HasSubstr("it is not text in UTF-8"));
}

TEST(MachineFile, BadOnesNameTheirCause) {
  const scratch folder;
  const auto cause = [&](const std::string& text) {
    return refusal([&] { read_machine_peak(folder.write("m.json", text)); });
  };
  EXPECT_THAT(cause(""), HasSubstr("not JSON"));
  EXPECT_THAT(cause(std::string(500'000, '[')), HasSubstr("not JSON"));
  EXPECT_THAT(cause(std::string(2'000'000, ' ')), HasSubstr("larger than 1 MiB"));
  EXPECT_THAT(cause("{\n \"peak_GBps\": nan}"), HasSubstr("not JSON at line 2, column 16"));
  EXPECT_THAT(cause("{\"peak_GBps\": 1} x"), HasSubstr("not JSON at line 1, column 18"));
  EXPECT_THAT(cause("[1]"), HasSubstr("peak_GBps"));
  EXPECT_THAT(cause(R"({"peak_GBps": -3})"), HasSubstr("above 0"));
  EXPECT_THAT(cause(R"({"peak_GBps": "2,039"})"), HasSubstr("'2,039'"));
  EXPECT_THAT(cause(R"({"peak_GBps": 2.039e12})"), HasSubstr("from 0.001 to 1e+07"));
  EXPECT_THAT(cause(R"({"peak_GBps": 1, "peak_GBps": 2})"), HasSubstr("twice"));
  EXPECT_THAT(refusal([&] { read_machine_peak(folder / "absent"); }), HasSubstr("No such file"));
}

TEST(MachineFile, MayChangeAKnownMachine) {
  const scratch folder;
  const auto sheet =
      read_machine(folder.write("m.json", R"({"based_on": "V100", "peak_GBps": 1800})"));
  EXPECT_EQ(sheet.need("multiprocessors"), 80);
  EXPECT_EQ(sheet.need("triad_GBps"), 2 * 851);
  EXPECT_TRUE(sheet.figures.at("triad_GBps").estimate);
  EXPECT_THAT(refusal([&] { read_machine(folder.write("m.json", R"({"peak_GBs": 1})")); }),
              HasSubstr("did you mean peak_GBps?"));
  EXPECT_THAT(refusal([] { read_machine("a100"); }), HasSubstr("a100-80gb or a100-40gb"));
}

TEST(MachineFile, TheCatalogueHasWhatTheDevicesReport) {
  EXPECT_EQ(read_machine("h200").facts().last_level_bytes(), 60 * MiB);
  EXPECT_EQ(read_machine("h100").facts().last_level_bytes(), 50 * MiB);
  EXPECT_EQ(read_machine("mi300x").facts().line_bytes, 128);
}

TEST(Sheet, IsReadAsPeopleSaveIt) {
  const scratch folder;
  for (const std::string& text : std::vector<std::string>{
           "name,ratio\n\"a, b\",1.5\nc,20\n",
           "\xEF\xBB\xBFMy title, 2026\r\n\r\nNAME;Ratio\r\na, b; 1,5\r\n;\r\nc;20",
           "Title,,\n,name,ratio\n,\"a, b\",\"1,5\"\n,c,20\n",
           "| name | ratio |\n|---|--:|\n| a, b | 1.5 |\n| c | 20 |\n",
           std::string("\xFF\xFE"
                       "n\0a\0m\0e\0\t\0r\0a\0t\0i\0o\0\r\0a\0,\0 "
                       "\0b\0\t\0001\0.\0005\0\r\0c\0\t\0002\0000\0",
                       50)}) {
    const auto found = read_applications(folder.write("a.csv", text));
    ASSERT_EQ(found.size(), 2) << text;
    EXPECT_EQ(found[0].name, "a, b");
    EXPECT_EQ(found[0].ratio, 1.5);
    EXPECT_EQ(found[1].ratio, 20);
  }
  const auto cause = [&](const std::string& text) {
    return refusal([&] { read_applications(folder.write("a.csv", text)); });
  };
  EXPECT_THAT(cause("name;ratio\na;1,250\n"),
              HasSubstr("line 2: '1,250' under 'ratio' may mean 1.25 or 1250"));
  EXPECT_THAT(cause("name,ratio\na,1,5\nb,2\nc,3\n"), HasSubstr("line 2: it has more cells"));
  EXPECT_THAT(cause("name,ratio\ncaf\xE9,1\n"), HasSubstr("UTF-8"));
}

TEST(Sheet, ARowThatIsLongerThanItsHeaderIsRefused) {
  for (const auto* text :
       {"name,price\na,14,000\nb,9,500\n", "name,price\na,14,000\n", "name,weight\na,1,5\nb,0,5\n",
        "name,price,watts\na,14,000,1,200\nb,9,500,1,100\n",
        "name,price,watts\na,9,500,\nb,8,400,\n", "name,weight,note\na,1,5,\nb,2,\n",
        "name,price,\na,14,000\nb,900,\n", "name;price\na;1;2\nb;3;4\n"}) {
    EXPECT_THAT(refusal([&] { const sheet table({"t.csv", text}); }),
                HasSubstr("line 2: it has more cells than the header"))
        << text;
  }
  // Numbers in a header make it look like a row, and a title with a comma like its header.
  EXPECT_THAT(
      refusal([] { const sheet table({"t.csv", "Times, by threads\nname,1,2,4\na,8,4,2\n"}); }),
      HasSubstr("line 2: it has more cells than the header in line 1"));
  for (const auto* text : {"name,x,y\na,1,2,\nb,3,4,\n", "name,x,y,\na,1,2,new\nb,3,4,\n",
                           "Offers, by name\nname,x,y\na,1,2\nb,3,4\n"}) {
    const sheet table({"t.csv", text});
    ASSERT_EQ(table.rows.size(), 2) << text;
    EXPECT_EQ(table.rows[1].cells[table.column({"y"}).value_or(0)], "4") << text;
  }
}

TEST(Sheet, NoUnquotedCommaInANumberGoesUnnoticed) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 500; ++trial) {
    const auto columns = 1 + random() % 4;
    std::string text = random() % 2 == 0 ? "name" : "A title\nname";
    for (size_t c = 0; c < columns; ++c) text += ",x" + std::to_string(c);
    bool has_comma = false;
    for (auto rows = 1 + random() % 4; rows > 0; --rows) {
      text += "\nrow";
      for (size_t c = 0; c < columns; ++c) {
        const auto* number = std::array{"7", "980", "1,5", "14,250"}[random() % 4];
        has_comma = has_comma || number[1] == ',' || number[1] == '4';
        text += std::string(",") + number;
      }
    }
    ASSERT_THAT(refusal([&] { const sheet table({"t.csv", text}); }),
                HasSubstr(has_comma ? "more cells" : "(accepted)"))
        << text;
  }
}

TEST(Sheet, APointBeforeThreeDigitsIsDoubtfulBesideAWholeNumber) {
  const auto first = [](const std::string& text) {
    const sheet table({"t.csv", "name,x,year\n" + text});
    return table.figure(table.rows[0], 1).value_or(quantity{}).value;
  };
  EXPECT_THAT(refusal([&] { first("a,1.250\nb,980\n"); }), HasSubstr("may mean 1.25 or 1250"));
  EXPECT_EQ(first("a,1.250,2020\nb,980.000,2021\nc,0,2022\n"), 1.25);
  EXPECT_EQ(first("a,1.250\nb,980\nc,2.5\n"), 1.25);
  EXPECT_EQ(first("a,1.250\nb,980\nc,\"2,5\"\n"), 1250);
}

TEST(Quantity, CaseMattersOnlyBetweenBitsAndBytes) {
  const auto unit_in = [](const char* text) { return read_quantity(text).value_or(quantity{}).in; };
  for (const auto* text : {"5 GB/s", "5 gb/s", "5 GB/S", "5 GBPS", "5 Gbytes per sec"}) {
    EXPECT_EQ(unit_in(text).base, "B/s") << text;
    EXPECT_EQ(unit_in(text).scale, 1e9) << text;
  }
  for (const auto* text : {"5 Gb/s", "5Gb/s", "5 Gbps", "5 Gib/s", "5 Kb / s", "5 Gb per second"})
    EXPECT_EQ(unit_in(text).base, "bit or B/s") << text;
  EXPECT_EQ(unit_in("5 Gbit/s").scale, 1e9 / 8);
  EXPECT_EQ(unit_in("5 MS").scale, 1e-3);
  EXPECT_EQ(unit_in("5 \u039cS").scale, 1e-6);
}

TEST(Sheet, ANameMayBeginWithAHash) {
  const scratch folder;
  const auto found = read_applications(folder.write(
      "a.csv", "# a comment, with a comma\nname,ratio\n# of cells,5\nB,7\nTotal,12\n"));
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0].name, "# of cells");
}

TEST(Quantity, AnyNumberReadsBackInEitherConvention) {
  std::mt19937 random(1);
  for (int i = 0; i < 2000; ++i) {
    const int64_t cents = random() >> random() % 31;
    for (const auto* marks : {",.", ".,", " ,", "'."}) {
      auto text = std::to_string(cents / 100);
      for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, 1, marks[0]);
      text += marks[1] + std::to_string(100 + cents % 100).substr(1);
      const auto q = read_quantity(text).value_or(quantity{-1});
      ASSERT_DOUBLE_EQ(q.value, cents / 100.0) << text;
      ASSERT_EQ(q.proves, marks[1]) << text;
    }
  }
  for (const auto* text : {"0x10", "H100", "1,2,3", "2024-01-02", "1.2.3", "12 34", "1e999", "."})
    EXPECT_FALSE(read_quantity(text)) << text;
}

TEST(SpaceFile, AParameterThatIsListedTwiceCountsOnce) {
  const scratch folder;
  const std::string a = R"({"Name": "a", "Values": "[1, 2]"})";
  EXPECT_EQ(read_space(folder.write("s.json", R"({"ConfigurationSpace": {"TuningParameters": [)" +
                                                  a + "," + a + "]}}"))
                .parameters.size(),
            1);
}

}  // namespace
}  // namespace rafter::testing
