#include "rafter/benchmarks/engine/instance.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "rafter/benchmarks/engine/inputs.hpp"
#include "rafter/benchmarks/engine/spaces.hpp"
#include "rafter/benchmarks/engine/verifier.hpp"

namespace rafter {
namespace {

/// Writes one field's inputs, or NaN. Item i writes the i-th of `parts` equal stretches.
template <class T>
struct fill_field {
  T* data;
  field_map map;
  int64_t points, parts;
  int field;  ///< Negative for NaN.

  KOKKOS_FUNCTION void operator()(int64_t part) const {
    const int64_t begin = parts == points ? part : share_begin(points, part, parts);
    const int64_t end = parts == points ? part + 1 : share_begin(points, part + 1, parts);
    if (map.run == 1) return write(data + begin * map.stride, map.stride, begin, end);
    for (int64_t p = begin; p < end;) {
      const int64_t stop = std::min(end, p + map.run - p % map.run);
      write(data + map.offset(p, 0), 1, p, stop);
      p = stop;
    }
  }

  RAFTER_INLINE void write(T* to, int64_t stride, int64_t begin, int64_t end) const {
    for (int64_t p = begin; p < end; ++p) {
      to[(p - begin) * stride] =
          field < 0 ? std::numeric_limits<T>::quiet_NaN() : input_value(p, field);
    }
  }
};

template <class Space>
class kokkos_instance final : public instance {
  using bytes = Kokkos::View<char*, typename Space::memory_space>;
  using pinned_bytes = Kokkos::View<char*, Kokkos::SharedHostPinnedSpace>;

 public:
  kokkos_instance(const std::string& label, const recipe<Space>& how, const problem& task,
                  const machine& device, const kokkos_instance* owner)
      : how_(how), kernel_(task.kernel), sum_(label + " sum"), staging_(kernel_.fields()) {
    args_ = {.label = label, .task = task, .device = device, .points = task.points()};
    args_.map = how.map(task);
    args_.sum = sum_.data();
    if (owner != nullptr) {
      args_.allocation = owner->args_.allocation;
      buffers_ = owner->buffers_;
      arrays_ = owner->arrays_;
      return;
    }
    const auto& map = args_.map;
    for (int i = 0; i < map.allocations; ++i) {
      char* data = allocate(map.span);
      if (i < max_kernel_fields) args_.allocation[i] = data;
      for (int f = 0; f < task.stored_fields / map.allocations; ++f) {
        arrays_.push_back(
            {data + f * map.step * task.element_bytes, task.contiguous() ? one_run() : map});
      }
    }
    for (int f = 0; f < kernel_.outputs && !task.stencil(); ++f) {
      arrays_.push_back({allocate(args_.points), one_run()});
    }
  }

  void retune(const tuning_values& values) override { args_.task.tuning = values; }

  void reset() override {
    const bool apart = !args_.task.stencil();
    for (int f = 0; f < kernel_.fields(); ++f) {
      args_.slot[f] =
          apart && f >= kernel_.reads() ? args_.task.stored_fields + f - kernel_.reads() : f;
    }
    // Unread fields are poisoned too, so that reading one by mistake shows.
    for (int a = 0; a < std::ssize(arrays_); ++a) {
      const int field = a < kernel_.reads() ? a : -1;
      args_.task.element_bytes == 4 ? fill<float>(arrays_[a], field)
                                    : fill<double>(arrays_[a], field);
    }
    space_.fence("rafter::reset");
    sum_() = std::numeric_limits<double>::quiet_NaN();
  }

  int64_t run() override {
    const int depth = static_cast<int>(args_.task.tuned("depth", 1));
    for (int done = 0; done < kernel_.steps; done += depth) {
      args_.steps = std::min(depth, kernel_.steps - done);
      for (int f = 0; f < kernel_.fields(); ++f) args_.field[f] = arrays_[args_.slot[f]].data;
      how_.launch(space_, args_);
      for (int k = 0; k < kernel_.outputs && kernel_.steps > 1; ++k) {
        std::swap(args_.slot[k], args_.slot[kernel_.reads() + k]);
      }
    }
    return args_.task.tuned("sweeps", 1);
  }

  std::optional<std::string> verify() override {
    if (auto wrong = how_.inspect().mismatch(kernel_)) return "wrong declaration: " + *wrong;
    reset();
    // The reference updates a field once, and rounding would build up in a sum of many sweeps.
    const auto tuning = args_.task.tuning;
    args_.task.tuning["sweeps"] =
        std::min<int64_t>(args_.task.tuned("sweeps", 1), kernel_.updated > 0 ? 1 : 2);
    const int64_t calls = run();
    retune(tuning);
    space_.fence("rafter::verify");
    const auto read = [this](int f, int64_t begin, int64_t end) { return window(f, begin, end); };
    return compare_with_reference(args_.task, how_.reference, read, sum_() / calls);
  }

 private:
  struct array {
    char* data;
    field_map map;
  };

  field_map one_run() const { return {args_.points, args_.points, 0, args_.points, 1}; }

  char* allocate(int64_t elements) {
    constexpr int64_t margin = 256;
    constexpr int64_t page = 4096;
    const auto& task = args_.task;
    const int64_t size = (elements + task.pad) * task.element_bytes + 2 * (page + margin);
    const auto label = args_.label + " array " + std::to_string(buffers_.size());
    char* data =
        buffers_.emplace_back(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), size).data();
    data += -reinterpret_cast<std::uintptr_t>(data) % page;
#ifdef MADV_HUGEPAGE
    // Stencils and blocks touch many pages at once, and would otherwise time the TLB.
    if constexpr (!is_device<Space>) madvise(data, size - page, MADV_HUGEPAGE);
#endif
    // Arrays start at different places in a page, so that they do not compete for cache sets.
    const int64_t stagger = margin + (std::ssize(buffers_) * 5 * margin) % page;
    return data + stagger + task.pad * task.element_bytes;
  }

  /// CPU threads take the stretches that they take in the traversals, which places the pages.
  template <class T>
  void fill(const array& target, int field) const {
    const int64_t parts = is_device<Space> ? args_.points : space_.concurrency();
    Kokkos::parallel_for(
        "rafter::fill", Kokkos::RangePolicy<Space, Kokkos::IndexType<int64_t>>(space_, 0, parts),
        fill_field<T>{reinterpret_cast<T*>(target.data), target.map, args_.points, parts, field});
  }

  field_window window(int field, [[maybe_unused]] int64_t begin, [[maybe_unused]] int64_t end) {
    // After the last step, an output has already become the next call's input.
    const bool swapped = kernel_.steps > 1 && field >= kernel_.reads();
    const array& source = arrays_[args_.slot[swapped ? field - kernel_.reads() : field]];
    if constexpr (is_device<Space>) {
      const int64_t first = source.map.offset(begin, 0);
      const size_t size = (source.map.offset(end - 1, 0) + 1 - first) * args_.task.element_bytes;
      auto& staging = staging_[field];
      if (staging.size() < size) {
        staging =
            pinned_bytes(Kokkos::view_alloc(Kokkos::WithoutInitializing, "rafter::staging"), size);
      }
      Kokkos::deep_copy(pinned_bytes(staging.data(), size),
                        bytes(source.data + first * args_.task.element_bytes, size));
      return {staging.data(), first, source.map};
    } else {
      return {source.data, 0, source.map};
    }
  }

  Space space_;
  recipe<Space> how_;
  kernel_info kernel_;
  operands args_;
  Kokkos::View<double, Kokkos::SharedHostPinnedSpace> sum_;
  std::vector<pinned_bytes> staging_;
  std::vector<bytes> buffers_;
  std::vector<array> arrays_;  ///< The stored fields, then a pointwise kernel's outputs.
};

}  // namespace

template <class Space>
void add_recipe(std::vector<variant>& to, const variant_name& name, const recipe<Space>& how) {
  variant& v = to.emplace_back();
  v.family = name.family;
  v.kind = name.kind;
  v.backend = target<Space>::name();
  v.method = name.method;
  v.layout = name.layout;
  v.outline.kernel = how.kernel;
  v.outline.reaches = how.inspect().reaches(how.kernel, how.left);
  v.outline.element_bytes = how.element_bytes;
  v.outline.left = how.left;
  v.outline.traversal = how.traversal;
  v.run_length = [map = how.map](const problem& task) { return map(task).run; };
  const auto label = v.family + "/" + std::string(how.kernel.name);
  v.make = [how, label](const problem& task, const machine& device) {
    return std::make_unique<kokkos_instance<Space>>(label, how, task, device, nullptr);
  };
  v.make_beside = [how, label](const problem& task, const machine& device, const instance& owner) {
    return std::make_unique<kokkos_instance<Space>>(
        label, how, task, device, dynamic_cast<const kokkos_instance<Space>*>(&owner));
  };
}

template void add_recipe(std::vector<variant>&, const variant_name&,
                         const recipe<host_target::space>&);
#ifdef RAFTER_HAS_DEVICE
template void add_recipe(std::vector<variant>&, const variant_name&,
                         const recipe<device_target::space>&);
#endif

}  // namespace rafter
