// Undoes what a launcher or a terminal does to a program's output.
#include <algorithm>

#include "rafter/benchmarks/report/inputs.hpp"

namespace rafter {
namespace {

/// Without the colours that grep leaves, and the no-break spaces of a log pasted from a page.
std::string plain_text(std::string_view line) {
  std::string text;
  for (size_t at = line.find("\x1b["); at != std::string_view::npos; at = line.find("\x1b[")) {
    text += line.substr(0, at);
    line.remove_prefix(std::min(line.find_first_not_of("0123456789;", at + 2), line.size() - 1) +
                       1);
  }
  return std::string(trim(replaced(text.append(line), "\u00a0", " ")));
}

/// Open MPI's tag may follow a date, and may hold a host: "[job,rank][host:pid]<stdout>:".
bool remove_stream_tag(log_line& line) {
  const auto lower = lower_case(line.text);
  const size_t stream = std::min(lower.find("<stdout>:"), lower.find("<stderr>:"));
  if (stream == std::string::npos) return false;
  const auto tag = line.text.substr(0, lower.find(':', stream) + 1);
  if (const size_t close = tag.find(']'); close != std::string::npos) {
    const size_t first = tag.find_last_of("[,", close) + 1;
    line.rank = tag.substr(first, close - first);
  }
  // A line that was written in pieces has the tag before each.
  line.text = replaced(line.text, tag, "");
  return true;
}

/// That of MPICH and Intel MPI, "[0]", or of srun, "0:".
void remove_rank_tag(log_line& line) {
  const auto& text = line.text;
  const size_t first = text.starts_with('[') ? 1 : 0;
  const size_t end = text.find_first_not_of("0123456789", first);
  if (end == first || end == std::string::npos || text[end] != (first == 1 ? ']' : ':')) return;
  // "12:30" is a time of day.
  if (text[end + 1] >= '0' && text[end + 1] <= '9') return;
  line.rank = text.substr(first, end - first);
  // srun pads a rank to the width of the highest.
  line.rank.erase(0, std::min(line.rank.find_first_not_of('0'), line.rank.size() - 1));
  line.text.erase(0, end + 1);
}

}  // namespace

std::vector<log_line> log_lines(const input_file& file) {
  std::vector<log_line> lines;
  for (const auto& text :
       split(file.text, file.text.find('\n') == std::string::npos ? "\r" : "\n")) {
    auto& line = lines.emplace_back(log_line{lines.size() + 1, "", plain_text(text)});
    if (!remove_stream_tag(line)) remove_rank_tag(line);
    line.text = std::string(trim(line.text));
  }
  return lines;
}

}  // namespace rafter
