#include "rafter/benchmarks/host/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <utility>

#include "rafter/benchmarks/support/stopwatch.hpp"

namespace rafter {
namespace {

std::atomic<int> arrived = 0;
std::atomic<int> resumed = 0;
std::atomic<bool> broken_pipe = false;

void note(int signal) {
  arrived = signal;
  if (signal == SIGINT) std::signal(SIGINT, SIG_DFL);
}

}  // namespace

void forget_interrupts() { arrived = 0; }

void catch_interrupts() {
  std::signal(SIGINT, note);
  std::signal(SIGTERM, note);
  // A dropped connection sends the first, and batch systems send the others before a time limit.
  // One that nohup ignores, or that a library handles, is left so.
  for (const int signal : {SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU}) {
    struct sigaction before{};
    sigaction(signal, nullptr, &before);
    if (before.sa_handler == SIG_DFL) std::signal(signal, note);
  }
  std::signal(SIGCONT, [](int) { ++resumed; });
}

// A handler, since the programs that rafter starts would inherit SIG_IGN.
void survive_broken_pipes() {
  std::signal(SIGPIPE, [](int) { broken_pipe = true; });
}

bool pipe_broke() { return broken_pipe; }

int interruption() { return arrived; }

int resumptions() { return resumed; }

double running_clock::now() {
  static const stopwatch wall;
  thread_local double last = 0;
  thread_local double total = 0;
  thread_local int seen = 0;
  const double previous = std::exchange(last, wall.seconds());
  if (const int count = resumed; std::exchange(seen, count) == count) total += last - previous;
  return total;
}

}  // namespace rafter
