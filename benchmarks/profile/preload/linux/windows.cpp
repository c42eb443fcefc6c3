
#include <sched.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <fstream>
#include <string>

#include "rafter/benchmarks/profile/preload/linux/emulator.hpp"
#include "rafter/benchmarks/profile/preload/listener.hpp"

namespace rafter::tool::windows {
namespace {

/// It is ignored by default, so that a late one does nothing.
constexpr int timer_signal = SIGURG;

emulator machine;
alignas(64) std::array<char, 1 << 16> child_stack, fault_stack;

timer_t timer;
bool armed = false;
std::atomic<int> wanted_instructions = 0;
std::atomic<double> held_seconds = 0;

void end_child(int /*signal*/) { syscall(SYS_exit, 0); }

int child(void* instructions) {
  const stack_t stack{fault_stack.data(), 0, fault_stack.size()};
  struct sigaction handler{};
  handler.sa_handler = end_child;
  handler.sa_flags = SA_ONSTACK;
  sigset_t faults;
  sigemptyset(&faults);
  bool ready = sigaltstack(&stack, nullptr) == 0;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP}) {
    ready = ready && sigaction(signal, &handler, nullptr) == 0;
    sigaddset(&faults, signal);
  }
  if (ready && sigprocmask(SIG_UNBLOCK, &faults, nullptr) == 0)
    machine.run(*static_cast<int*>(instructions));
  return 0;
}

/// The emulation runs in a process that shares the memory but not the signal handlers, so that its
/// faults never reach the program's. It ends without SIGCHLD, and `wait` does not see it.
void emulate(const mcontext_t& from, int instructions) {
  constexpr std::array order{REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                             REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                             REG_R12, REG_R13, REG_R14, REG_R15};
  for (size_t r = 0; r < order.size(); ++r) rafter_guest.gpr[r] = from.gregs[order[r]];
  rafter_guest.rip = from.gregs[REG_RIP];
  constexpr std::uint64_t arithmetic_flags = 0x8d5;
  rafter_guest.flags = from.gregs[REG_EFL] & arithmetic_flags;
  machine.reset();

  const int error = errno;
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t id = clone(child, child_stack.data() + child_stack.size(),
                         CLONE_VM | CLONE_VFORK | CLONE_FILES | CLONE_FS, &instructions);
  if (id > 0) waitpid(id, nullptr, static_cast<int>(__WCLONE));
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  errno = error;
}

void on_timer(int /*signal*/, siginfo_t* info, void* context) {
  const int instructions = info->si_code == SI_TIMER ? wanted_instructions.exchange(0) : 0;
  if (instructions == 0) return;
  const double began = now();
  const mcontext_t& stopped = static_cast<ucontext_t*>(context)->uc_mcontext;
  // Linux notes the size of its XSAVE area in bytes that the CPU leaves free.
  const auto* area = reinterpret_cast<const std::uint8_t*>(stopped.fpregs);
  const size_t size = reinterpret_cast<const _fpx_sw_bytes*>(area + 464)->xstate_size;
  std::copy_n(area, std::min(size, sizeof(rafter_guest.saved)), rafter_guest.saved);
  emulate(stopped, instructions);
  held_seconds = now() - began;
}

bool is_debugged() {
  std::ifstream file("/proc/self/status");
  std::string word;
  while (file >> word && word != "TracerPid:") continue;
  return file >> word && word != "0";
}

}  // namespace

obstacle prepare(std::span<void (*const)(std::uint64_t)> ends) {
  if (!__builtin_cpu_supports("avx")) return obstacle::no_decoder;
  if (is_debugged()) return obstacle::debugger;
  for (size_t e = 0; e < ends.size(); ++e)
    machine.ends.at(e) = reinterpret_cast<std::uint64_t>(ends[e]);
  return mprotect(&machine.stubs, sizeof(machine.stubs), PROT_READ | PROT_WRITE | PROT_EXEC) == 0
             ? obstacle::none
             : obstacle::no_execution;
}

[[gnu::noinline]] std::optional<trace> look_ahead(int instructions) {
  ucontext_t here{};
  if (getcontext(&here) != 0) return std::nullopt;
  here.uc_mcontext.gregs[REG_RAX] = 1;
  asm volatile("xsave64 %0" : "+m"(rafter_guest.saved) : "a"(saved_components), "d"(0));
  emulate(here.uc_mcontext, instructions);
  return machine.trace();
}

void arm(double seconds, int instructions) {
  struct sigaction handler{};
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  sigaction(timer_signal, nullptr, &handler);
  if (handler.sa_handler != SIG_DFL || sigismember(&blocked, timer_signal) != 0) return;
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = timer_signal;
  event._sigev_un._tid = static_cast<pid_t>(syscall(SYS_gettid));
  // This clock stands still while the thread waits, so the signal cuts no system call short.
  armed = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0;
  if (!armed) return;
  handler.sa_sigaction = on_timer;
  handler.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(timer_signal, &handler, nullptr);
  wanted_instructions = instructions;
  const auto nanoseconds = static_cast<long>(seconds * 1e9) + 1000;
  const itimerspec when{{}, {nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000}};
  timer_settime(timer, 0, &when, nullptr);
}

std::optional<trace> disarm(double& seconds) {
  if (!std::exchange(armed, false)) return std::nullopt;
  const bool taken = wanted_instructions.exchange(0) == 0;
  timer_delete(timer);
  struct sigaction handler{};
  sigaction(timer_signal, nullptr, &handler);
  if (handler.sa_sigaction == on_timer) std::signal(timer_signal, SIG_DFL);
  if (!taken) return std::nullopt;
  seconds = held_seconds;
  return machine.trace();
}

}  // namespace rafter::tool::windows
