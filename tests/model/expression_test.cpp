#include "rafter/model/space/expression.hpp"

#include <random>

#include "scratch.hpp"

namespace rafter::testing {
namespace {

/// The value as Python prints it, or the error.
std::string outcome(const std::string& text) {
  std::string printed;
  const auto error = refusal([&] { printed = python::evaluate(text).text(); });
  return error == "(accepted)" ? printed : error;
}

TEST(Expression, MeansWhatItDoesInCPython) {
  const std::vector<std::pair<std::string, std::string>> examples{
      {"32 <= 4*8 <= 1024", "True"},
      {"32 <= 2048 <= 1024", "False"},
      {"3 > 2 > 1", "True"},
      {"[1, 2, 3, 4][1:3] == [2, 3]", "True"},
      {"[1, 2, 3, 4][:-1] == [1, 2, 3]", "True"},
      {"[1, 2, 3, 4][-9:9:2] == [1, 3]", "True"},
      {"[1, 2, 3, 4][::-1] == [4, 3, 2, 1]", "True"},
      {"[1, 2, 3, 4][9:0:-2] == [4, 2]", "True"},
      {"len([1, 2][5:]) + len([][::-1])", "0"},
      {"(3 > 2) > 1", "False"},
      {"1 < 2 == 2", "True"},
      {"1 == 1 != 2", "True"},
      {"2 < 1 < 1//0", "False"},
      {"1 < 2 < 1//0", "division by zero"},
      {"7/2", "3.5"},
      {"6/2", "3.0"},
      {"7//2", "3"},
      {"-7//2", "-4"},
      {"7//-2", "-4"},
      {"-7 % 3", "2"},
      {"7 % -3", "-2"},
      {"-7 % -3", "-1"},
      {"7.5 % 2", "1.5"},
      {"-7.5 % 2", "0.5"},
      {"7.5 // 2", "3.0"},
      {"16 % (64/32)", "0.0"},
      {"16 % (8/32)", "0.0"},
      {"16 % (8//32)", "division by zero"},
      {"(3/2) % 1 == 0", "False"},
      {"5 % 0", "division by zero"},
      {"5 / 0", "division by zero"},
      {"5.0 % 0.0", "division by zero"},
      {"0 == 0 or 5 % 0 == 0", "True"},
      {"0 and 1//0", "0"},
      {"0 or 5", "5"},
      {"2 and 3", "3"},
      {"not 1 == 2", "True"},
      {"not 0 and 0", "0"},
      {"1 or 0 and 0", "1"},
      {"True + True", "2"},
      {"1 == 1.0", "True"},
      {"2**3**2", "512"},
      {"-2**2", "-4"},
      {"(-2)**2", "4"},
      {"2**-1", "0.5"},
      {"0**0", "1"},
      {"0**-1", "division by zero"},
      {"2**62", "4611686018427387904"},
      {"2*3 % 4", "2"},
      {"8 + 2 - 1 / 2", "9.5"},
      {"min(3,2)", "2"},
      {"max([1,5])", "5"},
      {"abs(-3)", "3"},
      {"2 in [1,2]", "True"},
      {"3 not in [1,2]", "True"},
      {"1 if 0 else 2", "2"},
      {"'a' == 'a'", "True"},
      {"[1,2]+list(range(32,96+1,32))", "[1, 2, 32, 64, 96]"},
      {"[2**i for i in range(0,4)]", "[1, 2, 4, 8]"},
      {"[1]+[2*i for i in range(1,4)]", "[1, 2, 4, 6]"},
      {"[i for i in range(1,13) if 12 % i == 0]", "[1, 2, 3, 4, 6, 12]"},
      {"list(range(5,0,-2))", "[5, 3, 1]"},
      {"list(range(3,3))", "[]"},
      {"len({1, 1.0, 2}) + len('\u00e9')", "3"},
      {"math.pow(2, 3) + 0X1f", "39.0"},
      {"1_000 + 0x10", "1016"},
      {"1e3 + .5", "1000.5"},
      {"~5 & 12 | 1 << 4 ^ 3", "27"},
      {"-9 >> 1", "-5"},
      {"(-9 >> 99) + (0 << 99)", "-1"},
      {"(-2)**63 == -1 << 63", "True"},
      {"(-2)**63 % -1 + (-1)**(2**62 + 1)", "-1"},
      {"True & True", "True"},
      {"\"a\" * 2 + \"b\"", "aab"},
      {"\"b\" in \"abc\"", "True"},
      {"(1, 2)[-1]", "2"},
      {"2 in {1, 2}", "True"},
      {"[x*y for x in range(1,3) for y in range(x) if y < 5]", "[0, 0, 2]"},
      {"sum(i for i in range(5))", "10"},
      {"all([]) and not any([0])", "True"},
      {"round(2.5) + int(-1.9)", "1"},
      {"[1, 2] < [1, 3]", "True"},
      {"9007199254740993 > 9007199254740992.0", "True"},
      {"1 if 1 else 1//0", "1"},
      {"len([0] * 3)", "3"},
      {"-2 ** -1", "-0.5"},
      {"0.1 + 0.2", "0.30000000000000004"},
      {"5 // -0.3", "-17.0"},
      {"1 == \"1\"", "False"},
      {"[i for i in [i for i in range(3)] if i]", "[1, 2]"}};
  for (const auto& [text, expected] : examples) EXPECT_EQ(outcome(text), expected) << text;
}

TEST(Expression, AnErrorNamesItsCause) {
  const std::vector<std::pair<std::string, std::string>> examples{
      {"010", "a bad number"},
      {"{1} <= {2}", "sets cannot"},
      {"1 + * 2", "column 5: a value was expected"},
      {"(1", "column 3: ')' was expected"},
      {"1 = 1", "'==' compares"},
      {"1 + size", "column 5: unknown name 'size'"},
      {"__import__('os')", "unknown function"},
      {"'a", "not closed"},
      {"2**63", "overflow"},
      {"9**9**9", "overflow"},
      {"-(-2**62*2)", "overflow"},
      {"(-2**62*2) // -1", "overflow"},
      {"1 << 99", "overflow"},
      {"99999999999999999999", "overflow"},
      {"int(1e30)", "overflow"},
      {"range(10**12)", "1000000 items"},
      {"'a' * 10**12", "1000000 items"},
      {"[[j for j in range(9999)] for i in range(9999)]", "steps"},
      {"[[0] * 10**5] * 10**5 == [[0] * 10**5] * 10**5", "steps"},
      {"1 < 'a'", "no order"},
      {"-[1]", "cannot combine"},
      {"[1][1]", "out of range"},
      {"min()", "arguments"},
      {std::string(100'000, '('), "nested"},
      {std::string(100'000, '-'), "nested"},
      {std::string("1\0 + 1", 6), "column 2"}};
  for (const auto& [text, expected] : examples) EXPECT_THAT(outcome(text), HasSubstr(expected));
  std::string chain = "1";
  for (int i = 0; i < 100'000; ++i) chain += "+1";
  EXPECT_THAT(outcome(chain), HasSubstr("in a row"));
}

TEST(Expression, AnyStringOfTokensGivesAValueOrAnError) {
  const std::vector<std::string> tokens{
      "1",      "0",          "2.5", "-",    "+",      "*",     "**",
      "//",     "%",          "<<",  "<",    "==",     "(",     ")",
      "[",      "]",          ",",   " in ", " not ",  " and ", " if ",
      " else ", " for i in ", "i",   "'a'",  "range(", "min(",  "9223372036854775807"};
  std::mt19937 random(3);
  for (int i = 0; i < 5000; ++i) {
    std::string text;
    for (auto length = 1 + random() % 8; length > 0; --length)
      text += tokens[random() % tokens.size()];
    EXPECT_NO_THROW(outcome(text)) << text;
  }
}

}  // namespace
}  // namespace rafter::testing
