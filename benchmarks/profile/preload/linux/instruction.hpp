#pragma once

#include <Zydis/Zydis.h>

#include <algorithm>
#include <span>
#include <string_view>

#include "rafter/benchmarks/profile/preload/linux/guest.hpp"

// Turns what Zydis says of an instruction into what the emulator needs to run it.
namespace rafter::tool {

enum class action : std::uint8_t {
  stop,  ///< It could affect the program, or is too rare to be worth emulating.
  wait,
  skip,
  native,  ///< The CPU runs a copy, whose operand in memory is the guest's stand-in.
  load_address,
  branch,
  jump,
  call,
  return_,
  push,
  pop,
  leave,
  system_call,
  string,
  lanes,  ///< A gather or a scatter.
};

struct instruction {
  std::uint64_t address;
  std::int64_t displacement, immediate;
  action does;
  std::uint8_t length, condition;
  /// Numbers of registers, or -1. `data` is pushed, popped, jumped to, gathered or scattered.
  std::int16_t base, index, data, mask, mask_vector;
  std::uint8_t scale, bytes, lane_bytes, index_bytes, lanes;
  bool reads, writes, thread_local_, uses_vectors, repeats;
  std::uint8_t flops_per_lane, flop_lanes;
  bool is_f32, is_slow, divides_integers;
};

using stub_code = std::array<std::uint8_t, 32>;

namespace decoding {

inline std::int16_t number_of(ZydisRegister r) {
  return static_cast<std::uint8_t>(ZydisRegisterGetId(r));
}

inline bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return name.starts_with(start); });
}

inline void count_flops(instruction& to, std::string_view name, int vector_bits) {
  to.divides_integers = name == "div" || name == "idiv";
  if (name.starts_with('v')) name.remove_prefix(1);
  const bool packed = name.ends_with("ps") || name.ends_with("pd");
  if (!packed && !name.ends_with("ss") && !name.ends_with("sd")) return;
  to.is_slow = starts_with_any(name, {"div", "sqrt"});
  if (to.is_slow || starts_with_any(name, {"add", "sub", "mul", "hadd", "hsub"}))
    to.flops_per_lane = 1;
  if (starts_with_any(name, {"fmadd", "fmsub", "fnmadd", "fnmsub"})) to.flops_per_lane = 2;
  to.is_f32 = name.ends_with('s');
  to.flop_lanes = packed ? vector_bits / (to.is_f32 ? 32 : 64) : 1;
}

/// Whether it changes nothing but the registers that the guest has, and its one operand in memory.
inline bool is_harmless(const ZydisDecodedInstruction& d, std::span<ZydisDecodedOperand> operands) {
  const std::string_view extension = ZydisISAExtGetString(d.meta.isa_ext);
  if (!starts_with_any(extension, {"BASE", "LONGMODE", "SSE", "SSSE", "AVX", "FMA", "F16C", "BMI",
                                   "LZCNT", "MOVBE", "ADOX", "X87", "RDTSCP", "GFNI"}))
    return false;
  if (starts_with_any(ZydisMnemonicGetString(d.mnemonic), {"std", "cli", "sti", "in", "out"}) &&
      d.mnemonic != ZYDIS_MNEMONIC_INC && d.mnemonic != ZYDIS_MNEMONIC_INSERTPS)
    return false;
  return std::ranges::all_of(operands, [&](const ZydisDecodedOperand& o) {
    if (o.type == ZYDIS_OPERAND_TYPE_MEMORY)
      return o.mem.type == ZYDIS_MEMOP_TYPE_AGEN ||
             (o.encoding == ZYDIS_OPERAND_ENCODING_MODRM_RM && o.size <= 512 &&
              // With its bit's number in a register, a bit test reaches beyond its operand.
              (d.meta.category != ZYDIS_CATEGORY_BITBYTE || d.raw.imm[0].size > 0));
    if (o.type != ZYDIS_OPERAND_TYPE_REGISTER) return true;
    const auto kind = ZydisRegisterGetClass(o.reg.value);
    return kind != ZYDIS_REGCLASS_IP && kind != ZYDIS_REGCLASS_SEGMENT;
  });
}

inline action action_of(const ZydisDecodedInstruction& d, std::span<ZydisDecodedOperand> operands,
                        bool relative) {
  const std::string_view name = ZydisMnemonicGetString(d.mnemonic);
  if (name == "pause") return action::wait;
  // The dynamic linker saves and restores registers that it does not change.
  if (starts_with_any(name, {"nop", "prefetch", "endbr", "xsave", "xrstor", "clflush", "rdssp"}) ||
      name.ends_with("fence"))
    return action::skip;
  if (name == "lea" && !relative) return action::native;
  if (d.address_width != 64 && name != "call") return action::stop;
  if (d.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR) return action::stop;
  if (d.operand_width == 64) {
    for (const auto& [mnemonic, does] :
         {std::pair("lea", action::load_address), std::pair("jmp", action::jump),
          std::pair("call", action::call), std::pair("push", action::push),
          std::pair("leave", action::leave)}) {
      if (name == mnemonic) return does;
    }
    if (name == "pop" && operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER) return action::pop;
  }
  if (name == "ret" && d.operand_count_visible == 0) return action::return_;
  if (name == "syscall") return action::system_call;
  if (d.meta.category == ZYDIS_CATEGORY_COND_BR && d.opcode < 0x90) return action::branch;
  if (d.meta.category == ZYDIS_CATEGORY_STRINGOP && starts_with_any(name, {"stos", "movs"}))
    return action::string;
  if (starts_with_any(name, {"vgather", "vpgather", "vscatter", "vpscatter"})) return action::lanes;
  return !(relative && name == "lea") && is_harmless(d, operands) ? action::native : action::stop;
}

inline void describe_memory(instruction& to, const ZydisDecodedOperand& o) {
  to.displacement = o.mem.disp.value;
  if (o.mem.base == ZYDIS_REGISTER_RIP) {
    to.displacement += static_cast<std::int64_t>(to.address + to.length);
  } else if (o.mem.base != ZYDIS_REGISTER_NONE) {
    to.base = number_of(o.mem.base);
  }
  if (o.mem.index != ZYDIS_REGISTER_NONE) to.index = number_of(o.mem.index);
  to.scale = o.mem.scale;
  to.thread_local_ = o.mem.segment == ZYDIS_REGISTER_FS;
  to.bytes = o.size / 8;
  to.lane_bytes = std::clamp(o.element_size / 8, 1, 8);
  to.reads = (o.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
  to.writes = (o.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
}

inline void describe_lanes(instruction& to, std::string_view name,
                           std::span<ZydisDecodedOperand> operands) {
  to.index_bytes = name[name.rfind("er") + 2] == 'd' ? 4 : 8;
  to.lanes = 16;
  to.data = -1;
  for (const auto& o : operands) {
    const bool is_memory = o.type == ZYDIS_OPERAND_TYPE_MEMORY;
    const ZydisRegister r = is_memory ? o.mem.index : o.reg.value;
    if (ZydisRegisterGetClass(r) == ZYDIS_REGCLASS_MASK) continue;
    const int fit = ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, r) / 8 /
                    (is_memory ? to.index_bytes : to.bytes);
    to.lanes = std::min<int>(to.lanes, fit);
    if (!is_memory) (to.data < 0 ? to.data : to.mask_vector) = number_of(r);
  }
}

/// A copy of the instruction, and a jump back.
inline void write_stub(stub_code& stub, const ZydisDecodedInstruction& d, const std::uint8_t* code,
                       bool redirect) {
  std::uint8_t* end = stub.data();
  const auto add_distance = [&](const void* target, int bytes_after) {
    const auto distance =
        static_cast<std::int32_t>(static_cast<const std::uint8_t*>(target) - end - 4 - bytes_after);
    end = std::copy_n(reinterpret_cast<const std::uint8_t*>(&distance), 4, end);
  };
  end = std::copy_n(code, redirect ? d.raw.modrm.offset : d.length, end);
  if (redirect) {
    constexpr std::uint8_t fs = 0x64, no_segment = 0x3e, relative_to_rip = 0x05;
    std::replace(stub.data(), stub.data() + d.raw.prefix_count, fs, no_segment);
    *end++ = (code[d.raw.modrm.offset] & 0x38) | relative_to_rip;
    const int immediate = d.raw.imm[0].size / 8;
    add_distance(rafter_guest.operand, immediate);
    end = std::copy_n(code + d.length - immediate, immediate, end);
  }
  *end++ = 0xe9;
  add_distance(reinterpret_cast<const void*>(&rafter_leave_stub), 0);
}

}  // namespace decoding

inline instruction decode(std::uint64_t address, stub_code& stub) {
  using namespace decoding;
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  ZydisDecodedInstruction d;
  ZydisDecodedOperand all[ZYDIS_MAX_OPERAND_COUNT];
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto* code = reinterpret_cast<const std::uint8_t*>(address);
  instruction to{.address = address, .base = -1, .index = -1, .data = -1, .mask = -1};
  if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code, ZYDIS_MAX_INSTRUCTION_LENGTH, &d, all)))
    return to;
  const std::span operands(all, d.operand_count);
  to.length = d.length;
  to.condition = d.opcode & 15;
  bool relative = false;
  for (const auto& o : operands) {
    const bool visible = o.visibility != ZYDIS_OPERAND_VISIBILITY_HIDDEN;
    if (o.type == ZYDIS_OPERAND_TYPE_MEMORY && visible) {
      describe_memory(to, o);
      relative = o.mem.base == ZYDIS_REGISTER_RIP;
    } else if (o.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
      to.immediate =
          o.imm.value.s + (o.imm.is_relative != 0 ? std::int64_t(address + d.length) : 0);
    } else if (o.type == ZYDIS_OPERAND_TYPE_REGISTER) {
      const auto kind = ZydisRegisterGetClass(o.reg.value);
      if (kind == ZYDIS_REGCLASS_GPR64 && visible) to.data = number_of(o.reg.value);
      to.uses_vectors =
          to.uses_vectors || (kind != ZYDIS_REGCLASS_FLAGS &&
                              (kind < ZYDIS_REGCLASS_GPR8 || kind > ZYDIS_REGCLASS_GPR64));
    }
  }
  const std::string_view name = ZydisMnemonicGetString(d.mnemonic);
  to.uses_vectors = to.uses_vectors || name.starts_with("vzero");
  if (d.avx.mask.reg > ZYDIS_REGISTER_K0) to.mask = number_of(d.avx.mask.reg);
  to.does = action_of(d, operands, relative);
  if (to.does == action::native) {
    write_stub(stub, d, code, to.reads || to.writes);
    count_flops(to, name, std::max<int>(128, d.avx.vector_length));
  } else if (to.does == action::lanes) {
    describe_lanes(to, name, operands.first(d.operand_count_visible));
  } else if (to.does == action::string) {
    to.lane_bytes = to.bytes = d.operand_width / 8;
    to.reads = name.starts_with("movs");
    to.repeats = (d.attributes & ZYDIS_ATTRIB_HAS_REP) != 0;
  }
  return to;
}

}  // namespace rafter::tool
