#include "findings/store.h"

#include <fcntl.h>

#include <cstdio>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "findings/tensor_json.h"
#include "hlo/values.h"
#include "reduce/naming.h"
#include "support/memory.h"
#include "support/status.h"

namespace misfold {
namespace {

// Stage names come from workers, so files are numbered and not named after
// them.
std::string StageStem(size_t index) {
  return absl::StrCat("stage-", index + 1);
}

template <typename Container, typename Function>
std::vector<std::string> Texts(const Container& items, Function text_of) {
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const auto& item : items) texts.push_back(text_of(item));
  return texts;
}

std::string PatternJson(const Pattern& pattern) {
  return JsonList(Texts(pattern, [](const PatternOp& entry) {
    return JsonObject(
        {{"op", JsonString(entry.op)},
         {"traits", JsonStrings(entry.traits)},
         {"vanishes", entry.vanishes ? "true" : "false"},
         {"operands", JsonList(Texts(entry.operands, [](int operand) {
            return absl::StrCat(operand);
          }))}});
  }));
}

absl::Status ReadPattern(const JsonFile& file, Pattern& pattern) {
  const Json* list = file.root().Find("pattern");
  for (size_t i = 0; list != nullptr && i < list->items.size(); ++i) {
    const Json& json = list->items[i];
    PatternOp& entry = pattern.emplace_back();
    std::vector<std::string> operands;
    MISFOLD_RETURN_IF_ERROR(file.Get(json, "op", entry.op));
    MISFOLD_RETURN_IF_ERROR(file.Get(json, "traits", entry.traits));
    MISFOLD_RETURN_IF_ERROR(file.Get(json, "operands", operands));
    entry.vanishes = json.Find("vanishes") != nullptr &&
                     json.Find("vanishes")->text == "true";
    for (const std::string& text : operands) {
      size_t operand = 0;
      if (!absl::SimpleAtoi(text, &operand) || operand >= i)
        return file.ErrorAt(
            json, Invalid("an operand is no earlier entry of the pattern"));
      entry.operands.push_back(static_cast<int>(operand));
    }
  }
  return absl::OkStatus();
}

absl::Status ReadWrongPlaces(const JsonFile& file, Verdict& verdict) {
  const Json* list = file.root().Find("wrong");
  if (list == nullptr && verdict.kind != Kind::kWrongShape &&
      !verdict.actual.empty())
    verdict.wrong = CompareResults(verdict.expected, verdict.actual).wrong;
  for (size_t i = 0; list != nullptr && i < list->items.size(); ++i) {
    const Json& json = list->items[i];
    ElementPlace place = {-1, -1};
    const bool is_pair = json.items.size() == 2 &&
                         absl::SimpleAtoi(json.items[0].text, &place.output) &&
                         absl::SimpleAtoi(json.items[1].text, &place.offset);
    const auto lies_in = [&](const Tensors& tensors) {
      return place.output >= 0 && place.output < std::ssize(tensors) &&
             place.offset >= 0 && place.offset < tensors[place.output].size();
    };
    if (!is_pair || !lies_in(verdict.expected) || !lies_in(verdict.actual))
      return file.ErrorAt(json,
                          Invalid("this is no [output, offset] of an element"));
    verdict.wrong.push_back(place);
  }
  return absl::OkStatus();
}

absl::Status ReadVerdict(const JsonFile& file, const Graph& graph,
                         Verdict& verdict) {
  const Json& root = file.root();
  std::string kind = "none";
  int64_t sweep = 0;
  std::vector<std::string> shape_texts;
  for (const absl::Status& status :
       {file.Get(root, "kind", kind),
        file.Get(root, "stage", verdict.place.stage),
        file.Get(root, "pass", verdict.place.pass),
        file.Get(root, "sweep", sweep),
        file.Get(root, "message", verdict.message),
        file.Get(root, "actual_shapes", shape_texts)}) {
    MISFOLD_RETURN_IF_ERROR(status);
  }
  const std::optional<Kind> known = KindNamed(kind);
  if (!known)
    return file.ErrorAt(*root.Find("kind"),
                        Invalid("there is no kind '", kind, "'"));
  verdict.kind = *known;
  verdict.place.sweep = static_cast<int>(sweep);
  std::vector<Shape> shapes = graph.result_shape().Leaves();
  MISFOLD_RETURN_IF_ERROR(
      file.GetTensors("expected", shapes, verdict.expected));
  if (root.Find("actual_shapes") != nullptr) shapes.clear();
  for (const std::string& text : shape_texts) {
    const absl::StatusOr<Shape> shape = ParseShape(text);
    if (!shape.ok() || shape->is_tuple())
      return file.ErrorAt(*root.Find("actual_shapes"),
                          Invalid("'", text, "' is no array shape"));
    shapes.push_back(*shape);
  }
  MISFOLD_RETURN_IF_ERROR(file.GetTensors("actual", shapes, verdict.actual));
  return ReadWrongPlaces(file, verdict);
}

absl::Status ReadOtherGraphs(const Path& folder, const JsonFile& file,
                             Finding& finding) {
  for (auto [name, graph] : {std::pair("before", &finding.before),
                             std::pair("optimized", &finding.optimized)}) {
    if (!Exists(GraphPath(folder, name))) continue;
    MISFOLD_ASSIGN_OR_RETURN(
        *graph, ReadRewrittenGraph(GraphPath(folder, name), finding.graph));
  }
  std::vector<std::string> stages;
  MISFOLD_RETURN_IF_ERROR(file.Get(file.root(), "stages", stages));
  for (size_t i = 0;
       i < stages.size() && Exists(GraphPath(folder, StageStem(i))); ++i) {
    MISFOLD_ASSIGN_OR_RETURN(
        Graph graph,
        ReadRewrittenGraph(GraphPath(folder, StageStem(i)), finding.graph));
    finding.stages.emplace_back(stages[i], std::move(graph));
  }
  return absl::OkStatus();
}

}  // namespace

JsonMembers FindingJson(const Finding& finding) {
  constexpr size_t kMostWrongPlaces = 1000;
  const Verdict& verdict = finding.verdict;
  JsonMembers options;
  for (const auto& [name, value] : finding.options)
    options.emplace_back(name, JsonString(value));
  JsonMembers presets;
  for (const auto& [name, shows] : finding.conditions.presets)
    presets.emplace_back(name, shows ? "true" : "false");
  JsonMembers json = {
      {"format", absl::StrCat(kFileFormat)},
      {"kind", JsonString(verdict.skipped.empty() ? KindName(verdict.kind)
                                                  : "skipped")},
      {"target", JsonString(finding.target)},
      {"options", JsonObject(options)},
      {"stage", JsonString(verdict.place.stage)},
      {"pass", JsonString(verdict.place.pass)},
      {"basis", JsonString(BasisName(verdict.basis))},
      {"inputs", TensorsJson(verdict.inputs)}};
  const auto add_if = [&](bool wanted, const char* key, std::string value) {
    if (wanted) json.emplace_back(key, std::move(value));
  };
  add_if(
      verdict.expected.size() == finding.graph.result_shape().Leaves().size(),
      "expected", TensorsJson(verdict.expected));
  add_if(!verdict.actual.empty(), "actual", TensorsJson(verdict.actual));
  add_if(verdict.kind == Kind::kWrongShape, "actual_shapes",
         ShapesJson(verdict.actual));
  add_if(!verdict.wrong.empty(), "wrong",
         JsonList(Texts(
             absl::MakeConstSpan(verdict.wrong).subspan(0, kMostWrongPlaces),
             [](ElementPlace place) {
               return absl::StrCat("[", place.output, ", ", place.offset, "]");
             })));
  add_if(verdict.place.sweep > 0, "sweep", absl::StrCat(verdict.place.sweep));
  add_if(!verdict.message.empty(), "message", JsonString(verdict.message));
  add_if(!verdict.skipped.empty(), "skipped", JsonString(verdict.skipped));
  add_if(!verdict.allowances.empty(), "allowances",
         JsonStrings(verdict.allowances));
  add_if(IsPlanted(finding), "planted", "true");
  if (finding.id.empty()) {
    json.emplace_back(
        "elements",
        JsonObject({{"compared", absl::StrCat(verdict.tally.compared)},
                    {"undecided", absl::StrCat(verdict.tally.undecided)},
                    {"unspecified", absl::StrCat(verdict.tally.unspecified)}}));
    return json;
  }
  json.insert(json.end(),
              {{"id", JsonString(finding.id)},
               {"hits", absl::StrCat(finding.hits)},
               {"first_seen_s", absl::StrFormat("%.3f", finding.first_seen_s)},
               {"seed", absl::StrCat(finding.seed)},
               {"needs", JsonStrings(finding.conditions.needs)},
               {"does_not_need", JsonStrings(finding.conditions.does_not_need)},
               {"pattern", PatternJson(finding.pattern)}});
  add_if(!presets.empty(), "presets", JsonObject(presets));
  add_if(!finding.influence.empty(), "influence",
         JsonStrings(finding.influence));
  add_if(!finding.stages.empty(), "stages",
         JsonStrings(Texts(finding.stages,
                           [](const auto& stage) { return stage.first; })));
  add_if(!finding.note.empty(), "note", JsonString(finding.note));
  return json;
}

absl::Status UpdateFinding(const Path& folder, const Finding& finding) {
  return WriteFile(folder / "case.json", JsonDocument(FindingJson(finding)));
}

absl::Status WriteFinding(const Path& folder, const Finding& finding,
                          bool durable) {
  MISFOLD_RETURN_IF_ERROR(MakeFolder(folder.parent_path()));
  MISFOLD_ASSIGN_OR_RETURN(const TemporaryFolder temporary,
                           TemporaryFolder::Create(folder.parent_path()));
  const Path draft = temporary.path() / "finding";
  MISFOLD_RETURN_IF_ERROR(MakeFolder(draft));
  absl::Status status = WriteGraph(draft, "case", finding.graph, durable);
  if (finding.before)
    status.Update(WriteGraph(draft, "before", *finding.before, durable));
  if (finding.optimized)
    status.Update(WriteGraph(draft, "optimized", *finding.optimized, durable));
  for (size_t i = 0; i < finding.stages.size(); ++i)
    status.Update(
        WriteGraph(draft, StageStem(i), finding.stages[i].second, durable));
  status.Update(WriteFile(draft / "case.json",
                          JsonDocument(FindingJson(finding)), durable));
  MISFOLD_RETURN_IF_ERROR(status);
  if (renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, folder.c_str(),
                RENAME_EXCHANGE) == 0)
    return absl::OkStatus();
  // Network file systems cannot exchange; there an old finding is moved aside.
  std::ignore = std::rename(folder.c_str(), (temporary.path() / "old").c_str());
  return std::rename(draft.c_str(), folder.c_str()) == 0
             ? absl::OkStatus()
             : FileError("write", folder);
}

absl::Status RemoveFinding(const Path& folder) {
  MISFOLD_ASSIGN_OR_RETURN(const TemporaryFolder temporary,
                           TemporaryFolder::Create(folder.parent_path()));
  return std::rename(folder.c_str(), (temporary.path() / "old").c_str()) == 0
             ? absl::OkStatus()
             : FileError("remove", folder);
}

absl::StatusOr<Finding> ReadFinding(const Path& path) {
  MISFOLD_ASSIGN_OR_RETURN(CaseFile read, ReadCase(path));
  const Path folder = IsFolder(path)
                          ? std::filesystem::weakly_canonical(path)
                          : std::filesystem::absolute(path).parent_path();
  const bool is_finding = IsFolder(path) || path.stem() == "case";
  Finding finding = {.id = is_finding ? folder.filename() : path.stem(),
                     .target = read.target,
                     .options = read.options,
                     .graph = std::move(read.graph)};
  finding.verdict.inputs = read.inputs.value_or(Tensors());
  if (absl::c_any_of(finding.graph.nodes,
                     [](const Node& node) { return node.name.empty(); }))
    NameNodes(finding.graph);
  MISFOLD_RETURN_IF_ERROR(ReadFindingJson(read.json, finding));
  if (is_finding)
    MISFOLD_RETURN_IF_ERROR(ReadOtherGraphs(folder, read.json, finding));
  return finding;
}

absl::StatusOr<std::vector<StoredFinding>> ReadFindings(const Path& folder) {
  return ReadFindings(folder, nullptr);
}

absl::StatusOr<std::vector<StoredFinding>> ReadFindings(
    const Path& folder, const std::function<void(const std::string&)>& warn) {
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<Path> paths, ListCases(folder));
  std::vector<StoredFinding> findings;
  for (const Path& path : paths) {
    absl::StatusOr<Finding> finding = WithinMemory(
        "reading " + path.string(), [&] { return ReadFinding(path); });
    if (finding.ok()) {
      findings.push_back({path, *std::move(finding)});
    } else if (warn) {
      warn(absl::StrCat(finding.status().message(), "; ",
                        path.filename().string(), " is left out"));
    } else {
      return finding.status();
    }
  }
  absl::c_stable_sort(
      findings, [](const StoredFinding& a, const StoredFinding& b) {
        return std::pair(a.finding.verdict.kind, a.finding.hits) >
               std::pair(b.finding.verdict.kind, b.finding.hits);
      });
  return findings;
}

absl::Status ReadFindingJson(const JsonFile& file, Finding& finding) {
  const Json& root = file.root();
  int64_t format = kFileFormat;
  MISFOLD_RETURN_IF_ERROR(file.Get(root, "format", format));
  if (format > kFileFormat)
    return file.ErrorAt(*root.Find("format"),
                        Invalid("format ", format, " is from a newer misfold"));
  Options presets;
  for (const absl::Status& status :
       {file.Get(root, "hits", finding.hits),
        file.Get(root, "first_seen_s", finding.first_seen_s),
        file.Get(root, "seed", finding.seed),
        file.Get(root, "note", finding.note),
        file.Get(root, "needs", finding.conditions.needs),
        file.Get(root, "does_not_need", finding.conditions.does_not_need),
        file.Get(root, "presets", presets),
        file.Get(root, "influence", finding.influence),
        ReadPattern(file, finding.pattern),
        ReadVerdict(file, finding.graph, finding.verdict)}) {
    MISFOLD_RETURN_IF_ERROR(status);
  }
  for (const auto& [name, shows] : presets)
    finding.conditions.presets[name] = shows == "true";
  return absl::OkStatus();
}

}  // namespace misfold
