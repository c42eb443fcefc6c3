#include "rafter/benchmarks/regress/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

/// Room for a long list of benchmarks.
constexpr size_t most_kept = 4 * MiB;

/// Above the descriptors that the child's ends are copied to, and closed in every other child.
std::array<int, 2> connected_pair(int above) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
    throw input_error(
        fmt::format("cannot open a connection to the program: {}", std::strerror(errno)));
  for (auto& end : ends) close(std::exchange(end, fcntl(end, F_DUPFD_CLOEXEC, above + 1)));
  return ends;
}

/// Returns false at the end.
bool read_some(int descriptor, std::string& to) {
  std::array<char, 16384> piece{};
  const auto count = read(descriptor, piece.data(), piece.size());
  if (count > 0) to.append(piece.data(), count);
  return count > 0 || (count < 0 && errno == EINTR);
}

}  // namespace

child::child(std::string name, process_request request, int descriptor, replayed_input* input)
    : program_(std::move(name)) {
  if (input != nullptr) request.descriptors[STDIN_FILENO] = input_.emplace(*input).descriptor();
  const auto channel = connected_pair(std::max(descriptor, STDERR_FILENO));
  const auto output = connected_pair(std::max(descriptor, STDERR_FILENO));
  channel_ = channel[0];
  output_ = output[0];
  request.descriptors.insert({{STDOUT_FILENO, output[1]}, {STDERR_FILENO, output[1]}});
  if (descriptor != no_channel) request.descriptors[descriptor] = channel[1];
  request.detached = true;
  try {
    id_ = start_process(std::move(request));
  } catch (const input_error&) {
    for (const int end : {channel[0], channel[1], output[0], output[1]}) close(end);
    throw;
  }
  for (const int end : {channel[1], output[1]}) close(end);
}

child::~child() {
  stop();
  for (const int end : {channel_, output_}) close(end);
}

void child::signal(int number) const {
  if (id_ != 0) kill(-id_, number);
}

std::string child::stop() {
  if (id_ == 0) return "";
  if (grace_seconds > 0) signal(SIGTERM);
  for (const running_clock clock; clock.seconds() < grace_seconds && !has_ended();) usleep(10'000);
  signal(SIGKILL);
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = 0;
  return describe_ending(status);
}

/// It is not collected, so that its group keeps its number until `stop`.
bool child::has_ended() const {
  siginfo_t info{};
  return id_ == 0 ||
         (waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0);
}

void child::fail(const std::string& cause) const {
  auto lines = split(
      std::string_view(printed_).substr(printed_.size() - std::min<size_t>(printed_.size(), 4096)),
      "\n");
  std::erase(lines, "");
  throw input_error(
      fmt::format("'{}' {}{}", program_, cause,
                  lines.empty() ? "" : "; it last printed: " + lines.back().substr(0, 200)));
}

template <class Done>
void child::listen(double timeout_seconds, const Done& done) {
  const running_clock clock;
  double paused = 0;
  for (bool ended = false; !done();) {
    if (interruption() != 0) throw wait_interrupted{};
    if (clock.seconds() - paused > timeout_seconds) {
      if (!has_progressed())
        fail(fmt::format("gave no answer for {:g} s while {}{}", timeout_seconds, doing,
                         hang_advice));
      paused = clock.seconds();
    }
    std::array<pollfd, 3> ends{{{channel_open_ ? channel_ : -1, POLLIN, 0},
                                {output_open_ ? output_ : -1, POLLIN, 0},
                                input_ && !ended ? input_->awaited() : pollfd{-1, 0, 0}}};
    const double began = clock.seconds();
    const int ready = poll(ends.data(), ends.size(), ended ? 0 : output_open_ ? 20 : 1);
    // A frozen container gets no signal, so only a poll that overstays tells of the pause.
    paused += std::max(0.0, clock.seconds() - began - 0.2);
    if (ready == 0 && ended) return;
    if (ready == 0) ended = has_ended();
    if (ends[1].revents != 0) output_open_ = read_some(output_, printed_);
    if (ends[0].revents != 0) channel_open_ = read_some(channel_, received_);
    if (ends[2].revents != 0 && input_) input_->advance();
    if (printed_.size() > 2 * most_kept) printed_.erase(0, most_kept);
  }
}

std::optional<std::string> child::read_line(double timeout_seconds) {
  const auto has_line = [&] {
    return received_.find('\n') != std::string::npos || std::ssize(received_) > 16 * MiB;
  };
  listen(timeout_seconds, [&] { return has_line() || !channel_open_; });
  if (!has_line()) return std::nullopt;
  auto line = received_.substr(0, received_.find('\n'));
  received_.erase(0, line.size() + 1);
  return line;
}

void child::await_end(double timeout_seconds) {
  listen(timeout_seconds, [] { return false; });
  if (const auto ending = stop(); ending != describe_ending(0)) fail(ending + " while " + doing);
}

}  // namespace rafter
