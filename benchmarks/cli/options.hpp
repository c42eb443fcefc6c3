#pragma once

#include "rafter/benchmarks/cli/command.hpp"
#include "rafter/benchmarks/core/tuning_file.hpp"
#include "rafter/benchmarks/measure/measure.hpp"
#include "rafter/benchmarks/select/selection.hpp"
#include "rafter/benchmarks/support/output.hpp"
#include "rafter/benchmarks/support/units.hpp"

// Options that several commands share. Each keeps a reference to what it fills in.
namespace rafter {

enum class output_format { table, json, csv };

struct measure_settings : measure_options {
  std::optional<std::string> machine;  ///< What --machine names.
  std::vector<tuned_case> tuned;
};

/// The place of `text`, in any letter case, among `choices`. Throws input_error.
size_t one_of(const std::string& text, const std::string& what,
              const std::vector<std::string>& choices);

void print(const invocation& call, const output& answer, output_format format);
/// Throws input_error if one of `others`, which `mode` would ignore, was given.
void refuse_with(const std::string& mode, const invocation& call,
                 const std::vector<std::string>& others);

// What an option may do with its value.
template <class Text>
auto stored_in(Text& to) {
  return [&to](const std::string& text) { to = text; };
}
inline auto appended_to(std::vector<std::string>& to) {
  return [&to](const std::string& text) { to.push_back(text); };
}
inline auto sets_true(bool& flag) {
  return [&flag](const std::string& /*nothing*/) { flag = true; };
}

template <class Integer>
option integer_option(const char* name, const char* help, Integer& to, int64_t least,
                      int64_t most) {
  return {name, "N", help,
          [=, &to](const std::string& text) { to = parse_integer(text, name, least, most); }};
}

void add_format_option(command& to, output_format& format);
void add_selection_options(command& to, selection& chosen);
void add_threads_option(command& to, start_options& start);
/// A selection's --threads starts as many as its largest value. One value alone is no axis.
void settle_threads(const invocation& call, selection& chosen, start_options& start);
/// --peak and --machine.
void add_machine_options(command& to, measure_settings& options);

/// Prints each warning once.
std::function<void(const std::string&)> warning_printer(const invocation& call);

/// Selects, and prints the notes on what was left out.
selected_cases select_cases(const invocation& call, const selection& chosen);

/// The back ends that `--backend` names in `axes`, or the default one.
std::vector<std::string> chosen_backends(const catalogue& from, const axis_options& axes);

}  // namespace rafter
