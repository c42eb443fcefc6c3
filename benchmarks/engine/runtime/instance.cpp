#include "rafter/benchmarks/engine/runtime/instance.hpp"

#include <Kokkos_Core.hpp>

#include <cmath>
#include <limits>
#include <stdexcept>

#include "rafter/benchmarks/engine/runtime/case_data.hpp"
#include "rafter/benchmarks/engine/runtime/spaces.hpp"
#include "rafter/benchmarks/engine/verify/fill.hpp"
#include "rafter/benchmarks/engine/verify/verifier.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {

namespace {

template <class Space>
class kokkos_instance final : public instance {
  using bytes = Kokkos::View<char*, typename Space::memory_space>;
  using pinned_bytes = Kokkos::View<char*, Kokkos::SharedHostPinnedSpace>;

 public:
  kokkos_instance(const std::string& label, const recipe<Space>& how,
                  const std::shared_ptr<const void>& object, const problem& task,
                  const machine& device, const kokkos_instance* owner)
      : how_(how),
        object_(how.make != nullptr ? how.make({task.shape}) : object),
        kernel_(task.kernel),
        data_(owner != nullptr ? owner->data_
                               : std::make_shared<case_data<Space>>(label, how, task)),
        staging_(kernel_.fields()) {
    args_ = {label,         task,        device,        task.points(),
             object_.get(), how.storage, &data_->spare, data_->spare.sum()};
    for (int f = 0; f < kernel_.fields() && !task.kinds.empty(); ++f)
      args_.field[f] = data_->stepped(f, task, how.storage > storage_class::interleaved);
  }

  void retune(const tuning_values& values) override { args_.task.tuning = values; }

  void reset() override {
    const input_source inputs(args_.task, how_.checks.initial);
    // Unread fields are poisoned too, so that reading one by mistake shows.
    for (int f = 0; f < std::ssize(data_->stored); ++f) {
      const bool read = f < kernel_.reads();
      const int64_t count = read ? args_.task.elements(f) : args_.points;
      with_type_of(data_->stored[f], [&]<class T>(T) {
        fill<T>(space_, data_->stored[f].joined(count), count, read ? f : -1, inputs);
      });
    }
    space_.fence("rafter::reset");
    *args_.sum = std::numeric_limits<double>::quiet_NaN();
    calls_ = 0;
  }

  int64_t run() override {
    const auto launch = [&] { how_.launch(space_, args_); };
    args_.task.kinds.empty() ? run_passes(args_, data_->in, data_->out, launch)
                             : run_box_passes(args_, launch);
    const int64_t calls = kernel_.free_form ? 1 : args_.task.tuned(keys::sweeps);
    calls_ += calls;
    return calls;
  }

  std::optional<std::string> verify() override {
    if (how_.inspect != nullptr) {
      const auto seen = audit_point(how_.inspect, object_.get(), args_.task);
      if (auto wrong = seen.mismatch(how_.kernel)) return "wrong declaration: " + *wrong;
    }
    reset();
    // The reference updates a field once, and rounding would build up in a sum of many sweeps.
    const auto tuning = args_.task.tuning;
    if (!kernel_.free_form)
      args_.task.tuning[keys::sweeps.name] =
          std::min<int64_t>(args_.task.tuned(keys::sweeps), kernel_.updated > 0 ? 1 : 2);
    const int64_t calls = run();
    retune(tuning);
    space_.fence("rafter::verify");
    if (!kernel_.free_form)
      return compare_with_reference(args_.task, how_.checks, object_.get(), reader(),
                                    *args_.sum / calls);
    if (how_.checks.free_form != nullptr)
      return compare_free_form(args_.task, how_.checks, object_.get(), reader(), {});

    problem task = args_.task;
    task.left = true;
    task.separate = false;
    task.traversal = how_.standard->traversal;
    task.tuning = tune(task, args_.device);
    kokkos_instance standard(args_.label, *how_.standard, object_, task, args_.device, nullptr);
    standard.reset();
    standard.run();
    space_.fence("rafter::verify");
    return compare_free_form(args_.task, how_.checks, object_.get(), reader(), standard.reader());
  }

  std::vector<std::span<char>> host_arrays() const override {
    std::vector<std::span<char>> all;
    for (const auto& owner : data_->owners) {
      if (!is_device<Space>) all.emplace_back(owner.data(), owner.size());
    }
    return all;
  }

  void prepare() override {
    if (fragile_) reset();
  }

  bool spoiled(bool everywhere) override {
    const int64_t count = everywhere ? args_.points : std::min<int64_t>(args_.points, 1024);
    const int64_t begin = (args_.points - count) / 2;
    std::array<double, 1024> values{};
    for (int f = kernel_.inputs; f < kernel_.reads(); ++f) {
      if (args_.task.kind(f).integer) continue;
      const double least = args_.task.kind(f).bytes == 4 ? std::numeric_limits<float>::min()
                                                         : std::numeric_limits<double>::min();
      const field_window part = window(f, begin, begin + count);
      bool vanished = true;
      for (int64_t p = begin; p < begin + count; p += std::ssize(values)) {
        const int64_t n = std::min<int64_t>(std::ssize(values), begin + count - p);
        part.read(p, n, values.data());
        for (int64_t i = 0; i < n; ++i) {
          vanished = vanished && values[i] == 0;
          if (values[i] == 0 || (std::isfinite(values[i]) && std::abs(values[i]) >= least))
            continue;
          if (!std::exchange(fragile_, true)) return true;
          throw std::runtime_error(
              "field " + std::to_string(f) + " turns " +
              (std::isfinite(values[i]) ? "subnormal" : "infinite or NaN") + " within " +
              std::to_string(calls_) +
              " calls, which would distort the time; use a larger --size, or gentler values");
        }
      }
      // It may have passed through the subnormal numbers on its way.
      if (vanished && !std::exchange(fragile_, true)) return true;
    }
    return false;
  }

 private:
  field_reader reader() {
    return [this](int f, int64_t begin, int64_t end) { return window(f, begin, end); };
  }

  field_window window(int field, [[maybe_unused]] int64_t begin, [[maybe_unused]] int64_t end) {
    field_window whole{data_->field(field).joined(args_.points)};
    if constexpr (is_device<Space>) {
      field_descriptor& place = whole.field;
      whole.first = place.offset(begin);
      const size_t size = (place.offset(end - 1) + 1 - whole.first) * place.element_bytes;
      auto& staging = staging_[field];
      if (staging.size() < size)
        staging = pinned_bytes(detail::uninitialised("rafter::staging"), size);
      Kokkos::deep_copy(
          pinned_bytes(staging.data(), size),
          bytes(static_cast<char*>(place.data) + whole.first * place.element_bytes, size));
      place.data = staging.data();
    }
    return whole;
  }

  Space space_ = current_space<Space>();
  recipe<Space> how_;
  std::shared_ptr<const void> object_;
  kernel_info kernel_;
  std::shared_ptr<case_data<Space>> data_;
  operands args_;
  std::vector<pinned_bytes> staging_;
  int64_t calls_ = 0;     ///< Since the last reset.
  bool fragile_ = false;  ///< Whether its data is reset before every batch.
};

}  // namespace

template <class Space>
void add_recipe(std::vector<variant>& to, const variant_name& name, const recipe<Space>& how,
                const std::shared_ptr<const void>& object) {
  variant& v = to.emplace_back();
  v.family = name.family;
  v.description = name.description;
  v.backend = target<Space>::name();
  v.on_host = !is_device<Space>;
  v.method = name.method;
  v.layout = name.layout;
  v.outline.kernel = how.kernel;
  v.outline.element_bytes = how.element_bytes;
  v.outline.left = how.left;
  v.outline.separate = how.separate;
  v.outline.in_rows = how.storage == storage_class::rows;
  v.outline.kinds = how.kinds;
  v.holds_views = how.make != nullptr;
  v.outline.traversal = how.traversal;
  v.outline.own_parameters = how.parameters;
  const auto learn = [inspect = how.inspect, make = how.make, object](problem& task) {
    // Without Kokkos there are no views, and a plan can only take the declaration.
    if (make != nullptr && !Kokkos::is_initialized())
      return task.reaches.resize(task.kernel.reads());
    const audit seen =
        audit_point(inspect, (make != nullptr ? make({task.shape}) : object).get(), task);
    task.kernel.flops = seen.flops;
    task.reaches = seen.reaches(task.kernel, task.left);
    task.lookups = seen.lookups;
    task.table_bytes = std::min(seen.table_bytes, task.points() * seen.lookup_bytes);
    task.rereads_outputs = seen.rereads_outputs;
  };
  // A column kernel may hold a value for each level, so it must see no more than the grid has.
  // Views can be made only for a grid too.
  if (how.inspect != nullptr && (how.kernel.column || v.holds_views)) {
    v.audit_column = learn;
  } else if (how.inspect != nullptr) {
    learn(v.outline);
  }
  v.run_length = [map = how.map](const problem& task) {
    return common_run(map(task, task.stored_fields), map(task, task.kernel.outputs), task.points());
  };
  const auto label = v.family + "/" + std::string(how.kernel.name);
  v.make = [=](const problem& task, const machine& device) {
    return std::make_unique<kokkos_instance<Space>>(label, how, object, task, device, nullptr);
  };
  v.make_sharing = [=](const problem& task, const machine& device, const instance& owner) {
    return std::make_unique<kokkos_instance<Space>>(
        label, how, object, task, device, dynamic_cast<const kokkos_instance<Space>*>(&owner));
  };
}

template void add_recipe(std::vector<variant>&, const variant_name&,
                         const recipe<host_target::space>&, const std::shared_ptr<const void>&);
#ifdef RAFTER_HAS_DEVICE
template void add_recipe(std::vector<variant>&, const variant_name&,
                         const recipe<device_target::space>&, const std::shared_ptr<const void>&);
#endif

}  // namespace rafter
