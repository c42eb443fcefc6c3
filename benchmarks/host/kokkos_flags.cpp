#include "rafter/benchmarks/host/kokkos_flags.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <climits>
#include <cstdio>
#include <cstdlib>

#include "rafter/benchmarks/host/process.hpp"
#include "rafter/benchmarks/host/topology.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

void require_one_of(const std::string& value, const std::string& what,
                    const std::vector<std::string>& choices) {
  if (std::find(choices.begin(), choices.end(), value) == choices.end()) {
    throw input_error(
        fmt::format("{} must be one of {}, not '{}'", what, fmt::join(choices, ", "), value));
  }
}

constexpr std::array kokkos_settings{"num-threads",         "device-id",     "map-device-id-by",
                                     "tools-libs",          "tools-args",    "disable-warnings",
                                     "print-configuration", "tune-internals"};

/// `name` is the flag or the variable that gave the value.
void check_setting(const std::string& setting, const std::string& value, const std::string& name,
                   int gpus) {
  if (setting == "num-threads") {
    parse_integer(value, name, 1, max_threads);
  } else if (setting == "device-id") {
    parse_integer(value, name, 0, std::max(0, gpus - 1));
  } else if (setting == "map-device-id-by") {
    require_one_of(value, name, {"mpi_rank", "random"});
  } else if (setting == "tools-libs") {
    // It stays loaded for Kokkos, so that its initialisers run once.
    const auto library = value.substr(0, value.find(';'));
    if (!library.empty() && dlopen(library.c_str(), RTLD_NOW | RTLD_GLOBAL) == nullptr)
      throw input_error(fmt::format("{} cannot be loaded: {}", name, dlerror()));
  } else if (setting != "tools-args") {
    require_one_of(lower_case(value), name, {"true", "false", "yes", "no", "1", "0"});
  }
}

void check_flag(const std::string& flag, int gpus) {
  const std::string prefix = "--kokkos-";
  const auto equals = flag.find('=');
  const auto name = flag.substr(0, equals);
  const auto value = equals == std::string::npos ? "" : flag.substr(equals + 1);
  std::vector<std::string> known;
  known.reserve(kokkos_settings.size());
  for (const auto* setting : kokkos_settings) known.push_back(prefix + setting);
  require_one_of(name, "a Kokkos flag", known);
  const auto setting = name.substr(prefix.size());
  if (setting.starts_with("tools-") && value.empty())
    throw input_error(name + " needs a value after '='");
  const bool is_switch = setting == "disable-warnings" || setting == "print-configuration" ||
                         setting == "tune-internals";
  if (!is_switch || equals != std::string::npos) check_setting(setting, value, name, gpus);
}

void check_variables(int gpus) {
  for (const std::string setting : kokkos_settings) {
    std::string name = "KOKKOS_";
    for (const char c : setting) name += c == '-' ? '_' : static_cast<char>(std::toupper(c));
    // A job may choose a GPU for its other programs.
    const int choices = gpus > 0 ? gpus : INT_MAX;
    if (const char* value = std::getenv(name.c_str())) check_setting(setting, value, name, choices);
  }
  if (const char* older = std::getenv("KOKKOS_PROFILE_LIBRARY")) {
    check_setting("tools-libs", older, "KOKKOS_PROFILE_LIBRARY", gpus);
    if (std::getenv("KOKKOS_TOOLS_LIBS") != nullptr && variable_text("KOKKOS_TOOLS_LIBS") != older)
      throw input_error("KOKKOS_PROFILE_LIBRARY and KOKKOS_TOOLS_LIBS differ; unset the first");
  }
  if (const char* list = std::getenv("KOKKOS_VISIBLE_DEVICES"); list != nullptr && gpus > 0) {
    for (const auto& id : split(list, ","))
      parse_integer(id, "KOKKOS_VISIBLE_DEVICES", 0, gpus - 1);
  }
  // The OpenMP runtime would go on without binding, and rafter would leave the binding to it.
  if (const auto list = lower_case(variable_text("OMP_PROC_BIND")); !list.empty()) {
    for (const auto& policy : split(list, ","))
      require_one_of(policy, "OMP_PROC_BIND",
                     {"true", "false", "spread", "close", "primary", "master"});
  }
}

/// GCC's OpenMP runtime exits with 1 if it cannot create a thread, which would pass for a finding.
int start_or_refuse(const thread_supply& supply, int threads) {
  static bool starting = false;
  std::atexit([] {
    if (!starting) return;
    std::fputs("rafter: the threads cannot start; lower --threads or OMP_STACKSIZE\n", stderr);
    std::_Exit(2);
  });
  starting = true;
  const int started = supply.start_team(threads);
  starting = false;
  return started;
}

/// Kokkos deals out work to as many threads as it asked for, whether or not they exist.
int settle_threads(const start_options& options, const thread_supply& supply) {
  const int asked = asked_threads(options, supply.usual);
  const int threads = start_or_refuse(supply, std::min(asked, max_threads));
  if (threads < asked) {
    options.warn(
        fmt::format("only {} of {} threads will run, since {}", threads, asked,
                    threads == max_threads
                        ? "Kokkos's OpenMP back end holds no more"
                        : "OpenMP starts no more; see OMP_THREAD_LIMIT and OMP_MAX_ACTIVE_LEVELS"));
  }
  return threads;
}

}  // namespace

int asked_threads(const start_options& options, int usual) {
  for (auto flag = options.kokkos_flags.rbegin(); flag != options.kokkos_flags.rend(); ++flag) {
    if (flag->starts_with("--kokkos-num-threads="))
      return parse_integer(split(*flag, "=")[1], "--kokkos-num-threads", 1, max_threads);
  }
  if (options.threads) return *options.threads;
  for (const char* name : {"KOKKOS_NUM_THREADS", "OMP_NUM_THREADS"}) {
    // The rest of a list is for nested teams.
    if (!variable_text(name).empty())
      return parse_integer(split(variable_text(name), ",")[0], name, 1, max_threads);
  }
  return default_threads(options.node_ranks).value_or(usual);
}

std::vector<std::string> kokkos_arguments(const start_options& options, int gpus,
                                          const thread_supply& supply) {
  check_variables(gpus);
  // Kokkos would advise OMP_PROC_BIND, but rafter binds the threads itself. Later flags win.
  std::vector<std::string> words{"rafter", "--kokkos-disable-warnings"};
  const auto picks = [](const std::string& flag) {
    return flag.find("device-id") != std::string::npos;
  };
  const bool picked =
      std::any_of(options.kokkos_flags.begin(), options.kokkos_flags.end(), picks) ||
      std::getenv("KOKKOS_DEVICE_ID") != nullptr ||
      std::getenv("KOKKOS_MAP_DEVICE_ID_BY") != nullptr ||
      std::getenv("KOKKOS_VISIBLE_DEVICES") != nullptr;
  if (gpus > 0 && options.node_ranks > 1 && !picked)
    words.push_back(fmt::format("--kokkos-device-id={}", options.node_rank % gpus));
  for (const auto& flag : options.kokkos_flags) {
    check_flag(flag, gpus);
    words.push_back(flag);
  }
  words.push_back(fmt::format("--kokkos-num-threads={}", settle_threads(options, supply)));
  return words;
}

}  // namespace rafter
