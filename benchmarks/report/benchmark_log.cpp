// The logs of McCalpin's STREAM, in C or Fortran, and the logs and CSV of BabelStream from version
// 3 on, with whatever a batch job printed around them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "rafter/benchmarks/report/inputs.hpp"
#include "rafter/benchmarks/support/sheet.hpp"

namespace rafter {
namespace {

/// In lower case, and with single spaces.
std::string words_of(const log_line& line) {
  auto words = split(replaced(lower_case(line.text), "\t", " "), " ");
  std::erase(words, "");
  return joined(words, " ");
}

bool is_stream_header(const std::string& words) {
  return words.starts_with("function ") && words.find("rate") != std::string::npos &&
         words.find("min time") != std::string::npos;
}

std::vector<std::string> cells_of(const std::string& line, char separator) {
  const auto rows = sheet::cut(line, separator);
  auto cells = rows.empty() ? std::vector<std::string>{} : rows[0].cells;
  if (separator == ' ') std::erase_if(cells, [](const auto& c) { return is_one_of(c, "|(sec)"); });
  return cells;
}

/// By rafter's names, with the arrays that each counts. The last four are from before STREAM 5.
const std::map<std::string, std::pair<std::string, int>> log_kernels{
    {"copy", {"copy", 2}},       {"scale", {"scale", 2}},     {"mul", {"scale", 2}},
    {"add", {"add", 3}},         {"triad", {"triad", 3}},     {"dot", {"dot", 2}},
    {"nstream", {"nstream", 4}}, {"assignment", {"copy", 2}}, {"scaling", {"scale", 2}},
    {"summing", {"add", 3}},     {"saxpying", {"triad", 3}}};

class log_reader {
 public:
  log_reader(report_data& into, const input_file& file, const std::string& label)
      : data_(into), file_(file), platform_(into.platform_labelled(label, origin::imported)) {}

  void read() {
    for (const auto& line : log_lines(file_)) {
      line_ = line;
      words_ = words_of(line);
      take_stream_facts();
      take_babel_facts();
      if (!take_header() && !run_.header.empty()) take_row();
    }
    end_run();
    if (stream_runs_ + babel_runs_ == 0)
      file_.fail("it is from STREAM or BabelStream, but holds no results");
    for (const auto& [runs, tool] :
         {std::pair{stream_runs_, counted(stream_runs_, "run") + " of STREAM"},
          {babel_runs_, "BabelStream" + version_}}) {
      if (runs > 0)
        data_.platforms[platform_].sources.push_back(fmt::format(
            "{}: {}, which gives its best time where rafter gives a median", file_.name, tool));
    }
  }

 private:
  /// They hold until the next banner, since a sweep's script may print the banner only once.
  struct array_facts {
    int element_bytes = 8;
    double elements = 0;  ///< Of one array.
    double ranks = 1;     ///< Where the log gives one rank's size alone.
  };

  struct run {
    std::vector<std::string> header;  ///< Empty until its table begins.
    char separator = ' ';
    size_t name_column = 0, rate_column = 1;
    bool is_stream = false, states_size = false, validates = false;
    std::string failure_before, failure_after;  ///< Its table's header.
    std::vector<report_entry> rows;
  };

  std::string at_line(const std::string& text) const {
    return fmt::format("line {}: {}", line_.number, text);
  }
  [[noreturn]] void fail(const std::string& cause) const { file_.fail(at_line(cause)); }
  void leave_out(const std::string& cause) {
    data_.warnings.push_back(file_.name + ": " + at_line(cause) + ", so it is left out.");
  }
  bool has(const char* words) const { return words_.find(words) != std::string::npos; }

  double number_after(const std::string& words) const {
    const auto text = trim(std::string_view(words_).substr(words_.find(words) + words.size()));
    const auto value = to_number(text.substr(0, std::min(text.find(' '), text.find(", "))));
    if (!value || !(*value >= 1 && *value < 1e17))
      fail(fmt::format("'{}' must be followed by a whole number", words));
    return *value;
  }

  void begin_banner() {
    arrays_ = {};
    ++running_;
    after_banner_ = true;
  }

  void take_stream_facts() {
    const bool gives_type =
        has(" bytes per array element") || has(" bytes per double precision word");
    const bool gives_size =
        words_.starts_with("array size =") || words_.starts_with("total aggregate array size =");
    const bool is_banner = words_.starts_with("stream version");
    if ((is_banner || gives_type || gives_size) && !run_.header.empty()) end_run();
    if (is_banner) arrays_ = {};
    if (is_banner && has("$revision")) begin_banner();
    if (gives_type) {
      const char bytes = words_[std::max<size_t>(1, words_.find(" bytes per ")) - 1];
      if (bytes != '4' && bytes != '8') fail("an element has neither 4 nor 8 bytes");
      arrays_.element_bytes = bytes - '0';
    }
    if (gives_size) arrays_.elements = number_after("size =");
    if (words_.starts_with("number of processors =")) arrays_.ranks = number_after("processors =");
    run_.states_size |= gives_size;
    run_.validates |= has("solution validates");
    if ((has("failed validation") || has("validation failed")) && run_.failure_after.empty())
      run_.failure_after = line_.text;
  }

  void take_babel_facts() {
    const auto after = [&](const std::string& words) -> std::optional<std::string> {
      const size_t at = lower_case(line_.text).find(words);
      if (at == std::string::npos) return std::nullopt;
      return std::string(trim(line_.text.substr(at + words.size())));
    };
    if (words_.ends_with("babelstream") && split(words_, " ").size() <= 2) end_run();
    if (words_.starts_with("version:")) version_ = " " + after("version:").value_or("");
    if (const auto name = after("implementation:")) {
      implementation_ = " " + *name;
      begin_banner();
    }
    // A job script's "Timer precision: 1 us" is not BabelStream's.
    if (const auto type = after("precision:");
        type && (words_.starts_with("precision:") || is_one_of(*type, "float|double"))) {
      const bool single = is_one_of(*type, "float|single|real32|float32|f32");
      if (!single && !is_one_of(*type, "double|real64|float64|f64"))
        fail(fmt::format("the precision '{}' is neither float nor double", *type));
      arrays_.element_bytes = single ? 4 : 8;
    }
    if (const auto text = after("array size:")) {
      const auto size = read_quantity(trim(text->substr(0, text->find('('))));
      arrays_.elements =
          size && size->in.base == "B" ? size->value * size->in.scale / arrays_.element_bytes : 0;
    }
    if (const auto device = after(" device "); device && words_.starts_with("using "))
      data_.name_device(platform_, *device);
    // What --triad-only prints in place of a table.
    if (const auto rate = after("):"); rate && words_.starts_with("bandwidth (")) {
      if (begin_table({"function", line_.text.substr(0, line_.text.find(':'))}, ' ', false))
        add_row({"triad", *rate});
      run_.header.clear();
    }
  }

  bool take_header() {
    if (is_stream_header(words_)) {
      for (const std::string unit : {"MB/s", "GB/s", "MiB/s", "GiB/s"}) {
        if (has(lower_case(unit).c_str()))
          return begin_table({"function", "rate (" + unit + ")", "mean", "min", "max"}, ' ', true);
      }
      fail("the header gives the rate no unit such as MB/s");
    }
    return has("function") && std::ranges::any_of(std::string("\t;,| "), [&](char separator) {
             return begin_table(cells_of(line_.text, separator), separator, false);
           });
  }

  /// Returns false if `header` is none.
  bool begin_table(const std::vector<std::string>& header, char separator, bool is_stream) {
    const auto name = std::ranges::find(header, "function", lower_case);
    const auto rate = std::ranges::find_if(
        header, [](const auto& c) { return heading(c).in.base.ends_with("B/s"); });
    if (name == header.end() || rate == header.end()) return false;
    require_one_rank();
    // Without tags, what shows is that two runs began before either ended, and that both ended.
    if (!std::exchange(after_banner_, false) && running_ > 0) refuse("several processes");
    if (running_ > 0) --running_;
    // STREAM validates after its table, and BabelStream before.
    const auto failure = is_stream || run_.is_stream ? "" : std::exchange(run_.failure_after, "");
    if (!run_.header.empty() || !run_.rows.empty()) end_run();
    run_ = {header,
            separator,
            static_cast<size_t>(name - header.begin()),
            static_cast<size_t>(rate - header.begin()),
            is_stream,
            run_.states_size,
            false,
            failure};
    return true;
  }

  void take_row() {
    const size_t colon = words_.find(':');
    if (run_.is_stream && colon == std::string::npos) return;
    auto cells = cells_of(run_.is_stream ? std::string(words_).replace(colon, 1, " ") : line_.text,
                          run_.separator);
    if (cells.size() < std::max<size_t>(2, run_.name_column + 1)) return;
    const auto name = cells[run_.name_column];
    if (!log_kernels.contains(lower_case(name))) {
      if (cells.size() == run_.header.size() && read_quantity(cells[1]) &&
          read_quantity(cells.back()))
        leave_out(fmt::format("'{}' is no kernel of STREAM or BabelStream", name));
      return;
    }
    // A job script's "copy results to run1" is no row.
    if (!run_.is_stream && run_.separator == ' ' && run_.name_column == 0 && !says_none(cells[1]) &&
        cells[1].find_first_of("0123456789*") == std::string::npos)
      return;
    // A rate of twelve characters or more runs into the time after it, which has five decimals.
    if (const size_t time = cells[1].size() - 7; run_.separator == ' ' && cells[1].size() >= 19 &&
                                                 cells.size() + 1 == run_.header.size() &&
                                                 cells[1].substr(time, 2) == "0.") {
      cells.insert(cells.begin() + 2, cells[1].substr(time));
      cells[1].resize(time);
    }
    // Fortran prints stars for a number that is too wide for its column.
    if (cells[1].starts_with('*')) return leave_out(name + " has no finite rate");
    if (cells.size() < run_.header.size())
      fail(fmt::format("the row for {} has fewer cells than the header", name));
    add_row(cells);
  }

  void add_row(const std::vector<std::string>& cells) {
    require_one_rank();
    // The row's times prove its decimal mark.
    const sheet table(file_.name, {{line_.number, run_.header}, {line_.number, cells}},
                      run_.separator);
    const auto figure = [&](std::optional<size_t> column) {
      const auto q = column ? table.figure(table.rows[0], *column) : std::nullopt;
      if (q && !(q->value > 0 && q->value * q->in.scale < 1e18))
        table.fail(table.rows[0], *column, "is not a number above 0");
      return q ? q->value * q->in.scale : 0;
    };
    if (const double bytes = figure(table.column({"sizeof"})); bytes > 0) {
      if (bytes != 4 && bytes != 8) fail("sizeof is neither 4 nor 8");
      arrays_.element_bytes = static_cast<int>(bytes);
    }
    if (const double count = figure(table.column({"n elements"})); count > 0)
      arrays_.elements = count;
    const auto& [kernel, arrays] = log_kernels.at(lower_case(cells[run_.name_column]));
    // The sheet has dropped any empty column.
    const double rate = figure(std::ranges::find(table.titles, run_.header[run_.rate_column]) -
                               table.titles.begin());
    if (rate == 0) return leave_out(cells[run_.name_column] + " has no finite rate");
    const double points = rate / arrays / arrays_.element_bytes;
    // The rate and the best time tell if a run of a sweep has another size than its banner.
    if (run_.is_stream && !run_.states_size && arrays_.elements > 0) {
      const double count =
          points * read_quantity(cells[3]).value_or(quantity()).value / arrays_.ranks;
      if (count > 0 && std::abs(count / arrays_.elements - 1) > 0.1) arrays_.elements = count;
    }
    const double bytes = arrays_.elements * arrays_.ranks * arrays_.element_bytes;
    run_.rows.push_back({.platform = platform_,
                         .kernel = "stream/" + kernel,
                         .setting = {{"type", arrays_.element_bytes == 4 ? "f32" : "f64"}},
                         .variant = run_.is_stream ? "STREAM" : "BabelStream" + implementation_,
                         .rate = points,
                         .field_bytes = static_cast<int64_t>(std::clamp(bytes, 0.0, 1e18)),
                         .imported_arrays = arrays,
                         .bytes_per_second = rate,
                         .kind = origin::imported});
  }

  void end_run() {
    // BabelStream's complaint follows its last table if stderr was appended.
    const auto& failure = run_.failure_after.empty() ? run_.failure_before : run_.failure_after;
    if (!failure.empty() && !run_.rows.empty())
      data_.warnings.push_back(fmt::format("{} failed: {}", file_.name, failure));
    for (auto& e : run_.rows) {
      if (run_.is_stream && !run_.validates) e.doubts = {"not_validated"};
      if (!failure.empty()) {
        e.rate = e.imported_arrays = 0;
        e.bytes_per_second.reset();
        e.doubts = {"failed"};
      }
      data_.entries.push_back(e);
    }
    if (!run_.rows.empty()) ++(run_.is_stream ? stream_runs_ : babel_runs_);
    run_ = {};
  }

  void require_one_rank() {
    if (rank_.empty()) rank_ = line_.rank;
    if (!line_.rank.empty() && line_.rank != rank_)
      refuse(fmt::format("ranks {} and {}", rank_, line_.rank));
  }

  /// Each may have had a device to itself or a share of one, so neither the fastest nor their sum
  /// is known to be right.
  [[noreturn]] void refuse(const std::string& processes) const {
    fail(processes +
         " each printed results, and may have shared one memory; give the log of one "
         "process that had the whole device");
  }

  report_data& data_;
  const input_file& file_;
  size_t platform_;
  log_line line_;
  std::string words_;  ///< Of that line.
  std::string version_, implementation_, rank_;
  size_t stream_runs_ = 0, babel_runs_ = 0;
  size_t running_ = 0;  ///< Banners that no table has followed yet.
  bool after_banner_ = false;
  array_facts arrays_;
  run run_;
};

}  // namespace

bool looks_like_log(const input_file& file) {
  const auto text = replaced(lower_case(file.text), "_", " ");
  const auto has = [&](const char* word) { return text.find(word) != std::string::npos; };
  return (has("function") &&
          (has("min (sec)") || has("min runtime") || has("n elements") || has("bytes per sec"))) ||
         (has("babelstream") && has("implementation:")) ||
         std::ranges::any_of(log_lines(file), [](const log_line& line) {
           return is_stream_header(words_of(line)) || words_of(line).starts_with("stream version");
         });
}

void add_log(report_data& into, const input_file& file, const std::string& label) {
  log_reader(into, file, label).read();
}

}  // namespace rafter
