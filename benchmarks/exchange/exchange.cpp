#include "rafter/benchmarks/exchange/exchange.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "rafter/benchmarks/exchange/box_copies.hpp"
#include "rafter/benchmarks/support/stopwatch.hpp"

namespace rafter {
namespace {

/// A field, or all those of an AoS as one whose points have several elements.
struct exchanged_field {
  field_descriptor field;
  std::array<int, 3> order;  ///< The dimensions, from the fastest in memory.
  int64_t elements = 1;      ///< Of a point.

  explicit exchanged_field(const field_descriptor& f) : field(f), order{0, 1, 2} {
    // A step of 0 is that of a dimension which the grid lacks.
    std::ranges::sort(order, {}, [&](int d) { return std::pair(f.step[d] == 0, f.step[d]); });
  }

  int64_t bytes_in(const halo_message& m) const {
    return m.points() * elements * field.element_bytes;
  }
  int64_t room_for(const halo_message& m) const { return round_up(bytes_in(m), 64); }

  box_place place_of(const halo_message& m) const {
    box_place place{field.data, 0, {}, 0, field.gap()};
    if (field.run > 0) place.block_bits = std::countr_zero(static_cast<std::uint64_t>(field.run));
    for (int i = 0; i < 3; ++i) {
      place.first += m.begin[order[i]] * field.step[order[i]];
      place.step[i] = field.step[order[i]];
    }
    place.step[0] /= elements;
    return place;
  }

  box_copy copy(const halo_message& from, const halo_message& to) const {
    return {place_of(from),
            place_of(to),
            {from.count[order[0]] * elements, from.count[order[1]], from.count[order[2]]},
            field.element_bytes};
  }

  /// Where a box starts, if its elements follow each other without a gap.
  char* unbroken(const halo_message& m) const {
    const box_copy c = copy(m, m);
    int64_t length = 1;
    for (int i = 0; i < 3; length *= c.count[i++]) {
      if (c.count[i] > 1 && c.from.step[i] != length) return nullptr;
    }
    return c.from.gap == 0 ? static_cast<char*>(field.data) + c.from.first * field.element_bytes
                           : nullptr;
  }

  box_copy with_buffer(const halo_message& m, char* buffer, bool packing) const {
    box_copy c = copy(m, m);
    (packing ? c.to : c.from) = {buffer, 0, {1, c.count[0], c.count[0] * c.count[1]}, 0, 0};
    return c;
  }
};

std::vector<exchanged_field> joined_records(const halo_fields& fields) {
  std::vector<exchanged_field> all(fields.begin(), fields.end());
  if (all.empty()) return all;
  field_descriptor next = fields[0];
  const bool records = next.run == 0 && next.step[all[0].order[0]] == std::ssize(fields) &&
                       std::ranges::all_of(fields, [&](const field_descriptor& field) {
                         const bool follows = field == next;
                         next.data = static_cast<char*>(next.data) + next.element_bytes;
                         return follows;
                       });
  if (!records) return all;
  all[0].elements = std::ssize(fields);
  return {all[0]};
}

template <class Target>
class packed_exchange final : public halo_exchange {
  using space = typename Target::space;

 public:
  packed_exchange(const space& on, halo_pattern pattern, std::unique_ptr<transport> messages)
      : space_(on), pattern_(std::move(pattern)), messages_(std::move(messages)) {}

  ~packed_exchange() override {
    // The transport must not write to buffers that are gone.
    if (waiting_) messages_->wait();
  }

  void start(halo_fields fields) override {
    if (started_) throw std::logic_error("rafter::halo: the last exchange was not finished");
    take(fields, false);
    started_ = true;
    for (begin_ = end_ = 0; end_ < pattern_.dimensions && !waiting_;) start_next();
  }

  void finish() override {
    if (!std::exchange(started_, false))
      throw std::logic_error("rafter::halo: no exchange was started");
    for (complete(); end_ < pattern_.dimensions; complete()) start_next();
  }

  std::array<face_times, 3> exchange_in_steps(halo_fields fields) override {
    take(fields, true);
    std::array<face_times, 3> times;
    for (begin_ = 0, end_ = 1; begin_ < pattern_.dimensions; ++begin_, ++end_) {
      const auto timed = [](const auto& step) {
        const stopwatch clock;
        step();
        return clock.seconds();
      };
      times[begin_].pack = timed([&] { copy(true); });
      // Empty messages first, so that the wait for a slower neighbour is not counted.
      post(false);
      if (waiting_) {
        wait();
        times[begin_].send = timed([&] {
          post(true);
          wait();
        });
      }
      times[begin_].unpack = timed([&] { copy(false); });
    }
    return times;
  }

 private:
  /// A message with its part of the buffer.
  struct buffered {
    const halo_message* message;
    int64_t offset;
  };

  /// Those that a rank sends to itself are copied directly, unless `all_buffered`.
  void take(const halo_fields& fields, bool all_buffered) {
    fields_ = joined_records(fields);
    may_skip_buffer_ = !all_buffered && !through_host();
    int64_t bytes = 0;
    for (int d = 0; d < 3; ++d) {
      sends_[d].clear();
      receives_[d].clear();
      direct_[d].clear();
      const auto add = [&](std::vector<buffered>& to, const halo_message& m) {
        to.push_back({&m, std::exchange(bytes, bytes + room_for(m))});
      };
      const auto& [sends, receives] = pattern_.faces[d];
      auto own = receives.begin();
      for (const halo_message& m : sends) {
        if (m.peer != pattern_.rank || all_buffered) add(sends_[d], m);
        if (m.peer != pattern_.rank) continue;
        own = std::ranges::find(own, receives.end(), m.peer, &halo_message::peer);
        all_buffered ? receives_[d].push_back({&*own, sends_[d].back().offset})
                     : direct_[d].push_back({&m, &*own});
        ++own;
      }
      for (const halo_message& m : receives) {
        if (m.peer != pattern_.rank) add(receives_[d], m);
      }
    }
    reserve(bytes);
  }

  int64_t room_for(const halo_message& m) const {
    int64_t bytes = 0;
    for (const auto& f : fields_) bytes += f.room_for(m);
    return bytes;
  }

  /// A large face travels field by field, so that one which lies unbroken in memory needs no
  /// buffer.
  bool by_fields(const halo_message& m) const {
    return room_for(m) >= 65'536 * std::ssize(fields_);
  }
  char* in_place(const exchanged_field& f, const halo_message& m) const {
    return may_skip_buffer_ && by_fields(m) ? f.unbroken(m) : nullptr;
  }

  /// A GPU packs straight into the host's pinned memory, if the transport cannot read its own.
  bool through_host() const {
    return is_device<space> && messages_ && !messages_->takes_memory_of(space::name());
  }

  void reserve(int64_t bytes) {
    const auto grow = [&]<class View>(View& view) {
      if (static_cast<int64_t>(view.size()) < bytes)
        view = detail::on_huge_pages(View(detail::uninitialised("rafter::halo buffers"), bytes));
      buffer_ = view.data();
    };
    through_host() ? grow(pinned_) : grow(own_);
  }

  /// Packs or unpacks the dimensions from `begin_` up to `end_`.
  void copy(bool packing) {
    list_.clear();
    for (int d = begin_; d < end_; ++d) {
      auto messages = packing ? sends_[d] : receives_[d];
      for (const auto& f : fields_) {
        for (auto& [m, offset] : messages) {
          if (in_place(f, *m) == nullptr)
            list_.push_back(f.with_buffer(*m, buffer_ + offset, packing));
          offset += f.room_for(*m);
        }
        for (const auto& [from, to] : direct_[d]) {
          if (packing) list_.push_back(f.copy(*from, *to));
        }
      }
    }
    copy_boxes<Target>(space_, list_, staged_);
  }

  /// Calls `start(peer, data, bytes)` for each piece of the messages with other ranks.
  template <class Start>
  void each_piece(const std::vector<buffered>& messages, bool with_data, const Start& start) const {
    for (auto [m, offset] : messages) {
      if (m->peer == pattern_.rank) continue;
      if (!with_data || !by_fields(*m)) {
        start(m->peer, buffer_ + offset, with_data ? room_for(*m) : 0);
        continue;
      }
      for (const auto& f : fields_) {
        char* data = in_place(f, *m);
        start(m->peer, data != nullptr ? data : buffer_ + offset, f.bytes_in(*m));
        offset += f.room_for(*m);
      }
    }
  }

  void post(bool with_data) {
    for (int d = begin_; d < end_; ++d) {
      each_piece(receives_[d], with_data, [&](int peer, char* data, int64_t bytes) {
        messages_->start_receive(peer, d, data, bytes);
        waiting_ = true;
      });
      each_piece(sends_[d], with_data, [&](int peer, char* data, int64_t bytes) {
        messages_->start_send(peer, d, data, bytes);
      });
    }
  }

  void wait() {
    if (std::exchange(waiting_, false)) messages_->wait();
  }

  /// Without corners, no dimension needs another's ghost cells.
  void start_next() {
    begin_ = end_;
    end_ = pattern_.corners ? end_ + 1 : pattern_.dimensions;
    copy(true);
    post(true);
  }

  void complete() {
    wait();
    copy(false);
  }

  space space_;
  halo_pattern pattern_;
  std::unique_ptr<transport> messages_;
  std::vector<exchanged_field> fields_;
  std::array<std::vector<buffered>, 3> sends_, receives_;
  std::array<std::vector<std::pair<const halo_message*, const halo_message*>>, 3> direct_;
  std::vector<box_copy> list_;
  Kokkos::View<box_copy*, typename Target::memory> staged_;
  Kokkos::View<char*, typename Target::memory> own_;
  Kokkos::View<char*, Kokkos::SharedHostPinnedSpace> pinned_;
  char* buffer_ = nullptr;
  int begin_ = 0, end_ = 0;  ///< The dimensions that are under way.
  bool may_skip_buffer_ = false, started_ = false, waiting_ = false;
};

}  // namespace

template <class Target>
std::unique_ptr<halo_exchange> make_exchange(const typename Target::space& space,
                                             const halo_pattern& pattern,
                                             std::unique_ptr<transport> messages) {
  return std::make_unique<packed_exchange<Target>>(space, pattern, std::move(messages));
}

template std::unique_ptr<halo_exchange> make_exchange<host_target>(const host_target::space&,
                                                                   const halo_pattern&,
                                                                   std::unique_ptr<transport>);
// Without a GPU, the tests run its copies on the host.
template std::unique_ptr<halo_exchange> make_exchange<target<device_target::space, true>>(
    const device_target::space&, const halo_pattern&, std::unique_ptr<transport>);

}  // namespace rafter
