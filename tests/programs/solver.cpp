// A Kokkos program that knows nothing of rafter. Its first argument chooses what it does, and its
// second is the number of steps. MORE_WORK is a percentage that its kernel "smooth" does on top.
#include <aio.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <Kokkos_Core.hpp>
#include <atomic>
#include <cerrno>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace {

using field = Kokkos::View<double*, Kokkos::HostSpace>;
constexpr long n = 1 << 20;

template <class Body>
void loop(const std::string& label, long begin, long end, const Body& body) {
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(begin, end),
                       body);
}

long setting(const char* name) {
  return std::getenv(name) == nullptr ? 0 : std::atol(std::getenv(name));
}

sigjmp_buf recovery;

struct solver {
  field a{"a", n}, b{"b", n}, c{"c", n};
  int steps;

  void triad(const std::string& label = "triad", long count = n) const {
    loop(label, 0, count,
         [x = a.data(), y = b.data(), z = c.data()](long i) { x[i] = y[i] + 3 * z[i] + 1; });
  }

  void bytes() const {
    const Kokkos::View<double* [8], Kokkos::LayoutRight, Kokkos::HostSpace> records("records",
                                                                                    n / 8);
    const auto part = Kokkos::subview(b, std::pair(n / 3, n / 3 + n / 10));
    std::vector<double> own(4 * n);
    const Kokkos::View<double*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged> foreign(own.data(),
                                                                                    4 * n),
        alias(c.data(), n);
    for (int s = 0; s < steps; ++s) {
      Kokkos::Profiling::pushRegion("outer");
      Kokkos::Profiling::pushRegion("inner");
      triad();
      Kokkos::Profiling::popRegion();
      loop("part", 0, part.size(), [=](long i) { part(i) = 0.5 * part(i) + 1; });
      loop("alias", 0, n, [=](long i) { alias(i) = 2; });
      loop("one field", 0, n / 8, [=](long i) { records(i, 0) = 1; });
      loop("foreign", 0, 4 * n, [=, x = a](long i) { foreign(i) = x(i / 4); });
      Kokkos::deep_copy(c, a);
      try {
        Kokkos::deep_copy(c, part);
      } catch (const std::runtime_error&) {
        b(0) += 1;
      }
      Kokkos::Profiling::popRegion();
    }
  }

  void labels() const {
    for (int s = 0; s < steps; ++s) {
      triad("");
      triad("<b>`rm`|\"x\"\n\xff");
      triad("=sizes", s % 2 == 0 ? n : n / 4);
    }
    for (int s = 0; s < 2100; ++s) const field many("view " + std::to_string(s), 1);
    triad("after the views", 1);
    for (int s = 0; s < 3000; ++s) triad("step " + std::to_string(s), 1);
  }

  /// Between kernels and within one, it catches a fault of its own.
  void handler() const {
    auto* closed = static_cast<volatile char*>(
        mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    int caught = 0;
    const auto fault = [&] {
      if (sigsetjmp(recovery, 1) == 0) *closed = 1;
      ++caught;
    };
    for (int s = 0; s < steps; ++s) {
      triad();
      if (s % 4 == 0) std::signal(SIGSEGV, [](int) { siglongjmp(recovery, 1); });
      fault();
      loop("faulting", 0, n, [&](long i) { i == n / 4 ? fault() : static_cast<void>(b(i) += 1); });
    }
    std::printf("caught %d\n", caught);
  }

  /// It writes a view between kernels, within one, and from a thread of its own.
  void file() const {
    std::FILE* out = std::tmpfile();
    std::atomic<long> failures = 0;
    std::atomic<bool> done = false;
    const auto save = [&] { failures += pwrite(fileno(out), c.data(), 8 * n, 0) == 8 * n ? 0 : 1; };
    for (int s = 0; s < steps; ++s) {
      triad();
      failures += std::fwrite(a.data(), 8, n / 8, out) == n / 8 ? 0 : 1;
      loop("saving", 0, 1, [&](long) { save(); });
    }
    std::thread writer([&] {
      for (; !done; usleep(2000)) save();
    });
    for (int s = 0; s < 10 * steps; ++s) triad("beside");
    done = true;
    writer.join();
    std::printf("%ld failed writes\n", failures.load());
  }

  /// The system reads a view while kernels run, and no signal is let through.
  void background() const {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    std::FILE* out = std::tmpfile();
    long written = 0;
    for (int s = 0; s < steps; ++s) {
      aiocb request{.aio_fildes = fileno(out), .aio_buf = c.data(), .aio_nbytes = 8 * n};
      aio_write(&request);
      triad();
      while (aio_error(&request) == EINPROGRESS) usleep(100);
      written += aio_return(&request);
    }
    std::printf("%ld bytes written\n", written);
  }

  /// It has a profiling timer and a use for SIGURG, and sleeps within a kernel.
  void timers() const {
    static std::atomic<int> ticks;
    static std::atomic<int> urgent;
    int cut_short = 0;
    for (int s = 0; s < steps; ++s) {
      if (s == steps / 2) std::signal(SIGURG, [](int) { ++urgent; });
      triad();
      loop("sleeping", 0, 1, [&](long) { cut_short += usleep(5000) == 0 ? 0 : 1; });
      std::raise(SIGURG);
    }
    std::signal(SIGPROF, [](int) { ++ticks; });
    const itimerval often{{0, 1000}, {0, 1000}};
    setitimer(ITIMER_PROF, &often, nullptr);
    while (ticks < 20) triad("beside");
    std::printf("%d urgent, %d cut short\n", urgent.load(), cut_short);
  }

  void forks() const {
    for (int s = 0; s < steps; ++s) {
      triad();
      loop("forking", 0, 1, [&](long) {
        if (fork() == 0) _exit(a(n / 2) == 1 ? 0 : 1);
        int status = 0;
        wait(&status);
        b(0) += status;
      });
    }
  }

  void model() const {
    const long more = n * setting("MORE_WORK") / 100;
    const field smoothed("smoothed", n + more);
    const long rank = setting("OMPI_COMM_WORLD_RANK") + setting("PMI_RANK");
    for (int s = 0; s < steps; ++s) {
      triad(setting("RENAMED") != 0 ? "axpy" : "triad", n / (1 + 3 * rank));
      loop("smooth", 0, n + more, [x = a.data(), y = smoothed.data()](long i) {
        y[i] = 1 / (1 + Kokkos::sqrt(x[i % n]));
      });
      loop("scale", 0, n, [z = c.data()](long i) { z[i] = 0.5 * z[i] + 0.1; });
    }
  }
};

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  Kokkos::initialize(argc, argv);
  {
    const std::string mode = argv[1];
    const solver s{.steps = std::atoi(argv[2])};
    const std::map<std::string, void (solver::*)() const> modes{{"bytes", &solver::bytes},
                                                                {"labels", &solver::labels},
                                                                {"handler", &solver::handler},
                                                                {"file", &solver::file},
                                                                {"background", &solver::background},
                                                                {"timers", &solver::timers},
                                                                {"fork", &solver::forks}};
    if (mode == "tiny") {
      for (int i = 0; i < s.steps; ++i) s.triad("tiny", 1);
    } else {
      (s.*(modes.contains(mode) ? modes.at(mode) : &solver::model))();
    }
    double sum = 0;
    for (long i = 0; i < n; ++i) sum += s.a(i) + s.b(i) + s.c(i);
    std::printf("sum %.17g\n", sum);
    std::fflush(stdout);
    if (mode == "abort") std::abort();
    if (mode == "hang") pause();
    if (mode == "unfinalized") _exit(0);
  }
  Kokkos::finalize();
}
