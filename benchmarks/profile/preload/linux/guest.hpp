#pragma once

#include <cpuid.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

// The registers of an emulated x86-64 thread, and the way to run one instruction on them.
namespace rafter::tool {

struct guest_state {
  std::uint64_t gpr[16];  ///< In the order of their encoding.
  std::uint64_t flags, host_stack;
  const void* stub;
  std::uint64_t rip;
  /// Stands in for an instruction's operand in memory.
  alignas(64) std::uint8_t operand[64];
  /// The x87, vector and mask registers, as XSAVE stores them.
  alignas(64) std::uint8_t saved[4096];
};
static_assert(offsetof(guest_state, flags) == 128 && offsetof(guest_state, stub) == 144);

enum gpr_name : std::uint8_t { rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi };

extern "C" {
[[gnu::visibility("hidden"), gnu::used]] inline guest_state rafter_guest;
/// Jumps to the guest's stub with its registers. The stub jumps on to `rafter_leave_stub`.
[[gnu::visibility("hidden")]] void rafter_enter_stub();
[[gnu::visibility("hidden")]] void rafter_leave_stub();
}

asm(R"(
  .pushsection .text
  .macro rafter_each_register move
    .set .Loffset, 0
    .irp name, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
      \move \name
      .set .Loffset, .Loffset + 8
    .endr
  .endm
  .macro rafter_load name
    mov rafter_guest + .Loffset(%rip), %\name
  .endm
  .macro rafter_store name
    mov %\name, rafter_guest + .Loffset(%rip)
  .endm
rafter_enter_stub:
  .irp name, rbx, rbp, r12, r13, r14, r15
    push %\name
  .endr
  mov %rsp, rafter_guest + 136(%rip)
  pushq rafter_guest + 128(%rip)
  popfq
  rafter_each_register rafter_load
  jmp *rafter_guest + 144(%rip)
rafter_leave_stub:
  rafter_each_register rafter_store
  mov rafter_guest + 136(%rip), %rsp
  pushfq
  popq rafter_guest + 128(%rip)
  .irp name, r15, r14, r13, r12, rbp, rbx
    pop %\name
  .endr
  ret
  .popsection
)");

/// x87, SSE, AVX and AVX-512.
inline constexpr std::uint32_t saved_components = 0xe7;

/// XRSTOR and XSAVE must enclose the call with nothing of the compiler's between them.
[[gnu::naked]] inline void run_stub_with_vectors() {
  asm(R"(
    mov $0xe7, %eax
    xor %edx, %edx
    xrstor64 rafter_guest + 256(%rip)
    call rafter_enter_stub
    mov $0xe7, %eax
    xor %edx, %edx
    xsave64 rafter_guest + 256(%rip)
    vzeroupper
    ret
  )");
}
static_assert(offsetof(guest_state, saved) == 256);

/// Where XSAVE puts each component. CPUID is slow in a virtual machine.
inline const auto saved_offsets = [] {
  std::array<unsigned, 8> offsets{0, 160};
  for (unsigned component = 2, a = 0, c = 0, d = 0; component < offsets.size(); ++component)
    __get_cpuid_count(0xd, component, &a, &offsets[component], &c, &d);
  return offsets;
}();

/// XSAVE may leave out a component that is all zero, which is therefore filled in first.
inline std::uint8_t* saved_part(int component, int offset) {
  constexpr std::array<size_t, 8> sizes{0, 256, 256, 0, 0, 64, 512, 1024};
  std::uint8_t& present = rafter_guest.saved[512];
  std::uint8_t* part = rafter_guest.saved + saved_offsets[component];
  if ((present >> component & 1) == 0) std::memset(part, 0, sizes[component]);
  present |= 1 << component;
  return part + offset;
}

inline std::uint8_t* vector_bytes(int number, int byte) {
  if (number >= 16) return saved_part(7, 64 * (number - 16) + byte);
  if (byte >= 32) return saved_part(6, 32 * number + byte - 32);
  return saved_part(1 + byte / 16, 16 * number + byte % 16);
}

inline std::uint64_t& mask_register(int number) {
  return *reinterpret_cast<std::uint64_t*>(saved_part(5, 8 * number));
}

}  // namespace rafter::tool
