#include "rafter/benchmarks/support/json.hpp"

#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

#include <cmath>

#include "rafter/benchmarks/support/text.hpp"

namespace rafter {

struct json_writer::state {
  rapidjson::StringBuffer buffer;
  rapidjson::PrettyWriter<rapidjson::StringBuffer> writer{buffer};
};

json_writer::json_writer() : state_(std::make_unique<state>()) { state_->writer.SetIndent(' ', 1); }
json_writer::~json_writer() = default;

json_writer& json_writer::key(std::string_view name) {
  text(name);
  return *this;
}

std::string json_writer::str() const { return std::string(state_->buffer.GetString()) + '\n'; }

void json_writer::begin_object() { state_->writer.StartObject(); }
void json_writer::end_object() { state_->writer.EndObject(); }
void json_writer::begin_array() { state_->writer.StartArray(); }
void json_writer::end_array() { state_->writer.EndArray(); }
void json_writer::text(std::string_view v) {
  const auto valid = valid_utf8(v);
  state_->writer.String(valid.c_str(), static_cast<rapidjson::SizeType>(valid.size()));
}
void json_writer::null() { state_->writer.Null(); }
void json_writer::boolean(bool v) { state_->writer.Bool(v); }
void json_writer::integer(std::int64_t v) { state_->writer.Int64(v); }
void json_writer::number(double v) {
  std::isfinite(v) ? state_->writer.Double(v) : state_->writer.Null();
}

}  // namespace rafter
