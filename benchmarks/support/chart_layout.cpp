#include "rafter/benchmarks/support/chart_layout.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>
#include <tuple>
#include <utility>

#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

constexpr double line_pixels = font_pixels + 5;
constexpr size_t longest_name = 40;

xy between(xy a, xy b, double t) { return {std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t)}; }
double distance(xy a, xy b) { return std::hypot(a.x - b.x, a.y - b.y); }

/// From 0 at the axis's low end to 1 at its high one. Far beyond either, all places are alike.
double fraction(const chart_axis& axis, double value) {
  const auto scaled = [&](double v) { return axis.log_base > 0 ? std::log(v) : v; };
  const double low = scaled(axis.low);
  return std::clamp((scaled(value) - low) / (scaled(axis.high) - low), -1.0, 2.0);
}

/// Finds room for captions, on a grid that holds what it would cost to cover each place.
class caption_placer {
 public:
  caption_placer(const chart& c, chart_layout& layout)
      : chart_(c),
        layout_(layout),
        columns_(static_cast<int>(layout.size.x / cell) + 1),
        cost_(columns_ * static_cast<size_t>(layout.size.y / cell + 1)) {
    for (const auto& v : c.verticals) mark(pixel({v.x, c.y.low}), pixel({v.x, c.y.high}), 0, 0.05);
    for (const auto& s : c.data) {
      for (size_t i = 0; i < s.points.size(); ++i) {
        const xy here = pixel(s.points[i]);
        if (s.mark != marker::none) mark(here, here, 4, 20);
        if (s.line != stroke::none && i > 0) mark(pixel(s.points[i - 1]), here, 1, 2);
      }
    }
  }

  void place(const caption& wanted) {
    const auto text = shortened(printable(wanted.text), longest_name);
    const double half = text_width(text) / 2;
    const xy from = pixel(wanted.at);
    const xy to = pixel(wanted.end.value_or(wanted.at));
    const double angle = std::atan2(to.y - from.y, to.x - from.x);
    const xy along{std::cos(angle), std::sin(angle)};
    const auto end = [&](xy centre, double side) {
      return xy{centre.x + side * half * along.x, centre.y + side * half * along.y};
    };

    const auto edge = [&](xy centre, xy towards) {
      return xy{std::clamp(towards.x, centre.x - half - 2, centre.x + half + 2),
                std::clamp(towards.y, centre.y - 7, centre.y + 7)};
    };

    double least = taken;
    xy best;
    const auto consider = [&](xy centre, double cost) {
      visit(end(centre, -1), end(centre, 1), font_pixels / 2 - 1,
            [&](const double* c) { cost += c != nullptr ? *c : taken; });
      if (cost < least) std::tie(least, best) = std::pair(cost, centre);
    };
    for (int step = 0; wanted.end && step <= 40; ++step) {
      const xy on = between(from, to, step / 40.0);
      const double overhang = std::max(0.0, half - std::min(distance(on, from), distance(on, to)));
      for (const double side : {11.0, -11.0}) {
        consider({on.x - side * along.y, on.y + side * along.x},
                 std::abs(step - 20) * 0.05 + (side < 0 ? 3 : 0) + overhang);
      }
    }
    for (int ring = 0; !wanted.end && ring < 6; ++ring) {
      for (const auto& [dx, dy] :
           {xy{1, 0}, {1, -1}, {0, -1}, {-1, 0}, {0, 1}, {-1, 1}, {1, 1}, {-1, -1}}) {
        const xy centre{from.x + dx * (half + 12 + 9 * ring), from.y + dy * (14 + 13 * ring)};
        // It must not seem to name another point.
        const bool misleads =
            std::any_of(chart_.captions.begin(), chart_.captions.end(), [&](const caption& other) {
              const xy p = pixel(other.at);
              return !other.end && distance(p, from) > 6 && distance(p, edge(centre, p)) < 14;
            });
        consider(centre, ring * 6 + std::abs(dy) + (misleads ? 40 : 0));
      }
    }
    if (least >= taken) return;

    mark(end(best, -1), end(best, 1), font_pixels / 2 + 1, taken);
    layout_.labels.push_back({text, best, angle * 180 / std::numbers::pi, wanted.colour});
    const xy nearest = edge(best, from);
    if (!wanted.end && distance(from, nearest) > 14) {
      layout_.leaders.push_back({"", {from, nearest}});
      mark(from, nearest, 0, 2);
    }
  }

  /// In pieces, which leave the captions clear.
  void add_vertical(double x) {
    xy from = pixel({x, chart_.y.low});
    for (int y = 0; y <= static_cast<int>(chart_.height); ++y) {
      const xy here{from.x, layout_.low.y + y};
      bool ends = y == static_cast<int>(chart_.height);
      visit(here, here, 0, [&](const double* c) { ends = ends || (c != nullptr && *c >= taken); });
      if (ends && here.y > from.y + 2) layout_.leaders.push_back({"", {from, here}});
      if (ends) from = here;
    }
  }

 private:
  static constexpr double cell = 2;
  static constexpr double taken = 1e6;

  xy pixel(xy value) const {
    return {std::lerp(layout_.low.x, layout_.high.x, fraction(chart_.x, value.x)),
            std::lerp(layout_.low.y, layout_.high.y, fraction(chart_.y, value.y))};
  }

  /// The cells within `reach` of a line; null for one outside the frame.
  template <class Action>
  void visit(xy a, xy b, double reach, const Action& act) {
    const int steps = static_cast<int>(distance(a, b) / std::max(cell, reach)) + 1;
    const int cells = static_cast<int>(reach / cell);
    for (int step = 0; step <= steps; ++step) {
      const xy on = between(a, b, 1.0 * step / steps);
      for (int i = -cells; i <= cells; ++i) {
        for (int j = -cells; j <= cells; ++j) {
          const xy p{on.x + i * cell, on.y + j * cell};
          if (i * i + j * j > cells * cells + 1) continue;
          const bool inside = p.x > layout_.low.x && p.x < layout_.high.x && p.y > layout_.low.y &&
                              p.y < layout_.high.y;
          act(inside ? &cost_[static_cast<size_t>(p.y / cell) * columns_ +
                              static_cast<size_t>(p.x / cell)]
                     : nullptr);
        }
      }
    }
  }

  void mark(xy a, xy b, double reach, double cost) {
    visit(a, b, reach, [&](double* c) {
      if (c != nullptr) *c = std::max(*c, cost);
    });
  }

  const chart& chart_;
  chart_layout& layout_;
  size_t columns_;
  std::vector<double> cost_;
};

/// The legend and the footnote, flowing down from y = 0. Returns their height.
double add_footer(const chart& c, chart_layout& layout) {
  xy at{layout.low.x, 0};
  for (const auto& s : c.data) {
    if (s.name.empty()) continue;
    const auto name = shortened(printable(s.name), 60);
    const double width = 34 + text_width(name) + 18;
    if (at.y == 0 || at.x + width > layout.high.x) at = {layout.low.x, at.y - line_pixels};
    layout.swatches.push_back({"", {at, {at.x + 28, at.y}}, s.colour, s.line, s.mark});
    layout.labels.push_back({name, {at.x + 34, at.y}, 0, ink, font_pixels, true});
    at.x += width;
  }
  for (const auto& line : split(wrapped(c.footnote, 0), "\n")) {
    if (line.empty()) continue;
    at = {layout.low.x, at.y - line_pixels};
    layout.labels.push_back({line, at, 0, ink, font_pixels - 1, true});
  }
  return -at.y;
}

/// Returns their height.
double add_vertical_names(const chart& c, chart_layout& layout) {
  auto all = c.verticals;
  std::stable_sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.x < b.x; });
  std::vector<double> wanted;
  wanted.reserve(all.size());
  for (const auto& v : all)
    wanted.push_back(std::lerp(layout.low.x, layout.high.x, fraction(c.x, v.x)));
  const auto places = spread_apart(wanted, font_pixels + 2, layout.low.x, layout.high.x);
  double height = 0;
  const double top = layout.high.y;
  for (size_t i = 0; i < all.size(); ++i) {
    const auto name = shortened(printable(all[i].name), longest_name);
    layout.leaders.push_back({"", {{wanted[i], top}, {places[i], top + 22}}});
    layout.labels.push_back({name, {places[i], top + 26}, 90, ink, font_pixels - 1, true});
    height = std::max(height, 26 + text_width(name));
  }
  return height;
}

}  // namespace

double text_width(const std::string& text) {
  double ems = 0;
  for (const unsigned char c : text) {
    const bool wide = (c >= 'A' && c <= 'Z') || c == 'w';
    // Three bytes of UTF-8 are often one square glyph.
    ems += c >= 0x80                                          ? 0.34
           : std::strchr("mMW@%", c) != nullptr               ? 0.9
           : std::strchr(" .,:;'`!|/()-ijlftr", c) != nullptr ? 0.31
           : wide                                             ? 0.71
                                                              : 0.56;
  }
  return ems * font_pixels;
}

std::vector<double> spread_apart(const std::vector<double>& wanted, double gap, double low,
                                 double high) {
  // Neighbours that would overlap form a block, centred on where its members want to be.
  struct block {
    double sum;
    size_t count;
  };
  std::vector<block> blocks;
  const auto first = [&](const block& b) {
    return std::max(
        low, std::min(b.sum / b.count - gap * (b.count - 1) / 2, high - gap * (b.count - 1)));
  };
  for (const double x : wanted) {
    block b{x, 1};
    while (!blocks.empty() && first(blocks.back()) + gap * blocks.back().count > first(b)) {
      b = {b.sum + blocks.back().sum, b.count + blocks.back().count};
      blocks.pop_back();
    }
    blocks.push_back(b);
  }
  std::vector<double> places;
  for (const auto& b : blocks) {
    for (size_t i = 0; i < b.count; ++i) places.push_back(first(b) + gap * i);
  }
  return places;
}

chart_layout::chart_layout(const chart& c) : low{76, 0}, high{c.width - 24, 0} {
  const double footer = add_footer(c, *this) + 12;
  for (auto& l : labels) l.centre.y += footer;
  for (auto& s : swatches) {
    for (auto& p : s.points) p.y += footer;
  }
  low.y = footer + 46;
  high.y = low.y + c.height;
  size = {c.width, std::ceil(high.y + add_vertical_names(c, *this) + (c.title.empty() ? 12 : 38))};

  const xy middle = between(low, high, 0.5);
  labels.push_back(
      {shortened(printable(c.title), 90), {middle.x, size.y - 18}, 0, ink, font_pixels + 2});
  labels.push_back({c.x.title, {middle.x, low.y - 38}});
  labels.push_back({c.y.title, {14, middle.y}, 90});
  caption_placer placer(c, *this);
  for (const auto& wanted : c.captions) placer.place(wanted);
  for (const auto& v : c.verticals) placer.add_vertical(v.x);
}

}  // namespace rafter
