// BabelStream's logs and CSV, from version 3 on, with whatever a batch job printed around them.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "rafter/benchmarks/report/job_log.hpp"
#include "rafter/benchmarks/report/study.hpp"
#include "rafter/benchmarks/support/sheet.hpp"

namespace rafter {
namespace {

/// Its kernels by rafter's names, with the arrays that each counts.
const std::map<std::string, std::pair<std::string, int>> babel_kernels{
    {"copy", {"copy", 2}},   {"mul", {"scale", 2}}, {"add", {"add", 3}},
    {"triad", {"triad", 3}}, {"dot", {"dot", 2}},   {"nstream", {"nstream", 4}}};

std::vector<std::string> cells_of(const std::string& line, char separator) {
  const auto rows = sheet::cut(line, separator);
  auto cells = rows.empty() ? std::vector<std::string>{} : rows[0].cells;
  if (separator == ' ') std::erase_if(cells, [](const auto& c) { return is_one_of(c, "|(sec)"); });
  return cells;
}

class babel_reader {
 public:
  babel_reader(study& into, const input_file& file, const std::string& label)
      : study_(into), file_(file), platform_(into.platform_labelled(label, origin::imported)) {}

  void read() {
    const size_t before = study_.entries.size();
    for (const auto& line : log_lines(file_)) {
      line_ = line.number;
      const size_t rows = rows_.size();
      take_facts(line.text);
      take_table(line);
      if (rows_.size() > rows) processes_.saw_result(line);
    }
    end_run();
    if (study_.entries.size() == before) file_.fail("it is from BabelStream, but holds no results");
    study_.platforms[platform_].sources.push_back(
        fmt::format("{}: BabelStream{}, which gives its best time where rafter gives a median",
                    file_.name, version_));
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    file_.fail(fmt::format("line {}: {}", line_, cause));
  }

  void take_facts(const std::string& line) {
    const auto lower = lower_case(line);
    const auto after = [&](const std::string& words) -> std::optional<std::string> {
      const size_t at = lower.find(words);
      if (at == std::string::npos) return std::nullopt;
      return std::string(trim(line.substr(at + words.size())));
    };
    if (lower.ends_with("babelstream") && split(lower, " ").size() <= 2) end_run();
    if (lower.starts_with("version:")) version_ = " " + after("version:").value_or("");
    if (const auto name = after("implementation:")) {
      implementation_ = " " + *name;
      processes_.saw_banner();
    }
    // A job script's "Timer precision: 1 us" is not BabelStream's.
    if (const auto type = after("precision:");
        type && (trim(lower).starts_with("precision:") || is_one_of(*type, "float|double"))) {
      const bool single = is_one_of(*type, "float|single|real32|float32|f32");
      if (!single && !is_one_of(*type, "double|real64|float64|f64"))
        fail(fmt::format("the precision '{}' is neither float nor double", *type));
      element_bytes_ = single ? 4 : 8;
    }
    if (const auto text = after("array size:")) {
      const auto size = read_quantity(trim(text->substr(0, text->find('('))));
      array_bytes_ = size && size->in.base == "B" ? size->value * size->in.scale : 0;
    }
    if (const auto device = after(" device "); device && lower.starts_with("using "))
      study_.name_device(platform_, *device);
    if (after("validation failed") || after("failed validation")) failure_ = line;
    // What --triad-only prints in place of a table.
    if (const auto rate = after("):"); rate && lower.starts_with("bandwidth ("))
      add(sheet(file_.name,
                {{line_, {"function", line.substr(0, line.find(':'))}}, {line_, {"triad", *rate}}},
                ' '));
  }

  void take_table(const log_line& whole) {
    const auto& line = whole.text;
    for (const char separator : {'\t', ';', ',', '|', ' '}) {
      const auto cells = cells_of(line, separator);
      const auto function = std::find_if(cells.begin(), cells.end(),
                                         [](const auto& c) { return is_one_of(c, "function"); });
      // McCalpin's STREAM has "Min time" in its header.
      if (function == cells.end() || lower_case(line).find("min time") != std::string::npos ||
          !rate_column({cells.begin(), cells.end()}))
        continue;
      processes_.saw_header(whole);
      // Without banners between the tables, a complaint belongs to the one that follows it.
      const auto coming = std::exchange(failure_, "");
      end_run();
      table_failure_ = coming;
      header_ = cells;
      separator_ = separator;
      function_ = function - cells.begin();
      return;
    }
    auto cells = cells_of(line, separator_);
    if (header_.empty() || cells.size() < std::max<size_t>(2, function_ + 1) ||
        line.find_first_of("0123456789") == std::string::npos)
      return;
    if (!babel_kernels.contains(lower_case(cells[function_]))) {
      if (cells.size() == header_.size() && read_quantity(cells[1]) && read_quantity(cells.back()))
        study_.warnings.push_back(
            fmt::format("{}: line {}: '{}' is no kernel of BabelStream, so it is left out.",
                        file_.name, line_, cells[function_]));
      return;
    }
    // A job script's "copy results to run1" is no row.
    if (separator_ == ' ' && function_ == 0 && !says_none(cells[1]) &&
        cells[1].find_first_of("0123456789*") == std::string::npos)
      return;
    // A rate of twelve characters or more runs into the time after it, which has five decimals.
    if (const size_t time = cells[1].size() - 7; separator_ == ' ' && cells[1].size() >= 19 &&
                                                 cells.size() + 1 == header_.size() &&
                                                 cells[1].substr(time, 2) == "0.") {
      cells.insert(cells.begin() + 2, cells[1].substr(time));
      cells[1].resize(time);
    }
    if (cells.size() < header_.size())
      fail(fmt::format("the row for {} has fewer cells than the header", cells[function_]));
    add(sheet(file_.name, {{line_, header_}, {line_, cells}}, separator_));
  }

  static std::optional<size_t> rate_column(const std::vector<heading>& header) {
    const auto found = std::find_if(header.begin(), header.end(),
                                    [](const heading& h) { return h.in.base.ends_with("B/s"); });
    return found == header.end() ? std::nullopt : std::optional<size_t>(found - header.begin());
  }

  /// From a table of one row, whose times prove the decimal mark.
  void add(const sheet& table) {
    const auto& row = table.rows[0];
    const auto figure = [&](std::optional<size_t> column) {
      const auto q = column ? table.figure(row, *column) : std::nullopt;
      if (q && !(q->value > 0 && q->value * q->in.scale < 1e18))
        table.fail(row, *column, "is not a number above 0");
      return q ? q->value * q->in.scale : 0;
    };
    if (const double bytes = figure(table.column({"sizeof"})); bytes > 0) {
      if (bytes != 4 && bytes != 8) fail("sizeof is neither 4 nor 8");
      element_bytes_ = static_cast<int>(bytes);
    }
    if (const double elements = figure(table.column({"n elements"})); elements > 0)
      array_bytes_ = elements * element_bytes_;
    const auto& function = row.cells[table.column({"function"}).value_or(0)];
    const auto& [kernel, arrays] = babel_kernels.at(lower_case(function));
    const double rate = figure(rate_column(table.header));
    if (rate == 0) {
      study_.warnings.push_back(fmt::format(
          "{}: line {}: {} has no finite rate, so it is left out.", file_.name, line_, function));
      return;
    }
    rows_.push_back({.platform = platform_,
                     .kernel = "stream/" + kernel,
                     .setting = {{"type", element_bytes_ == 4 ? "f32" : "f64"}},
                     .variant = "BabelStream" + implementation_,
                     .rate = rate / arrays / element_bytes_,
                     .field_bytes = static_cast<int64_t>(std::clamp(array_bytes_, 0.0, 1e18)),
                     .imported_arrays = arrays,
                     .bytes_per_second = rate,
                     .kind = origin::imported});
  }

  void end_run() {
    // A complaint after the table is stderr, appended.
    if (failure_.empty()) failure_ = table_failure_;
    if (!failure_.empty() && !rows_.empty())
      study_.warnings.push_back(fmt::format("{} failed: {}", file_.name, failure_));
    for (const auto& e : rows_) {
      study_.entries.push_back(failure_.empty() ? e
                                                : study_entry{.platform = e.platform,
                                                              .kernel = e.kernel,
                                                              .setting = e.setting,
                                                              .variant = e.variant,
                                                              .field_bytes = e.field_bytes,
                                                              .doubts = {"failed"},
                                                              .kind = origin::imported});
    }
    rows_.clear();
    failure_.clear();
    table_failure_.clear();
  }

  study& study_;
  const input_file& file_;
  size_t platform_;
  size_t line_ = 0;
  std::string version_, implementation_;
  std::string table_failure_;  ///< A complaint before the table at hand,
  std::string failure_;        ///< and one since.
  int element_bytes_ = 8;
  double array_bytes_ = 0;
  std::vector<std::string> header_;
  char separator_ = ' ';
  size_t function_ = 0;  ///< The column that names the kernel.
  std::vector<study_entry> rows_;
  one_process_check processes_{file_};
};

}  // namespace

bool looks_like_babelstream(const input_file& file) {
  auto text = lower_case(file.text);
  std::replace(text.begin(), text.end(), '_', ' ');
  const auto has = [&](const char* word) { return text.find(word) != std::string::npos; };
  return (has("function") &&
          (has("min (sec)") || has("min runtime") || has("n elements") || has("bytes per sec"))) ||
         (has("babelstream") && has("implementation:"));
}

void add_babelstream(study& into, const input_file& file, const std::string& label) {
  babel_reader(into, file, label).read();
}

}  // namespace rafter
