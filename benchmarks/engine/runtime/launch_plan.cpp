#include "rafter/benchmarks/engine/runtime/launch_plan.hpp"

#include <algorithm>
#include <cstring>
#include <list>
#include <mutex>
#include <stdexcept>
#include <thread>

#include "rafter/benchmarks/core/tuning_file.hpp"
#include "rafter/benchmarks/engine/cpu/memory.hpp"
#include "rafter/benchmarks/engine/gpu/device.hpp"
#include "rafter/benchmarks/engine/runtime/spaces.hpp"
#include "rafter/benchmarks/host/topology.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {

struct launch_parameters::source {
  tuning_values values;
  std::string file;
  std::vector<tuned_case> searches;
};

launch_parameters::launch_parameters(std::initializer_list<tuning_values::value_type> values)
    : source_(std::make_shared<source>(source{values})) {}

launch_parameters launch_parameters::from_file(const std::string& path) {
  launch_parameters parameters;
  parameters.source_ = std::make_shared<source>(source{{}, path, read_tuning(path)});
  return parameters;
}

namespace detail {
namespace {

/// An application with grids of ever new sizes must not gather their workspaces.
constexpr size_t most_plans = 64;

struct kept_plan {
  launch_site site;
  std::thread::id caller;
  std::shared_ptr<const launch_parameters::source> parameters;
  std::unique_ptr<workspace> spare;
  operands args;
  std::optional<std::string> audited;  ///< The bytes of the last kernel object that passed.
};

std::mutex plans_mutex;
std::list<std::shared_ptr<kept_plan>> plans;

machine machine_of(const launch_site& site) {
#ifdef RAFTER_HAS_DEVICE
  if (site.kind->gpu) return describe_gpu();
#endif
  machine m = describe_host(site.threads);
  m.streaming_stores = cpu::has_streaming_stores;
  m.vector_bytes = host_vector_bytes;
  return m;
}

/// The latest search for this kernel, layout, order, type and back end; at this shape if possible.
const tuned_case* winner_for(const launch_kind& kind, const problem& task,
                             const std::vector<tuned_case>& searches) {
  const tuned_case* best = nullptr;
  int best_fit = -1;
  for (const auto& search : searches) {
    const auto parts = split(search.name, "/");
    const auto agrees = [&](const std::string& axis, std::string_view value) {
      return std::all_of(parts.begin(), parts.end(), [&](const auto& part) {
        return !part.starts_with(axis + ':') || part.substr(axis.size() + 1) == value;
      });
    };
    const bool temporal = search.defaults.contains(keys::depth.name);
    if (!search.winner || parts.size() < 2 || parts[1] != kind.kernel.name ||
        search.backend != kind.backend() || !agrees("layout", kind.layout) ||
        !agrees("order", kind.left ? "left" : "right") ||
        !agrees("type", kind.element_bytes == 4 ? "f32" : "f64") ||
        (temporal && !kind.has_temporal))
      continue;
    const int fit = (temporal ? 2 : 0) + (search.shape == task.shape ? 1 : 0);
    if (fit >= best_fit) std::tie(best, best_fit) = std::pair(&search, fit);
  }
  return best;
}

void settle_parameters(const launch_kind& kind, const launch_parameters::source& given,
                       const machine& device, problem& task) {
  tuning_values chosen = given.values;
  if (!given.file.empty()) {
    const tuned_case* search = winner_for(kind, task, given.searches);
    if (search == nullptr || !search->winner)
      throw input_error("'" + given.file +
                        "' has no winner for this kernel, layout, order, type and back end");
    if (!search->defaults.contains(keys::depth.name)) task.traversal = kind.traversal;
    for (const auto& known : parameters(task, device)) {
      if (const auto found = search->winner->configuration.find(known.name);
          found != search->winner->configuration.end())
        chosen[known.name] = std::clamp(found->second, known.least, known.most);
    }
  }
  task.tuning = tune(task, device, chosen);
  // That repeats the kernel, which only a benchmark wants.
  task.tuning.erase(keys::sweeps.name);
  for (const auto& entry : given.values) {
    if (entry.first == keys::sweeps.name || !may_have_parameter(task, entry.first))
      throw input_error(std::string(task.traversal->wording) + " has no parameter '" + entry.first +
                        "'");
  }
}

std::shared_ptr<kept_plan> make_plan(const launch_site& site, const launch_parameters& parameters) {
  const launch_kind& kind = *site.kind;
  problem task{.kernel = kind.kernel,
               .element_bytes = kind.element_bytes,
               .left = kind.left,
               .separate = kind.separate,
               .in_rows = kind.storage == storage_class::rows,
               .stored_fields = kind.kernel.reads(),
               .run = site.run,
               .traversal = kind.has_temporal ? &traversals::temporal : kind.traversal};
  task.shape.assign(site.extents.begin(), std::find(site.extents.begin(), site.extents.end(), 0));
  auto plan = std::make_shared<kept_plan>(
      kept_plan{site, std::this_thread::get_id(), parameters.held(), kind.make_workspace()});
  plan->args = {std::string(kind.kernel.name),
                task,
                machine_of(site),
                task.points(),
                nullptr,
                kind.storage,
                plan->spare.get(),
                plan->spare->sum()};
  return plan;
}

std::shared_ptr<kept_plan> find_plan(const launch_site& site, const launch_parameters& parameters) {
  const std::lock_guard lock(plans_mutex);
  const auto same_parameters = [&](const auto& kept) {
    const auto& given = parameters.held();
    return kept == given || (kept && given && kept->file.empty() && given->file.empty() &&
                             kept->values == given->values);
  };
  const auto found = std::find_if(plans.begin(), plans.end(), [&](const auto& plan) {
    return plan->site == site && plan->caller == std::this_thread::get_id() &&
           same_parameters(plan->parameters);
  });
  if (found != plans.end()) {
    plans.splice(plans.begin(), plans, found);
  } else {
    if (plans.empty()) Kokkos::push_finalize_hook([] { plans.clear(); });
    plans.push_front(make_plan(site, parameters));
    if (plans.size() > most_plans) plans.pop_back();
  }
  return plans.front();
}

/// Memory that a kernel points to can change while the kernel does not. An address on a host or a
/// GPU begins with zeros or with ones, as no ordinary floating-point number does.
bool may_hold_pointer(const void* object, size_t bytes) {
  for (size_t at = 0; at + sizeof(void*) <= bytes; at += sizeof(void*)) {
    std::int64_t word = 0;
    std::memcpy(&word, static_cast<const char*>(object) + at, sizeof(word));
    if (std::abs(word >> 56) <= 1 && (word >> 12) != 0) return true;
  }
  return false;
}

/// What a kernel reads and writes may depend on its members, so every launch asks again.
void fit_to_object(kept_plan& plan, const void* space, const void* object) {
  const launch_kind& kind = *plan.site.kind;
  operands& args = plan.args;
  args.object = object;
  // Asking a GPU means waiting for it, which an equal object is spared.
  std::optional<std::string> bytes;
  if (kind.gpu && !may_hold_pointer(object, kind.object_bytes))
    bytes.emplace(static_cast<const char*>(object), kind.object_bytes);
  if (bytes && bytes == plan.audited) return;

  const size_t up = args.task.shape.size() - 1;
  const audit seen = kind.inspect(
      space, object, static_cast<int>(args.swept.end[up] - args.swept.begin[up]), args.sum);
  for (int f = kind.kernel.reads(); f < kind.kernel.fields(); ++f) {
    if (!seen.written[f])
      throw input_error("field " + std::to_string(f) + " is an output, but is never set");
  }
  if (seen.leaves_column) throw input_error("it takes a level below 0 or past the last");
  if (auto reaches = seen.reaches(kind.kernel, kind.left);
      reaches != args.task.reaches || seen.rereads_outputs != args.task.rereads_outputs ||
      seen.lookups != args.task.lookups) {
    problem task = args.task;
    task.reaches = std::move(reaches);
    task.rereads_outputs = seen.rereads_outputs;
    task.lookups = seen.lookups;
    task.kernel.flops = seen.flops;
    settle_parameters(kind, plan.parameters ? *plan.parameters : launch_parameters::source{},
                      args.device, task);
    args.task = std::move(task);
  }
  plan.audited = std::move(bytes);
}

}  // namespace

std::shared_ptr<operands> plan_launch(const launch_site& site, const void* space,
                                      const void* object, const launch_grid& grid,
                                      const launch_parameters& parameters) {
  try {
    const auto plan = find_plan(site, parameters);
    std::copy_n(grid.fields.begin(), grid.kernel.fields(), plan->args.field.begin());
    plan->args.swept = grid.swept;
    if (const auto both = first_overlap(plan->args)) {
      grid.refuse(grid.name_of(both->first) + " is written, and must not be the same data as " +
                  grid.name_of(both->second) + " or overlap it");
    }
    fit_to_object(*plan, space, object);
    return {plan, &plan->args};
  } catch (const input_error& error) {
    grid.refuse(error.what());
  }
}

}  // namespace detail

}  // namespace rafter
