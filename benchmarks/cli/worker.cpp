#include "rafter/benchmarks/regress/worker.hpp"

#include <memory>

#include "rafter/benchmarks/cli/options.hpp"
#include "rafter/benchmarks/support/error.hpp"

namespace rafter {

command worker_command() {
  const auto start = std::make_shared<start_options>();
  const auto files = std::make_shared<selection>();
  command c{"worker",
            "",
            "  Only 'rafter gate' starts it.",
            {{"--protocol", "N", "Version of the protocol",
              [](const std::string& version) {
                if (version != worker_protocol)
                  throw input_error("this rafter is too old for protocol " + version);
              }},
             {"--patterns", "FILE", "Spatter's JSON", appended_to(files->pattern_files)},
             {"--matrix", "FILE", "A matrix for spmv", appended_to(files->matrix_files)}},
            [start, files](const invocation& call) {
              start->kokkos_flags = call.kokkos_flags;
              start->warn = warning_printer(call);
              serve(call.kernels, *start, *files);
              return fine;
            }};
  add_threads_option(c, *start);
  return c;
}

}  // namespace rafter
