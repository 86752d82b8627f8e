#include "cases/json_file.h"

#include "absl/strings/numbers.h"
#include "cases/tensor_json.h"
#include "support/status.h"

namespace misfold {

absl::StatusOr<JsonFile> JsonFile::Parse(std::string name, std::string text,
                                         bool must_be_object) {
  JsonFile file;
  file.name_ = std::move(name);
  file.text_ = std::make_shared<std::string>(std::move(text));
  MISFOLD_ASSIGN_OR_RETURN(
      file.root_,
      ParseJsonOutline(file.source(), {"inputs", "expected", "actual"}));
  if (must_be_object && file.root_.type != Json::Type::kObject)
    return file.ErrorAt(
        file.root_, Invalid("expected an object, such as {\"inputs\": [...]}"));
  return file;
}

absl::StatusOr<JsonFile> JsonFile::Read(const Path& path, bool must_be_object) {
  MISFOLD_ASSIGN_OR_RETURN(std::string text, ReadFile(path));
  return Parse(NameOf(path), std::move(text), must_be_object);
}

absl::Status JsonFile::ReadText(const Json& json, std::string& text) const {
  if (json.type == Json::Type::kArray || json.type == Json::Type::kObject)
    return ErrorAt(json, Invalid("expected a string"));
  if (json.type != Json::Type::kNull) text = json.text;
  return absl::OkStatus();
}

absl::Status JsonFile::Get(const Json& object, absl::string_view key,
                           std::string& text) const {
  const Json* json = object.Find(key);
  return json == nullptr ? absl::OkStatus() : ReadText(*json, text);
}

absl::Status JsonFile::Get(const Json& object, absl::string_view key,
                           std::vector<std::string>& texts) const {
  const Json* json = object.Find(key);
  if (json == nullptr) return absl::OkStatus();
  if (json->type != Json::Type::kArray)
    return ErrorAt(*json, Invalid(key, " must be a list"));
  for (const Json& item : json->items)
    MISFOLD_RETURN_IF_ERROR(ReadText(item, texts.emplace_back()));
  return absl::OkStatus();
}

absl::Status JsonFile::Get(const Json& object, absl::string_view key,
                           Options& texts) const {
  const Json* json = object.Find(key);
  if (json == nullptr) return absl::OkStatus();
  if (json->type != Json::Type::kObject)
    return ErrorAt(*json, Invalid(key, " must be an object"));
  for (const Json& item : json->items)
    MISFOLD_RETURN_IF_ERROR(ReadText(item, texts[item.key]));
  return absl::OkStatus();
}

absl::Status JsonFile::Get(const Json& object, absl::string_view key,
                           int64_t& number) const {
  const Json* json = object.Find(key);
  return json == nullptr || ParseWholeNumber(json->text, number)
             ? absl::OkStatus()
             : ErrorAt(*json, Invalid(key, " must be a whole number"));
}

absl::Status JsonFile::Get(const Json& object, absl::string_view key,
                           double& number) const {
  const Json* json = object.Find(key);
  return json == nullptr || absl::SimpleAtod(json->text, &number)
             ? absl::OkStatus()
             : ErrorAt(*json, Invalid(key, " must be a number"));
}

absl::Status JsonFile::Get(const Json& object, absl::string_view key,
                           bool& flag) const {
  std::string text = flag ? "true" : "false";
  MISFOLD_RETURN_IF_ERROR(Get(object, key, text));
  flag = text == "true";
  return absl::OkStatus();
}

absl::Status JsonFile::GetTensors(absl::string_view key,
                                  const std::vector<Shape>& shapes,
                                  Tensors& tensors) const {
  if (const Json* json = root_.Find(key)) {
    MISFOLD_ASSIGN_OR_RETURN(tensors, ReadTensors(source(), *json, shapes));
  }
  return absl::OkStatus();
}

}  // namespace misfold
