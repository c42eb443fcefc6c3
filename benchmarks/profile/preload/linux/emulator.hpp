#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>

#include <bit>

#include "rafter/benchmarks/profile/preload/linux/instruction.hpp"
#include "rafter/benchmarks/profile/preload/linux/shadow_memory.hpp"
#include "rafter/benchmarks/profile/preload/windows.hpp"

namespace rafter::tool {

/// Runs the guest's instructions. It writes only to its own members, and calls nothing of the
/// system. An object must be static, to be zeroed and within a 32-bit distance of the guest.
class emulator {
 public:
  static constexpr size_t most_instructions = 1 << 15;
  /// These must be made executable.
  alignas(4096) std::array<stub_code, most_instructions> stubs;
  std::array<std::uint64_t, 4> ends;

  void reset() {
    memory_.clear();
    numbers_.fill(0);
    decoded_ = traced_ = 0;
    counts_ = {};
    complete_ = false;
  }

  /// A bad address or a division by zero raises its signal here, with the trace intact.
  void run(int instructions) {
    stack_ = g().gpr[rsp];
    for (time_ = 0; time_ < static_cast<std::uint32_t>(instructions); ++time_) {
      complete_ = std::ranges::count(ends, g().rip) > 0;
      if (complete_ || memory_.is_full() || traced_ + 64 > accesses_.size() ||
          decoded_ + 1 == most_instructions || !step(fetch()))
        return;
      ++counts_.instructions;
    }
  }

  windows::trace trace() const { return {{accesses_.data(), traced_}, counts_, complete_}; }

 private:
  static guest_state& g() { return rafter_guest; }

  const instruction& fetch() {
    auto slot = static_cast<std::uint16_t>(g().rip * 0x9e3779b97f4a7c15 >> 48);
    while (numbers_[slot] != 0 && code_[numbers_[slot]].address != g().rip) ++slot;
    if (numbers_[slot] == 0) {
      numbers_[slot] = ++decoded_;
      code_[decoded_] = decode(g().rip, stubs[decoded_]);
    }
    return code_[current_ = numbers_[slot]];
  }

  /// Returns false if the window ends here.
  bool step(const instruction& i) {
    auto& r = g().gpr;
    std::uint64_t& rip = g().rip += i.length;
    switch (i.does) {
      case action::stop:
        return false;
      case action::wait:
        return !(complete_ = true);
      case action::system_call:
        return pretend_system_call();
      case action::skip:
        break;
      case action::native:
        run_natively(i);
        break;
      case action::load_address:
        r[i.data] = i.displacement;
        break;
      case action::branch:
        rip = holds(i.condition) ? i.immediate : rip;
        break;
      case action::jump:
        rip = value_of(i);
        break;
      case action::call:
        push(std::exchange(rip, value_of(i)));
        ++counts_.function_calls;
        break;
      case action::return_:
        rip = pop();
        break;
      case action::push:
        push(value_of(i));
        break;
      case action::pop:
        r[i.data] = pop();
        break;
      case action::leave:
        r[rsp] = r[rbp];
        r[rbp] = pop();
        break;
      case action::string:
        move_string(i);
        break;
      case action::lanes:
        move_lanes(i);
        break;
    }
    return true;
  }

  /// Waking the other threads and reading the clock need no answer.
  bool pretend_system_call() {
    auto& r = g().gpr;
    const int operation = static_cast<int>(r[rsi]) & FUTEX_CMD_MASK;
    complete_ = r[rax] == SYS_sched_yield || (r[rax] == SYS_futex && operation != FUTEX_WAKE);
    const bool goes_on = !complete_ && (r[rax] == SYS_futex || r[rax] == SYS_clock_gettime);
    r[rax] = 0;
    return goes_on;
  }

  static bool holds(int condition) {
    const auto flag = [](int bit) { return (g().flags >> bit & 1) != 0; };
    const bool carry = flag(0), zero = flag(6), less = flag(7) != flag(11);
    const std::array tests{flag(11), carry,   zero, carry || zero,
                           flag(7),  flag(2), less, less || zero};
    return tests[condition / 2] != (condition % 2 == 1);
  }

  static std::uint64_t base_of(const instruction& i) {
    std::uint64_t segment = 0;
    // The first word of a thread's own storage is its address.
    if (i.thread_local_) asm("mov %%fs:0, %0" : "=r"(segment));
    return segment + i.displacement + (i.base < 0 ? 0 : g().gpr[i.base]);
  }
  static std::uint64_t address_of(const instruction& i) {
    return base_of(i) + (i.index < 0 ? 0 : g().gpr[i.index] * i.scale);
  }

  std::uint64_t value_of(const instruction& i) {
    std::uint64_t value = i.data < 0 ? i.immediate : g().gpr[i.data];
    if (i.reads) memory_.read(address_of(i), &value, 8);
    return value;
  }

  void push(std::uint64_t value) { memory_.write(g().gpr[rsp] -= 8, &value, 8); }
  std::uint64_t pop() {
    std::uint64_t value = 0;
    memory_.read(std::exchange(g().gpr[rsp], g().gpr[rsp] + 8), &value, 8);
    return value;
  }

  void note(std::uint64_t address, size_t bytes, bool writes) {
    const bool on_stack = address + 128 >= g().gpr[rsp] && address < stack_ + (1 << 14);
    if (!on_stack)
      accesses_[traced_++] = {address,  time_,
                              current_, static_cast<std::uint8_t>(bytes),
                              writes,   code_[current_].lane_bytes};
  }

  /// Of a masked operand, each stretch of the lanes that are in use.
  void note_operand(const instruction& i, std::uint64_t address, std::uint64_t mask, bool writes) {
    const int lanes = i.bytes / i.lane_bytes;
    if (i.mask < 0 || lanes < 2 || lanes > 16) return note(address, i.bytes, writes);
    for (mask &= (1U << lanes) - 1; mask != 0; mask &= mask + (mask & -mask)) {
      const size_t first = std::countr_zero(mask);
      const size_t count = std::countr_one(mask >> first);
      note(address + first * i.lane_bytes, count * i.lane_bytes, writes);
    }
  }

  void run_natively(const instruction& i) {
    const std::uint64_t address = address_of(i);
    const std::uint64_t mask = i.mask < 0 ? ~std::uint64_t{0} : mask_register(i.mask);
    // A masked store keeps a part of what was there.
    if (i.reads || i.writes) memory_.read(address, g().operand, i.bytes);
    if (i.reads && !(i.writes && i.uses_vectors)) note_operand(i, address, mask, false);
    g().stub = &stubs[current_];
    i.uses_vectors ? run_stub_with_vectors() : rafter_enter_stub();
    if (i.writes) {
      memory_.write(address, g().operand, i.bytes);
      note_operand(i, address, mask, true);
    }
    counts_.integer_divisions += i.divides_integers ? 1 : 0;
    if (i.flops_per_lane == 0) return;
    const int flops = i.flops_per_lane * std::popcount(mask & ((1U << i.flop_lanes) - 1));
    counts_.flops += flops;
    counts_.vector_flops += i.flop_lanes > 1 ? flops : 0;
    counts_.f32_flops += i.is_f32 ? flops : 0;
    counts_.slow_flops += i.is_slow ? flops : 0;
  }

  /// Up to a cache line at a time, as a vector loop would.
  void move_string(const instruction& i) {
    auto& r = g().gpr;
    const std::uint64_t count = i.repeats ? std::min<std::uint64_t>(r[rcx], 64 / i.bytes) : 1;
    const std::uint64_t bytes = count * i.bytes;
    if (count == 0) return;
    if (i.reads) {
      memory_.read(r[rsi], g().operand, bytes);
      note(std::exchange(r[rsi], r[rsi] + bytes), bytes, false);
    } else {
      for (size_t b = 0; b < bytes; ++b) g().operand[b] = r[rax] >> 8 * (b % i.bytes);
    }
    memory_.write(r[rdi], g().operand, bytes);
    note(std::exchange(r[rdi], r[rdi] + bytes), bytes, true);
    r[rcx] -= i.repeats ? count : 0;
    if (i.repeats && r[rcx] > 0) g().rip -= i.length;
  }

  void move_lanes(const instruction& i) {
    counts_.gathered_bytes += i.lanes * i.bytes;
    for (int lane = 0; lane < i.lanes; ++lane) {
      const bool is_used = i.mask >= 0
                               ? (mask_register(i.mask) >> lane & 1) != 0
                               : *vector_bytes(i.mask_vector, (lane + 1) * i.bytes - 1) >= 0x80;
      if (!is_used) continue;
      const void* index = vector_bytes(i.index, lane * i.index_bytes);
      const std::uint64_t address =
          base_of(i) + i.scale * (i.index_bytes == 4 ? *static_cast<const std::int32_t*>(index)
                                                     : *static_cast<const std::int64_t*>(index));
      std::uint8_t* data = vector_bytes(i.data, lane * i.bytes);
      i.writes ? memory_.write(address, data, i.bytes) : memory_.read(address, data, i.bytes);
      note(address, i.bytes, i.writes);
    }
    if (i.mask >= 0) mask_register(i.mask) = 0;
    for (int half = 0; i.mask < 0 && half < 2; ++half)
      std::memset(vector_bytes(i.mask_vector, 16 * half), 0, 16);
  }

  shadow_memory memory_;
  std::array<std::uint16_t, 1 << 16> numbers_;  ///< A hash table of places in `code_`.
  std::array<instruction, most_instructions> code_;
  std::array<windows::access, longest_window> accesses_;
  size_t traced_;
  std::uint16_t decoded_, current_;
  std::uint32_t time_;
  std::uint64_t stack_;
  operation_counts counts_;
  bool complete_;
};

}  // namespace rafter::tool
