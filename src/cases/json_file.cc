#include "cases/json_file.h"

#include "cases/tensor_json.h"
#include "support/status.h"

namespace misfold {

absl::StatusOr<JsonFile> JsonFile::Parse(std::string name, std::string text,
                                         bool must_be_object) {
  JsonFile file;
  file.name_ = std::move(name);
  file.text_ = std::make_shared<std::string>(std::move(text));
  MISFOLD_ASSIGN_OR_RETURN(
      file.root_, ParseJson(file.source(), {"inputs", "expected", "actual"}));
  if (must_be_object && file.root_.type != Json::Type::kObject)
    return file.ErrorAt(
        file.root_, Invalid("expected an object, such as {\"inputs\": [...]}"));
  return file;
}

absl::StatusOr<JsonFile> JsonFile::Read(const Path& path, bool must_be_object) {
  MISFOLD_ASSIGN_OR_RETURN(std::string text, ReadFile(path));
  return Parse(NameOf(path), std::move(text), must_be_object);
}

absl::Status JsonFile::Convert(const Json& json, std::string& text) const {
  if (json.type == Json::Type::kArray || json.type == Json::Type::kObject)
    return ErrorAt(json, Invalid("expected a string"));
  if (json.type != Json::Type::kNull) text = json.text;
  return absl::OkStatus();
}

absl::Status JsonFile::Convert(const Json& json,
                               std::vector<std::string>& texts) const {
  if (json.type != Json::Type::kArray)
    return ErrorAt(json, Invalid(json.key, " must be a list"));
  for (const Json& item : json.items)
    MISFOLD_RETURN_IF_ERROR(Convert(item, texts.emplace_back()));
  return absl::OkStatus();
}

absl::Status JsonFile::Convert(const Json& json,
                               std::set<std::string>& texts) const {
  std::vector<std::string> list;
  MISFOLD_RETURN_IF_ERROR(Convert(json, list));
  texts.insert(list.begin(), list.end());
  return absl::OkStatus();
}

absl::Status JsonFile::Convert(const Json& json, Options& texts) const {
  if (json.type != Json::Type::kObject)
    return ErrorAt(json, Invalid(json.key, " must be an object"));
  for (const Json& item : json.items)
    MISFOLD_RETURN_IF_ERROR(Convert(item, texts[item.key]));
  return absl::OkStatus();
}

absl::Status JsonFile::Convert(const Json& json,
                               std::map<std::string, int64_t>& numbers) const {
  for (const Json& item : json.items)
    MISFOLD_RETURN_IF_ERROR(Get(json, item.key, numbers[item.key]));
  return absl::OkStatus();
}

absl::Status JsonFile::Convert(const Json& json, int64_t& number) const {
  if (ParseWholeNumber(json.text, number)) return absl::OkStatus();
  return ErrorAt(json, Invalid(json.key, " must be a whole number"));
}

absl::Status JsonFile::Convert(const Json& json, double& number) const {
  if (absl::SimpleAtod(json.text, &number)) return absl::OkStatus();
  return ErrorAt(json, Invalid(json.key, " must be a number"));
}

absl::Status JsonFile::Convert(const Json& json, bool& flag) const {
  std::string text = flag ? "true" : "false";
  MISFOLD_RETURN_IF_ERROR(Convert(json, text));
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
