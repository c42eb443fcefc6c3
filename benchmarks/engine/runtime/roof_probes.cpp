#include "rafter/benchmarks/engine/runtime/roof_probes.hpp"

#include "rafter/benchmarks/engine/runtime/variants.hpp"

namespace rafter {
namespace probes {

struct read {
  static constexpr kernel_info info{.name = "read", .inputs = 1, .sum = true, .flops = 1};
  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    add_to_sum(p, get<0>(p));
  }
};

struct copy {
  static constexpr kernel_info info{.name = "copy", .inputs = 1, .outputs = 1};
  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<1>(p, get<0>(p));
  }
};

struct triad {
  static constexpr kernel_info info{.name = "triad", .inputs = 2, .outputs = 1, .flops = 2};
  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<2>(p, get<0>(p) + 3 * get<1>(p));
  }
};

struct update {
  static constexpr kernel_info info{.name = "update", .updated = 1, .flops = 1};
  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<0>(p, 3 - get<0>(p));
  }
};

/// Independent chains of multiply-adds: enough to cover their latency, and few enough for
/// registers.
template <class Value, class T>
struct multiply_adds {
#if defined(__aarch64__) || defined(__AVX512F__)
  static constexpr int chains = 24;
#else
  static constexpr int chains = 12;
#endif
  T* results;
  T factor;  ///< Unknown to the compiler, which therefore cannot fold the chains.
  int rounds;

  KOKKOS_FUNCTION void operator()(int item) const {
    const Value a = factor;
    const Value b = factor * T{0.75};
    Value x[chains];
    RAFTER_UNROLL
    for (int c = 0; c < chains; ++c) x[c] = item + c;
    for (int r = 0; r < rounds; r += 4) {
      RAFTER_UNROLL
      for (int i = 0; i < 4; ++i) {
        RAFTER_UNROLL
        for (int c = 0; c < chains; ++c) x[c] = x[c] * a + b;
      }
    }
    RAFTER_UNROLL
    for (int c = 1; c < chains; ++c) x[0] = x[0] + x[c];
    x[0].store(results + item * (sizeof(Value) / sizeof(T)));
  }
};

template <class Target, class T>
class compute final : public runnable {
  using space = typename Target::space;
  static constexpr int lanes = is_device<space> ? 1 : host_vector_bytes / sizeof(T);
  static constexpr int rounds = is_device<space> ? 1 << 11 : 1 << 17;
  using body = multiply_adds<pack<T, lanes>, T>;

 public:
  explicit compute(const machine& device)
      : items_(device.units * (device.gpu ? 4 * device.unit_threads : 1)),
        results_("roof/compute results", items_ * lanes) {}

  double flops() const { return 2.0 * items_ * lanes * rounds * body::chains; }

  int64_t run() override {
    Kokkos::parallel_for("roof/compute",
                         Kokkos::RangePolicy<space, Kokkos::IndexType<int>>(0, items_),
                         body{results_.data(), T{0.999}, rounds});
    return 1;
  }

 private:
  int items_;
  Kokkos::View<T*, typename Target::memory> results_;
};

template <class Target, kernel... K>
std::vector<variant> variants_of() {
  std::vector<variant> all;
  (add_variant<Target, K, arrays<Target, double>,
               tuned_pointwise<Target, K, double, pointwise_storage::runs>>(
       all, {"roof", &stream_family, "tuned", ""}),
   ...);
  return all;
}

template <class Target, class T>
flop_probe compute_of(const machine& device) {
  auto kernel = std::make_unique<compute<Target, T>>(device);
  const double flops = kernel->flops();
  return {std::move(kernel), flops};
}

}  // namespace probes

template <class Target>
std::vector<variant> make_bandwidth_probes() {
  return probes::variants_of<Target, probes::read, probes::copy, probes::triad, probes::update>();
}

template <class Target>
flop_probe make_compute_probe(const machine& device, int element_bytes) {
  return element_bytes == 4 ? probes::compute_of<Target, float>(device)
                            : probes::compute_of<Target, double>(device);
}

template std::vector<variant> make_bandwidth_probes<host_target>();
template flop_probe make_compute_probe<host_target>(const machine&, int);
#ifdef RAFTER_HAS_DEVICE
template std::vector<variant> make_bandwidth_probes<device_target>();
template flop_probe make_compute_probe<device_target>(const machine&, int);
#endif

}  // namespace rafter
