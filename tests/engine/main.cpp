#include <gtest/gtest.h>

#include <map>
#include <random>

#include "engine/fixture.hpp"
#include "rafter/benchmarks/core/backend.hpp"
#include "rafter/benchmarks/kernels/builtin.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter::testing {
namespace {

std::map<std::string, machine> machines;

using shapes = std::vector<std::vector<int64_t>>;

shapes awkward_shapes(const variant& v) {
  if (v.method == "cartesian_static") return {{63, 4, 4, 1}, {63, 4, 4, 3}};
  if (v.description == &fields_family)
    return {{1, 1, 1, 1}, {63, 4, 4, 2}, {7, 3, 5, 11}, {1, 2, 1, 131}, {8, 2, 2, 24}};
  if (v.outline.kernel.rank == 4)
    return {{1, 4, 4, 1},  {63, 4, 4, 3},  {7, 4, 4, 37}, {17, 4, 4, 9},
            {64, 4, 4, 5}, {5, 4, 4, 333}, {333, 4, 4, 5}};
  if (v.description == &grid_family && v.outline.kernel.rank == 0)
    return {{1}, {1021}, {37, 11}, {37, 11, 13}, {7, 3, 5, 11}};
  if (v.description == &stream_family) return {{1}, {7}, {64}, {1021}, {20011}};
  if (v.description == &blocked_family)
    return {{1}, {1031}, {1, 1}, {131, 7}, {64, 4}, {1, 1, 1}, {37, 41, 3}, {64, 32, 2}};
  if (v.outline.kernel.rank == 2)
    return {{1, 1}, {2, 67}, {67, 2}, {3, 3}, {64, 48}, {131, 37}, {19, 150}, {600, 5}};
  return {{1, 1, 1},    {2, 3, 41}, {41, 1, 5},   {3, 3, 3},    {32, 8, 32}, {37, 11, 13},
          {37, 11, 43}, {71, 5, 4}, {80, 14, 11}, {11, 14, 80}, {40, 13, 24}};
}

int64_t between(std::mt19937& random, int64_t least, int64_t most) {
  return least + static_cast<int64_t>(random() % (most - least + 1));
}

void vary_storage(problem& task, const variant& v, std::mt19937& random) {
  task.pad = random() % 2 == 0 ? 0 : between(random, 1, 17);
  if (v.description == &fields_family && random() % 3 == 0)
    task.stored_fields = task.kernel.reads() + static_cast<int>(random() % 20);
  if (task.stencil() && (task.separate || v.layout == (task.left ? "field_last" : "field_first")) &&
      task.kinds.empty() && !task.traversal->fuses_steps && random() % 3 == 0) {
    task.row_pad = between(random, 0, 2) * (random() % 2 == 0 ? 3 : 8);
    task.field_pad = task.separate ? 0 : between(random, 0, 9);
  } else if (task.stencil() && !v.layout.empty() && random() % 4 == 0) {
    task.stored_fields += static_cast<int>(between(random, 1, 3));
  }
  if (v.description == &blocked_family) {
    task.blocks.block = random() % 2 == 0 ? 32 : between(random, 1, 200);
    task.blocks.halo = random() % 3 == 0
                           ? 0
                           : between(random, 0, std::min<int64_t>(9, (task.blocks.block - 1) / 2));
  }
  task.run = v.run_length(task);
}

tuning_values random_tuning(const problem& task, const machine& device, std::mt19937& random) {
  tuning_values values;
  for (const auto& p : parameters(task, device)) {
    const int64_t most = p.name == "sweeps"     ? 3
                         : p.name == "prefetch" ? 4096
                         : p.name == "team"     ? p.most
                                                : 70;
    values[p.name] = between(random, p.least, std::min(p.most, most));
  }
  return values;
}

std::string describe(const variant& v, const problem& task) {
  auto text = ::testing::Message()
              << v.backend << ' ' << v.family << '/' << task.kernel.name << ' ' << v.method << ' '
              << v.layout << (task.left ? " left f" : " right f") << 8 * task.element_bytes << ' '
              << format_shape(task.shape) << " pads " << task.pad << ' ' << task.row_pad << ' '
              << task.field_pad << " fields " << task.stored_fields << " block "
              << task.blocks.block << " halo " << task.blocks.halo;
  for (const auto& [name, value] : task.tuning) text << ' ' << name << '=' << value;
  return text.GetString();
}

}  // namespace

const catalogue& builtin() {
  static const catalogue all = builtin_catalogue();
  return all;
}

const machine& facts_of(const std::string& backend) { return machines.at(backend); }

machine host_as_gpu() {
  machine m = facts_of(builtin().backends.back());
  m.gpu = true;
  m.prefetches = true;
  m.max_team = m.units;
  m.unit_threads = m.units;
  return m;
}

problem problem_of(const variant& v, const std::vector<int64_t>& shape) {
  problem task = v.outline;
  task.shape = shape;
  if (v.audit_column) v.audit_column(task);
  task.stored_fields = task.kernel.reads();
  task.blocks = {512, 0};
  task.run = v.run_length(task);
  return task;
}

std::optional<std::string> verify(const variant& v, const std::vector<int64_t>& shape) {
  problem task = problem_of(v, shape);
  task.tuning = tune(task, facts_of(v.backend));
  return v.make(task, facts_of(v.backend))->verify();
}

void expect_right_everywhere(const variant& v, const machine& device) {
  static std::mt19937 random(2);
  auto all = awkward_shapes(v);
  const bool tunable = v.outline.traversal->tunable();
  for (int extra = 0; extra < 4 && tunable; ++extra) {
    auto shape = all[random() % all.size()];
    for (auto& extent : shape)
      extent = between(random, 1, shape.size() == 4 ? 12 : shape.size() == 3 ? 40 : 150);
    for (size_t d = 0; d < shape.size(); ++d) {
      if (v.outline.kernel.extents[d] != 0) shape[d] = v.outline.kernel.extents[d];
    }
    all.push_back(shape);
  }
  for (const auto& shape : all) {
    problem task = problem_of(v, shape);
    vary_storage(task, v, random);
    task.tuning = tune(task, device);

    const auto data = v.make(task, device);
    for (int trial = 0; trial < (tunable ? 3 : 1); ++trial) {
      const auto wrong = data->verify();
      ASSERT_FALSE(wrong) << describe(v, task) << ": " << wrong.value_or("");
      task.tuning = random_tuning(task, device, random);
      data->retune(task.tuning);
    }
  }
}

}  // namespace rafter::testing

int main(int argc, char** argv) {
  ::testing::InitGoogleTest(&argc, argv);
  const auto& all = rafter::testing::builtin();
  const auto kokkos = all.start({});
  for (const auto& name : all.backends)
    rafter::testing::machines[name] = kokkos->open(name)->facts();
  return RUN_ALL_TESTS();
}
