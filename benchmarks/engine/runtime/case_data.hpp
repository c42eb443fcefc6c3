#pragma once

#include "rafter/benchmarks/engine/runtime/instance.hpp"
#include "rafter/benchmarks/engine/runtime/memory.hpp"

namespace rafter {

/// The arrays of a case, which the variants on its layout may share.
template <class Space>
class case_data {
 public:
  using memory = typename Space::memory_space;

  case_data(std::string label, const recipe<Space>& how, const problem& task)
      : label_(std::move(label)),
        pad_(task.pad),
        reads_(task.kernel.reads()),
        unread_(task.stored_fields - reads_) {
    std::vector<field_kind> read(task.stored_fields, {task.element_bytes}), written;
    written.reserve(task.kernel.outputs);
    for (int f = 0; f < reads_; ++f) read[f] = task.kind(f);
    for (int f = reads_; f < task.kernel.fields(); ++f) written.push_back(task.kind(f));
    in = add_layout(how.map(task, task.stored_fields), read, task);
    out = add_layout(how.map(task, task.kernel.outputs), written, task);
  }

  /// One of the kernel's.
  const field_descriptor& field(int f) const { return stored[f < reads_ ? f : f + unread_]; }

  /// The same for the traversals of a box.
  field_descriptor stepped(int f, const problem& task, bool in_blocks) const {
    const unsigned along = task.kind(f).along;
    auto shape = task.shape;
    for (size_t d = 0; d < shape.size(); ++d) shape[d] = (along >> d & 1) != 0 ? shape[d] : 1;
    auto result = with_steps(field(f), {shape, task.left}, in_blocks && along == every_dimension);
    for (int d = 0; d < 4; ++d) result.step[d] *= along >> d & 1;
    return result;
  }

  std::vector<Kokkos::View<char*, memory>> owners;
  std::vector<field_descriptor> stored;  ///< Every field, read or not, and then the outputs.
  field_store in, out;                   ///< For the traversals that take whole layouts.
  workspace_in<memory> spare;

 private:
  char* allocate(int64_t bytes, int element_bytes) {
    auto& owner = owners.emplace_back();
    return allocate_array(owner, label_ + " array " + std::to_string(owners.size() - 1),
                          bytes + pad_ * element_bytes, std::ssize(owners)) +
           pad_ * element_bytes;
  }

  /// Fields of several types keep the layout's runs, as the members of a struct would with the
  /// widest first. A field of lower rank is an array of its own.
  field_store add_layout(const field_map& map, const std::vector<field_kind>& kinds,
                         const problem& task) {
    const auto shares = [&](const field_kind& k) {
      return map.allocations == 1 && k.along == every_dimension;
    };
    std::array<int64_t, 2> bytes{};  // For a point, of the fields of 8 bytes and of 4.
    for (const auto& k : kinds) bytes[k.bytes == 4] += shares(k) ? k.bytes : 0;
    const int widest = bytes[0] > 0 ? 8 : 4;
    const int64_t record = round_up(bytes[0] + bytes[1], widest);
    const bool uniform = task.kinds.empty();
    char* const first = record == 0 ? nullptr
                                    : allocate(uniform ? map.span * widest
                                                       : round_up(task.points(), map.run) * record,
                                               widest);
    std::array<int64_t, 2> next{0, bytes[0]};
    field_store store{{first}, map};
    for (size_t f = 0; f < kinds.size(); ++f) {
      const field_kind& k = kinds[f];
      field_descriptor field{nullptr, k.bytes, map.run, map.stride, {}, k.integer};
      if (shares(k)) {
        field.data = first + (uniform ? map.step : map.run) *
                                 std::exchange(next[k.bytes == 4], next[k.bytes == 4] + k.bytes);
        if (!uniform) field.stride = map.run * record / k.bytes;
      } else {
        if (k.along != every_dimension)
          field.run = field.stride = task.elements(static_cast<int>(f));
        field.data =
            allocate((k.along != every_dimension ? field.run : map.span) * k.bytes, k.bytes);
        if (f < max_kernel_fields) store.allocation[f] = field.data;
      }
      stored.push_back(field);
    }
    return store;
  }

  std::string label_;
  int64_t pad_;
  int reads_, unread_;
};

}  // namespace rafter
