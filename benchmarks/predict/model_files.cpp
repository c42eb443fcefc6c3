#include "rafter/benchmarks/predict/model_files.hpp"

#include <fmt/format.h>

#include <cmath>

#include "rafter/benchmarks/core/machine_file.hpp"
#include "rafter/benchmarks/support/sheet.hpp"
#include "rafter/model/machine_sheet.hpp"

namespace rafter {

hong_kim_input read_hong_kim(const std::string& path, const std::optional<machine_sheet>& gpu) {
  const auto json = json_node::parse(read_file(path), "a kernel's figures");
  json.allow_only({"name", "gpu", "kernel"});
  if (!gpu && !json.find("gpu")) json.fail("lacks gpu: add it, or give --machine");
  hong_kim_input input{gpu ? *gpu : parse_machine(json.at("gpu"), "gpu"), {}, {}};
  if (!gpu && !input.gpu.find("peak_GBps")) json.at("gpu").fail("lacks bandwidth_GBps");

  const auto given = json.at("kernel");
  given.allow_only({"name", "threads_per_block", "blocks", "active_blocks", "compute_instructions",
                    "coalesced_accesses", "uncoalesced_accesses", "barriers",
                    "transactions_per_uncoalesced", "bytes_per_warp", "registers_per_thread",
                    "shared_bytes_per_block"});
  const auto count = [&](const char* key) {
    return given.at(key).number() == 0 ? 0 : given.at(key).number(1e-6, 1e15);
  };
  const auto optional = [&](const char* key) {
    return given.find(key) ? given.at(key).integer(0, GiB) : 0;
  };
  auto& k = input.kernel;
  const block_needs block{given.at("threads_per_block").integer(1, 16384),
                          optional("registers_per_thread"), optional("shared_bytes_per_block")};
  k.threads_per_block = block.threads;
  k.blocks = given.at("blocks").integer(1, 1'000'000'000'000'000);
  k.compute_instructions = count("compute_instructions");
  k.coalesced_accesses = count("coalesced_accesses");
  k.uncoalesced_accesses = count("uncoalesced_accesses");
  k.barriers = count("barriers");
  if (k.uncoalesced_accesses > 0 || given.find("transactions_per_uncoalesced"))
    k.transactions = given.at("transactions_per_uncoalesced").number(1, 1e6);
  const double accesses = k.coalesced_accesses + k.uncoalesced_accesses;
  if (accesses > 0) k.bytes_per_warp = given.at("bytes_per_warp").number(1e-3, 1e9);
  if (accesses + k.compute_instructions == 0)
    given.fail("has no compute_instructions and no accesses");

  if (const auto active = given.find("active_blocks")) {
    k.active_blocks = active->integer(1, 16384);
    if (k.threads_per_block > input.gpu.find("max_threads_per_block").value_or(INFINITY) ||
        k.threads_per_block * k.active_blocks >
            input.gpu.find("max_threads_per_sm").value_or(INFINITY))
      given.fail("has more threads_per_block or active_blocks than the GPU holds");
    return input;
  }
  if (!input.gpu.find("max_threads_per_sm"))
    given.fail("lacks active_blocks, and the gpu lacks max_threads_per_sm to derive it from");
  input.resident = resident_blocks(input.gpu, block);
  const double available = std::ceil(k.blocks / input.gpu.need("multiprocessors"));
  k.active_blocks = std::min<double>(input.resident->blocks(), available);
  return input;
}

std::vector<application> read_applications(const std::string& path) {
  constexpr double least = 1e-6;
  constexpr double most = 1e12;
  const auto file = path == "published"
                        ? input_file{path, std::string(data_file("applications.csv"))}
                        : read_file(path);
  std::vector<application> all;
  if (looks_like_json(file)) {
    const auto json = json_node::parse(file, "a table of applications");
    for (const auto& item : (json.is_array() ? json : json.at("applications")).items())
      all.push_back({item.at("name").text(), item.at("ratio").number(least, most)});
  } else {
    sheet table(file);
    const auto name = table.column({"name", "application"});
    const auto ratio = table.column({"ratio"});
    if (!name || !ratio) file.fail("its header needs the columns name and ratio");
    table.drop_summaries(*name);
    for (const auto& row : table.rows) {
      const auto q = table.figure(row, *ratio).value_or(quantity{});
      if (!(q.value >= least && q.value <= most) || !q.in.base.empty() ||
          !table.header[*ratio].remark.empty())
        table.fail(row, *ratio,
                   fmt::format("must be a number from {:g} to {:g}, without a unit", least, most));
      all.push_back({row.cells[*name], q.value});
    }
  }
  if (all.empty()) file.fail("it names no application");
  return all;
}

}  // namespace rafter
