#include "rafter/benchmarks/host/chips.hpp"

#include <fmt/format.h>

#include <map>

#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

/// By implementer and part, in the digits of both.
const std::map<int, std::string>& arm_cores() {
  static const std::map<int, std::string> names{
      {0x41'd08, "Cortex-A72"},        {0x41'd0b, "Cortex-A76"},
      {0x41'd0c, "Neoverse N1"},       {0x41'd40, "Neoverse V1"},
      {0x41'd49, "Neoverse N2"},       {0x41'd4f, "Neoverse V2"},
      {0x41'd84, "Neoverse V3"},       {0x41'd85, "Cortex-X925"},
      {0x41'd87, "Cortex-A725"},       {0x41'd8e, "Neoverse N3"},
      {0x43'0af, "Marvell ThunderX2"}, {0x46'001, "Fujitsu A64FX"},
      {0x46'003, "Fujitsu MONAKA"},    {0x48'd01, "HiSilicon Kunpeng 920"},
      {0x4e'010, "NVIDIA Olympus"},    {0x61'022, "Apple M1"},
      {0x61'023, "Apple M1"},          {0x61'024, "Apple M1 Pro"},
      {0x61'025, "Apple M1 Pro"},      {0x61'028, "Apple M1 Max"},
      {0x61'029, "Apple M1 Max"},      {0x61'032, "Apple M2"},
      {0x61'033, "Apple M2"},          {0x61'034, "Apple M2 Pro"},
      {0x61'035, "Apple M2 Pro"},      {0x61'038, "Apple M2 Max"},
      {0x61'039, "Apple M2 Max"},      {0x6d'd49, "Azure Cobalt 100"},
      {0xc0'ac3, "Ampere-1"},          {0xc0'ac4, "Ampere-1a"}};
  return names;
}

}  // namespace

std::string arm_name(const arm_identity& cpu) {
  const auto known = arm_cores().find(cpu.implementer << 12 | cpu.part);
  auto core = known != arm_cores().end()
                  ? known->second
                  : fmt::format("Arm CPU {:#04x}:{:#05x}", cpu.implementer, cpu.part);
  // Only Arm's own cores go into the chips of many makers.
  if (cpu.implementer != 0x41) return core;
  if (cpu.soc == "jep106:036b:0241") return "NVIDIA Grace (" + core + ")";

  // Amazon also rents out Grace, whose L2 is half that of Graviton4.
  const std::map<std::string, int> gravitons{
      {"Neoverse N1", 2}, {"Neoverse V1", 3}, {"Neoverse V2", 4}, {"Neoverse V3", 5}};
  if (cpu.vendor == "Amazon EC2" && gravitons.contains(core) &&
      (core != "Neoverse V2" || cpu.l2_bytes != MiB))
    return fmt::format("AWS Graviton{} ({})", gravitons.at(core), core);

  if (const auto& maker = cpu.soc.empty() ? cpu.vendor : cpu.soc; !maker.empty())
    core += ", " + maker;
  return cpu.l2_bytes > 0 ? core + ", " + format_size(cpu.l2_bytes) + " L2" : core;
}

int64_t known_last_level_bytes(const std::string& name) {
  // Apple publishes no sizes. These are the M1 family's, which later chips are taken to keep.
  if (name.starts_with("Apple M")) {
    const auto is = [&](const char* tier) { return name.find(tier) != std::string::npos; };
    return (is("Ultra") ? 96 : is("Max") ? 48 : is("Pro") ? 24 : 8) * MiB;
  }
  const std::map<std::string, int> mebibytes{
      {"NVIDIA Grace", 114}, {"AWS Graviton2", 32}, {"AWS Graviton3", 32}, {"AWS Graviton4", 36}};
  const auto known = mebibytes.find(name.substr(0, name.find(" (")));
  return known == mebibytes.end() ? 0 : known->second * MiB;
}

}  // namespace rafter
