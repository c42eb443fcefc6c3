#include "cli/commands.hpp"
#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/profile/profile_view.hpp"

namespace rafter::testing {
namespace {

/// Its compute probe does one flop, in at least 20 ms while a neighbour shares the cores.
class SharedCores : public Commands {
 protected:
  static inline std::function<bool()> is_shared;

  struct flop final : runnable {
    bool shared = true;
    void prepare() override { shared = is_shared(); }
    int64_t run() override {
      std::this_thread::sleep_for(std::chrono::milliseconds(shared ? 20 : 2));
      return 1;
    }
  };
  struct device final : fake_backend {
    flop_probe compute_probe(int /*element_bytes*/) const override {
      return {std::make_unique<flop>(), 1};
    }
  };
  struct started final : runtime {
    std::unique_ptr<backend> open(const std::string& /*name*/) const override {
      return std::make_unique<device>();
    }
  };

  run_result measured(std::vector<std::string> words) {
    all.start = [](const start_options&) { return std::make_unique<started>(); };
    words.insert(words.begin(), "rafter");
    words.insert(words.end(), {"--backend", "one", "--format", "json"});
    std::ostringstream to_out;
    std::ostringstream to_err;
    EXPECT_EQ(main(words, all, to_out, to_err), 0) << to_err.str();
    err = to_err.str();
    return parse_result({"run", to_out.str()});
  }

  catalogue all = fake_catalogue(starts);
};

TEST_F(SharedCores, EveryEfficiencyRestsOnTheBestComputeRoofOfTheRun) {
  static bool begun;
  begun = false;
  is_shared = [] { return !begun; };
  all.variants[0].make = [](const problem&, const machine&) {
    begun = true;
    return std::make_unique<fake_instance>("good");
  };
  const auto run = measured({"run", "fake/good", "--size", "8kB", "--repetitions", "3"});
  const double roof = run.platforms[0].measured.f64_flops_per_second;
  EXPECT_GT(roof, 1 / 0.02);
  ASSERT_EQ(run.cases[0].repetitions.size(), 3);
  for (const auto& r : run.cases[0].repetitions)
    EXPECT_NEAR(r.values.at("roofline_efficiency") * r.seconds * roof, 2000, 1e-6);
}

TEST_F(SharedCores, RoofsAloneWarnOfABusyMachine) {
  is_shared = [batches = 0]() mutable { return ++batches % 5 != 0; };
  const auto run = measured({"machine"});
  EXPECT_GT(run.platforms[0].measured.f64_flops_per_second, 1 / 0.02);
  EXPECT_THAT(run.platforms[0].labels, ::testing::Contains("busy"));
  EXPECT_THAT(err, HasSubstr("warning: the machine was busy"));
  EXPECT_THAT(profile_summary(run), HasSubstr("the machine was busy"));
}

}  // namespace
}  // namespace rafter::testing
