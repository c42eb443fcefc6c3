// Under the gate: records each launch's time, and runs only when it is this program's turn.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <map>

#include "rafter/benchmarks/profile/preload/listener.hpp"
#include "rafter/benchmarks/profile/preload/timing_record.hpp"

namespace rafter::tool {
namespace {

/// Threads that were stopped take milliseconds to get their cores back, which the next kernel's
/// time would include. Empty parallel regions show when they have. Every OpenMP runtime has GCC's
/// entry.
void wake_threads() {
  static const auto parallel =
      reinterpret_cast<void (*)(void (*)(void*), void*, unsigned, unsigned)>(
          dlsym(RTLD_DEFAULT, "GOMP_parallel"));
  if (parallel == nullptr) return;
  const double began = now();
  for (double last = began, prompt_since = began;
       last - prompt_since < 3e-4 && last - began < 0.01;) {
    parallel([](void*) {}, nullptr, 0, 0);
    if (now() - last > 2e-4) prompt_since = now();
    last = now();
  }
}

/// Without the gate nobody wants the program any more.
[[noreturn]] void give_up() {
  kill(0, SIGKILL);
  _exit(1);
}

std::string ask_gate(std::string_view report) {
  while (!report.empty()) {
    const auto sent = send(turn_descriptor, report.data(), report.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) give_up();
    report.remove_prefix(std::max<ssize_t>(0, sent));
  }
  std::string line;
  while (!line.ends_with('\n')) {
    char piece[256];
    const auto count = read(turn_descriptor, piece, sizeof(piece));
    if (count == 0 || (count < 0 && errno != EINTR)) give_up();
    line.append(piece, std::max<ssize_t>(0, count));
  }
  line.pop_back();
  return line;
}

struct timing_file {
  timing_record process;
  label_record labels[most_labels + 1];
};

class turn_taker final : public listener {
 public:
  explicit turn_taker(timing_file& file) : file_(file), process_(file.process) {
    process_.rank = launcher_rank();
    process_.began = now();
    // The ranks of a job wait for each other, so they get no turns.
    struct stat status{};
    if (fstat(turn_descriptor, &status) == 0 && S_ISSOCK(status.st_mode)) await_turn("0\t\n");
    process_.latest = now();
  }

  void begin(std::string_view label, launch& l, bool /*alone*/) override {
    // These hold a view's name, which may change freely.
    if (label.starts_with("Kokkos::View::")) label = label.substr(0, label.find(" ["));
    l.slot = slot_of(label.substr(0, sizeof(label_record::label) - 1));
    l.waited = waited_;
  }

  void end(const launch& l, double seconds) override {
    const double ended = now();
    // A launch within this one, or on another thread, may have ended a turn.
    seconds = std::max(0.0, seconds - (waited_ - l.waited));
    label_record& k = file_.labels[l.slot];
    k.last = process_.whole.calls;
    k.times.add(seconds);
    process_.whole.add(ended - process_.latest);
    process_.outside.add(std::max(0.0, ended - process_.latest - seconds));
    process_.latest = ended;
    if (ended < deadline_ && !has_reached(l.slot)) return;
    await_turn(std::to_string(k.times.calls) + '\t' + k.label + '\n');
    wake_threads();
    process_.latest = now();
    waited_ += process_.latest - ended;
  }

  /// The gate may read the file on another host.
  void exiting() override {
    if (std::isinf(deadline_)) msync(&file_, sizeof(file_), MS_SYNC);
  }

 private:
  int slot_of(std::string_view label) {
    if (const auto found = slots_.find(label); found != slots_.end()) return found->second;
    if (process_.labels >= most_labels && label != other_labels) return slot_of(other_labels);
    label_record& k = file_.labels[process_.labels];
    std::replace_copy(label.begin(), label.end(), k.label, '\n', ' ');
    k.first = process_.whole.calls;
    return slots_[std::string(label)] = process_.labels++;
  }

  bool has_reached(int slot) const {
    const auto& k = file_.labels[slot];
    return count_ > 0 && k.times.calls >= count_ && k.label == target_;
  }

  void await_turn(const std::string& report) {
    for (bool ahead = true; ahead;) {
      std::string line = ask_gate(report);
      char* rest = line.data();
      deadline_ = now() + static_cast<double>(std::strtoll(rest, &rest, 10)) / 1e9;
      count_ = std::strtoll(rest, &rest, 10);
      target_ = line.substr(line.find('\t') + 1);
      const auto found = slots_.find(target_);
      ahead = found != slots_.end() && has_reached(found->second);
    }
  }

  timing_file& file_;
  timing_record& process_;
  std::map<std::string, int, std::less<>> slots_;
  std::string target_;
  long long count_ = 0;
  double deadline_ = INFINITY, waited_ = 0;
};

}  // namespace

listener* make_turn_taker(const std::string& folder) {
  auto path = folder + "/XXXXXX";
  const int file = mkostemp(path.data(), O_CLOEXEC);
  if (file < 0 || ftruncate(file, sizeof(timing_file)) != 0) return nullptr;
  void* mapped = mmap(nullptr, sizeof(timing_file), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  return mapped == MAP_FAILED ? nullptr : new turn_taker(*static_cast<timing_file*>(mapped));
}

}  // namespace rafter::tool
