#include "rafter/benchmarks/core/family.hpp"

#include "cli/commands.hpp"
#include "rafter/benchmarks/support/error.hpp"

namespace rafter::testing {
namespace {

/// Messages of `--size` bytes, of which every `--stride`th is sent.
constexpr family_description relay_family{
    .name = "relay",
    .axes = [](const benchmark_case&) { return axis_defaults{{"stride", "1,4"}, {"size", ""}}; },
    .settle = [](benchmark_case& c) -> std::string {
      return text_on(c.axes, "stride") == "3" ? "a relay cannot skip by 3" : "";
    },
    .plan =
        [](problem& task, const benchmark_case& c, const size_limits&) {
          const int64_t bytes = c.size.value_or(8 * KiB) / std::stoll(text_on(c.axes, "stride"));
          if (bytes == 0) throw input_error("a relay needs a byte to send");
          task.shape = {bytes};
          task.stated = {.useful_bytes = static_cast<double>(bytes), .footprint_bytes = bytes};
        }};

class NewFamily : public ::testing::Test {
 protected:
  int call(std::vector<std::string> words) {
    catalogue all = fake_catalogue(starts);
    variant& v = all.variants.emplace_back(variant{"relay", &relay_family, "one", "eager"});
    v.outline.kernel.name = "hop";
    v.make = [](const problem&, const machine&) { return std::make_unique<fake_instance>("hop"); };
    all.wording_of("relay", "hop") = {"passes a message on", "Mhops/s",
                                      "millions of hops a second"};
    words.insert(words.begin(), "rafter");
    std::ostringstream results;
    std::ostringstream notes;
    const int status = main(words, all, results, notes);
    out = results.str();
    err = notes.str();
    return status;
  }

  int starts = 0;
  std::string out, err;
};

TEST_F(NewFamily, IsListedWithItsDefaults) {
  ASSERT_EQ(call({"list", "relay"}), 0) << err;
  EXPECT_THAT(out, ::testing::StartsWith(
                       "relay/hop/impl:eager/stride:1\nrelay/hop/impl:eager/stride:4\n\n"));
  ASSERT_EQ(call({"list", "relay", "--stride", "2", "--size", "1KiB"}), 0) << err;
  EXPECT_THAT(out, ::testing::StartsWith("relay/hop/impl:eager/size:1KiB/stride:2\n\n"));
}

TEST_F(NewFamily, HasATableOfItsOwnMetricsInItsOwnWords) {
  ASSERT_EQ(call({"run", "relay", "--repetitions", "1"}), 0) << err;
  EXPECT_THAT(out, HasSubstr("relay/hop: eager"));
  EXPECT_THAT(out, ::testing::ContainsRegex("stride +data +time +Mhops/s +GB/s +spread\n"));
  EXPECT_THAT(out, ::testing::ContainsRegex(" 4 +2 KiB "));
  EXPECT_THAT(out, HasSubstr("Kernels: hop (passes a message on)."));
  EXPECT_THAT(out, HasSubstr("Mhops/s is millions of hops a second."));
}

TEST_F(NewFamily, ReachesTheJsonAsItWasPlanned) {
  ASSERT_EQ(call({"run", "relay", "--stride", "4", "--size", "1KiB", "--repetitions", "1",
                  "--format", "json"}),
            0)
      << err;
  const auto json = parse_json(out);
  const auto& row = json["benchmarks"][0];
  EXPECT_STREQ(row["family"].GetString(), "relay");
  EXPECT_EQ(row["stride"].GetInt(), 4);
  EXPECT_EQ(row["shape"][0].GetInt(), 256);
  EXPECT_EQ(row["useful_bytes"].GetDouble(), 256);
}

TEST_F(NewFamily, IsInTheErrors) {
  const auto complaint = [&](const std::vector<std::string>& words) {
    return call(words) == 2 ? err : "(accepted)";
  };
  EXPECT_THAT(complaint({"list", "rely"}), HasSubstr("choose from fake, relay"));
  EXPECT_THAT(complaint({"list", "relay/skip"}), HasSubstr("relay has hop"));
  EXPECT_THAT(complaint({"list", "relay", "--stride", "3"}),
              HasSubstr("stride 3 matches no case: a relay cannot skip by 3"));
  EXPECT_THAT(complaint({"list", "relay", "--shape", "8"}), HasSubstr("shape 8 matches no case"));
  EXPECT_THAT(complaint({"run", "relay", "--size", "2B"}), HasSubstr("needs a byte to send"));
}

}  // namespace
}  // namespace rafter::testing
