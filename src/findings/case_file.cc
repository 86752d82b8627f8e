#include "findings/case_file.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "findings/tensor_json.h"
#include "hlo/reader.h"
#include "support/status.h"
#include "targets/options.h"

namespace misfold {
namespace {

constexpr absl::string_view kOptionsComment = "// misfold options:";

absl::StatusOr<Tensors> ReadInputsFile(const Path& path,
                                       const std::vector<Shape>& shapes) {
  MISFOLD_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  const Source source(path.native(), text);
  MISFOLD_ASSIGN_OR_RETURN(const Json json, ParseJson(source));
  const Json* list =
      json.type == Json::Type::kObject ? json.Find("inputs") : &json;
  if (list == nullptr)
    return source.ErrorAt(json.offset,
                          Invalid("this object has no \"inputs\""));
  return ReadTensors(source, *list, shapes);
}

}  // namespace

absl::StatusOr<JsonFile> JsonFile::Parse(std::string name, std::string text) {
  JsonFile file;
  file.name_ = std::move(name);
  file.text_ = std::move(text);
  MISFOLD_ASSIGN_OR_RETURN(file.root_,
                           ParseJson(Source(file.name_, file.text_)));
  if (file.root_.type != Json::Type::kObject)
    return file.ErrorAt(
        file.root_, Invalid("expected an object, such as {\"inputs\": [...]}"));
  return file;
}

absl::StatusOr<JsonFile> JsonFile::Read(const Path& path) {
  MISFOLD_ASSIGN_OR_RETURN(std::string text, ReadFile(path));
  return Parse(path, std::move(text));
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
  return json == nullptr || absl::SimpleAtoi(json->text, &number)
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

absl::Status JsonFile::GetTensors(absl::string_view key,
                                  const std::vector<Shape>& shapes,
                                  Tensors& tensors) const {
  if (const Json* json = root_.Find(key)) {
    MISFOLD_ASSIGN_OR_RETURN(tensors,
                             ReadTensors(Source(name_, text_), *json, shapes));
  }
  return absl::OkStatus();
}

absl::StatusOr<CaseFile> ReadCase(const Path& path, const Path& inputs,
                                  const StableHloReader& read_stablehlo) {
  const Path graph_path = IsFolder(path) ? path / "case.hlo" : path;
  MISFOLD_REQUIRE(path.extension() != ".onnx" && path.extension() != ".onnxtxt",
                  path.string(), ": misfold reads HLO text, and not ONNX");
  CaseFile read;
  MISFOLD_ASSIGN_OR_RETURN(const std::string text, ReadFile(graph_path));
  MISFOLD_ASSIGN_OR_RETURN(read.graph,
                           read_stablehlo && IsStableHlo(text)
                               ? read_stablehlo(text)
                               : ParseHlo(text, graph_path.string()));
  read.options = OptionsInComment(text);
  if (const Path beside = Path(graph_path).replace_extension(".json");
      Exists(beside) && beside != inputs) {
    MISFOLD_ASSIGN_OR_RETURN(read.json, JsonFile::Read(beside));
  } else if (absl::StatusOr<JsonFile> same =
                 beside == inputs ? JsonFile::Read(beside) : JsonFile();
             same.ok()) {
    read.json = *std::move(same);
  }
  const Json& root = read.json.root();
  MISFOLD_RETURN_IF_ERROR(read.json.Get(root, "target", read.target));
  MISFOLD_RETURN_IF_ERROR(read.json.Get(root, "options", read.options));
  if (!inputs.empty()) {
    MISFOLD_ASSIGN_OR_RETURN(read.inputs,
                             ReadInputsFile(inputs, InputShapes(read.graph)));
  } else if (root.Find("inputs") != nullptr) {
    MISFOLD_RETURN_IF_ERROR(read.json.GetTensors(
        "inputs", InputShapes(read.graph), read.inputs.emplace()));
  }
  return read;
}

absl::StatusOr<std::vector<Path>> ListCases(const Path& folder) {
  MISFOLD_REQUIRE(IsFolder(folder), "there is no folder ", folder.string());
  if (Exists(folder / "case.hlo")) return std::vector<Path>{folder};
  std::vector<Path> cases;
  for (const Path& entry : ListFolder(
           IsFolder(folder / "findings") ? folder / "findings" : folder)) {
    if (entry.extension() == ".hlo" || Exists(entry / "case.hlo") ||
        Exists(entry / "case.json"))
      cases.push_back(entry);
  }
  return cases;
}

std::string OptionsComment(const Options& options) {
  return options.empty()
             ? ""
             : absl::StrCat(kOptionsComment, " ", OptionsText(options), "\n");
}

Options OptionsInComment(absl::string_view hlo_text) {
  Options options;
  if (!absl::ConsumePrefix(&hlo_text, kOptionsComment)) return options;
  for (absl::string_view setting :
       absl::StrSplit(hlo_text.substr(0, hlo_text.find_first_of("\r\n")), ' ',
                      absl::SkipEmpty())) {
    options.insert(std::pair<std::string, std::string>(
        absl::StrSplit(setting, absl::MaxSplits('=', 1))));
  }
  return options;
}

}  // namespace misfold
