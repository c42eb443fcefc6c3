#include <fmt/format.h>

#include "cli/commands.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter::testing {
namespace {

class BenchmarkLog : public Commands {
 protected:
  static std::string stream_banner(int element_bytes = 8) {
    return fmt::format(
        "STREAM version $Revision: 5.10 $\nThis system uses {} bytes per array element.\n"
        "Array size = 500000000 (elements), Offset = 0 (elements)\n",
        element_bytes);
  }

  /// 12 GB are three of the banner's arrays.
  static std::string stream_table(double rate, double gigabytes = 12) {
    return fmt::format(
        "Function    Best Rate MB/s  Avg time     Min time     Max time\n"
        "Triad:  {0:.1f}  {1:f}  {1:f}  {1:f}\nSolution Validates\n",
        1000 * rate, gigabytes / rate);
  }

  static std::string tagged(const std::string& tag, const std::string& text) {
    return tag + replaced(text, "\n", "\n" + tag) + "\n";
  }

  double gigabytes_per_second(const std::string& log) {
    EXPECT_EQ(call({"report", folder.write("job.out", log), "--format", "json"}), 0) << err;
    return parse_json(out)["machines"][0]["bytes_per_second"].GetDouble() / 1e9;
  }

  std::string babel_banner = "BabelStream\nImplementation: OpenMP\nPrecision: double\n";
  std::string babel_table = "Function MBytes/sec Min (sec)\nTriad 70000.0 0.1\n";
};

TEST_F(BenchmarkLog, ASweepNeedsItsBannerOnlyOnce) {
  EXPECT_EQ(gigabytes_per_second(stream_banner() + stream_table(10) + stream_table(70) +
                                 stream_table(50)),
            70);
  EXPECT_EQ(gigabytes_per_second(stream_banner(4) + stream_table(10, 6) + stream_table(70, 6)), 70);
  EXPECT_THAT(out, Not(HasSubstr("triad, f64")));
  // The times show that these arrays are smaller, and these larger.
  EXPECT_EQ(gigabytes_per_second(stream_banner() + stream_table(70) + stream_table(900, 0.01)), 70);
  EXPECT_EQ(gigabytes_per_second(stream_banner() + stream_table(90) + stream_table(70, 24) +
                                 stream_table(30, 24)),
            70);
}

TEST_F(BenchmarkLog, AFailureBelongsToItsOwnToolsRun) {
  const auto stream = stream_banner() + stream_table(90);
  const auto babel = babel_banner + babel_table;
  const auto bad_stream = replaced(stream, "Solution Validates", "Failed Validation on array a[]");
  const auto bad_babel = babel_banner + "Validation failed on a[].\n" + babel_table;
  EXPECT_EQ(gigabytes_per_second(bad_stream + babel), 70);
  EXPECT_EQ(gigabytes_per_second(babel + bad_stream), 70);
  EXPECT_EQ(gigabytes_per_second(stream + bad_babel), 90);
  EXPECT_EQ(gigabytes_per_second(bad_babel + stream), 90);
}

TEST_F(BenchmarkLog, TriadAloneNeedsNoTable) {
  EXPECT_EQ(
      gigabytes_per_second(babel_banner + "Runtime (seconds): 0.12\nBandwidth (GB/s):  70.5\n"),
      70.5);
}

TEST_F(BenchmarkLog, ALaunchersTagsAreNoObstacle) {
  for (const auto* tag :
       {"[1,0]<stdout>:", "[prterun-n1-77@1,0]<stdout>: ", "[1,0][n1:77]<stdout>: ",
        "Mon May  4 09:15:02 2026[1,0]<stdout>:", "[0] ", " 0: ", "00: "}) {
    for (const auto& log : {stream_banner() + stream_table(70), babel_banner + babel_table})
      EXPECT_EQ(gigabytes_per_second("[1,3]<stderr>:bound to core 3\n" + tagged(tag, log)), 70)
          << tag;
  }
  EXPECT_EQ(gigabytes_per_second(
                replaced(tagged("[1,0]<stdout>:", stream_table(70)), "700", "70[1,0]<stdout>:0")),
            70);
}

TEST_F(BenchmarkLog, ColoursAndNoBreakSpacesHideNoRow) {
  for (const auto& log : {stream_banner() + stream_table(70), babel_banner + babel_table}) {
    EXPECT_EQ(gigabytes_per_second(replaced(log, "Triad", "\x1b[01;31m\x1b[KTriad\x1b[m\x1b[K")),
              70);
    EXPECT_EQ(gigabytes_per_second(replaced(log, " 7", "\u00a07") + "\x1b["), 70);
  }
}

TEST_F(BenchmarkLog, ResultsOfSeveralProcessesAreRefused) {
  const auto cause = [&](const std::string& log) {
    return complaint({"report", folder.write("job.out", log)});
  };
  for (const auto& [banner, table] :
       {std::pair{stream_banner(), stream_table(70)}, {babel_banner, babel_table}}) {
    for (const auto& [a, b] :
         {std::pair{"[1,0]<stdout>:", "[1,1]<stdout>:"}, {"0: ", "1: "}, {"[0] ", "[1] "}}) {
      EXPECT_THAT(
          cause(tagged(a, banner) + tagged(b, banner) + tagged(a, table) + tagged(b, table)),
          HasSubstr("ranks 0 and 1 each printed results"));
      EXPECT_THAT(cause(tagged(a, banner + table) + tagged(b, banner + table)),
                  HasSubstr("ranks 0 and 1"));
    }
    EXPECT_THAT(cause(joined({banner, banner, table, table}, "")), HasSubstr("several processes"));
    // A first run that died is no second process.
    EXPECT_EQ(gigabytes_per_second(joined({banner, banner, table}, "")), 70);
  }
}

}  // namespace
}  // namespace rafter::testing
