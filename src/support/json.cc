#include "support/json.h"

#include "absl/algorithm/container.h"
#include "nlohmann/json.hpp"
#include "support/json_tokens.h"
#include "support/status.h"

namespace misfold {
namespace {

class TreeBuilder {
 public:
  TreeBuilder(const Source& source,
              absl::Span<const absl::string_view> tensor_lists)
      : source_(source), tensor_lists_(tensor_lists), open_(1) {}

  absl::StatusOr<Json> Build() && {
    MISFOLD_RETURN_IF_ERROR(VisitJson(
        source_, [this](const JsonToken& token) { return Add(token); }));
    return std::move(open_[0].items[0]);
  }

 private:
  absl::Status Add(const JsonToken& token) {
    const bool nests =
        token.type == Json::Type::kArray || token.type == Json::Type::kObject;
    if (dropped_depth_ > 0) {
      if (nests) dropped_depth_ += token.role == JsonToken::Role::kEnd ? -1 : 1;
    } else if (token.role == JsonToken::Role::kKey) {
      if (open_.back().Find(token.text) != nullptr)
        return source_.ErrorAt(
            token.offset, Invalid(JsonString(token.text), " is given twice"));
      key_ = std::string(token.text);
    } else if (token.role == JsonToken::Role::kEnd) {
      Json closed = std::move(open_.back());
      open_.pop_back();
      open_.back().items.push_back(std::move(closed));
    } else if (++open_.back().length > 1 && KeepsOnlyFirstItem()) {
      dropped_depth_ = nests ? 1 : 0;
    } else {
      ++kept_;
      (nests ? open_ : open_.back().items)
          .push_back({.type = token.type,
                      .offset = token.offset,
                      .text = std::string(token.text),
                      .key = std::exchange(key_, {})});
    }
    return absl::OkStatus();
  }

  bool KeepsOnlyFirstItem() const {
    constexpr int64_t kLargeTree = 1 << 14;
    if (kept_ < kLargeTree || tensor_lists_.empty() ||
        open_.back().type != Json::Type::kArray)
      return false;
    // open_[0] holds the root, which is open_[1].
    if (open_[1].type == Json::Type::kArray) return open_.size() > 2;
    return open_.size() > 3 &&
           absl::c_linear_search(tensor_lists_, open_[2].key);
  }

  const Source& source_;
  absl::Span<const absl::string_view> tensor_lists_;
  std::vector<Json> open_;
  std::string key_;
  int64_t kept_ = 0;
  int dropped_depth_ = 0;
};

}  // namespace

const Json* Json::Find(absl::string_view name) const {
  const auto found =
      std::find_if(items.begin(), items.end(),
                   [&](const Json& item) { return item.key == name; });
  return type == Type::kObject && found != items.end() ? &*found : nullptr;
}

absl::StatusOr<Json> ParseJson(
    const Source& source, absl::Span<const absl::string_view> tensor_lists) {
  return TreeBuilder(source, tensor_lists).Build();
}

std::string JsonString(absl::string_view text) {
  return nlohmann::json(std::string(text))
      .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string ValidUtf8(absl::string_view text) {
  return nlohmann::json::parse(JsonString(text));
}

}  // namespace misfold
