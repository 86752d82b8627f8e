#include "support/json_value.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"

namespace misfold {
namespace {

using OrderedJson = nlohmann::ordered_json;

// The library gives each number of a tensor a line of its own. So lines are run
// together, except for those of the outermost `broken_levels`.
std::string LaidOut(const OrderedJson& json, size_t broken_levels) {
  const std::string lines =
      json.dump(1, ' ', false, OrderedJson::error_handler_t::replace);
  std::string text;
  for (absl::string_view line : absl::StrSplit(lines, '\n')) {
    const size_t depth = line.find_first_not_of(' ');
    line.remove_prefix(depth);
    const bool closes = line[0] == ']' || line[0] == '}';
    if (!text.empty() && (closes ? depth + 1 : depth) <= broken_levels) {
      absl::StrAppend(&text, "\n", std::string(2 * depth, ' '));
    } else if (!text.empty() && text.back() == ',') {
      text += ' ';
    }
    absl::StrAppend(&text, line);
  }
  return text;
}

}  // namespace

struct JsonValue::Tree {
  OrderedJson json;
};

JsonValue::JsonValue(Tree tree)
    : tree_(std::make_unique<Tree>(std::move(tree))) {}
JsonValue::JsonValue(absl::string_view text)
    : JsonValue(Tree{std::string(text)}) {}
JsonValue::JsonValue(bool value) : JsonValue(Tree{value}) {}
JsonValue::JsonValue(int64_t number) : JsonValue(Tree{number}) {}
JsonValue::JsonValue(uint64_t number) : JsonValue(Tree{number}) {}
JsonValue::JsonValue(double number) : JsonValue(Tree{number}) {}
JsonValue::JsonValue(JsonValue&& other) noexcept = default;
JsonValue& JsonValue::operator=(JsonValue&& other) noexcept = default;
JsonValue::~JsonValue() = default;

JsonValue JsonValue::List() { return JsonValue(Tree{OrderedJson::array()}); }

JsonValue JsonValue::Object() { return JsonValue(Tree{OrderedJson::object()}); }

JsonValue JsonValue::Seconds(double seconds) {
  return std::round(seconds * 1000) / 1000;
}

JsonValue& JsonValue::Append(JsonValue item) {
  tree_->json.push_back(std::move(item.tree_->json));
  return *this;
}

JsonValue& JsonValue::Set(absl::string_view key, JsonValue value) & {
  tree_->json[std::string(key)] = std::move(value.tree_->json);
  return *this;
}

std::string JsonValue::Line() const { return LaidOut(tree_->json, 0); }

std::string JsonValue::Document() const {
  return LaidOut(tree_->json, 1) + "\n";
}

}  // namespace misfold
