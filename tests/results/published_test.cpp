// Predictions against published measurements. These tests print the errors in docs/models.md.
#include <cmath>
#include <iostream>

#include "examples.hpp"
#include "rafter/benchmarks/core/machine_file.hpp"
#include "rafter/benchmarks/predict/predict.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/model/statistics.hpp"
#include "scratch.hpp"

namespace rafter::testing {
namespace {

repetition predicted(const char* machine_name, const std::string& word, const axis_options& axes) {
  const auto cases = select(builtin_cases(), {{word}, axes, {}, ""}).cases;
  return predict(builtin_cases(), cases, read_machine(machine_name)).cases.front().median();
}

class prediction_errors {
 public:
  void add(const std::string& group, const repetition& prediction, double measured) {
    if (const auto stated = prediction.values.find(metric::prediction_error);
        stated != prediction.values.end()) {
      double& worst = worst_by_stated_error_[stated->second];
      worst = std::max(worst, std::abs(prediction.seconds / measured - 1));
    }
    for (const std::string model : {"roofline", "hong_kim"}) {
      for (const auto& name : {group, std::string("all")})
        errors_[joined({model, name})].push_back(
            std::abs(prediction.values.at(model + "_seconds") / measured - 1));
    }
  }

  double geometric_mean(const std::string& name) const {
    auto logs = errors_.at(name);
    // One lucky row would otherwise pull the mean to zero.
    for (auto& error : logs) error = std::log(std::max(0.01, error));
    return std::exp(mean(logs));
  }

  /// Each of so many errors that the predictions state is the worst of their rows, in whole
  /// percent.
  void expect_stated_errors(size_t count) const {
    EXPECT_EQ(worst_by_stated_error_.size(), count);
    for (const auto& [stated, worst] : worst_by_stated_error_) EXPECT_NEAR(stated, worst, 0.005);
  }

  void print() const {
    for (const auto& [name, all] : errors_) {
      std::cout << name << ": " << all.size() << " rows, geometric mean "
                << 100 * geometric_mean(name) << "%, mean " << 100 * mean(all) << "%, worst "
                << 100 * quantile(all, 1) << "%\n";
    }
  }

 private:
  std::map<std::string, std::vector<double>> errors_;
  std::map<double, double> worst_by_stated_error_;
};

// ClimaCore.jl, benchmark_field_last.jl. Its Cartesian index knows the extents at compile time.
TEST(Published, FieldsOnAnA100) {
  if (refusal([] { planned("fields/copy", {{"type", "f64"}}); }) != "(accepted)")
    GTEST_SKIP() << "a subset build has fields in f32 only";
  struct row {
    std::string kernel, layout, index, type;
    double nanoseconds;
  };
  const std::vector<row> rows{{"add3", "field_last", "cartesian_static", "f32", 72899},
                              {"add3", "field_last", "linear", "f32", 56259},
                              {"add3", "separate", "linear", "f32", 56515},
                              {"add3", "separate", "cartesian_static", "f32", 67462},
                              {"add3", "field_last", "cartesian_static", "f64", 106783},
                              {"add3", "field_last", "linear", "f64", 102472},
                              {"add3", "separate", "linear", "f64", 102523},
                              {"add3", "separate", "cartesian_static", "f64", 106834},
                              {"copy", "field_last", "cartesian_static", "f32", 61185},
                              {"copy", "field_last", "linear", "f32", 31376},
                              {"copy", "separate", "linear", "f32", 31120},
                              {"copy", "separate", "cartesian_static", "f32", 44053}};
  prediction_errors errors;
  for (const auto& r : rows) {
    errors.add(
        r.index,
        predicted(
            "a100-80gb", "fields/" + r.kernel,
            {{"layout", r.layout}, {"index", r.index}, {"type", r.type}, {"shape", "63x4x4x5400"}}),
        r.nanoseconds / 1e9);
  }
  errors.print();
  errors.expect_stated_errors(2);
  EXPECT_LT(errors.geometric_mean("hong_kim, all"), 0.13);
  EXPECT_LT(errors.geometric_mean("roofline, linear"), 0.13);
}

// Zohouri and Matsuoka (2019), FPGAMemBench, in GB/s over every visit. 0 was not published.
TEST(Published, OverlappingBlocksOnAV100) {
  struct row {
    std::string grid, shape, pad, halo;
    std::array<double, 5> rates;
  };
  const std::vector<row> rows{
      {"std", "268435456", "0", "0", {812.5, 790.8, 827.7, 822.4, 803.7}},
      {"std", "268435456", "1", "0", {850.9, 716.5, 778.9, 809.2, 702.9}},
      {"std", "268435456", "2", "0", {851.4, 716, 778.4, 806.4, 703.2}},
      {"std", "268435456", "4", "0", {851, 716.1, 778.5, 808.8, 698.6}},
      {"std", "268435456", "8", "0", {849.5, 791.3, 821.8, 814.5, 800.8}},
      {"std", "268435456", "16", "0", {851.5, 799.9, 821.6, 813.6, 793.8}},
      {"std", "268435456", "32", "0", {846.7, 788.7, 825.4, 818.8, 801.9}},
      {"std", "268435456", "0", "1", {851.9, 718.1, 784.2, 806.3, 706.7}},
      {"std", "268435456", "0", "2", {854.6, 722.7, 788.2, 815.6, 708}},
      {"std", "268435456", "0", "4", {858.1, 729.9, 795.4, 822.2, 718.6}},
      {"std", "268435456", "0", "8", {864.9, 814, 848.9, 841.8, 824}},
      {"std", "268435456", "0", "16", {880.1, 851.5, 877.4, 865.9, 858.5}},
      {"std", "268435456", "0", "32", {903.9, 895, 940.7, 933, 910.1}},
      {"blk2d", "16384x16384", "0", "0", {0, 789.8, 826.3, 819.8, 806.8}},
      {"blk2d", "16384x16384", "1", "0", {0, 715.3, 778.3, 800.6, 702.8}},
      {"blk2d", "16384x16384", "2", "0", {0, 713.7, 777.5, 808.9, 700.2}},
      {"blk2d", "16384x16384", "4", "0", {0, 714.7, 777.9, 808.1, 701.1}},
      {"blk2d", "16384x16384", "8", "0", {0, 789.4, 821.4, 793.2, 799.3}},
      {"blk2d", "16830x16384", "0", "1", {0, 719.9, 783.3, 812.3, 708.5}},
      {"blk2d", "16764x16384", "0", "2", {0, 722.8, 787.3, 815.5, 712.3}},
      {"blk2d", "16632x16384", "0", "4", {0, 730.6, 794.5, 821.3, 718.9}},
      {"blk2d", "16864x16384", "0", "8", {0, 811.7, 845.8, 840.1, 823.9}},
      {"blk3d", "1024x1024x256", "0", "0", {0, 784, 821.2, 809.9, 798.5}},
      {"blk3d", "1024x1024x256", "1", "0", {0, 703.6, 767.7, 794.7, 673.2}},
      {"blk3d", "1024x1024x256", "2", "0", {0, 703.6, 768.4, 794.5, 675.2}},
      {"blk3d", "1024x1024x256", "4", "0", {0, 703.4, 766.9, 794.5, 672.4}},
      {"blk3d", "1024x1024x256", "8", "0", {0, 786.7, 810.3, 809.4, 787.8}},
      {"blk3d", "1050x1050x256", "0", "1", {0, 822.6, 869.7, 882, 784.1}},
      {"blk3d", "1036x1036x256", "0", "2", {0, 895.8, 940.6, 974.3, 915.8}},
      {"blk3d", "1032x1032x256", "0", "4", {0, 1022.6, 1208.7, 1213.6, 1247}},
      {"blk3d", "1024x1024x256", "0", "8", {0, 1318.8, 1698.7, 1979.4, 1925.7}}};
  const std::array<std::string, 5> kernels{"r1w0", "r1w1", "r2w1", "r3w1", "r2w2"};
  prediction_errors errors;
  for (const auto& r : rows) {
    for (size_t k = r.rates[0] > 0 ? 0 : 1; k < kernels.size(); ++k) {
      const auto p =
          predicted("v100", "blocked/" + kernels[k],
                    {{"grid", r.grid}, {"shape", r.shape}, {"pad", r.pad}, {"halo", r.halo}});
      const double touched = p.values.at("touched_bytes_per_second") * p.seconds;
      errors.add(r.grid == "blk3d" && r.halo != "0" ? "3-D halos" : "other", p,
                 touched / r.rates[k] / 1e9);
    }
  }
  errors.print();
  errors.expect_stated_errors(2);
  EXPECT_LT(errors.geometric_mean("hong_kim, all"), 0.13);
  EXPECT_LT(errors.geometric_mean("roofline, all"), 0.13);
}

TEST(Prediction, IsMovedBytesOverThePublishedTriad) {
  const axis_options axes{{"impl", "plain"}, {"size", "10GB"}};
  EXPECT_DOUBLE_EQ(predicted("grace", "stream/triad", axes).seconds, 30.0 / 486);
  // An x86 core reads the output before it writes it.
  EXPECT_DOUBLE_EQ(predicted("epyc-9755", "stream/triad", axes).seconds, 40.0 / 490);
  EXPECT_THAT(refusal([&] { predicted("v100", "stream/triad", axes); }), HasSubstr("of memory"));
}

TEST(Prediction, CarriesItsErrorOrIsOnlyABound) {
  const auto error = [](const char* machine_name, const char* index) {
    const auto cases =
        select(builtin_cases(), {{"fields/add3"}, {{"layout", "separate"}, {"index", index}}})
            .cases;
    const auto c = predict(builtin_cases(), cases, read_machine(machine_name)).cases.front();
    EXPECT_NE(c.has("prediction_error"), std::ranges::count(c.labels, "upper_bound") > 0);
    return c.has("prediction_error") ? c.median().values.at("prediction_error") : -1;
  };
  for (const auto* index : {"linear", "cartesian_static"}) EXPECT_GT(error("h100", index), 0);
  EXPECT_GT(error("grace", "tuned"), 0);
  for (const auto* index : {"cartesian", "cartesian_static", "mdrange"})
    EXPECT_EQ(error("grace", index), -1);
  EXPECT_EQ(error("mi300x", "linear"), -1);
}

TEST(Prediction, CoversEveryCaseOnEveryMachine) {
  const auto cases = select(builtin_cases(), {{"stream", "fields/add3", "blocked/r2w1", "stencil"},
                                              {{"index", "mdrange,tuned"}},
                                              {},
                                              ""})
                         .cases;
  for (const auto& sheet : known_machines()) {
    for (const auto& [name, f] : sheet.figures)
      EXPECT_NE(f.source, "the user's file") << sheet.name << ' ' << name;
    if (!sheet.find("f64_Gflops")) continue;
    for (const auto& c : predict(builtin_cases(), cases, sheet).cases) {
      const double share = c.median().values.at("roofline_efficiency");
      EXPECT_TRUE(share > 0.01 && share < 1.001) << sheet.name << ' ' << c.name << ' ' << share;
      EXPECT_EQ(c.labels.front(), "predicted");
    }
  }
}

}  // namespace
}  // namespace rafter::testing
