#pragma once

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <string_view>

namespace rafter::tool {

/// The qualified name that ends before `end`, without the arguments of its templates.
inline std::string name_before(std::string_view text, size_t end) {
  std::string name;
  for (int depth = 0; end-- > 0;) {
    const char c = text[end];
    const bool opens = c == '<' || c == '(' || c == '[';
    if (depth == 0 && (opens || c == ' ' || c == ',' || c == '&')) break;
    depth += c == '>' || c == ')' || c == ']' ? 1 : 0;
    if (depth == 0) name.insert(0, 1, c);
    depth -= opens ? 1 : 0;
  }
  return name.ends_with("::operator") ? name + "()" : name;
}

/// From the label that Kokkos makes of a lambda's type, or nothing for any other label. Clang's
/// label has the lambda's file in place of its function.
inline std::string enclosing_function(std::string label) {
  if (const auto at = label.find("(lambda at "); at != std::string::npos) {
    const auto place = label.substr(at + 11, label.find(':', at) - at - 11);
    return place.substr(place.rfind('/') + 1);
  }
  const auto type = label.substr(label.starts_with('*') ? 1 : 0, label.find('/'));
  if (char* plain = abi::__cxa_demangle(type.c_str(), nullptr, nullptr, nullptr)) {
    label = plain;
    std::free(plain);
  }
  for (const std::string_view nameless : {"(anonymous namespace)::", "{anonymous}::"}) {
    for (size_t at = 0; (at = label.find(nameless)) != std::string::npos;)
      label.erase(at, nameless.size());
  }
  // nvcc's wrapper has a tag of the function's type, the function and a number.
  if (const auto tag = label.find("__nv_dl_tag<"); tag != std::string::npos) {
    size_t end = tag + 12;
    for (int depth = 0, commas = 0; end < label.size(); ++end) {
      depth += label[end] == '<' || label[end] == '(' ? 1 : 0;
      depth -= label[end] == '>' || label[end] == ')' ? 1 : 0;
      if (depth == 0 && label[end] == ',' && ++commas == 2) break;
    }
    // The demangler may put the function in brackets.
    const auto name = name_before(label, end);
    return name.empty() ? name_before(label, end - 1) : name;
  }
  const auto lambda = std::min({label.find("::<lambda("), label.find("::{lambda("),
                                label.find("::'lambda"), label.find("::$_")});
  if (lambda == std::string::npos) return "";
  const auto parameters = label.rfind(')', lambda);
  return name_before(label, parameters == std::string::npos ? lambda : parameters + 1);
}

}  // namespace rafter::tool
