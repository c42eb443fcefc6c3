#include "rafter/benchmarks/support/pattern.hpp"

#include "scratch.hpp"

namespace rafter::testing {
namespace {

std::string pattern_refusal(const std::string& text) {
  return refusal([&] { pattern(text, "--filter").found_in(std::string(60, 'a') + '/'); });
}

TEST(Pattern, RefusesWhatWouldExhaustTheMachine) {
  for (const std::string& text :
       {std::string(50'000, '(') + "a" + std::string(50'000, ')'), "a" + std::string(50'000, '*'),
        std::string("((a{200}){200}){200}"), std::string(100'000, 'a')})
    EXPECT_THAT(pattern_refusal(text), HasSubstr("' is not a regular expression: "));
  EXPECT_THAT(pattern_refusal("(a*)*\\1"), HasSubstr("--filter '(a*)*\\1' is too complex"));
  EXPECT_THAT(pattern_refusal("(.?){1000}/"), HasSubstr("is too complex"));
}

TEST(Pattern, NestedRepetitionsTakeNoExponentialTime) {
  for (const auto* text : {"(^|$){40}", R"((\b|\B|^|$)*)", "(a?b?c?d){250}|a"})
    EXPECT_TRUE(pattern(text, "").found_in("a/b")) << text;
  EXPECT_FALSE(pattern("^(a+)+$", "").found_in(std::string(60, 'a') + '/'));
}

TEST(Pattern, TakesOrdinaryExpressions) {
  std::string names = "^a$";
  for (int i = 0; i < 499; ++i) names += "|^stream/triad/size:" + std::to_string(i) + "$";
  for (const std::string& text : {names, std::string("^(a|b)+/[[:alpha:]]{0,9}.*$"),
                                  std::string("[]((((((((((((((((((((((\\1]|a")}) {
    EXPECT_TRUE(pattern(text, "").found_in(text == names ? "a" : "a/b")) << text;
    EXPECT_FALSE(pattern(text, "").found_in("c/d")) << text;
  }
  EXPECT_THAT(pattern_refusal("(["), HasSubstr("not a regular expression"));
}

}  // namespace
}  // namespace rafter::testing
