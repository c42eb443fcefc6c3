#include <memory>

#include "rafter/cli/measuring.hpp"
#include "rafter/cli/options.hpp"
#include "rafter/report/csv.hpp"
#include "rafter/report/platform_text.hpp"
#include "rafter/results/result_json.hpp"

namespace rafter {
namespace {

struct machine_settings {
  axis_options axes{{"backend", "all"}};
  measure_options measuring;
  output_format format = output_format::table;
};

int show(const invocation& call, machine_settings& settings) {
  settings.measuring.backends = chosen_backends(call.kernels, settings.axes);
  const auto result = measure_with_progress(call, {}, settings.measuring);
  call.out << (settings.format == output_format::json  ? to_json(result)
               : settings.format == output_format::csv ? roofs_csv(result)
                                                       : machine_text(result));
  return conclude(call, result);
}

}  // namespace

command machine_command() {
  const auto settings = std::make_shared<machine_settings>();
  command c{"machine",
            "Show the topology, the back ends and their measured roofs",
            "  rafter machine\n  rafter machine --threads 1 --format json",
            {},
            [settings](const invocation& call) { return show(call, *settings); }};
  c.options.push_back(
      {"--backend", "LIST", "Back ends to measure (default: all)",
       [settings](const std::string& names) { settings->axes["backend"] = names; }});
  add_format_option(c, settings->format);
  add_machine_options(c, settings->measuring);
  return c;
}

}  // namespace rafter
