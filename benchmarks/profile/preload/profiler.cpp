// Under `rafter profile`: times the launches of each label, and has a few of them sampled.
#include <dlfcn.h>

#include <memory>

#include "rafter/benchmarks/profile/preload/listener.hpp"
#include "rafter/benchmarks/profile/preload/pages.hpp"
#include "rafter/benchmarks/profile/preload/sampler.hpp"

namespace rafter::tool {
namespace {

struct open_region {
  int slot;  ///< -1 if it is not counted.
  double began, added_seconds, kernel_seconds;
};

/// Of each thread. Regions nest only as deep as a program's functions do.
struct thread_regions {
  std::array<open_region, 64> open;
  size_t depth;
  double kernel_seconds;
  double last_allocated;  ///< The bytes that an initialization is about to write.
  bool allocated_again;
};
thread_local thread_regions regions;

class profiler final : public listener {
 public:
  profiler(std::unique_ptr<record_file> file, std::span<void (*const)(std::uint64_t)> ends)
      : file_(std::move(file)), process_(file_->process()), sampler_(*file_, ends) {
    gethostname(process_.host, sizeof(process_.host) - 1);
    process_.rank = launcher_rank();
    process_.threads = 1;
  }

  void begin(std::string_view label, launch& l, bool alone) override {
    l.slot = label.starts_with("Kokkos::View::") ? slot_of_views_own(label, l)
                                                 : file_->slot_of(label, l.marks);
    if (file_->kernel(l.slot).calls == 0) count_threads();
    if (!alone || observing_) sampler_.disturb();
    if (l.marks == 0) observe(l, alone);
  }

  void observe(launch& l, bool alone) override {
    if (alone && !observing_ && !has_device_ && (file_->kernel(l.slot).marks & overflow) == 0)
      observing_ = l.sampled = sampler_.begin(l.slot, now() - start_);
  }

  void end(const launch& l, double seconds) override {
    kernel_record& k = file_->kernel(l.slot);
    seconds = sampler_.end(l.slot, seconds, l.sampled);
    observing_ = observing_ && !l.sampled;
    ++k.calls;
    k.calls_allocated_again += (l.marks & allocated_again) != 0 ? 1 : 0;
    k.marks |= l.marks;
    k.seconds += seconds;
    k.read_bytes += l.read_bytes;
    k.written_bytes += l.written_bytes;
    regions.kernel_seconds += seconds;
    process_.seconds = (l.sampled ? now() : l.began + seconds) - start_;
  }

  void push_region(const char* name) override {
    if (regions.depth++ >= regions.open.size()) return;
    int slot = file_->slot_of(region_mark + std::string(name), region);
    // A recursive one would count twice.
    for (size_t outer = 0; outer + 1 < regions.depth; ++outer)
      slot = regions.open[outer].slot == slot ? -1 : slot;
    regions.open[regions.depth - 1] = {slot, now(), process_.added_seconds, regions.kernel_seconds};
  }

  void pop_region() override {
    if (regions.depth == 0) return;
    if (--regions.depth >= regions.open.size()) return;
    const open_region& r = regions.open[regions.depth];
    if (r.slot < 0) return;
    kernel_record& k = file_->kernel(r.slot);
    ++k.calls;
    k.seconds += now() - r.began - (process_.added_seconds - r.added_seconds);
    k.kernel_seconds += regions.kernel_seconds - r.kernel_seconds;
  }

  void allocated(const char* label, const void* data, std::uint64_t bytes, bool on_host) override {
    regions.last_allocated = static_cast<double>(bytes);
    regions.allocated_again = freed_labels_.contains(label);
    has_device_ = has_device_ || !on_host;
    if (on_host) sampler_.allocated(label, reinterpret_cast<std::uintptr_t>(data), bytes);
  }

  void freed(const char* label, const void* data) override {
    if (freed_labels_.size() < most_labels) freed_labels_.emplace(label);
    sampler_.freed(reinterpret_cast<std::uintptr_t>(data));
  }

  void exiting() override { process_.seconds = now() - start_; }

 private:
  /// "Kokkos::View::initialization [x] via memset" becomes "x (initialization)".
  int slot_of_views_own(std::string_view label, launch& l) {
    const size_t open = label.find(" [");
    const size_t close = label.rfind(']');
    if (open == label.npos || close == label.npos || close < open) return file_->slot_of(label, 0);
    const std::string what(label.substr(14, open - 14));
    l.marks |= known_bytes;
    if (what == "initialization") {
      l.written_bytes = regions.last_allocated;
      l.marks |= regions.allocated_again ? allocated_again : 0U;
    }
    const std::string view(label.substr(open + 2, close - open - 2));
    return file_->slot_of((view.empty() ? "(unlabelled)" : view) + " (" + what + ")", l.marks);
  }

  void count_threads() {
    static const auto team_size =
        reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "omp_get_max_threads"));
    if (team_size != nullptr) process_.threads = std::max(process_.threads, team_size());
  }

  std::unique_ptr<record_file> file_;
  process_record& process_;
  sampler sampler_;
  double start_ = now() - pages::process_age();
  bool has_device_ = false, observing_ = false;
  std::set<std::string, std::less<>> freed_labels_;
};

}  // namespace

listener* make_profiler(const std::string& folder, std::span<void (*const)(std::uint64_t)> ends) {
  auto file = std::make_unique<record_file>(folder);
  return file->is_open() ? new profiler(std::move(file), ends) : nullptr;
}

}  // namespace rafter::tool
