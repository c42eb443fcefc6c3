#include <regex>

#include "cli/commands.hpp"
#include "rafter/benchmarks/core/result_file.hpp"

namespace rafter::testing {
namespace {

class ReportCommand : public Commands {
 protected:
  /// `add3` in three layouts, at these G points a second; 0 fails.
  std::string machine_file(const std::string& name, const std::array<double, 3>& rates,
                           int64_t elements = 100, const std::vector<std::string>& labels = {}) {
    run_result run{.platforms = {{"openmp",
                                  "host",
                                  example_cpu(),
                                  "rafter",
                                  {{{"memory", "copy", 160e9}}, 2e12, 1e12},
                                  {}}}};
    for (size_t i = 0; i < rates.size(); ++i) {
      const std::string layout = std::array{"field_last", "field_first", "separate"}[i];
      case_result c{layout,
                    "fields",
                    "add3",
                    0,
                    {{"layout", layout}, {"type", "f32"}},
                    {elements},
                    i == 1 ? "AoS" : "SoA"};
      const double rate = rates[i] * 1e9;
      c.labels = labels;
      c.repetitions = {{elements / rate,
                        {{"items_per_second", rate},
                         {"bytes_per_second", 16 * rate},
                         {"useful_bytes", 16.0 * elements},
                         {"moved_bytes", 16.0 * elements},
                         {"flops", 2.0 * elements},
                         {"roof_bytes_per_second", 160e9},
                         {"roofline_efficiency", rates[i] / 10}}}};
      c.repetitions.resize(samples, c.repetitions[0]);
      if (rate == 0) c.error = "wrong";
      run.cases.push_back(c);
    }
    return folder.write(name, to_json(run));
  }

  size_t samples = 5;

  rapidjson::Document report(std::vector<std::string> words) {
    words.insert(words.begin(), {"report", "--format", "json"});
    EXPECT_EQ(call(words), 0) << err;
    return parse_json(out);
  }

  static double score(const rapidjson::Document& json, const std::string& variant,
                      const char* key) {
    for (const auto& row : json["portability"].GetArray()) {
      if (row["variant"].GetString() == variant)
        return row[key].IsNull() ? -1 : row[key].GetDouble();
    }
    return -2;
  }
};

TEST_F(ReportCommand, NamesTheLayoutThatServesAllMachinesAndItsCost) {
  const auto prices =
      folder.write("p.csv", "Label;Peak;Price (EUR);Watts;Devices;Note\ncpu;200;4000;400;2;used\n");
  const auto json = report({machine_file("cpu.json", {8, 10, 7.9}),
                            machine_file("gpu.json", {10, 2, 9.9}, 5000), "--machines", prices});
  const auto& answer = json["answers"][0];
  EXPECT_STREQ(answer["choice"].GetString(), "field_last (SoA)");
  EXPECT_NEAR(answer["cost"].GetDouble(), 1.25, 1e-9);
  EXPECT_STREQ(answer["local_best"].GetString(), "field_first (AoS)");
  EXPECT_STREQ(answer["ties"].GetString(), "separate (SoA)");
  EXPECT_NEAR(score(json, "field_first", "application"), 2 / (1 + 5.0), 1e-9);
  EXPECT_NEAR(score(json, "field_last", "architectural"), 2 / (1.25 + 1), 1e-9);
  EXPECT_NEAR(json["machines"][0]["peak_efficiency"].GetDouble(), 0.8, 1e-9);
  EXPECT_NEAR(json["machines"][0]["bytes_per_second_per_watt"].GetDouble(), 2 * 160e9 / 400, 1);
  EXPECT_EQ(score(report({folder / "cpu.json", folder / "gpu.json", "--machines", prices,
                          "--against", "peak"}),
                  "field_last", "architectural"),
            -1);
}

TEST_F(ReportCommand, FactorsCarryRangesAndNoiseMakesNoTie) {
  ASSERT_EQ(
      call({"report", machine_file("a.json", {8, 10, 7.9}), machine_file("b.json", {10, 2, 9.9})}),
      0);
  const auto text = std::regex_replace(out, std::regex("\\s+"), " ");
  EXPECT_THAT(text, HasSubstr("On a, it is 1.25x slower (1.21x to 1.29x) than field_first (AoS)."));
  EXPECT_THAT(text,
              HasSubstr("Against field_first (AoS), it is 1.25x slower (1.21x to 1.29x) on a."));
  EXPECT_THAT(text, HasSubstr("field_first (AoS), is 2.67x slower (2.59x to 2.75x)."));

  samples = 1;
  const auto json =
      report({machine_file("a.json", {8, 10, 7.9}), machine_file("b.json", {10, 2, 9.9})});
  EXPECT_STREQ(json["answers"][0]["ties"].GetString(), "");
  for (const char* part : {"answers", "layout"}) {
    EXPECT_FALSE(json[part][0]["tie"].GetBool());
    EXPECT_LT(json[part][0]["low"].GetDouble(), 1);
    EXPECT_GT(json[part][0]["high"].GetDouble(), 2);
  }
}

TEST_F(ReportCommand, DoubtfulResultsAreMarkedWhereverTheyCount) {
  const auto json = report(
      {machine_file("a.json", {0, 5, 4}), machine_file("b.json", {9, 5, 4}, 100, {"in_cache"})});
  EXPECT_EQ(score(json, "field_last", "application"), 0);
  EXPECT_EQ(score(json, "field_last", "application_supported"), 1);
  EXPECT_STREQ(json["answers"][0]["choice"].GetString(), "field_first (AoS)");
  EXPECT_STREQ(json["answers"][0]["doubts"].GetString(), "failed, in_cache");
  call({"run", "fake/good", "--predict", "--machine", "h100", "--out", folder / "h.json"});
  EXPECT_STREQ(report({folder / "h.json"})["machines"][0]["platform"].GetString(), "h (predicted)");
}

TEST_F(ReportCommand, LongAndWideTablesAgree) {
  for (const auto* text :
       {"Platform,Application,Time (s)\nA,x,2\nB,x,4\nA,y,1\nB,y,X\n",
        "Run times\n\nDevice;x;y\nA;2,0;1\nB;4;\n", "x,Remark,Device,y\n50,ok,A,100\n25,,B,X\n",
        "model\tA\tB\nx\t50%\t25%\ny\t100%\tn/a\n"}) {
    const auto json = report({folder.write("t.csv", text)});
    EXPECT_NEAR(score(json, "x", "application"), 2 / 3.0, 1e-9) << text;
    EXPECT_EQ(score(json, "y", "application"), 0);
    EXPECT_EQ(score(json, "y", "application_supported"), 1);
  }
  EXPECT_THAT(
      complaint(
          {"report", folder.write("t.csv", "platform,variant,compile time,runtime\nA,x,1,2\n")}),
      HasSubstr("remove one"));
  EXPECT_EQ(
      score(report({folder.write("t.csv", "Peak bandwidth (GB/s)\nDevice,x\n#1,900\nB,50\n")}), "x",
            "supported"),
      2);
  EXPECT_THAT(complaint({"report", folder.write("t.csv", "Device,x\nA,200\n")}),
              HasSubstr("--values"));
  EXPECT_THAT(complaint({"report", folder.write("t.csv", "Device,x\nA,slow\nB,1\n")}),
              HasSubstr("line 2: 'slow'"));
  for (const auto* text : {"", "Dear sir\n", "{\"benchmarks\": []}",
                           "\x7F"
                           "ELF\xFF"})
    EXPECT_THAT(complaint({"report", folder.write("other", text)}), HasSubstr("other'"));
}

TEST_F(ReportCommand, ReadsBabelStreamInEveryUnit) {
  for (const auto* text : {"noise\nBabelStream\nVersion: 3.4\nPrecision: float\nFunction "
                           "MiBytes/sec Min (sec) Max Average\nTriad 1000.000 1 1 1\njob ended\n",
                           "Function    GiB/s       Min (sec)   Max         Average\r\nTriad       "
                           "0.9765625   1 1 1\r\n",
                           "function,num_times,n_elements,sizeof,max_mbytes_per_sec,min_runtime,"
                           "max_runtime,avg_runtime\nTriad,9,100,8,1048.576,1,1,1\n",
                           "function;num_times;n_elements;sizeof;max_MB_per_sec;min_runtime;max_"
                           "runtime;avg_runtime\nTriad;9;100;8;1048,576;1;1;1\n"}) {
    EXPECT_NEAR(
        report({folder.write("b.out", text)})["machines"][0]["bytes_per_second"].GetDouble(),
        1000 * MiB, 1)
        << text;
  }
}

TEST_F(ReportCommand, GivesThePublishedScoresOfTheSamples) {
  if (sample_file("").empty()) GTEST_SKIP() << "RAFTER_SAMPLES_DIR is not set";
  const auto times = report({sample_file("portability/p3_times.csv")});
  EXPECT_NEAR(score(times, "latest", "application"), 0.4878, 1e-4);
  EXPECT_EQ(score(times, "best", "application"), 1);
  EXPECT_EQ(score(times, "dummy", "application"), 0);
  const auto shares = report({sample_file("portability/babelstream_percent_of_peak.csv")});
  EXPECT_EQ(score(shares, "OpenMP", "architectural"), 0);
  EXPECT_NEAR(score(shares, "OpenMP", "architectural_supported"), 0.77311, 1e-5);
  EXPECT_NEAR(score(shares, "Kokkos", "architectural_supported"), 0.72239, 1e-5);

  const auto log = [](const std::string& name) {
    return sample_file("babelstream/" + name + ".out");
  };
  const auto logs =
      report({"a=" + log("a100_80gb_cuda"), "a=" + log("a100_80gb_kokkos"),
              log("a100_40gb_four_runs"), log("a64fx_validation_failed"), log("milan_kokkos")});
  const auto& machines = logs["machines"];
  ASSERT_EQ(machines.Size(), 4);
  EXPECT_STREQ(machines[0]["device"].GetString(), "NVIDIA A100-SXM4-80GB");
  EXPECT_NEAR(machines[1]["bytes_per_second"].GetDouble(), 1398669.922e6, 1);
  EXPECT_TRUE(machines[2]["bytes_per_second"].IsNull());
  EXPECT_STREQ(machines[2]["doubts"].GetString(), "failed");
}

TEST_F(ReportCommand, ALabelStaysText) {
  ASSERT_EQ(call({"report", "<script>x</script>=" + machine_file("a.json", {8, 5, 4}),
                  "=1+1=" + machine_file("b.json", {3, 5, 4}), "--out", folder / "r.html", "--out",
                  folder / "r.csv"}),
            0)
      << err;
  EXPECT_THAT(folder.read("r.html"),
              ::testing::AllOf(Not(HasSubstr("<script")), HasSubstr("&lt;script&gt;")));
  EXPECT_THAT(folder.read("r.csv"), ::testing::AllOf(HasSubstr(",'=1+1,"), Not(HasSubstr(",=1"))));
  EXPECT_EQ(too_wide(out), "");
  EXPECT_THAT(complaint({"report", "a=" + folder / "a.json", "--out", folder / "a.json"}),
              HasSubstr("it is an input"));
}

TEST_F(ReportCommand, UnitsDecideWhatATableHoldsAndHowItsColumnsCompare) {
  // In each, x takes twice as long as y on A and on B.
  for (const auto* text :
       {"platform,application,MBytes/sec\nA,x,1000\nA,y,2000\nB,x,1000\nB,y,2000\n",
        "platform,application,iterations per second\nA,x,1\nA,y,2\nB,x,1\nB,y,2\n",
        "platform,variant,time,unit\nA,x,1,s\nA,y,500,ms\nB,x,2,min\nB,y,60,s\n",
        "Device,x (s),y (ms)\nA,1.2,600\nB,0.5,250\n", "DEVICE,x (S),y (S)\nA,2,1\nB,4,2\n",
        "DEVICE,x (H),y (MIN)\nA,1,30\nB,2,60\n", "MODEL,A,B\nx [S],2,4\ny [MS],1000,2000\n",
        "DEVICE (S),x,y\nA,2,1\nB,4,2\n",
        "PLATFORM,VARIANT,RESULT (S)\nA,x,2\nA,y,1\nB,x,4\nB,y,2\n",
        "Device,x,y\nA,1.2 s,600ms\nB,4 us,2 \u00b5s\n",
        "model,A,B\nx [GB/s],500,700\ny [TB/s],1,1.4\n",
        "Times in ms\nDevice,x,y\nA,800,0.4 s\nB,2,1\n",
        "Times\nNo,Device,Year,x,y,Average\n1,A,2017,2,1,1.5\n2,B,2018,4,2,3\n,Total,,6,3,\n",
        "Times\n,Device,x,y\n0,A,2,1\n7,B,4,2\n", "Times\n,name,x,y\n0,A,2,1\n1,B,4,2\n",
        ",platform,application,fom\n0,A,x,2\n1,A,y,1\n2,B,x,4\n3,B,y,2\n4,Mean,x,3\n",
        "Rates\nDevice;x;y\nA;500,5;1.001\nB;1.000,0;2 000\n",
        "Rates\nDevice,x,y\nA,500.5,\"1,001\"\nB,\"14,000.50\",28001\n"}) {
    const auto json = report({folder.write("t.csv", text)});
    EXPECT_EQ(json["portability"].Size(), 2) << text;
    EXPECT_EQ(json["machines"].Size(), 2) << text;
    EXPECT_NEAR(score(json, "x", "application"), 0.5, 1e-9) << text;
    EXPECT_NEAR(score(json, "y", "application"), 1, 1e-9) << text;
  }
}

TEST_F(ReportCommand, ALetterInBracketsCanBePartOfAName) {
  for (const std::string name : {"SP (B)", "SP (W)", "SP (S)"}) {
    const auto json = report({folder.write("t.csv", "Rates\nDevice,SP (A)," + name + "\nA,2,1\n")});
    EXPECT_EQ(score(json, name, "application"), 0.5) << name;
  }
  for (const auto* text :
       {"Rates\nDevice,BT (S),SP (S)\nA,2,1\n", "Mop/s,BT (S),SP (S)\nA,2,1\n",
        "Times in ms\nDevice,BT (S),SP (S)\nA,1,2\n",
        "platform,variant,rate\nA,BT (S),2\nA,SP (S),1\n", "Times\nDevice,SP (A),SP (S)\nA,1,2\n"})
    EXPECT_EQ(score(report({folder.write("t.csv", text)}), "SP (S)", "application"), 0.5) << text;
}

TEST_F(ReportCommand, APercentSignMayBeLeftOutOfSomeCells) {
  const auto json = report({folder.write("t.csv", "Device,x,y\nA,35%,70\n")});
  EXPECT_EQ(score(json, "x", "application"), 0.5);
  EXPECT_DOUBLE_EQ(score(json, "y", "architectural"), 0.7);
  EXPECT_THAT(complaint({"report", folder.write("t.csv", "Device,x,y\nA,35%,0.7\n")}),
              HasSubstr("cannot be compared"));
}

TEST_F(ReportCommand, AJobScriptsLinesAndAColumnsRemarksAreNoObstacle) {
  const auto log = folder.write("a.out",
                                "Timer precision: 1 us\nFunction MBytes/sec Min (sec) Max "
                                "Average\nTriad 1000.000 0.1 0.1 0.1\ncopy results to run1\n");
  const auto json = report(
      {log, "--machines", folder.write("m.csv", "label,Watts (TDP),Price (list)\na,400,9000\n")});
  EXPECT_EQ(json["machines"][0]["watts"].GetDouble(), 400);
  EXPECT_EQ(json["machines"][0]["price"].GetDouble(), 9000);
  EXPECT_THAT(
      complaint({"report", log, "--machines", folder.write("m.csv", "label,Price (lakh)\na,9\n")}),
      HasSubstr("unit"));
}

TEST_F(ReportCommand, ATableThatCouldMeanTwoThingsIsRefused) {
  for (const auto& [text, cause] :
       {std::pair{"Device,x,y\nA,1.2,X\nB,X,400 ms\n", "'400 ms' under 'y' cannot be compared"},
        {"Device,x (s),y (GB/s)\nA,1,2\nB,1,2\n", "one kind"},
        {"Device,x,y\nA,1.2,0.4*\nB,1,0.3*\n", "'0.4*' under 'y' is not a number"},
        {"Device;x;y\nA;1.250;900\nB;700;800\n", "may mean 1.25 or 1250"},
        {"Device,x,y\nA,1.250,980\n", "may mean 1.25 or 1250"},
        {"platform,variant,time\nA,x,1.250\nA,y,980\n", "may mean 1.25 or 1250"},
        {"Device,x,y\nA,1,5,2,5\nB,3,5,4,5\n", "line 2: it has more cells"},
        {"Device,x,y\nA,8 Gb/s,1 GB/s\n", "cannot be compared"},
        {",fom,name,language,arch\n0,1.5,s,x,A\n1,2,s,y,A\n", "platform and application"},
        {"# name,x,y\nA,1.5,2\nB,3,4\n", "add a header"},
        {"platform,application,efficiency\nA,x,0.9\nA,y,1.6\n", "0.9 looks like a fraction"}})
    EXPECT_THAT(complaint({"report", folder.write("times.csv", text)}), HasSubstr(cause)) << text;
}

TEST_F(ReportCommand, OffersHaveUnits) {
  call({"run", "fake/good", "--predict", "--machine", "h100", "--out", folder / "n.json"});
  for (const auto* text : {"label,Peak (TB/s),Price (k EUR),Watts (kW)\nn,2.039,27,0.7\n",
                           "label;peak;price;watts\nn;2.039;27.000;700\nm;204,8;14.000;560\n",
                           ",Label,peak_GBps,price,watts\n0,N,2039,\"$27,000.00\",700 W\n"}) {
    const auto json = report({folder / "n.json", "--machines", folder.write("o.csv", text)});
    EXPECT_NEAR(json["machines"][0]["peak_bytes_per_second"].GetDouble(), 2039e9, 1) << text;
    EXPECT_NEAR(json["machines"][0]["price"].GetDouble(), 27000, 1e-6) << text;
    EXPECT_NEAR(json["machines"][0]["watts"].GetDouble(), 700, 1e-6) << text;
  }
  for (const auto* text :
       {"label,price\nn,27.000\n", "label,peak (GFLOPS)\nn,5\n", "label,peak (Gb/s)\nn,5\n",
        "label,price (lakh)\nn,5\n", "label,price\nm,5 EUR\nn,$6\n"}) {
    EXPECT_THAT(complaint({"report", folder / "n.json", "--machines", folder.write("o.csv", text)}),
                HasSubstr(": line "))
        << text;
  }
}

TEST_F(ReportCommand, BabelStreamIsReadByItsHeader) {
  for (const auto* text :
       {"function,num_times,n_elements,sizeof,max_mbytes_per_sec,min_runtime\n"
        "Triad,100,\"33,554,432\",4,\"3,221,225.471\",0.000574\nCopy,100,9,4,Inf,0\n",
        "min_runtime,max_mbytes_per_sec,sizeof,function\n0.1,3221225.471,4,Triad\n",
        "Precision: REAL32\nFunction    MBytes/sec  Min (sec)   Max         Average\n"
        "Triad       3.221225471e60.00025     0.00036     0.00027\n"}) {
    const auto json = report({folder.write("b.out", text)});
    ASSERT_EQ(json["portability"].Size(), 1) << text;
    EXPECT_STREQ(json["portability"][0]["problem"].GetString(), "stream/triad, f32");
    EXPECT_NEAR(json["machines"][0]["bytes_per_second"].GetDouble(), 3221225.471e6, 1) << text;
  }
}

TEST_F(ReportCommand, WhatIsKnownOfTheChipDecidesWhetherALogWasInCache) {
  const auto doubts = [&](const std::string& device, const std::string& offers) {
    const auto log =
        folder.write("b.out", "Array size: 134.2 MB (=0.1 GB)\nUsing HIP device " + device +
                                  "\nFunction MBytes/sec Min (sec)\nTriad 100 0.1\n");
    const auto json =
        report({log, "--machines", folder.write("o.csv", "label,cache\nb," + offers)});
    return std::string(json["machines"][0]["doubts"].GetString());
  };
  EXPECT_EQ(doubts("AMD Instinct MI300X", "X"), "in_cache");
  EXPECT_EQ(doubts("NVIDIA A100-SXM4-80GB", "X"), "");
  EXPECT_EQ(doubts("New chip", "X"), "cache_unknown");
  EXPECT_EQ(doubts("New chip", "1 GiB"), "in_cache");
}

TEST_F(ReportCommand, AnotherKindOfFileIsNamed) {
  for (const auto& [text, kind] : {std::pair{"\x1f\x8b\x08", "unpack an archive"},
                                   {"PK\x03\x04\xed", "a workbook as CSV"},
                                   {R"({"benchmarks": [{"states": []}]})", "nvbench"},
                                   {R"({"results": [{"command": "a"}]})", "hyperfine"}}) {
    const auto file = folder.write("f", text);
    EXPECT_THAT(complaint({"report", file}), HasSubstr(kind));
    EXPECT_THAT(complaint({"compare", file, file}),
                HasSubstr(kind == std::string("nvbench") ? "devices" : kind));
    EXPECT_THAT(complaint({"space", file}), HasSubstr(kind));
  }
}

class Browser : public ReportCommand {};

TEST_F(Browser, ThePageFitsAPhoneAndRunsNothing) {
  if (std::system("command -v chromium >/dev/null && command -v gnuplot >/dev/null") != 0)
    GTEST_SKIP() << "chromium or gnuplot is missing";
  ASSERT_EQ(
      call({"report",
            "<script>x</script>" + std::string(90, 'w') + "=" + machine_file("a.json", {8, 5, 4}),
            machine_file("b.json", {3, 5, 4}), "--out", folder / "r.html"}),
      0);
  folder.write(
      "probe.html",
      R"(<iframe src="r.html" width="375" onload="const d = this.contentDocument, n = s => d.querySelectorAll(s).length;
      document.body.textContent = [d.documentElement.scrollWidth <= 375, n('script, [src], link'), n('.offers rect'), n('figure > svg'), d.querySelector('.offers rect').getBBox().width > 9]"></iframe>)");
  const auto command =
      "cd '" + folder / "" +
      "' && chromium --headless --no-sandbox --user-data-dir=profile --host-resolver-rules='MAP * "
      "~NOTFOUND' "
      "--allow-file-access-from-files --dump-dom \"file://$PWD/probe.html\" >dom 2>log";
  ASSERT_EQ(std::system(command.c_str()), 0) << folder.read("log");
  EXPECT_THAT(folder.read("dom"), HasSubstr("<body>true,0,2,4,true"));
}

}  // namespace
}  // namespace rafter::testing
