#include "rafter/benchmarks/support/pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "rafter/benchmarks/support/error.hpp"

namespace rafter {
namespace {

/// A part of an expression, as the library sees it: with every repetition written out.
struct pattern_cost {
  int64_t length = 1;
  int64_t copies = 1;  ///< Of its most repeated part.
  int64_t depth = 0;
  int64_t choices = 0;
  /// Anchors in one alternative, and loops that can match nothing. Each may double the work.
  int64_t empty_steps = 0;
  bool may_be_empty = false;
  int64_t anchors = 0;
};

/// Measures an expression, and leaves its syntax errors to the library.
class pattern_meter {
 public:
  explicit pattern_meter(const std::string& text) : text_(text) {}

  pattern_cost alternatives(int level) {
    require(level, 20, "levels of brackets and repetitions");
    pattern_cost all{.length = 0};
    do {
      int64_t empty_steps = 0;
      bool may_be_empty = true;
      while (at_ < text_.size() && text_[at_] != '|' && (level == 0 || text_[at_] != ')')) {
        const auto part = repeated(atom(level));
        all.length += part.length;
        all.choices += part.choices;
        all.anchors += part.anchors;
        all.copies = std::max(all.copies, part.copies);
        all.depth = std::max(all.depth, part.depth);
        all.empty_steps = std::max(all.empty_steps, empty_steps += part.empty_steps);
        may_be_empty = may_be_empty && part.may_be_empty;
      }
      // A second way to match nothing is a choice that the library follows both ways.
      if (may_be_empty && all.may_be_empty) ++all.empty_steps;
      all.may_be_empty = all.may_be_empty || may_be_empty;
      ++all.length;
      all.choices += at_ < text_.size() && text_[at_] == '|' ? 1 : 0;
      check(all);
    } while (skip('|'));
    return all;
  }

 private:
  static void require(int64_t amount, int64_t most, const char* what) {
    if (amount > most) throw input_error(fmt::format("it has more than {} {}", most, what));
  }

  static void check(const pattern_cost& c) {
    require(c.depth, 20, "levels of brackets and repetitions");
    require(c.copies, 255, "copies of one part, as repetition counts multiply");
    require(c.length, 10'000, "characters, with its repetitions written out");
    require(c.choices, 500, "alternatives or optional parts, with its repetitions written out");
    require(c.empty_steps, 8, "anchors, or repeated parts that can match nothing, in a row");
  }

  bool skip(char c) {
    const bool found = at_ < text_.size() && text_[at_] == c;
    at_ += found ? 1 : 0;
    return found;
  }

  void skip_past(const std::string& end) {
    const size_t found = text_.find(end, at_);
    at_ = found == std::string::npos ? text_.size() : found + end.size();
  }

  pattern_cost atom(int level) {
    const pattern_cost anchor{.empty_steps = 1, .may_be_empty = true, .anchors = 1};
    const char c = text_[at_++];
    if (c == '(') {
      auto group = alternatives(level + 1);
      skip(')');
      ++group.depth;
      return group;
    }
    if (c == '[') {
      skip('^');
      skip(']');
      while (at_ < text_.size() && !skip(']')) {
        if (text_[at_++] == '[' && (skip(':') || skip('.') || skip('=')))
          skip_past({text_[at_ - 1], ']'});
      }
    } else if (c == '\\' && at_ < text_.size()) {
      const char escaped = text_[at_++];
      if (escaped >= '1' && escaped <= '9') throw input_error("it has a back-reference");
      if (std::string_view("bB<>`'").find(escaped) != std::string_view::npos) return anchor;
    }
    return c == '^' || c == '$' ? anchor : pattern_cost{};
  }

  int64_t count() {
    int64_t value = 0;
    for (; at_ < text_.size() && text_[at_] >= '0' && text_[at_] <= '9'; ++at_)
      value = std::min<int64_t>(10 * value + (text_[at_] - '0'), 1'000'000);
    return value;
  }

  pattern_cost repeated(pattern_cost part) {
    for (;;) {
      int64_t least = 0;
      int64_t copies = 1;
      if (skip('+')) {
        least = 1;
        copies = 2;
      } else if (skip('{')) {
        least = count();
        const int64_t most = skip(',') ? count() : least;
        copies = most > 0 ? std::max(least, most) : least + 1;
        skip('}');
      } else if (!skip('*') && !skip('?')) {
        return part;
      }
      part.length *= copies;
      part.copies *= copies;
      ++part.depth;
      part.choices = part.choices * copies + copies - least;
      // A loop can meet its anchors in any order.
      part.empty_steps =
          (std::max(part.empty_steps, 3 * part.anchors) + (part.may_be_empty ? 1 : 0)) * copies;
      part.may_be_empty = part.may_be_empty || least == 0;
      check(part);
    }
  }

  const std::string& text_;
  size_t at_ = 0;
};

}  // namespace

pattern::pattern(const std::string& text, const std::string& what) {
  with_context(what + " is too complex", [&] { pattern_meter(text).alternatives(0); });
  auto regex = std::make_unique<regex_t>();
  if (const int error = regcomp(regex.get(), text.c_str(), REG_EXTENDED | REG_NOSUB)) {
    std::array<char, 128> cause{};
    regerror(error, regex.get(), cause.data(), cause.size());
    throw input_error(
        fmt::format("{} '{}' is not a regular expression: {}", what, text, cause.data()));
  }
  regex_.reset(regex.release(), [](regex_t* compiled) {
    regfree(compiled);
    delete compiled;
  });
}

bool pattern::found_in(const std::string& text) const {
  return regexec(regex_.get(), text.c_str(), 0, nullptr, 0) == 0;
}

}  // namespace rafter
