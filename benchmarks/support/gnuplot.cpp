
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "rafter/benchmarks/support/chart_layout.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/text.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS has no header for it.

namespace rafter {
namespace {

/// Okabe and Ito's colours, which colour-blind readers tell apart, without the pale yellow.
constexpr std::array palette{"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                             "#E69F00", "#56B4E9", "#000000"};

const char* rgb(int colour) { return colour == ink ? "#222222" : palette[colour % palette.size()]; }

/// Every byte as an octal escape. gnuplot decodes those after it has looked for commands to run.
std::string literal(const std::string& label) {
  const auto text = printable(label);
  std::string result = "\"";
  for (size_t i = 0; i < text.size(); ++i) {
    result += fmt::format("\\0{:03o}", static_cast<unsigned char>(text[i]));
    // The SVG terminal leaves "&#x" unescaped; a word joiner keeps it from being markup.
    if (text[i] == '&' && text[i + 1] == '#') result += "\u2060";
  }
  return result + '"';
}

std::string axis_commands(char name, const chart_axis& axis) {
  auto text = fmt::format("set {0}range [{1:e}:{2:e}]\nset {0}tics out nomirror scale 0.6,0.3\n",
                          name, axis.low, axis.high);
  if (axis.log_base > 0) text += fmt::format("set logscale {} {}\n", name, axis.log_base);
  std::vector<std::string> ticks;
  ticks.reserve(axis.ticks.size());
  // A tick's label is a format.
  for (const auto& [value, label] : axis.ticks)
    ticks.push_back(fmt::format("{} {:e}", literal(replaced(label, "%", "%%")), value));
  return text + (ticks.empty() ? fmt::format("set format {} '%g'\n", name)
                               : fmt::format("set {}tics ({})\n", name, joined(ticks)));
}

std::string line_style(const series& s) {
  return fmt::format("lc rgb '{}' {}", rgb(s.colour),
                     s.line == stroke::solid    ? "lw 2"
                     : s.line == stroke::dashed ? "lw 1.3 dt (6,4)"
                                                : "lw 1.3 dt (1,3)");
}

std::string point_style(const series& s, picture_format format) {
  constexpr std::array types{0, 7, 6, 9, 8, 5, 13};
  return fmt::format("pt {} ps {} lc rgb '{}'", types[static_cast<size_t>(s.mark)],
                     format == picture_format::svg   ? 0.8
                     : format == picture_format::pdf ? 0.55
                                                     : 2.2,
                     rgb(s.colour));
}

std::string script(const chart& c, picture_format format) {
  const chart_layout layout(c);
  const auto [width, height] = layout.size;
  // Each terminal is scaled so that a unit of font size is one of the layout's pixels.
  auto text =
      "set encoding utf8\nset terminal " +
      (format == picture_format::svg ? fmt::format("svg size {},{} dynamic", width, height)
       : format == picture_format::pdf
           ? fmt::format("pdfcairo size {}in,{}in fontscale 0.56 linewidth 1.4 dashlength 1.5",
                         width / 96, height / 96)
           : fmt::format("pngcairo size {},{} fontscale 1.5 linewidth 2 dashlength 2.5", 2 * width,
                         2 * height));
  text += fmt::format(
      " noenhanced font 'Helvetica,{}' background 'white'\nunset key\nset border lc rgb '#555555'\n"
      "set grid back lt 1 lw 0.5 lc rgb '#e4e4e4'\nset clip two\n",
      font_pixels);
  text += fmt::format(
      "set lmargin at screen {}\nset rmargin at screen {}\nset bmargin at screen {}\nset tmargin "
      "at screen {}\n",
      layout.low.x / width, layout.high.x / width, layout.low.y / height, layout.high.y / height);
  text += axis_commands('x', c.x) + axis_commands('y', c.y);
  if (format == picture_format::svg) text += "set xtics offset 0,0.35\n";

  const auto screen = [&](xy p) {
    return fmt::format("screen {:f},{:f}", p.x / layout.size.x, p.y / layout.size.y);
  };
  const auto line = [&](const series& s, const std::string& style) {
    return fmt::format("set arrow from {} to {} nohead back {}\n", screen(s.points[0]),
                       screen(s.points[1]), style);
  };
  const std::string thin = "lw 0.7 lc rgb '#999999'";

  for (const auto& s : layout.leaders) text += line(s, thin);
  for (const auto& s : layout.swatches) {
    if (s.line != stroke::none) text += line(s, line_style(s));
    if (s.mark != marker::none) {
      text += fmt::format("set label '' at {} point {}\n",
                          screen({(s.points[0].x + s.points[1].x) / 2, s.points[0].y}),
                          point_style(s, format));
    }
  }
  for (const auto& l : layout.labels) {
    text +=
        fmt::format("set label {} at {} {} rotate by {} font ',{}' tc rgb '{}' front noenhanced\n",
                    literal(l.text), screen(l.centre), l.from_left ? "left" : "center",
                    std::lround(l.degrees), l.size, rgb(l.colour));
  }

  std::vector<std::string> plots{"NaN"};
  for (size_t i = 0; i < c.data.size(); ++i) {
    const series& s = c.data[i];
    if (s.points.empty()) continue;
    text += fmt::format("$d{} << END\n", i);
    for (const auto& p : s.points) text += fmt::format("{:e} {:e}\n", p.x, p.y);
    text += "END\n";
    if (s.line != stroke::none)
      plots.push_back(fmt::format("$d{} notitle with lines {}", i, line_style(s)));
    if (s.mark != marker::none)
      plots.push_back(fmt::format("$d{} notitle with points {}", i, point_style(s, format)));
  }
  return text + "plot " + joined(plots) + "\n";
}

class temporary_file {
 public:
  temporary_file() {
    if (!file_)
      throw input_error(fmt::format("cannot make a temporary file: {}", std::strerror(errno)));
  }
  int descriptor() const { return fileno(file_.get()); }
  void write(const std::string& text) const {
    std::fwrite(text.data(), 1, text.size(), file_.get());
    std::fseek(file_.get(), 0, SEEK_SET);
  }
  std::string read() const {
    std::fseek(file_.get(), 0, SEEK_END);
    std::string text(std::max(0L, std::ftell(file_.get())), '\0');
    std::fseek(file_.get(), 0, SEEK_SET);
    text.resize(std::fread(text.data(), 1, text.size(), file_.get()));
    return text;
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{std::tmpfile(), std::fclose};
};

}  // namespace

picture_format format_of_picture(const std::string& file_name) {
  const auto name = lower_case(file_name);
  if (name.ends_with(".svg")) return picture_format::svg;
  if (name.ends_with(".pdf")) return picture_format::pdf;
  if (name.ends_with(".png")) return picture_format::png;
  throw input_error(
      fmt::format("a figure's name must end in .svg, .pdf or .png, not '{}'", file_name));
}

std::string draw(const chart& c, picture_format format) {
  const std::array<temporary_file, 3> streams;
  streams[0].write(script(c, format));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i)
    posix_spawn_file_actions_adddup2(&actions, streams[i].descriptor(), i);
  std::string program = "gnuplot";
  std::string no_user_settings = "-d";
  const std::array<char*, 3> argv{program.data(), no_user_settings.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw input_error(
        "figures need gnuplot 5: 'apt install gnuplot-nox', 'brew install gnuplot' or load its "
        "module");
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  auto picture = streams[1].read();
  if (status != 0 || picture.empty()) {
    const auto complaint = printable(streams[2].read());
    throw input_error("gnuplot failed: " + shortened(std::string(trim(complaint)), 200));
  }
  // The SVG terminal leaves ">" as it is, which XML forbids after "]]", and it cuts a long tick
  // label at a byte, perhaps within a character.
  return format == picture_format::svg ? valid_utf8(replaced(picture, "]]>", "]]&gt;")) : picture;
}

}  // namespace rafter
