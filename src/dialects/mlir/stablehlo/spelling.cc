#include "dialects/mlir/stablehlo/spelling.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "dialects/list.h"
#include "dialects/mlir/values.h"
#include "ops/collectives.h"
#include "ops/convolution.h"
#include "ops/indexing.h"
#include "value/limits.h"

namespace misfold::stablehlo {
namespace {

enum class Form {
  kArray,      // array<i64: 1, 2>
  kFlags,      // array<i1: true>
  kInteger,    // 1 : i64
  kInteger32,  // 1 : i32
  kFlag,       // true
  kPadding,    // dense<[[1, 2]]>: the fields for low and high
  kLabels,     // #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>: three fields
  kStruct,     // #stablehlo.dot<a = [1], b = 2>: one field for each word
  kCase,       // #stablehlo<comparison_direction LT>: one choice for each word
};

struct FieldSpelling {
  absl::string_view op;
  absl::string_view key;
  Form form = Form::kArray;
  int field = 0;
  // If it is left out, the field is neutral.
  bool optional = false;
  // The name of the struct or enumeration, and then its members.
  absl::string_view words;
};

constexpr auto kFieldSpellings = std::to_array<FieldSpelling>({
    {"all-gather", "all_gather_dim", Form::kInteger, kCollectiveAxis},
    {"all-to-all", "concat_dimension", Form::kInteger, kJoinedAxis},
    {"all-to-all", "split_dimension", Form::kInteger, kCollectiveAxis},
    {"broadcast", "broadcast_dimensions"},
    {"compare", "compare_type", Form::kCase, 1, true,
     "comparison_type NOTYPE TOTALORDER FLOAT SIGNED UNSIGNED"},
    {"compare", "comparison_direction", Form::kCase, 0, false,
     "comparison_direction EQ NE LT LE GT GE"},
    {"concatenate", "dimension", Form::kInteger},
    {"convolution", "batch_group_count", Form::kInteger, kBatchGroups},
    {"convolution", "dimension_numbers", Form::kLabels, kInputAxes},
    {"convolution", "feature_group_count", Form::kInteger, kFeatureGroups},
    {"convolution", "lhs_dilation", Form::kArray, kBaseDilation, true},
    {"convolution", "padding", Form::kPadding, kWindowLow, true},
    {"convolution", "rhs_dilation", Form::kArray, kWindowDilation, true},
    {"convolution", "window_reversal", Form::kFlags, kWindowReversal, true},
    {"convolution", "window_strides", Form::kArray, kWindowStride, true},
    {"dot", "dot_dimension_numbers", Form::kStruct, 0, false,
     "dot lhs_batching_dimensions rhs_batching_dimensions "
     "lhs_contracting_dimensions rhs_contracting_dimensions"},
    {"dynamic-slice", "slice_sizes"},
    {"gather", "dimension_numbers", Form::kStruct, 0, false,
     "gather offset_dims collapsed_slice_dims start_index_map "
     "operand_batching_dims start_indices_batching_dims index_vector_dim"},
    {"gather", "indices_are_sorted", Form::kFlag, kSortedFlag, true},
    {"gather", "slice_sizes", Form::kArray, kIndexingFieldCount},
    {"get-tuple-element", "index", Form::kInteger32},
    {"iota", "iota_dimension", Form::kInteger},
    {"map", "dimensions"},
    {"pad", "edge_padding_high", Form::kArray, 1},
    {"pad", "edge_padding_low"},
    {"pad", "interior_padding", Form::kArray, 2},
    {"reduce", "dimensions"},
    {"reduce-precision", "exponent_bits", Form::kInteger32},
    {"reduce-precision", "mantissa_bits", Form::kInteger32, 1},
    {"reduce-scatter", "scatter_dimension", Form::kInteger, kCollectiveAxis},
    {"reduce-window", "base_dilations", Form::kArray, kBaseDilation, true},
    {"reduce-window", "padding", Form::kPadding, kWindowLow, true},
    {"reduce-window", "window_dilations", Form::kArray, kWindowDilation, true},
    {"reduce-window", "window_dimensions"},
    {"reduce-window", "window_strides", Form::kArray, kWindowStride, true},
    {"reverse", "dimensions"},
    {"rng", "rng_distribution", Form::kCase, 0, false,
     "rng_distribution UNIFORM NORMAL"},
    {"rng-bit-generator", "rng_algorithm", Form::kCase, 0, false,
     "rng_algorithm DEFAULT PHILOX THREE_FRY"},
    {"scatter", "indices_are_sorted", Form::kFlag, kSortedFlag, true},
    {"scatter", "scatter_dimension_numbers", Form::kStruct, 0, false,
     "scatter update_window_dims inserted_window_dims "
     "scatter_dims_to_operand_dims input_batching_dims "
     "scatter_indices_batching_dims index_vector_dim"},
    {"scatter", "unique_indices", Form::kFlag, kIndexingFieldCount, true},
    {"select-and-scatter", "padding", Form::kPadding, kWindowLow, true},
    {"select-and-scatter", "window_dimensions", Form::kArray, 0, true},
    {"select-and-scatter", "window_strides", Form::kArray, kWindowStride, true},
    {"slice", "limit_indices", Form::kArray, 1},
    {"slice", "start_indices"},
    {"slice", "strides", Form::kArray, 2},
    {"sort", "dimension", Form::kInteger, 0, true},
    {"sort", "is_stable", Form::kFlag, 1, true},
    {"topk", "k", Form::kInteger},
    {"transpose", "permutation"},
});

// Any other name is HLO's, with underscores.
constexpr auto kOtherNames =
    std::to_array<std::pair<absl::string_view, absl::string_view>>(
        {{"broadcast", "stablehlo.broadcast_in_dim"},
         {"conditional", "stablehlo.case"},
         {"dot", "stablehlo.dot_general"},
         {"erf", "chlo.erf"},
         {"opt-barrier", "stablehlo.optimization_barrier"},
         {"shard-map", "sdy.manual_computation"},
         {"topk", "chlo.top_k"}});

// The letters of the two axes that are not spatial: of input, kernel, output.
constexpr std::array<absl::string_view, 3> kAxisLetters = {"bf", "oi", "bf"};

std::vector<absl::string_view> Words(const FieldSpelling& spelling) {
  return absl::StrSplit(spelling.words, ' ');
}

std::string LabelsText(const Attributes& fields) {
  std::string text = "#stablehlo.conv<";
  for (int k = 0; k < 3; ++k) {
    const Ints& axes = fields[kInputAxes + k];
    std::vector<std::string> labels(axes.size());
    for (size_t i = 0; i < axes.size(); ++i)
      labels[axes[i]] =
          i < 2 ? std::string(1, kAxisLetters[k][i]) : absl::StrCat(i - 2);
    absl::StrAppend(&text, "[", absl::StrJoin(labels, ", "),
                    std::array{"]x", "]->", "]>"}[k]);
  }
  return text;
}

std::string StructText(const FieldSpelling& spelling,
                       const Attributes& fields) {
  const std::vector<absl::string_view> words = Words(spelling);
  std::vector<std::string> members;
  for (size_t f = 0; f + 1 < words.size(); ++f) {
    const std::string list = absl::StrJoin(fields[f], ", ");
    if (!list.empty())
      members.push_back(f == kVectorAxis
                            ? absl::StrCat(words[f + 1], " = ", list)
                            : absl::StrCat(words[f + 1], " = [", list, "]"));
  }
  return absl::StrCat("#stablehlo.", words[0], "<",
                      absl::StrJoin(members, ", "), ">");
}

mlir::Attribute WriteField(const FieldSpelling& spelling,
                           const Attributes& fields) {
  const std::string key(spelling.key);
  const Ints& values = fields[spelling.field];
  switch (spelling.form) {
    case Form::kArray:
      return mlir::ArrayAttribute(key, values);
    case Form::kFlags:
      return mlir::ArrayAttribute(key, values, DType::kPred);
    case Form::kInteger:
      return mlir::IntegerAttribute(key, values[0]);
    case Form::kInteger32:
      return mlir::IntegerAttribute(key, values[0], DType::kS32);
    case Form::kFlag:
      return mlir::IntegerAttribute(key, values[0], DType::kPred);
    case Form::kPadding: {
      Tensor pairs(Shape(DType::kS64, {std::ssize(values), 2}));
      for (int64_t i = 0; i < pairs.size(); ++i)
        pairs.Set(i, Element::Integer(fields[kWindowLow + i % 2][i / 2]));
      return mlir::DenseAttribute(key, pairs);
    }
    case Form::kLabels:
      return mlir::OtherAttribute(key, LabelsText(fields));
    case Form::kStruct:
      return mlir::OtherAttribute(key, StructText(spelling, fields));
    case Form::kCase:
      break;
  }
  const std::vector<absl::string_view> words = Words(spelling);
  return mlir::OtherAttribute(key, absl::StrCat("#stablehlo<", words[0], " ",
                                                words[values[0] + 1], ">"));
}

// What stands between < and >, without blanks.
std::string Contents(const mlir::Attribute& attribute) {
  std::string text = attribute.text.substr(attribute.text.find('<') + 1);
  std::erase_if(text, absl::ascii_isspace);
  if (!text.empty()) text.pop_back();
  return text;
}

absl::Status ReadLabels(const std::string& text, Attributes& fields) {
  const std::vector<absl::string_view> lists = absl::StrSplit(text, '[');
  MISFOLD_REQUIRE(lists.size() == 4 && lists[0].empty(),
                  "expected three lists, as in [b, 0, f]x[0, i, o]->[b, 0, f]");
  for (int k = 0; k < 3; ++k) {
    const std::vector<absl::string_view> labels =
        absl::StrSplit(lists[k + 1].substr(0, lists[k + 1].find(']')), ',');
    MISFOLD_REQUIRE(labels.size() >= 2 && labels.size() <= kMaxRank,
                    "a list needs from 2 to ", kMaxRank, " labels");
    for (size_t i = 0; i < labels.size(); ++i) {
      const std::string label =
          i < 2 ? std::string(1, kAxisLetters[k][i]) : absl::StrCat(i - 2);
      const auto found = absl::c_find(labels, label);
      MISFOLD_REQUIRE(found != labels.end(), "a list lacks the label ", label);
      fields[kInputAxes + k].push_back(found - labels.begin());
    }
  }
  return absl::OkStatus();
}

absl::Status ReadStruct(const FieldSpelling& spelling, const std::string& text,
                        Attributes& fields) {
  const std::vector<absl::string_view> words = Words(spelling);
  size_t member = 0;
  for (absl::string_view word :
       absl::StrSplit(text, absl::ByAnyChar(",=[]"), absl::SkipEmpty())) {
    if (int64_t number = 0; member > 0 && absl::SimpleAtoi(word, &number)) {
      fields[member - 1].push_back(number);
      continue;
    }
    member = std::find(words.begin() + 1, words.end(), word) - words.begin();
    MISFOLD_REQUIRE(member < words.size(), "it has no member ", word);
    fields[member - 1].clear();
  }
  MISFOLD_REQUIRE(
      words.size() <= kVectorAxis + 1 || fields[kVectorAxis].size() == 1,
      "index_vector_dim must be one number");
  return absl::OkStatus();
}

absl::Status ReadField(const FieldSpelling& spelling,
                       const mlir::Attribute& attribute, Attributes& fields) {
  Ints& values = fields[spelling.field];
  if (spelling.form == Form::kLabels)
    return ReadLabels(Contents(attribute), fields);
  if (spelling.form == Form::kStruct)
    return ReadStruct(spelling, Contents(attribute), fields);
  if (spelling.form == Form::kCase) {
    const std::vector<absl::string_view> words = Words(spelling);
    const auto found =
        std::find(words.begin() + 1, words.end(), mlir::CaseOf(attribute));
    MISFOLD_REQUIRE(found != words.end(), "it has no case '",
                    mlir::CaseOf(attribute), "'");
    values = {found - words.begin() - 1};
    return absl::OkStatus();
  }
  MISFOLD_ASSIGN_OR_RETURN(const Ints numbers, mlir::IntegersOf(attribute));
  values = numbers;
  if (spelling.form != Form::kPadding) {
    MISFOLD_REQUIRE(spelling.form <= Form::kFlags || numbers.size() == 1,
                    "expected one number");
    return absl::OkStatus();
  }
  values = fields[kWindowHigh] = {};
  for (size_t i = 0; i < numbers.size(); ++i)
    fields[kWindowLow + i % 2].push_back(numbers[i]);
  return absl::OkStatus();
}

}  // namespace

std::string OperationName(const Op& op) {
  for (const auto& [core, name] : kOtherNames) {
    if (core == op.name) return std::string(name);
  }
  return absl::StrCat("stablehlo.", absl::StrReplaceAll(op.name, {{"-", "_"}}));
}

const Op* CoreOpNamed(absl::string_view name) {
  static const auto* const by_name = [] {
    auto* ops = new absl::flat_hash_map<std::string, const Op*>;
    for (const Op& op : Ops().ops()) {
      const bool is_only_hlo = op.role == Role::kParameter ||
                               op.name == "copy" || op.name == "call" ||
                               op.name == "fusion";
      if (op.lower == nullptr && op.dialect.empty() && !is_only_hlo)
        ops->emplace(OperationName(op), &op);
    }
    ops->emplace("stablehlo.if", Ops().Find("conditional"));
    ops->emplace("chlo.tan", Ops().Find("tan"));
    return ops;
  }();
  const auto found = by_name->find(name);
  return found == by_name->end() ? nullptr : found->second;
}

mlir::Attribute UsualCompareType(const mlir::Type& operand) {
  const absl::string_view element = operand.name;
  const char* kind = absl::StrContains(element, 'f')        ? "FLOAT"
                     : element == "i1" || element[0] == 'u' ? "UNSIGNED"
                                                            : "SIGNED";
  return mlir::OtherAttribute(
      "compare_type", absl::StrCat("#stablehlo<comparison_type ", kind, ">"));
}

std::vector<mlir::Attribute> WriteFields(const Node& node) {
  if (node.op->role == Role::kConstant)
    return {mlir::DenseAttribute("value", node.literal)};
  if (node.op->name == "map")
    return {mlir::ArrayAttribute("dimensions", Sequence(node.shape.rank()))};
  std::vector<mlir::Attribute> attributes;
  for (const FieldSpelling& spelling : kFieldSpellings) {
    if (spelling.op == node.op->name &&
        !(spelling.form == Form::kInteger &&
          node.attributes[spelling.field].empty()) &&
        !(spelling.form == Form::kCase && spelling.optional &&
          node.attribute(spelling.field) == 0))
      attributes.push_back(WriteField(spelling, node.attributes));
  }
  return attributes;
}

absl::Status ReadFields(const mlir::Operation& operation, int rank,
                        Node& node) {
  const Op& op = *node.op;
  Attributes& fields = node.attributes = DefaultAttributes(op);
  if (!op.spelling.empty() && op.spelling[0].syntax == Syntax::kWindow) {
    const int axes = op.name == "convolution" ? std::max(rank - 2, 0) : rank;
    for (int f = 0; f < kWindowFieldCount; ++f)
      fields[f].assign(axes, op.fields[f].neutral);
  }
  if (op.name == "sort") fields[0] = {-1};
  if (op.name == "topk") fields[1] = {1};
  for (const FieldSpelling& spelling : kFieldSpellings) {
    if (spelling.op != op.name) continue;
    const mlir::Attribute* attribute = operation.Find(spelling.key);
    MISFOLD_REQUIRE(attribute != nullptr || spelling.optional,
                    "it needs the attribute ", spelling.key);
    if (attribute != nullptr)
      MISFOLD_RETURN_IF_ERROR(
          At(spelling.key, ReadField(spelling, *attribute, fields)));
  }
  if (op.name == "sort" && fields[0][0] < 0) fields[0][0] += rank;
  return absl::OkStatus();
}

absl::StatusOr<Ints> RequiredIntegers(const mlir::Operation& operation,
                                      absl::string_view key) {
  const mlir::Attribute* attribute = operation.Find(key);
  MISFOLD_REQUIRE(attribute != nullptr, "it needs the attribute ", key);
  absl::StatusOr<Ints> values = mlir::IntegersOf(*attribute);
  MISFOLD_RETURN_IF_ERROR(At(key, values.status()));
  return values;
}

}  // namespace misfold::stablehlo
