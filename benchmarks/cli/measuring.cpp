#include "rafter/benchmarks/cli/measuring.hpp"

#include <algorithm>

#include "rafter/benchmarks/cli/progress.hpp"
#include "rafter/benchmarks/core/machine_file.hpp"
#include "rafter/benchmarks/core/result.hpp"
#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/host/startup.hpp"
#include "rafter/benchmarks/tune/tuner.hpp"

namespace rafter {

run_result measure_with_progress(const invocation& call, const std::vector<benchmark_case>& cases,
                                 measure_settings options) {
  call.world.together([&] {
    if (options.machine) options.sheet = read_machine_peak(*options.machine);
  });
  std::optional<progress> bar(std::in_place, call.err, cases.size());
  options.progress = [&](size_t done, const std::string& next) { bar->show(done, next); };
  options.start.kokkos_flags = call.kokkos_flags;
  options.start.warn = warning_printer(call);
  options.retune = [&](const benchmark_case& c, const platform& on, problem& task) {
    return apply_winner(options.tuned, options.tuned_from, options.start.warn, c, on, task);
  };
  catch_interrupts();
  auto result = measure(call.kernels, cases, options, call.world);
  bar.reset();
  result.executable = call.program;
  if (std::ranges::any_of(result.platforms, was_busy)) options.start.warn(label_meaning("busy"));
  return result;
}

std::vector<output_file> output_files(const invocation& call,
                                      const std::vector<std::string>& names) {
  std::vector<output_file> files;
  call.world.together([&] {
    if (call.world.rank() == 0) files = std::vector<output_file>(names.begin(), names.end());
  });
  return files;
}

option out_option(std::vector<std::string>& names) {
  return {"--out", "FILE", "Also save the results: as JSON, or as CSV if FILE ends in .csv",
          appended_to(names)};
}

bool is_csv(const output_file& file) { return lower_case(file.name()).ends_with(".csv"); }

option plot_option(const std::string& help, std::vector<std::string>& names) {
  return {"--plot", "FILE", help + ", as .svg, .pdf or .png",
          [&names](const std::string& name) { format_of_picture(names.emplace_back(name)); }};
}

void save_figure(const output_file& file, const chart& figure) {
  const original_cpus unbound;
  file.write(draw(figure, format_of_picture(file.name())));
}

int conclude(const invocation& call, const run_result& result) {
  const auto has_failed = [](const case_result& c) { return c.error.has_value(); };
  const auto failed = std::ranges::count_if(result.cases, has_failed);
  if (const auto first = std::ranges::find_if(result.cases, has_failed); failed > 0) {
    call.err << "rafter: " << failed << " of " << result.cases.size() << " cases failed; "
             << first->name << ": " << printable(first->error.value_or("")) << '\n';
  }
  if (result.partial) {
    call.err << "rafter: interrupted after " << result.cases.size() << " cases\n";
    return killed_by_signal + interruption();
  }
  return failed > 0 ? finding : fine;
}

}  // namespace rafter
