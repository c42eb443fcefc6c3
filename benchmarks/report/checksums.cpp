#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "rafter/benchmarks/host/process.hpp"
#include "rafter/benchmarks/report/inputs.hpp"
#include "rafter/benchmarks/support/error.hpp"

namespace rafter {

void add_checksums(report_data& all) {
  std::vector<input_record*> files;
  process_request request{{"sha256sum", "--"}};
  for (auto& file : all.files) {
    // A pipe can be read only once.
    if (!std::filesystem::is_regular_file(file.path)) continue;
    files.push_back(&file);
    request.words.push_back(std::filesystem::canonical(file.path));
  }
  if (files.empty()) return;
  try {
    const temporary_folder folder;
    const auto path = folder.path() + "/sums";
    const int sums = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    request.descriptors[STDOUT_FILENO] = sums;
    int status = 1;
    waitpid(start_process(request), &status, 0);
    close(sums);
    if (status != 0) throw input_error("sha256sum " + describe_ending(status));
    std::ifstream lines(path);
    for (auto* file : files) {
      std::string line;
      std::getline(lines, line);
      // A backslash first says that the name has escapes.
      file->sha256 = line.substr(line.starts_with('\\') ? 1 : 0, 64);
    }
  } catch (const input_error& failure) {
    all.warnings.push_back(std::string("The files have no checksums: ") + failure.what());
  }
}

}  // namespace rafter
