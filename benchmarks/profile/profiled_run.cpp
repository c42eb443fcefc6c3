#include "rafter/benchmarks/profile/profiled_run.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <utility>

#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/host/system.hpp"
#include "rafter/benchmarks/host/tool_library.hpp"
#include "rafter/benchmarks/profile/preload/timing_record.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/sheet.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

namespace fs = std::filesystem;

variables profiling_environment(const fs::path& library, const std::string& folder) {
  auto all = loading_tool(library);
  all[tool::folder_variable] = folder;
  all[tool::timing_variable] = std::nullopt;
  return all;
}

/// Returns how the program ended, unless well.
std::string run_to_end(const profile_request& request, const std::string& folder) {
  process_request process{request.command, profiling_environment(request.library, folder)};
  if (request.all_bytes) process.environment[tool::all_bytes_variable] = "1";
  if (request.output_to_stderr) process.descriptors[STDOUT_FILENO] = STDERR_FILENO;
  const pid_t id = start_process(process);
  int status = 0;
  for (bool told = false; waitpid(id, &status, WNOHANG) == 0; usleep(20'000)) {
    // A terminal sends its interrupt to the program as well.
    const bool from_terminal = interruption() == SIGINT && tcgetpgrp(STDIN_FILENO) == getpgrp();
    if (interruption() != 0 && !from_terminal && !std::exchange(told, true))
      kill(id, interruption());
  }
  return status == 0 ? "" : describe_ending(status);
}

/// The same on every rank of one launch.
std::string job_name() {
  std::string name;
  for (const auto* variable : {"PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid", "SLURM_JOB_ID",
                               "SLURM_STEP_ID", "PALS_APID", "PMI_KVSNAME", "PMI_JOBID"}) {
    if (const char* value = std::getenv(variable)) name += std::string(value) + ' ';
  }
  return std::to_string(name.empty() ? getppid() : std::hash<std::string>()(name));
}

/// MPI belongs to the program, so the copies of rafter meet in the working folder.
profiled_run run_as_rank(const profile_request& request) {
  const auto folder = fs::absolute(".rafter-" + job_name());
  const auto marker = [&](const char* what, int rank) {
    return folder / fmt::format("{}.{}", what, rank);
  };
  const int own = tool::launcher_rank();
  std::error_code error;
  fs::create_directory(folder, error);
  if (!std::ofstream(marker("started", own)))
    throw input_error("cannot write to the working folder, where the ranks keep their records");
  profiled_run run{.is_reporter = own == 0};
  try {
    run.failure = run_to_end(request, folder);
  } catch (const input_error&) {
    fs::remove_all(folder, error);
    throw;
  }
  std::ofstream(marker("ending", own)) << run.failure;
  fs::rename(marker("ending", own), marker("ended", own), error);
  if (!run.is_reporter) return run;

  const running_clock clock;
  for (int rank = 1; rank < request.launched_processes || fs::exists(marker("started", rank));
       ++rank) {
    while (!fs::exists(marker("ended", rank)) && interruption() == 0) {
      if (clock.seconds() > 60 && !fs::exists(marker("started", rank))) {
        fs::remove_all(folder, error);
        throw input_error(
            fmt::format("rank {} left no record: all ranks must start in one shared folder", rank));
      }
      usleep(20'000);
    }
    std::string failure;
    std::getline(std::ifstream(marker("ended", rank)), failure);
    if (run.failure.empty() && !failure.empty())
      run.failure = fmt::format("{} on rank {}", failure, rank);
  }
  run.ranks = read_records(folder);
  fs::remove_all(folder, error);
  return run;
}

}  // namespace

profiled_run run_profiled(const profile_request& request) {
  if (request.launched_processes != 1) return run_as_rank(request);
  // Ranks on other hosts share the working folder, but not the temporary one.
  const bool launches = is_one_of(split(fs::path(request.command[0]).filename().string(), ".")[0],
                                  "mpirun|mpiexec|srun|aprun|jsrun|flux");
  const temporary_folder folder(launches && access(".", W_OK) == 0 ? "." : "");
  const auto failure = run_to_end(request, folder.path());
  return {read_records(folder.path()), failure};
}

}  // namespace rafter
