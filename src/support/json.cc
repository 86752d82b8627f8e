#include "support/json.h"

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "nlohmann/json.hpp"
#include "support/status.h"

namespace misfold {
namespace {

constexpr size_t kMaxJsonDepth = 128;

// Lets the tree's builder see how far the parser has read.
struct TrackedPosition {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return *position; }
  TrackedPosition& operator++() {
    *reached = ++position;
    return *this;
  }
  bool operator==(const TrackedPosition&) const = default;

  const char* position;
  const char** reached;
};

class TreeBuilder : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit TreeBuilder(const Source& source)
      : source_(source), reached_(source.text().data()), open_(1) {}

  absl::StatusOr<Json> Build() && {
    const absl::string_view text = source_.text();
    nlohmann::json::sax_parse(
        TrackedPosition{text.data(), &reached_},
        TrackedPosition{text.data() + text.size(), &reached_}, this);
    MISFOLD_RETURN_IF_ERROR(error_);
    return std::move(open_[0].items[0]);
  }

  bool null() override { return Add(Json::Type::kNull, "null"); }
  bool boolean(bool value) override {
    return Add(Json::Type::kBoolean, value ? "true" : "false");
  }
  // Only numbers with a minus sign come here.
  bool number_integer(int64_t value) override {
    return Add(Json::Type::kNumber, value == 0 ? "-0" : absl::StrCat(value));
  }
  bool number_unsigned(uint64_t value) override {
    return Add(Json::Type::kNumber, absl::StrCat(value));
  }
  bool number_float(double /*value*/, const std::string& text) override {
    return Add(Json::Type::kNumber, text);
  }
  bool string(std::string& text) override {
    return Add(Json::Type::kString, text);
  }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(size_t /*size*/) override {
    return Open(Json::Type::kObject);
  }
  bool start_array(size_t /*size*/) override {
    return Open(Json::Type::kArray);
  }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool key(std::string& name) override {
    const size_t offset = TakeOffset();
    if (open_.back().Find(name) != nullptr)
      error_ =
          source_.ErrorAt(offset, Invalid(JsonString(name), " is given twice"));
    key_ = name;
    return error_.ok();
  }

  bool parse_error(size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    absl::string_view cause = error.what();
    if (const size_t start = cause.find(" - ");
        start != absl::string_view::npos)
      cause.remove_prefix(start + 3);
    if (absl::StartsWith(cause, "invalid literal"))
      cause =
          R"(no value starts so; NaN and infinity are written "nan" and "inf")";
    error_ = source_.ErrorAt(std::max<size_t>(position, 1) - 1,
                             Invalid("not JSON: ", cause.substr(0, 200)));
    return false;
  }

 private:
  // Where the token that was just read began.
  size_t TakeOffset() {
    const size_t start =
        source_.text().find_first_not_of(" \t\r\n,:", previous_end_);
    previous_end_ = reached_ - source_.text().data();
    return std::min(start, source_.text().size());
  }

  bool Add(Json::Type type, std::string text) {
    open_.back().items.push_back({.type = type,
                                  .offset = TakeOffset(),
                                  .text = std::move(text),
                                  .key = std::exchange(key_, {})});
    return true;
  }

  bool Open(Json::Type type) {
    open_.push_back(
        {.type = type, .offset = TakeOffset(), .key = std::exchange(key_, {})});
    if (open_.size() > kMaxJsonDepth)
      error_ = source_.ErrorAt(
          open_.back().offset,
          Invalid("nesting is beyond the limit of ", kMaxJsonDepth));
    return error_.ok();
  }

  bool Close() {
    TakeOffset();
    Json closed = std::move(open_.back());
    open_.pop_back();
    open_.back().items.push_back(std::move(closed));
    return true;
  }

  const Source& source_;
  const char* reached_;
  size_t previous_end_ = 0;
  std::string key_;
  std::vector<Json> open_;
  absl::Status error_;
};

std::string JoinMembers(const JsonMembers& members,
                        absl::string_view separator) {
  return absl::StrJoin(
      members, separator, [](std::string* out, const auto& member) {
        absl::StrAppend(out, JsonString(member.first), ": ", member.second);
      });
}

}  // namespace

const Json* Json::Find(absl::string_view name) const {
  const auto found =
      std::find_if(items.begin(), items.end(),
                   [&](const Json& item) { return item.key == name; });
  return type == Type::kObject && found != items.end() ? &*found : nullptr;
}

absl::StatusOr<Json> ParseJson(const Source& source) {
  MISFOLD_RETURN_IF_ERROR(source.CheckIsText());
  return TreeBuilder(source).Build();
}

std::string JsonString(absl::string_view text) {
  return nlohmann::json(std::string(text))
      .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string JsonList(const std::vector<std::string>& values) {
  return absl::StrCat("[", absl::StrJoin(values, ", "), "]");
}

std::string JsonStrings(const std::vector<std::string>& texts) {
  std::vector<std::string> values(texts.size());
  std::transform(texts.begin(), texts.end(), values.begin(), JsonString);
  return JsonList(values);
}

std::string JsonObject(const JsonMembers& members) {
  return absl::StrCat("{", JoinMembers(members, ", "), "}");
}

std::string JsonDocument(const JsonMembers& members) {
  return absl::StrCat("{\n  ", JoinMembers(members, ",\n  "), "\n}\n");
}

std::string ValidUtf8(absl::string_view text) {
  return nlohmann::json::parse(JsonString(text));
}

}  // namespace misfold
