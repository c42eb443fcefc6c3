#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace rafter {

enum class axis_role {
  problem,    ///< Changes what is computed, so times do not compare across it.
  condition,  ///< Makes the same work harder. A run gives its cost; a report keeps it apart.
  variant,    ///< Another way to do the same work.
  place,      ///< Where it runs.
};

/// Options, help, case names, JSON, CSV and summaries all follow from these.
struct axis_definition {
  std::string name;
  axis_role role;
  std::string phrase;  ///< A value in a sentence, with {} in its place.
  std::string help;    ///< Empty if it has no option.
  std::string all;     ///< What `all` means, unless the values come from the catalogue.
  std::int64_t least = 0, most = 0;  ///< Of an axis of whole numbers.
};

/// In the order in which they appear in a case's name.
const std::vector<axis_definition>& axis_definitions();
/// A parameter of a traversal is no axis of the table, and counts as a variant.
axis_definition definition_of(const std::string& name);
/// Those that a result holds as they are. It has the shape and the back end in other forms.
std::vector<std::string> stored_axes();
/// "--cpu-node"
std::string option_of(std::string axis_name);
/// Whether it says where on the host a case runs.
bool is_site(std::string_view axis_name);
/// Those are 0 unless a case names them.
bool is_pad(std::string_view axis_name);

/// A case's value on one axis.
struct axis {
  std::string name;
  std::variant<std::string, std::int64_t> value;

  bool operator==(const axis&) const = default;
  /// The value as a case's name spells it.
  std::string text() const;
  /// "tuned", "halo 4" or "8 fields".
  std::string phrase() const;
  /// Whether the value goes without saying.
  bool is_usual() const;
};

/// The text of the axis with this name, or "" if there is none.
std::string text_on(const std::vector<axis>& axes, std::string_view name);

}  // namespace rafter
