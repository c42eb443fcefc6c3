#include "rafter/benchmarks/support/pattern.hpp"

#include "scratch.hpp"

namespace rafter::testing {
namespace {

std::string pattern_refusal(const std::string& text) {
  return refusal([&] { pattern(text, "--filter"); });
}

TEST(Pattern, RefusesWhatWouldExhaustTheLibrary) {
  EXPECT_THAT(pattern_refusal(std::string(50'000, '(') + "a" + std::string(50'000, ')')),
              HasSubstr("--filter is too complex: it has more than 20 levels"));
  EXPECT_THAT(pattern_refusal("a" + std::string(50'000, '*')), HasSubstr("too complex"));
  EXPECT_THAT(pattern_refusal("((a{200}){200}){200}"), HasSubstr("255 copies"));
  EXPECT_THAT(pattern_refusal("a++++++++++++"), HasSubstr("255 copies"));
  EXPECT_THAT(pattern_refusal(std::string(20'000, 'a')), HasSubstr("10000 characters"));
  EXPECT_THAT(pattern_refusal("(a?b?c?d){250}"), HasSubstr("500 alternatives"));
  EXPECT_THAT(pattern_refusal("(^|$){40}"), HasSubstr("anchors"));
  EXPECT_THAT(pattern_refusal(R"((\b|\B|\<|\>|^|$)*)"), HasSubstr("anchors"));
  EXPECT_THAT(pattern_refusal("(a*)*\\1"), HasSubstr("back-reference"));
}

TEST(Pattern, TakesOrdinaryExpressions) {
  std::string names = "^a$";
  for (int i = 0; i < 100; ++i)
    names += "|^stream/triad/impl:tuned/size:" + std::to_string(i) + "$";
  for (const std::string& text : {names, std::string("^(a|b)+/[[:alpha:]]{0,9}.*$"),
                                  std::string("[]((((((((((((((((((((((\\1]|a")})
    EXPECT_TRUE(pattern(text, "").found_in(text == names ? "a" : "a/b")) << text;
  EXPECT_THAT(pattern_refusal("(["), HasSubstr("not a regular expression"));
}

}  // namespace
}  // namespace rafter::testing
