// McCalpin's STREAM, in C or Fortran, with whatever a batch job printed around it.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rafter/benchmarks/report/job_log.hpp"
#include "rafter/benchmarks/report/study.hpp"
#include "rafter/benchmarks/support/sheet.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

/// By rafter's names, with the arrays that each counts. The longer ones are from before version 5.
const std::map<std::string, std::pair<std::string, int>> stream_kernels{
    {"copy", {"copy", 2}},   {"scale", {"scale", 2}},     {"add", {"add", 3}},
    {"triad", {"triad", 3}}, {"assignment", {"copy", 2}}, {"scaling", {"scale", 2}},
    {"summing", {"add", 3}}, {"saxpying", {"triad", 3}}};

/// In lower case, and with single spaces.
std::vector<log_line> plain_lines(const input_file& file) {
  auto lines = log_lines(file);
  for (auto& line : lines) {
    auto words = split(replaced(lower_case(line.text), "\t", " "), " ");
    std::erase(words, "");
    line.text = joined(words, " ");
  }
  return lines;
}

bool is_stream_header(const std::string& line) {
  return line.starts_with("function ") && line.find("rate") != std::string::npos &&
         line.find("min time") != std::string::npos;
}

class stream_reader {
 public:
  stream_reader(study& into, const input_file& file, const std::string& label)
      : study_(into), file_(file), platform_(into.platform_labelled(label, origin::imported)) {}

  void read() {
    for (const auto& line : plain_lines(file_)) {
      line_ = line.number;
      if (line.text.starts_with("stream version $revision")) processes_.saw_banner();
      if (is_stream_header(line.text)) processes_.saw_header(line);
      take_facts(line.text);
      take_row(line);
    }
    end_run();
    if (runs_ == 0) file_.fail("it is from STREAM, but holds no results");
    study_.platforms[platform_].sources.push_back(
        fmt::format("{}: {} of STREAM, which gives its best time where rafter gives a median",
                    file_.name, counted(runs_, "run")));
  }

 private:
  /// They hold until the next banner, since a sweep's script may print the banner only once.
  struct array_facts {
    int element_bytes = 8;
    double elements = 0;  ///< Of one array, on all ranks together.
    double ranks = 1;     ///< Where the log gives one rank's size alone.
  };

  struct run {
    bool states_size = false;
    std::string unit;  ///< Set by the table's header.
    std::vector<study_entry> rows;
    bool validates = false;
    std::string failure;
  };

  [[noreturn]] void fail(const std::string& cause) const {
    file_.fail(fmt::format("line {}: {}", line_, cause));
  }

  double number_after(const std::string& line, const std::string& words) const {
    const auto text = trim(std::string_view(line).substr(line.find(words) + words.size()));
    const auto value = to_number(text.substr(0, std::min(text.find(' '), text.find(", "))));
    if (!value || !(*value >= 1 && *value < 1e17))
      fail(fmt::format("'{}' must be followed by a whole number", words));
    return *value;
  }

  void take_facts(const std::string& line) {
    const auto has = [&](const char* words) { return line.find(words) != std::string::npos; };
    const bool gives_type =
        has(" bytes per array element") || has(" bytes per double precision word");
    const bool gives_size =
        line.starts_with("array size =") || line.starts_with("total aggregate array size =");
    if (has("stream version") || gives_type || gives_size || is_stream_header(line)) {
      if (!run_.unit.empty()) end_run();
    }
    if (has("stream version")) arrays_ = {};
    if (gives_type) {
      const char bytes = line[std::max<size_t>(1, line.find(" bytes per ")) - 1];
      if (bytes != '4' && bytes != '8') fail("an element has neither 4 nor 8 bytes");
      arrays_.element_bytes = bytes - '0';
    }
    if (gives_size) {
      arrays_.elements = number_after(line, "size =");
      run_.states_size = true;
    }
    if (line.starts_with("number of processors ="))
      arrays_.ranks = number_after(line, "processors =");
    if (has("solution validates")) run_.validates = true;
    if (has("failed validation") && run_.failure.empty()) run_.failure = line;
    if (!is_stream_header(line)) return;
    for (const auto* unit : {"MB/s", "GB/s", "MiB/s", "GiB/s"}) {
      if (has(lower_case(unit).c_str())) run_.unit = unit;
    }
    if (run_.unit.empty()) fail("the header gives the rate no unit such as MB/s");
  }

  /// A row's rate and best time give its bytes. They tell if a run without a size has a new one.
  void check_size(double bytes_of_one_array) {
    const double elements = bytes_of_one_array / arrays_.element_bytes / arrays_.ranks;
    if (!run_.states_size && arrays_.elements > 0 && elements > 0 &&
        std::abs(elements / arrays_.elements - 1) > 0.1)
      arrays_.elements = elements;
  }

  void take_row(const log_line& whole) {
    const auto& line = whole.text;
    const size_t colon = line.find(':');
    const auto kernel = stream_kernels.find(std::string(trim(line.substr(0, colon))));
    if (run_.unit.empty() || colon == std::string::npos || kernel == stream_kernels.end()) return;
    processes_.saw_result(whole);
    const auto& [name, arrays] = kernel->second;
    const auto cells = split(trim(line.substr(colon + 1)), " ");
    // Fortran prints stars for a number that is too wide for its column.
    if (cells[0].starts_with('*') || cells[0].starts_with("inf")) {
      study_.warnings.push_back(fmt::format(
          "{}: line {}: {} has no finite rate, so it is left out.", file_.name, line_, name));
      return;
    }
    if (cells.size() != 4)
      fail(fmt::format("the row for {} must have a rate and three times", name));
    const sheet table(file_.name,
                      {{line_, {"rate (" + run_.unit + ")", "mean", "min", "max"}}, {line_, cells}},
                      ' ');
    const auto q = table.figure(table.rows[0], 0).value_or(quantity());
    const double rate = q.value * q.in.scale;
    if (!(rate > 0 && rate < 1e18)) table.fail(table.rows[0], 0, "is not a number above 0");
    check_size(rate * read_quantity(cells[2]).value_or(quantity()).value / arrays);
    run_.rows.push_back({.platform = platform_,
                         .kernel = "stream/" + name,
                         .setting = {{"type", arrays_.element_bytes == 4 ? "f32" : "f64"}},
                         .variant = "STREAM",
                         .rate = rate / arrays / arrays_.element_bytes,
                         .field_bytes = static_cast<int64_t>(std::min(
                             1e18, arrays_.elements * arrays_.ranks * arrays_.element_bytes)),
                         .imported_arrays = arrays,
                         .bytes_per_second = rate,
                         .kind = origin::imported});
  }

  void end_run() {
    if (!run_.failure.empty())
      study_.warnings.push_back(fmt::format("{} failed: {}", file_.name, run_.failure));
    for (auto e : run_.rows) {
      if (!run_.failure.empty()) {
        e.rate = e.imported_arrays = 0;
        e.bytes_per_second.reset();
        e.doubts = {"failed"};
      } else if (!run_.validates) {
        e.doubts = {"not_validated"};
      }
      study_.entries.push_back(e);
    }
    runs_ += run_.rows.empty() ? 0 : 1;
    run_ = {};
  }

  study& study_;
  const input_file& file_;
  size_t platform_;
  size_t line_ = 0;
  size_t runs_ = 0;
  array_facts arrays_;
  run run_;
  one_process_check processes_{file_};
};

}  // namespace

bool looks_like_stream_log(const input_file& file) {
  return std::ranges::any_of(plain_lines(file), [](const log_line& line) {
    return is_stream_header(line.text) || line.text.starts_with("stream version");
  });
}

void add_stream_log(study& into, const input_file& file, const std::string& label) {
  stream_reader(into, file, label).read();
}

}  // namespace rafter
