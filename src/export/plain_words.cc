#include "export/plain_words.h"

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "export/product.h"
#include "findings/rank.h"
#include "ir/op.h"
#include "targets/install.h"
#include "targets/options.h"

namespace misfold {
namespace {

// "a, b and c".
std::string Enumerated(std::vector<std::string> items) {
  if (items.size() < 2) return absl::StrJoin(items, "");
  const std::string last = std::move(items.back());
  items.pop_back();
  return absl::StrCat(absl::StrJoin(items, ", "), " and ", last);
}

absl::string_view EffectOf(Kind kind) {
  constexpr std::pair<Kind, absl::string_view> kEffects[] = {
      {Kind::kWrongValue, "gives wrong values for"},
      {Kind::kWrongShape, "gives a result of the wrong shape for"},
      {Kind::kInvalidOutput, "gives an error or an invalid graph for"},
      {Kind::kCrash, "crashes on"},
      {Kind::kHang, "does not finish on"},
      {Kind::kContract, "reports no change, though it makes one, for"},
      {Kind::kOverflow, "changes a result that overflows in"},
      {Kind::kFloatSpecial, "changes an infinity, NaN or signed zero in"}};
  for (const auto& [known, effect] : kEffects) {
    if (known == kind) return effect;
  }
  return "is tested on";
}

std::string OpsInWords(const Graph& graph) {
  constexpr size_t kMostNamed = 4;
  std::vector<std::string> names;
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (IsOperation(graph, id) &&
        !absl::c_linear_search(names, graph[id].op->name))
      names.emplace_back(graph[id].op->name);
  }
  if (names.size() > kMostNamed) {
    names.resize(kMostNamed - 1);
    names.emplace_back("other ops");
  }
  return names.empty() ? "a graph without operations" : Enumerated(names);
}

}  // namespace

std::string PlainTitle(const Finding& finding) {
  const std::string& pass = finding.verdict.place.pass;
  return absl::StrCat(ProductOf(TargetSpec::Parse(finding.target).name).title,
                      pass.empty() ? "" : ": ", pass, " ",
                      EffectOf(finding.verdict.kind), " ",
                      OpsInWords(finding.graph));
}

std::string PlainRequiredSetup(const Finding& finding) {
  const RequiredSetup required_setup = RequiredSetupOf(finding);
  if (required_setup == RequiredSetup::kDefault)
    return "It happens with the default settings.";
  const std::string settings = OptionsText(finding.options);
  if (required_setup == RequiredSetup::kOption)
    return absl::StrCat("It happens only with ", settings, ".");
  return absl::StrCat("It shows directly after the pass",
                      settings.empty() ? "" : ", with ", settings,
                      ". In the default pipeline, this graph comes out right.");
}

std::string PlainTypeName(absl::string_view word) {
  const std::optional<DType> type = TypeNamed(word);
  if (!type || !Contains(kArrayTypes, *type)) return std::string(word);
  if (*type == DType::kPred) return "bool";
  if (*type == DType::kBF16) return "bfloat16";
  const char* integer = IsSigned(*type) ? "int" : "uint";
  return absl::StrCat(IsFloat(*type) ? "float" : integer, BitWidth(*type));
}

std::string PlainCondition(absl::string_view condition) {
  const bool is_open_list = absl::ConsumePrefix(&condition, "a type like ");
  if (is_open_list || absl::ConsumePrefix(&condition, "the type "))
    return absl::StrCat(
        "the element type is ",
        absl::StrJoin(absl::StrSplit(condition, ' '), " ",
                      [](std::string* out, absl::string_view word) {
                        *out += PlainTypeName(word);
                      }),
        is_open_list ? " (some other types are not affected)" : "");
  if (absl::ConsumePrefix(&condition, "the model as its file has it"))
    return absl::StrCat("the model is written exactly as below", condition);
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(condition, absl::MaxSplits(": ", 1));
  if (parts.second.empty()) return absl::StrCat("the graph has ", condition);
  std::vector<std::string> traits = absl::StrSplit(parts.second, ", ");
  constexpr const char* kOrdinals[] = {"first", "second", "third", "fourth",
                                       "fifth"};
  for (std::string& trait : traits) {
    for (size_t i = 0; i < std::size(kOrdinals); ++i) {
      const std::string ending = absl::StrCat(" as operand ", i);
      if (absl::EndsWith(trait, ending))
        trait = absl::StrCat(absl::StripSuffix(trait, ending), " as its ",
                             kOrdinals[i], " operand");
    }
  }
  return absl::StrCat(parts.first, " has ", Enumerated(std::move(traits)));
}

}  // namespace misfold
