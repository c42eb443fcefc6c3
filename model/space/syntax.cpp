// Python's grammar for expressions, by recursive descent.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/space/expression.hpp"

namespace rafter::python {
namespace {

using form = expression::form;
using operator_table = std::vector<std::pair<std::string_view, op>>;

/// Loosest first. Within a level, a longer spelling comes before one that begins it.
const std::vector<operator_table> binary_levels{
    {{"|", op::bit_or}},
    {{"^", op::bit_xor}},
    {{"&", op::bit_and}},
    {{"<<", op::shift_left}, {">>", op::shift_right}},
    {{"+", op::add}, {"-", op::subtract}},
    {{"*", op::multiply}, {"//", op::floor_divide}, {"/", op::divide}, {"%", op::modulo}}};
const operator_table comparisons{
    {"<=", op::less_equal}, {">=", op::greater_equal}, {"==", op::equal}, {"!=", op::not_equal},
    {"<", op::less},        {">", op::greater},        {"in", op::in},    {"not", op::not_in}};

bool in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

class parser {
 public:
  parser(const std::string& text, std::vector<std::string> names)
      : text_(text), names_(std::move(names)) {}

  expression whole() {
    auto e = choice();
    if (peek() != '\0' || at_ < text_.size())
      fail(peek() == '=' ? "'=' assigns; '==' compares" : "an operator or the end was expected");
    resolve(e);
    return e;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw input_error(fmt::format("column {}: {}", at_ + 1, cause));
  }

  char peek() {
    while (std::isspace(static_cast<unsigned char>(text_[at_])) != 0) ++at_;
    return text_[at_];
  }

  bool take(std::string_view token) {
    peek();
    if (text_.compare(at_, token.size(), token) != 0) return false;
    if (in_word(token.back()) && in_word(text_[at_ + token.size()])) return false;
    at_ += token.size();
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) fail(fmt::format("'{}' was expected", token));
  }

  const op* take_one_of(const operator_table& table) {
    for (const auto& entry : table) {
      if (take(entry.first)) return &entry.second;
    }
    return nullptr;
  }

  void adopt(expression& parent, expression child) const {
    parent.height = std::max(parent.height, child.height + 1);
    if (parent.height > max_height)
      fail(fmt::format("more than {} operations in a row", max_height));
    parent.parts.push_back(std::move(child));
  }

  template <class... Parts>
  expression node(form kind, Parts... parts) const {
    expression e{kind};
    (adopt(e, std::move(parts)), ...);
    return e;
  }

  expression binary(op operation, expression a, expression b) const {
    auto e = node(form::binary, std::move(a), std::move(b));
    e.operators = {operation};
    return e;
  }

  /// Every cycle of the grammar passes through here, which bounds the stack.
  template <class... Parts>
  expression nested(expression (parser::*rule)(Parts...), Parts... parts) {
    if (++depth_ > max_nesting) fail(fmt::format("nested more than {} deep", max_nesting));
    auto e = (this->*rule)(std::move(parts)...);
    --depth_;
    return e;
  }

  expression choice() {
    auto e = either();
    if (!take("if")) return e;
    auto test = either();
    expect("else");
    return node(form::choice, std::move(e), std::move(test), nested(&parser::choice));
  }

  expression either() {
    auto e = both();
    while (take("or")) e = node(form::either, std::move(e), both());
    return e;
  }

  expression both() {
    auto e = negation();
    while (take("and")) e = node(form::both, std::move(e), negation());
    return e;
  }

  expression negation() {
    if (take("not")) return node(form::negation, nested(&parser::negation));
    auto chain = node(form::comparison, arithmetic(0));
    while (const op* operation = take_one_of(comparisons)) {
      if (*operation == op::not_in) expect("in");
      chain.operators.push_back(*operation);
      adopt(chain, arithmetic(0));
      const auto is_set = [](const expression& e) {
        return e.kind == form::call && e.constant.text() == "set";
      };
      if (*operation < op::in && std::any_of(chain.parts.end() - 2, chain.parts.end(), is_set))
        fail("sets cannot be compared here");
    }
    return chain.operators.empty() ? std::move(chain.parts[0]) : std::move(chain);
  }

  expression arithmetic(size_t level) {
    if (level == binary_levels.size()) return unary();
    auto e = arithmetic(level + 1);
    while (const op* operation = take_one_of(binary_levels[level]))
      e = binary(*operation, std::move(e), arithmetic(level + 1));
    return e;
  }

  /// Subtracting 0 refuses what is no number.
  expression numeric(expression e) const {
    return binary(op::subtract, std::move(e), {.constant = {int64_t{0}}});
  }

  expression unary() {
    const expression minus_one{.constant = {int64_t{-1}}};

    if (take("-")) return binary(op::multiply, minus_one, numeric(nested(&parser::unary)));
    if (take("+")) return numeric(nested(&parser::unary));
    if (take("~")) return binary(op::bit_xor, minus_one, nested(&parser::unary));
    auto e = atom();
    while (take("[")) {
      const auto bound = [&] {
        return peek() == ':' || peek() == ']' ? node(form::display) : nested(&parser::choice);
      };
      auto first = peek() == ':' ? bound() : nested(&parser::choice);
      if (take(":")) {
        auto last = bound();
        e = node(form::slice, std::move(e), std::move(first), std::move(last),
                 take(":") ? bound() : node(form::display));
      } else {
        e = node(form::subscript, std::move(e), std::move(first));
      }
      expect("]");
    }
    return take("**") ? binary(op::power, std::move(e), nested(&parser::unary)) : std::move(e);
  }

  static expression called(const std::string& function, expression arguments) {
    arguments.kind = form::call;
    arguments.constant = {function};
    return arguments;
  }

  expression atom() {
    const char c = peek();
    if (is_digit(c) || (c == '.' && is_digit(text_[at_ + 1]))) return {.constant = number()};
    if (c == '\'' || c == '"') return {.constant = {quoted(c)}};
    if (take("True")) return {.constant = {true}};
    if (take("False")) return {.constant = {false}};
    if (take("[")) return items("]", true);
    if (take("{")) return called("set", node(form::display, items("}", true)));
    if (take("(")) return items(")", false);
    const bool real = take("math.");
    const size_t column = at_;
    const auto name = word("a value");
    if (!take("(")) return {.kind = form::variable, .constant = {name}, .slot = column};
    if (std::find(function_names().begin(), function_names().end(), name) ==
        function_names().end()) {
      at_ = column;
      fail(fmt::format("unknown function '{}'{}", name, suggestion(name, function_names())));
    }
    auto e = items(")", true);
    if (e.kind != form::display) e = node(form::display, std::move(e));
    e = called(name, std::move(e));
    return real && name == "pow" ? called("float", node(form::display, std::move(e)))
                                 : std::move(e);
  }

  std::string word(const char* what) {
    peek();
    const size_t begin = at_;
    while (in_word(text_[at_])) ++at_;
    auto name = text_.substr(begin, at_ - begin);
    const std::array keywords{"", "and", "or", "not", "if", "else", "for", "in", "is", "lambda"};
    if (std::find(keywords.begin(), keywords.end(), name) == keywords.end()) return name;
    at_ = begin;
    fail(fmt::format("{} was expected", what));
  }

  /// After an opening bracket. One item without a comma is a list only if `always_list`.
  expression items(std::string_view close, bool always_list) {
    expression e{form::display};

    while (!take(close)) {
      auto item = nested(&parser::choice);
      if (e.parts.empty() && take("for")) {
        e = nested(&parser::comprehension, std::move(item));
        expect(close);
        return e;
      }
      const bool more = take(",");
      if (!more) expect(close);
      if (!more && !always_list && e.parts.empty()) return item;
      adopt(e, std::move(item));
      if (!more) break;
    }
    return e;
  }

  /// After `for`.
  expression comprehension(expression item) {
    const auto name = word("a name");
    expect("in");
    auto e = node(form::comprehension, expression{}, either());
    e.constant = {name};

    while (take("if")) adopt(e, either());
    const bool inner = take("for");
    adopt(e, inner ? nested(&parser::comprehension, std::move(item)) : std::move(item));
    e.parts.front() = std::move(e.parts.back());
    e.parts.pop_back();
    return inner ? node(form::flatten, std::move(e)) : std::move(e);
  }

  value number() {
    const size_t begin = at_;
    const bool hex = lower_case(text_.substr(at_, 2)) == "0x";
    std::string digits;
    for (char last = 0; in_word(text_[at_]) || text_[at_] == '.' ||
                        (!hex && (last | ' ') == 'e' && (text_[at_] == '-' || text_[at_] == '+'));
         ++at_) {
      last = text_[at_];
      if (last != '_') digits += last;
    }
    int64_t whole = 0;
    const char* end = digits.data() + digits.size();
    const auto [stop, error] =
        std::from_chars(digits.data() + (hex ? 2 : 0), end, whole, hex ? 16 : 10);
    if (stop == end && error == std::errc() && (hex || digits[0] != '0' || whole == 0))
      return {whole};
    if (const auto real = to_number(digits); real && stop != end && !hex) return {*real};
    at_ = begin;
    fail(error == std::errc::result_out_of_range && stop == end
             ? "integer overflow: a number needs more than 64 bits"
             : "a bad number");
  }

  std::string quoted(char quote) {
    std::string result;
    for (++at_; text_[at_] != quote; ++at_) {
      if (at_ + 1 >= text_.size()) fail("a string is not closed");
      const bool escaped = text_[at_] == '\\' && std::string_view("nt\\'\"").find(text_[at_ + 1]) !=
                                                     std::string_view::npos;
      if (text_[at_] == '\\' && !escaped) fail("only \\n, \\t, \\\\ and quotes can be escaped");
      at_ += escaped ? 1 : 0;
      result += escaped && text_[at_] == 'n'   ? '\n'
                : escaped && text_[at_] == 't' ? '\t'
                                               : text_[at_];
    }
    ++at_;
    return result;
  }

  /// Replaces each variable's column by its slot, at the end, since an item comes before its `for`.
  void resolve(expression& e) {
    if (e.kind == form::variable) {
      const auto name = e.constant.text();
      const auto found = std::find(names_.rbegin(), names_.rend(), name);
      at_ = e.slot;
      if (found == names_.rend())
        fail(fmt::format("unknown name '{}'{}", name, suggestion(name, names_)));
      e.slot = names_.rend() - found - 1;
    }
    for (size_t i = 0; i < e.parts.size(); ++i) {
      const bool binds = e.kind == form::comprehension && i != 1;
      if (binds) names_.push_back(e.constant.text());
      resolve(e.parts[i]);
      if (binds) names_.pop_back();
    }
  }

  const std::string& text_;
  std::vector<std::string> names_;

  size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

expression parse(const std::string& text, const std::vector<std::string>& names) {
  return parser(text, names).whole();
}

}  // namespace rafter::python
