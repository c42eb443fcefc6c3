#include "rafter/benchmarks/regress/worker.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <optional>
#include <thread>

#include "rafter/benchmarks/measure/devices.hpp"
#include "rafter/benchmarks/measure/sampling.hpp"
#include "rafter/benchmarks/select/axis_choices.hpp"
#include "rafter/benchmarks/select/plan.hpp"
#include "rafter/benchmarks/select/selection.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/work.hpp"

namespace rafter {
namespace {

/// Sorts NAME:VALUE fields into axes and parameters.
selection selection_of(selection chosen, const std::string& words, const message& fields,
                       size_t first) {
  if (!words.empty()) chosen.words = split(words, " ");
  for (size_t i = first; i < fields.size(); ++i) {
    const auto name = fields[i].substr(0, fields[i].find(':'));
    const auto value = fields[i].substr(fields[i].find(':') + 1);
    const auto is_axis = [&](const axis_definition& d) { return d.name == name; };
    if (name == "filter") {
      chosen.filter = value;
    } else if (name == "suite") {
      chosen.procurement = true;
    } else if (std::any_of(axis_definitions().begin(), axis_definitions().end(), is_axis)) {
      chosen.axes[name] = value;
    } else {
      chosen.settings.push_back(fmt::format("{}={}", name, value));
    }
  }
  return chosen;
}

class server {
 public:
  server(const catalogue& from, const start_options& options, selection files)
      : from_(from), devices_(from, options, from.backends), always_(std::move(files)) {
    always_.threads = devices_.platforms.back().facts.units;
  }

  message answer(const message& request) {
    always_.matrices = read_matrices(from_, always_);
    if (request.at(0) == "select") {
      message names{"ok"};
      for (const auto& c : select(from_, selection_of(always_, request.at(1), request, 2)).cases)
        names.push_back(c.name);
      return names;
    }
    if (request.at(0) == "open")
      return open(request.at(1), request.at(2), request.at(3) == "verify");
    if (request.at(0) != "time" || !data_)
      throw input_error("unknown request '" + request[0] + "'");
    // The other program has had the caches since the last turn.
    if (cached_) data_->run();
    return {"ok", fmt::format("{}", time_batch(*device_, *data_,
                                               parse_integer(request.at(1), "launches", 1, GiB))
                                        .seconds)};
  }

 private:
  std::optional<benchmark_case> case_named(const std::string& name) const {
    const auto parts = split(name, "/");
    try {
      for (const auto& c :
           select(from_, selection_of(always_, parts.at(0) + "/" + parts.at(1), parts, 2)).cases) {
        if (c.name == name) return c;
      }
    } catch (const input_error&) {
      // This build lacks the kernel, or a value of one of its axes.
      return std::nullopt;
    }
    return std::nullopt;
  }

  message open(const std::string& name, const std::string& shape, bool verify) {
    data_.reset();
    auto c = case_named(name);
    if (!c) return {"absent"};
    if (!shape.empty()) {
      c->size.reset();
      c->outline.shape = parse_shape(shape);
    }
    device_ = devices_.backends[devices_.index_of(c->source->backend)].get();
    const machine m = device_->facts_at(c->outline.where);
    const problem task = plan(*c, device_->facts(), m);
    cached_ = in_cache(task, m);
    data_ = make_at_site(*device_, *c->source, task);
    if (!verify) {
      data_->reset();
      data_->run();
      device_->fence();
      return {"ok"};
    }
    if (const auto wrong = verify_at_site(*device_, *data_, task.where)) return {"failed", *wrong};
    return {"ok", format_shape(task.shape), std::to_string(choose_batch(*device_, *data_)),
            fmt::format("{} x {} ({})", m.units, m.name, c->source->backend)};
  }

  const catalogue& from_;
  devices devices_;
  selection always_;
  const backend* device_ = nullptr;
  std::unique_ptr<instance> data_;
  bool cached_ = false;
};

std::optional<message> receive_request() {
  std::string line;
  for (char c = 0; read(worker_descriptor, &c, 1) == 1; line += c) {
    if (c == '\n') return split(line, "\t");
  }
  return std::nullopt;
}

}  // namespace

bool send_message(int descriptor, const message& fields) {
  std::string line;
  for (const auto& field : fields) line += replaced(replaced(field, "\t", " "), "\n", " ") + '\t';
  line.back() = '\n';
  return send(descriptor, line.data(), line.size(), MSG_NOSIGNAL) == std::ssize(line);
}

void serve(const catalogue& from, const start_options& options, const selection& files) {
  if (!send_message(worker_descriptor, {worker_greeting, worker_protocol}))
    throw input_error("only 'rafter gate' starts a worker");
  // Ends this process with its parent, even in the middle of a kernel.
  std::thread([] {
    for (pollfd gate{worker_descriptor, 0, 0}; poll(&gate, 1, -1) <= 0;) {
    }
    _exit(0);
  }).detach();

  server here(from, options, files);
  while (const auto request = receive_request()) {
    try {
      send_message(worker_descriptor, here.answer(*request));
    } catch (const input_error& error) {
      send_message(worker_descriptor, {"refused", error.what()});
    } catch (const std::exception& error) {
      send_message(worker_descriptor, {"failed", error.what()});
    }
  }
  // The thread above is about to do the same, and must not find Kokkos half finalised.
  _exit(0);
}

}  // namespace rafter
