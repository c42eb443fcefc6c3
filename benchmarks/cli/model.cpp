#include <list>
#include <memory>
#include <optional>

#include "rafter/benchmarks/cli/measuring.hpp"
#include "rafter/benchmarks/cluster/halo_prediction.hpp"
#include "rafter/benchmarks/core/machine_file.hpp"
#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/predict/views.hpp"
#include "rafter/benchmarks/profile/profile_view.hpp"
#include "rafter/benchmarks/support/error.hpp"

namespace rafter {
namespace {

struct model_settings {
  output_format format = output_format::table;
  std::vector<std::string> plots;
  std::vector<std::string> files;
  std::vector<machine_sheet> machines;
  memory_roofline memory;
  std::optional<network_result> network;
  std::optional<double> local, remote;
  std::vector<double> percentages;
  bool classic = false;
  std::vector<int> ranks;
  std::vector<int64_t> grid;
};

/// The numbers come first, as they need no gnuplot.
int present(const invocation& call, const model_settings& settings, const output& numbers,
            const std::function<chart()>& figure) {
  const auto plots = output_files(call, settings.plots);
  print(call, numbers, settings.format);
  call.out.flush();
  for (const auto& file : plots) save_figure(file, figure());
  return fine;
}

int roofline(const invocation& call, model_settings& settings) {
  std::list<run_result> runs;
  std::vector<roofline_machine> machines;
  std::vector<named_profile> profiles;
  for (const auto& file : settings.files) {
    if (runs.emplace_back(read_result(file)).profile) {
      profiles.push_back({file, &runs.back()});
      continue;
    }
    auto found = roofline_machines(runs.back());
    if (found.empty()) throw input_error("'" + file + "': it holds no measured bandwidths");
    for (auto& m : found) {
      const auto same_name = [&](const auto& other) { return other.name == m.name; };
      if (std::any_of(machines.begin(), machines.end(), same_name)) m.name += ", " + file;
      machines.push_back(m);
    }
  }
  if (!profiles.empty()) {
    if (!machines.empty())
      throw input_error("a profile cannot share a roofline with the results of 'rafter run'");
    return present(call, settings, profiles_output(profiles),
                   [&] { return profile_chart(profiles, settings.machines); });
  }
  for (const auto& sheet : settings.machines) machines.push_back(roofline_machine_of(sheet));
  if (machines.size() > 7 && !settings.plots.empty())
    throw input_error("a figure can show at most 7 machines");
  if (machines.empty()) throw input_error("give a result file of 'rafter run --out', or --machine");
  return present(call, settings, roofline_output(machines),
                 [&] { return roofline_chart(machines); });
}

int memory(const invocation& call, model_settings& settings) {
  auto& model = settings.memory;
  if (const auto& network = settings.network) {
    const auto measured = measured_memory_roofline(*network);
    model = {measured.local, measured.injection, measured.percentages, model.ratio,
             model.applications};
    if (network->nodes == 1)
      model.caveat =
          "Measured within one host, so the remote figures are of its memory, not of a network.";
  }
  model.local = settings.local.value_or(model.local);
  model.injection = settings.remote.value_or(model.injection);
  if (!settings.percentages.empty()) model.percentages = settings.percentages;
  if (model.percentages.size() > 8) throw input_error("--bisection takes at most 8 percentages");
  return present(call, settings, memory_output(model), [&] { return memory_chart(model); });
}

int hong_kim_model(const invocation& call, model_settings& settings) {
  if (settings.files.size() != 1)
    throw input_error("give one JSON file with a kernel; --help shows one");
  if (settings.machines.size() > 1) throw input_error("give one --machine");
  const auto input =
      read_hong_kim(settings.files[0],
                    settings.machines.empty() ? std::nullopt : std::optional(settings.machines[0]));
  return present(call, settings, hong_kim_output(input, settings.classic),
                 [&] { return hong_kim_chart(input, settings.classic); });
}

int halo_model(const invocation& call, model_settings& settings) {
  if (settings.files.size() != 1 || !settings.network)
    throw input_error(
        "give one file of 'rafter run halo/star7 --out', and with --from one of 'rafter network "
        "--out'");
  if (!settings.grid.empty() && settings.grid.size() != 3)
    throw input_error("--shape needs 3 extents");
  if (settings.ranks.empty()) settings.ranks = {1000, 100'000};
  const auto run = read_result(settings.files[0]);
  print(call,
        halo_output(predict_steps(run, *settings.network, settings.ranks, settings.grid),
                    *settings.network),
        settings.format);
  return fine;
}

}  // namespace

std::vector<command> model_commands() {
  const auto settings = std::make_shared<model_settings>();
  const auto with = [settings](auto job) {
    return [settings, job](const invocation& call) { return job(call, *settings); };
  };
  auto& s = *settings;
  const auto take_machines = [&s](const std::string& list) {
    for (const auto& name : split(list, ",")) s.machines.push_back(read_machine(name));
  };
  std::vector<command> all{
      {"model roofline",
       "Show the rooflines of machines, with their measured cases",
       "  rafter model roofline results.json --plot roofline.svg\n"
       "  rafter model roofline --machine a100-80gb,mi300x,grace --plot machines.pdf",
       {{"results", "[RESULT...]", "Result files written by 'rafter run' or 'rafter profile'",
         appended_to(s.files)},
        {"--machine", "LIST", "Names from 'rafter machine --list', or JSON files", take_machines}},
       with(roofline)},
      {"model memory",
       "Show the roofline of disaggregated memory",
       "  rafter model memory --applications published --plot memory.svg\n"
       "  rafter model memory --local 2039 --remote 25 --bisection 100,50 --ratio 60",
       {{"--local", "GBPS", "Bandwidth of local memory, in GB/s (default: 6552)",
         [&s](const std::string& text) { s.local = parse_bandwidth(text, "--local") / 1e9; }},
        {"--remote", "GBPS", "Network injection bandwidth, in GB/s (default: 100)",
         [&s](const std::string& text) { s.remote = parse_bandwidth(text, "--remote") / 1e9; }},
        {"--bisection", "LIST", "Bisection bandwidths, in % of injection (default: 100,50,28,9)",
         [&s](const std::string& list) {
           for (const auto& text : split(list, ","))
             s.percentages.push_back(parse_percent(text, "--bisection", 1e-3, 100));
         }},
        {"--from", "FILE", "Read these three bandwidths from a file of 'rafter network --out'",
         [&s](const std::string& file) { s.network = read_network(file); }},
        {"--ratio", "R", "Ratio of local to remote memory accesses (default: 477)",
         [&s](const std::string& text) {
           s.memory.ratio = parse_number(text, "--ratio", 1e-6, 1e12);
         }},
        {"--applications", "FILE", "Applications' names and ratios, as CSV or JSON, or 'published'",
         [&s](const std::string& file) {
           for (const auto& a : read_applications(file)) s.memory.applications.push_back(a);
         }}},
       with(memory)},
      {"model hong-kim",
       "Predict a GPU kernel's time with Hong and Kim's model",
       "  rafter model hong-kim kernel.json --machine a100-80gb --plot occupancy.svg\n"
       "where kernel.json holds\n"
       "  {\"kernel\": {\"threads_per_block\": 256, \"blocks\": 65536, \"registers_per_thread\": "
       "40,\n"
       "    \"compute_instructions\": 27, \"coalesced_accesses\": 4, \"uncoalesced_accesses\": 2,\n"
       "    \"transactions_per_uncoalesced\": 8, \"bytes_per_warp\": 128, \"barriers\": 0}}",
       {{"file", "FILE", "A JSON file that describes the kernel and, without --machine, the GPU",
         appended_to(s.files)},
        {"--machine", "NAME", "A GPU from 'rafter machine --list', or a JSON file", take_machines},
        {"--classic", "", "Use the model as published in 2009, without rafter's corrections",
         sets_true(s.classic)}},
       with(hong_kim_model)}};
  for (auto& c : all) c.options.push_back(plot_option("Save a figure", s.plots));
  all.push_back(
      {"model halo",
       "Predict a halo exchange's share of a step on many ranks",
       "  mpirun -n 2 rafter run halo/star7 --out halo.json\n"
       "  mpirun -n 2 rafter network --out network.json\n"
       "  rafter model halo halo.json --from network.json",
       {{"result", "RESULT", "A file of 'rafter run halo/star7 --out'", appended_to(s.files)},
        {"--from", "FILE", "Read the latency and bandwidth from a file of 'rafter network --out'",
         [&s](const std::string& file) { s.network = read_network(file); }},
        {"--ranks", "LIST", "Numbers of ranks (default: 1000,100000)",
         [&s](const std::string& list) {
           for (const auto& text : split(list, ","))
             s.ranks.push_back(static_cast<int>(parse_integer(text, "--ranks", 2, 16 * MiB)));
         }},
        {"--shape", "SHAPE", "The whole grid for strong scaling (default: the one that ran)",
         [&s](const std::string& text) { s.grid = parse_shape(text); }}},
       with(halo_model)});
  for (auto& c : all) add_format_option(c, s.format);
  all.insert(all.begin(),
             {"model", "Evaluate a performance model: roofline, memory, hong-kim or halo",
              "  rafter model roofline --machine h100,grace\n  rafter model memory --help"});
  return all;
}

}  // namespace rafter
