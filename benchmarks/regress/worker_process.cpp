#include "rafter/benchmarks/regress/worker_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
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

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS has no header for it.

namespace rafter {
namespace {

/// Above the descriptors that the child's ends are copied to, and closed in every other child.
std::array<int, 2> connected_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
    throw input_error(
        fmt::format("cannot open a connection to the program: {}", std::strerror(errno)));
  for (auto& end : ends)
    close(std::exchange(end, fcntl(end, F_DUPFD_CLOEXEC, worker_descriptor + 1)));
  return ends;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (auto& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// An idle worker's threads must sleep, or they would spin on the other one's cores.
std::vector<std::string> passive_environment() {
  std::vector<std::string> all{"OMP_WAIT_POLICY=passive"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const auto name = split(*entry, "=")[0];
    if (name != "OMP_WAIT_POLICY" && name != "GOMP_SPINCOUNT" && name != "KMP_BLOCKTIME")
      all.emplace_back(*entry);
  }
  return all;
}

/// Returns false at the end.
bool read_some(int descriptor, std::string& to) {
  std::array<char, 4096> piece{};
  const auto count = read(descriptor, piece.data(), piece.size());
  if (count > 0) to.append(piece.data(), count);
  return count > 0 || (count < 0 && errno == EINTR);
}

}  // namespace

worker_process::worker_process(std::string program, const std::vector<std::string>& arguments)
    : program_(std::move(program)) {
  std::vector<std::string> words{program_, "worker", "--protocol", worker_protocol};
  words.insert(words.end(), arguments.begin(), arguments.end());
  auto environment = passive_environment();
  const auto channel = connected_pair();
  const auto output = connected_pair();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output[1], STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, channel[1], worker_descriptor);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  // A file in this folder is meant before one on the path.
  const auto spawn = access(program_.c_str(), F_OK) == 0 ? posix_spawn : posix_spawnp;
  const int error = spawn(&id_, program_.c_str(), &actions, &attributes, pointers_to(words).data(),
                          pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  for (const int end : {channel[1], output[1]}) close(end);
  channel_ = channel[0];
  output_ = output[0];
  if (error != 0) {
    for (const int end : {channel_, output_}) close(end);
    fail(fmt::format("cannot start: {}", std::strerror(error)));
  }
}

worker_process::~worker_process() {
  stop();
  for (const int end : {channel_, output_}) close(end);
}

std::string worker_process::stop() {
  if (id_ == 0) return "";
  kill(-id_, SIGKILL);
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = 0;
  return WIFSIGNALED(status) ? fmt::format("crashed ({})", strsignal(WTERMSIG(status)))
                             : fmt::format("ended with status {}", WEXITSTATUS(status));
}

std::vector<std::string> worker_process::warnings() const {
  const std::string mark = "rafter: warning: ";
  std::vector<std::string> found;
  for (const auto& line : split(printed_, "\n")) {
    if (line.starts_with(mark)) found.push_back(line.substr(mark.size()));
  }
  return found;
}

void worker_process::fail(const std::string& cause) const {
  auto lines = split(printed_, "\n");
  std::erase(lines, "");
  throw input_error(
      fmt::format("'{}' {}{}", program_, cause,
                  lines.empty() ? "" : "; it last printed: " + lines.back().substr(0, 200)));
}

message worker_process::receive(double patience_seconds) {
  const std::string doubt =
      greeted_ ? "" : ", so it is not rafter, or too old to support 'rafter gate'";
  const running_clock clock;
  double paused = 0;
  std::string line;
  std::array<pollfd, 2> ends{{{channel_, POLLIN, 0}, {output_, POLLIN, 0}}};
  while (line.find('\n') == std::string::npos && std::ssize(line) < 16 * MiB) {
    if (interruption() != 0) return {};
    if (clock.seconds() - paused > patience_seconds)
      fail(fmt::format("gave no answer for {:g} s while {}{}", patience_seconds, doing_,
                       greeted_ ? "; if it is only slow, raise --timeout" : doubt));
    const double began = clock.seconds();
    const int ready = poll(ends.data(), ends.size(), 100);
    // A frozen container gets no signal, so only a poll that overstays tells of the pause.
    paused += std::max(0.0, clock.seconds() - began - 0.2);
    if (ready <= 0) continue;
    if (ends[1].revents != 0 && !read_some(output_, printed_)) ends[1].fd = -1;
    printed_.erase(0, printed_.size() - std::min<size_t>(printed_.size(), 4096));
    if (ends[0].revents != 0 && !read_some(channel_, line))
      fail(fmt::format("{} while {}{}", stop(), doing_, doubt));
  }
  auto fields = split(line.substr(0, line.find('\n')), "\t");
  const auto& first = fields[0];
  if (greeted_ ? first != "ok" && first != "absent" && first != "failed" && first != "refused"
               : first != worker_greeting)
    fail(fmt::format("sent '{}', which is not part of the gate's protocol{}", first.substr(0, 40),
                     doubt));
  return fields;
}

void worker_process::await_greeting(double patience_seconds) {
  const auto greeting = receive(patience_seconds);
  greeted_ = true;
  if (!greeting.empty() && (greeting.size() < 2 || greeting[1] != worker_protocol))
    fail(fmt::format("does not support version {} of the gate's protocol", worker_protocol));
}

message worker_process::ask(const message& request, double patience_seconds) {
  if (request[0] == "open") doing_ = "running " + request[1];
  // If it has gone, receiving says how.
  send_message(channel_, request);
  return receive(patience_seconds);
}

}  // namespace rafter
