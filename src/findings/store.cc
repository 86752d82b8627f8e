#include "findings/store.h"

#include <fcntl.h>

#include <cstdio>

#include "cases/migrations.h"
#include "cases/tensor_json.h"
#include "dialects/list.h"
#include "findings/known.h"
#include "findings/rank.h"
#include "ops/defaults.h"
#include "reduce/naming.h"
#include "support/enum_names.h"
#include "support/memory.h"
#include "support/status.h"

namespace misfold {
namespace {

constexpr absl::string_view kChangeKindNames[] = {"other", "operand", "users"};

// Stage names come from workers, so files are numbered and not named after
// them.
std::string StageStem(size_t index) {
  return absl::StrCat("stage-", index + 1);
}

JsonValue PatternValue(const Pattern& pattern) {
  JsonValue list = JsonValue::List();
  for (const PatternOp& entry : pattern) {
    JsonValue json = JsonValue::Object();
    json.Set("op", entry.op)
        .Set("traits", entry.traits)
        .Set("vanishes", entry.vanishes)
        .Set("operands", entry.operands);
    if (const std::optional<ChangeKey>& repair = entry.repair)
      json.Set(
          "repair",
          JsonValue::Object()
              .Set("subject", repair->subject)
              .Set("part", repair->part)
              .Set("kind", kChangeKindNames[static_cast<int>(repair->kind)]));
    list.Append(std::move(json));
  }
  return list;
}

JsonValue PlacesValue(absl::Span<const ElementPlace> places) {
  constexpr size_t kMostWrongPlaces = 1000;
  JsonValue list = JsonValue::List();
  for (const ElementPlace& place : places.subspan(0, kMostWrongPlaces))
    list.Append(std::array<int64_t, 2>{place.output, place.offset});
  return list;
}

void AddValues(const Graph& graph, const Verdict& verdict, JsonValue& json) {
  json.Set("inputs", TensorsValue(verdict.inputs))
      .Set("input_shapes", ShapesValue(verdict.inputs));
  if (HasOptionalInputs(graph) && DialectOf(graph).input_names != nullptr)
    json.Set("input_names", DialectOf(graph).input_names(graph));
  // A circumstance may add outputs.
  if (verdict.expected.size() >= graph.result_shape().Leaves().size())
    json.Set("expected", TensorsValue(verdict.expected))
        .Set("expected_shapes", ShapesValue(verdict.expected));
  if (!verdict.actual.empty()) json.Set("actual", TensorsValue(verdict.actual));
  if (verdict.kind == Kind::kWrongShape)
    json.Set("actual_shapes", ShapesValue(verdict.actual));
  if (!verdict.wrong.empty()) json.Set("wrong", PlacesValue(verdict.wrong));
  std::vector<ElementPlace> open = verdict.wrong;
  std::erase_if(open, [&](const ElementPlace& place) {
    return (verdict.actual[place.output].At(place.offset).marks &
            kUnspecified) == 0;
  });
  if (!open.empty()) json.Set("left_open", PlacesValue(open));
}

// What only a reduced and stored finding has.
void AddReport(const Finding& finding, JsonValue& json) {
  json.Set("id", finding.id)
      .Set("hits", finding.hits)
      .Set("first_seen_s", JsonValue::Seconds(finding.first_seen_s))
      .Set("seed", finding.seed)
      .Set("needs", finding.conditions.needs)
      .Set("does_not_need", finding.conditions.does_not_need)
      .Set("pattern", PatternValue(finding.pattern))
      .Set("shows", RequiredSetupName(RequiredSetupOf(finding)))
      .Set("degenerate", !DegeneracyOf(finding).empty());
  if (const KnownDefect* known = FindKnownDefect(finding))
    json.Set(
        "known",
        JsonValue::Object().Set("id", known->id).Set("report", known->report));
  if (!finding.conditions.presets.empty())
    json.Set("presets", finding.conditions.presets);
  if (!finding.influence.empty()) json.Set("influence", finding.influence);
  JsonValue stages = JsonValue::List();
  for (const auto& stage : finding.stages) stages.Append(stage.first);
  if (!finding.stages.empty()) json.Set("stages", std::move(stages));
  if (!finding.note.empty()) json.Set("note", finding.note);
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
    MISFOLD_RETURN_IF_ERROR(file.Get(json, "vanishes", entry.vanishes));
    Options repair;
    MISFOLD_RETURN_IF_ERROR(file.Get(json, "repair", repair));
    entry.repair =
        repair.empty()
            ? TakeRepair(entry.traits)
            : ChangeKey{repair["subject"], repair["part"],
                        EnumNamed<ChangeKind>(kChangeKindNames, repair["kind"])
                            .value_or(ChangeKind::kOther)};
    for (const std::string& text : operands) {
      size_t operand = 0;
      if (!ParseWholeNumber(text, operand) || operand >= i)
        return file.ErrorAt(
            json, Invalid("an operand is no earlier entry of the pattern"));
      entry.operands.push_back(static_cast<int>(operand));
    }
  }
  return absl::OkStatus();
}

absl::Status ReadPlaces(const JsonFile& file, absl::string_view field,
                        const Verdict& verdict,
                        std::vector<ElementPlace>& places) {
  const Json* list = file.root().Find(field);
  for (size_t i = 0; list != nullptr && i < list->items.size(); ++i) {
    const Json& json = list->items[i];
    ElementPlace place = {-1, -1};
    const bool is_pair = json.items.size() == 2 &&
                         ParseWholeNumber(json.items[0].text, place.output) &&
                         ParseWholeNumber(json.items[1].text, place.offset);
    const auto lies_in = [&](const Tensors& tensors) {
      return place.output >= 0 && place.output < std::ssize(tensors) &&
             place.offset >= 0 && place.offset < tensors[place.output].size();
    };
    if (!is_pair || !lies_in(verdict.expected) || !lies_in(verdict.actual))
      return file.ErrorAt(json,
                          Invalid("this is no [output, offset] of an element"));
    places.push_back(place);
  }
  return absl::OkStatus();
}

absl::Status ReadWrongPlaces(const JsonFile& file, Verdict& verdict) {
  if (file.root().Find("wrong") == nullptr &&
      verdict.kind != Kind::kWrongShape && !verdict.actual.empty())
    verdict.wrong = CompareResults(verdict.expected, verdict.actual).wrong;
  MISFOLD_RETURN_IF_ERROR(ReadPlaces(file, "wrong", verdict, verdict.wrong));
  std::vector<ElementPlace> open;
  MISFOLD_RETURN_IF_ERROR(ReadPlaces(file, "left_open", verdict, open));
  for (const ElementPlace& place : open)
    verdict.actual[place.output][place.offset].marks |= kUnspecified;
  return absl::OkStatus();
}

absl::Status ReadSymptom(const JsonFile& file, Verdict& verdict) {
  const Json& root = file.root();
  std::string kind = "none";
  std::string target;
  std::string cause;
  CanonicalPass canonical;
  int64_t sweep = 0;
  for (const absl::Status& status :
       {file.Get("kind", kind), file.Get("stage", verdict.place.stage),
        file.Get("pass", verdict.place.pass), file.Get("sweep", sweep),
        file.Get("target", target), file.Get("cause", cause),
        file.Get("canonical_pass", canonical.name),
        file.Get("pass_spans_stages", canonical.spans_stages),
        file.Get("message", verdict.message)}) {
    MISFOLD_RETURN_IF_ERROR(status);
  }
  const std::optional<Kind> known = KindNamed(kind);
  if (!known)
    return file.ErrorAt(*root.Find("kind"),
                        Invalid("there is no kind '", kind, "'"));
  verdict.kind = *known;
  verdict.place.sweep = static_cast<int>(sweep);
  verdict.cause = CauseNamed(cause).value_or(Cause::kInMessage);
  if (root.Find("canonical_pass") != nullptr)
    verdict.place.canonical = canonical;
  if (cause.empty()) MigrateVerdict(target, verdict);
  return absl::OkStatus();
}

// Leaves `shapes` as it is if the file lacks the field.
absl::Status ReadShapes(const JsonFile& file, absl::string_view field,
                        std::vector<Shape>& shapes) {
  const Json* list = file.root().Find(field);
  std::vector<std::string> texts;
  MISFOLD_RETURN_IF_ERROR(file.Get(field, texts));
  if (list != nullptr) shapes.clear();
  for (const std::string& text : texts) {
    const absl::StatusOr<Shape> shape = ParseOwnShape(text);
    if (!shape.ok() || shape->is_tuple())
      return file.ErrorAt(*list, Invalid("'", text, "' is no array shape"));
    shapes.push_back(*shape);
  }
  return absl::OkStatus();
}

absl::Status ReadVerdict(const JsonFile& file, const Graph& graph,
                         Verdict& verdict) {
  MISFOLD_RETURN_IF_ERROR(ReadSymptom(file, verdict));
  std::vector<Shape> shapes = graph.result_shape().Leaves();
  if (graph.circumstances != 0)
    MISFOLD_RETURN_IF_ERROR(ReadShapes(file, "expected_shapes", shapes));
  MISFOLD_RETURN_IF_ERROR(
      file.GetTensors("expected", shapes, verdict.expected));
  MISFOLD_RETURN_IF_ERROR(ReadShapes(file, "actual_shapes", shapes));
  MISFOLD_RETURN_IF_ERROR(file.GetTensors("actual", shapes, verdict.actual));
  return ReadWrongPlaces(file, verdict);
}

// Some formats keep no names.
absl::StatusOr<Graph> ReadNamedAfter(const Path& path, const Graph& original) {
  MISFOLD_ASSIGN_OR_RETURN(Graph graph, ReadRewrittenGraph(path, original));
  if (absl::c_any_of(graph.nodes,
                     [](const Node& node) { return node.name.empty(); }))
    NameNodesAfter(original, graph);
  return graph;
}

absl::Status ReadOtherGraphs(const Path& folder, const JsonFile& file,
                             Finding& finding) {
  for (auto [name, graph] : {std::pair("before", &finding.before),
                             std::pair("optimized", &finding.optimized)}) {
    if (!Exists(GraphPath(folder, name))) continue;
    MISFOLD_ASSIGN_OR_RETURN(
        *graph, ReadNamedAfter(GraphPath(folder, name), finding.graph));
  }
  std::vector<std::string> stages;
  MISFOLD_RETURN_IF_ERROR(file.Get("stages", stages));
  for (size_t i = 0;
       i < stages.size() && Exists(GraphPath(folder, StageStem(i))); ++i) {
    MISFOLD_ASSIGN_OR_RETURN(
        Graph graph,
        ReadNamedAfter(GraphPath(folder, StageStem(i)), finding.graph));
    finding.stages.emplace_back(stages[i], std::move(graph));
  }
  return absl::OkStatus();
}

}  // namespace

JsonValue FindingValue(const Finding& finding) {
  const Verdict& verdict = finding.verdict;
  JsonValue json = JsonValue::Object();
  json.Set("format", kFileFormat)
      .Set("kind", verdict.skipped.empty() ? KindName(verdict.kind) : "skipped")
      .Set("target", finding.target)
      .Set("options", finding.options)
      .Set("stage", verdict.place.stage)
      .Set("pass", verdict.place.pass)
      .Set("cause", CauseName(verdict.cause))
      .Set("basis", BasisName(verdict.basis));
  if (!finding.dims.empty()) json.Set("dims", finding.dims);
  AddValues(finding.graph, verdict, json);
  if (verdict.place.sweep > 0) json.Set("sweep", verdict.place.sweep);
  if (const std::optional<CanonicalPass>& canonical = verdict.place.canonical)
    json.Set("canonical_pass", canonical->name)
        .Set("pass_spans_stages", canonical->spans_stages);
  if (!verdict.message.empty()) json.Set("message", verdict.message);
  if (!verdict.skipped.empty()) json.Set("skipped", verdict.skipped.text());
  if (!verdict.allowances.empty()) json.Set("allowances", verdict.allowances);
  if (IsPlanted(finding)) json.Set("planted", true);
  if (finding.id.empty()) {
    json.Set("elements", JsonValue::Object()
                             .Set("compared", verdict.tally.compared)
                             .Set("undecided", verdict.tally.undecided)
                             .Set("unspecified", verdict.tally.unspecified));
  } else {
    AddReport(finding, json);
  }
  return json;
}

absl::Status UpdateFinding(const Path& folder, const Finding& finding) {
  return WriteFile(folder / "case.json", FindingValue(finding).Document());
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
  status.Update(WriteFile(draft / "case.json", FindingValue(finding).Document(),
                          durable));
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
  finding.dims = DimsOf(finding.graph);
  finding.verdict.inputs = read.inputs.value_or(Tensors());
  if (absl::c_any_of(finding.graph.nodes,
                     [](const Node& node) { return node.name.empty(); }))
    NameNodes(finding.graph);
  MISFOLD_RETURN_IF_ERROR(ReadFindingJson(read.json, finding));
  if (is_finding)
    MISFOLD_RETURN_IF_ERROR(ReadOtherGraphs(folder, read.json, finding));
  return finding;
}

absl::StatusOr<std::vector<StoredFinding>> ReadFindings(const Path& folder,
                                                        const Warn& warn) {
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
  absl::c_stable_sort(findings,
                      [](const StoredFinding& a, const StoredFinding& b) {
                        return std::pair(RankOf(a.finding), a.finding.hits) >
                               std::pair(RankOf(b.finding), b.finding.hits);
                      });
  return findings;
}

absl::Status ReadFindingJson(const JsonFile& file, Finding& finding) {
  int64_t format = kFileFormat;
  MISFOLD_RETURN_IF_ERROR(file.Get("format", format));
  if (format > kFileFormat)
    return file.ErrorAt(*file.root().Find("format"),
                        Invalid("format ", format, " is from a newer misfold"));
  Options presets;
  std::string required_setup;
  for (const absl::Status& status :
       {file.Get("hits", finding.hits),
        file.Get("first_seen_s", finding.first_seen_s),
        file.Get("seed", finding.seed), file.Get("note", finding.note),
        file.Get("needs", finding.conditions.needs),
        file.Get("does_not_need", finding.conditions.does_not_need),
        file.Get("presets", presets), file.Get("shows", required_setup),
        file.Get("influence", finding.influence),
        ReadPattern(file, finding.pattern),
        ReadVerdict(file, finding.graph, finding.verdict)}) {
    MISFOLD_RETURN_IF_ERROR(status);
  }
  for (const auto& [name, shows] : presets)
    finding.conditions.presets[name] = shows == "true";
  finding.conditions.required_setup = RequiredSetupNamed(required_setup);
  return absl::OkStatus();
}

absl::Status ReadIdentityJson(const JsonFile& file, Finding& finding) {
  MISFOLD_RETURN_IF_ERROR(file.Get("target", finding.target));
  MISFOLD_RETURN_IF_ERROR(file.Get("options", finding.options));
  MISFOLD_RETURN_IF_ERROR(ReadSymptom(file, finding.verdict));
  return ReadPattern(file, finding.pattern);
}

}  // namespace misfold
