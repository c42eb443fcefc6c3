#include "rafter/benchmarks/engine/runtime/runtime.hpp"

#include <iostream>

#include "build_flags.hpp"
#include "rafter/benchmarks/engine/cpu/memory.hpp"
#include "rafter/benchmarks/engine/gpu/device.hpp"
#include "rafter/benchmarks/engine/runtime/roof_probes.hpp"
#include "rafter/benchmarks/engine/runtime/spaces.hpp"
#include "rafter/benchmarks/host/build.hpp"
#include "rafter/benchmarks/host/kokkos_flags.hpp"
#include "rafter/benchmarks/host/sites.hpp"
#include "rafter/benchmarks/host/topology.hpp"

namespace rafter {
namespace {

void on_each_host_thread(const std::function<void(int)>& work) {
  const host_target::space host;
  Kokkos::parallel_for("rafter::bind",
                       Kokkos::RangePolicy(host, 0, host.concurrency(), Kokkos::ChunkSize(1)),
                       [&](int thread) { work(thread); });
  host.fence("rafter::bind");
}

template <class Target>
class kokkos_backend final : public backend {
 public:
  kokkos_backend(machine facts, placement threads)
      : facts_(std::move(facts)), threads_(std::move(threads)) {}

  const machine& facts() const override { return facts_; }
  placement threads() const override { return threads_; }

  machine facts_at(const site& where) const override {
    if (where == site()) return facts_;
    const machine part = describe_site(where, facts_.units);
    machine m = facts_;
    m.units = part.units;
    m.caches = part.caches;
    m.memory_bytes = std::min(m.memory_bytes, part.memory_bytes);
    return m;
  }

  void move_to(const site& where) const override {
    if (where == at_) return;
    [[maybe_unused]] const int threads = move_threads(where, facts_.units, on_each_host_thread);
    at_ = where;
    smaller_team.reset();
#ifdef KOKKOS_ENABLE_OPENMP
    if (threads < facts_.units) smaller_team.emplace(threads);
#endif
  }

  void fence() const override { space_.fence("rafter::timing"); }
  std::vector<variant> bandwidth_probes() const override { return make_bandwidth_probes<Target>(); }
  flop_probe compute_probe(int element_bytes) const override {
    return make_compute_probe<Target>(facts_, element_bytes);
  }

 private:
  typename Target::space space_;
  machine facts_;
  placement threads_;
  mutable site at_;
};

thread_supply host_threads() {
#ifdef KOKKOS_ENABLE_OPENMP
  // A GPU compiler's device pass leaves out the pragma.
  const auto start_team = []([[maybe_unused]] int asked) {
    // Every team must have the same size.
    omp_set_dynamic(0);
    int size = 0;
#pragma omp parallel num_threads(asked) reduction(+ : size)
    ++size;
    // Kokkos begins with a team of the default size, which could be one that cannot start.
    omp_set_num_threads(size);
    return size;
  };
  return {omp_get_max_threads(), start_team};
#else
  return {};
#endif
}

class kokkos_runtime final : public runtime {
 public:
  explicit kokkos_runtime(const start_options& options) {
    int gpus = 0;
#ifdef RAFTER_HAS_DEVICE
    gpus = count_gpus();
#endif
    auto words = kokkos_arguments(options, gpus, host_threads());
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (auto& word : words) argv.push_back(word.data());
    int argc = static_cast<int>(argv.size());
    argv.push_back(nullptr);
    // What Kokkos prints is no result.
    auto* const results = std::cout.rdbuf(std::cerr.rdbuf());
    Kokkos::initialize(argc, argv.data());
    std::cout.rdbuf(results);

    host_ = place_threads(host_target::space().concurrency(), on_each_host_thread);
    host_.facts.streaming_stores = cpu::has_streaming_stores;
    host_.facts.vector_bytes = host_vector_bytes;
  }

  kokkos_runtime(const kokkos_runtime&) = delete;
  kokkos_runtime& operator=(const kokkos_runtime&) = delete;
  ~kokkos_runtime() override {
    smaller_team.reset();
    Kokkos::finalize();
  }

  std::unique_ptr<backend> open([[maybe_unused]] const std::string& name) const override {
#ifdef RAFTER_HAS_DEVICE
    if (name == device_target::name()) {
      placement where;
      where.cores = {gpu_address()};
      where.capacity = count_gpus();
      where.bus = gpu_bus();
      return std::make_unique<kokkos_backend<device_target>>(describe_gpu(), where);
    }
#endif
    return std::make_unique<kokkos_backend<host_target>>(host_.facts, host_.threads);
  }

 private:
  placed_host host_;
};

std::string dotted(int major, int minor, int patch) {
  return std::to_string(major) + "." + std::to_string(minor) + "." + std::to_string(patch);
}

}  // namespace

catalogue make_catalogue() {
  catalogue result;
  result.backends = {device_target::name()};
  if (host_target::name() != device_target::name()) result.backends.push_back(host_target::name());
  result.start = [](const start_options& options) {
    return std::make_unique<kokkos_runtime>(options);
  };

  result.build = describe_build();
  result.build.compiler = RAFTER_COMPILER;
#ifdef __NVCC__
  result.build.compiler +=
      ", nvcc " + dotted(__CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__, __CUDACC_VER_BUILD__);
#endif
  result.build.flags = RAFTER_FLAGS;
#if !defined(NDEBUG) || !defined(__OPTIMIZE__) || defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK)
  result.build.debug = true;
#endif
  result.build.libraries["kokkos"] =
      dotted(KOKKOS_VERSION_MAJOR, KOKKOS_VERSION_MINOR, KOKKOS_VERSION_PATCH);
  return result;
}

}  // namespace rafter
