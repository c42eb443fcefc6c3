#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <utility>

#include "rafter/benchmarks/regress/child.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {

replayed_input::replayed_input(const std::string& file) {
  struct stat status{};
  if (fstat(STDIN_FILENO, &status) != 0 || S_ISCHR(status.st_mode)) return;
  // Programs rewind a file, which they cannot do with a pipe.
  file_ = S_ISREG(status.st_mode) ? file : "";
  if (!file_.empty()) std::filesystem::copy_file("/dev/stdin", file_);
}

replayed_input::feed::feed(replayed_input& input) : input_(input) {
  std::array ends{-1, -1};
  if (!input.file_.empty()) {
    read_end_ = open(input.file_.c_str(), O_RDONLY | O_CLOEXEC);
  } else if (pipe(ends.data()) == 0) {
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    read_end_ = ends[0];
    write_end_ = ends[1];
  }
  if (read_end_ < 0) throw input_error("cannot pass the standard input on to the programs");
}

replayed_input::feed::~feed() {
  for (const int end : {read_end_, write_end_}) close(end);
}

pollfd replayed_input::feed::awaited() {
  if (sent_ < input_.text_.size()) return {write_end_, POLLOUT, 0};
  if (input_.ended_ && write_end_ >= 0) close(std::exchange(write_end_, -1));
  return {write_end_ < 0 ? -1 : STDIN_FILENO, POLLIN, 0};
}

void replayed_input::feed::advance() {
  auto& text = input_.text_;
  if (sent_ < text.size()) {
    const auto count = write(write_end_, text.data() + sent_, text.size() - sent_);
    if (count > 0) sent_ += count;
    return;
  }
  std::array<char, 65536> piece{};
  const auto count = read(STDIN_FILENO, piece.data(), piece.size());
  if (count > 0) text.append(piece.data(), count);
  input_.ended_ = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
  if (std::ssize(text) > GiB)
    throw input_error("over 1 GiB came through the pipe on standard input; give it as '< FILE'");
}

}  // namespace rafter
