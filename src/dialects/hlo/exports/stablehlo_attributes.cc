#include "dialects/hlo/exports/stablehlo_attributes.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "ops/convolution.h"
#include "ops/indexing.h"
#include "value/bitwise.h"
#include "value/text.h"

namespace misfold {
namespace {

std::string MlirElementText(DType type, const Element& x) {
  if (!IsFloat(type)) return ElementText(type, x);
  // MLIR writes what is not finite as bits, and wants a point in the rest.
  if (!std::isfinite(x.real()))
    return absl::StrFormat("0x%0*X", 2 * ByteWidth(type),
                           ToBitPattern(type, x));
  std::string text = ElementText(type, x);
  if (text.find('.') == std::string::npos)
    text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

std::string Array(const Ints& values) {
  return absl::StrCat("array<i64", values.empty() ? "" : ": ",
                      absl::StrJoin(values, ", "), ">");
}
std::string List(const Ints& values) {
  return absl::StrCat("[", absl::StrJoin(values, ", "), "]");
}
std::string Flag(int64_t value) { return value != 0 ? "true" : "false"; }

// `names` spell the node's first fields, each in the way of `spell`.
template <typename Spell>
std::string Named(const Node& node,
                  std::initializer_list<absl::string_view> names, Spell spell) {
  std::vector<std::string> parts;
  for (absl::string_view name : names)
    parts.push_back(
        absl::StrCat(name, " = ", spell(node.attributes[parts.size()])));
  return absl::StrJoin(parts, ", ");
}

std::string Arrays(const Node& node,
                   std::initializer_list<absl::string_view> names) {
  return Named(node, names, Array);
}

std::string Integers(const Node& node,
                     std::initializer_list<absl::string_view> names,
                     absl::string_view type = "i64") {
  return Named(node, names, [&](const Ints& values) {
    return absl::StrCat(values[0], " : ", type);
  });
}

std::string WindowPadding(const Node& node) {
  std::vector<std::string> pairs;
  for (size_t d = 0; d < node.attributes[kWindowLow].size(); ++d)
    pairs.push_back(List(
        {node.attributes[kWindowLow][d], node.attributes[kWindowHigh][d]}));
  return absl::StrCat(
      "padding = dense<",
      pairs.empty() ? "" : absl::StrCat("[", absl::StrJoin(pairs, ", "), "]"),
      "> : tensor<", pairs.size(), "x2xi64>");
}

std::string Window(const Node& node) {
  return absl::StrCat(Arrays(node, {"window_dimensions", "window_strides"}),
                      ", ", WindowPadding(node));
}

std::string AxisLabels(const Ints& axes, absl::string_view letters) {
  std::vector<std::string> labels(axes.size());
  for (size_t i = 0; i < axes.size(); ++i)
    labels[axes[i]] = i < 2 ? std::string(1, letters[i]) : absl::StrCat(i - 2);
  return absl::StrCat("[", absl::StrJoin(labels, ", "), "]");
}

std::string Convolution(const Node& node) {
  const Attributes& fields = node.attributes;
  const std::string reversal =
      absl::StrJoin(fields[kWindowReversal], ", ",
                    [](std::string* out, int64_t flag) { *out += Flag(flag); });
  return absl::StrCat(
      "dimension_numbers = #stablehlo.conv<",
      AxisLabels(fields[kInputAxes], "bf"), "x",
      AxisLabels(fields[kKernelAxes], "oi"), "->",
      AxisLabels(fields[kOutputAxes], "bf"),
      ">, window_strides = ", Array(fields[kWindowStride]), ", ",
      WindowPadding(node), ", lhs_dilation = ", Array(fields[kBaseDilation]),
      ", rhs_dilation = ", Array(fields[kWindowDilation]),
      ", window_reversal = array<i1", reversal.empty() ? "" : ": ", reversal,
      ">, feature_group_count = ", node.attribute(kFeatureGroups),
      " : i64, batch_group_count = ", node.attribute(kBatchGroups), " : i64");
}

std::string Indexing(const Node& node, absl::string_view op,
                     std::initializer_list<absl::string_view> names) {
  return absl::StrCat(
      "#stablehlo.", op, "<", Named(node, names, List),
      ", index_vector_dim = ", node.attribute(kVectorAxis),
      ">, indices_are_sorted = ", Flag(node.attribute(kSortedFlag)));
}

std::string Comparison(const Node& node) {
  const auto choice = [&](int field) {
    return node.op->fields[field].choices[node.attribute(field)];
  };
  return absl::StrCat(
      "comparison_direction = #stablehlo<comparison_direction ", choice(0), ">",
      choice(1).empty()
          ? ""
          : absl::StrCat(", compare_type = #stablehlo<comparison_type ",
                         choice(1), ">"));
}

struct StableHloOp {
  absl::string_view hlo_name;
  // Empty where it is the HLO name with underscores.
  absl::string_view name;
  std::string (*attributes)(const Node&) = nullptr;
};

constexpr std::array<StableHloOp, 24> kStableHloOps = {{
    {"constant", "",
     [](const Node& node) { return "value = " + MlirLiteral(node.literal); }},
    {"iota", "",
     [](const Node& node) { return Integers(node, {"iota_dimension"}); }},
    {"broadcast", "broadcast_in_dim",
     [](const Node& node) { return Arrays(node, {"broadcast_dimensions"}); }},
    {"transpose", "",
     [](const Node& node) { return Arrays(node, {"permutation"}); }},
    {"reverse", "",
     [](const Node& node) { return Arrays(node, {"dimensions"}); }},
    {"reduce", "",
     [](const Node& node) { return Arrays(node, {"dimensions"}); }},
    {"map", "",
     [](const Node& node) {
       return "dimensions = " + Array(Sequence(node.shape.rank()));
     }},
    {"slice", "",
     [](const Node& node) {
       return Arrays(node, {"start_indices", "limit_indices", "strides"});
     }},
    {"pad", "",
     [](const Node& node) {
       return Arrays(
           node, {"edge_padding_low", "edge_padding_high", "interior_padding"});
     }},
    {"dynamic-slice", "",
     [](const Node& node) { return Arrays(node, {"slice_sizes"}); }},
    {"concatenate", "",
     [](const Node& node) { return Integers(node, {"dimension"}); }},
    {"sort", "",
     [](const Node& node) {
       return absl::StrCat(Integers(node, {"dimension"}),
                           ", is_stable = ", Flag(node.attribute(1)));
     }},
    {"reduce-precision", "",
     [](const Node& node) {
       return Integers(node, {"exponent_bits", "mantissa_bits"}, "i32");
     }},
    {"compare", "", Comparison},
    {"select-and-scatter", "", Window},
    {"reduce-window", "",
     [](const Node& node) {
       return absl::StrCat(
           Window(node),
           ", base_dilations = ", Array(node.attributes[kBaseDilation]),
           ", window_dilations = ", Array(node.attributes[kWindowDilation]));
     }},
    {"convolution", "", Convolution},
    {"dot", "dot_general",
     [](const Node& node) {
       return absl::StrCat(
           "dot_dimension_numbers = #stablehlo.dot<",
           Named(node,
                 {"lhs_batching_dimensions", "rhs_batching_dimensions",
                  "lhs_contracting_dimensions", "rhs_contracting_dimensions"},
                 List),
           ">");
     }},
    {"gather", "",
     [](const Node& node) {
       return absl::StrCat(
           "dimension_numbers = ",
           Indexing(node, "gather",
                    {"offset_dims", "collapsed_slice_dims", "start_index_map",
                     "operand_batching_dims", "start_indices_batching_dims"}),
           ", slice_sizes = ", Array(node.attributes[kIndexingFieldCount]));
     }},
    {"scatter", "",
     [](const Node& node) {
       return absl::StrCat(
           "scatter_dimension_numbers = ",
           Indexing(node, "scatter",
                    {"update_window_dims", "inserted_window_dims",
                     "scatter_dims_to_operand_dims", "input_batching_dims",
                     "scatter_indices_batching_dims"}),
           ", unique_indices = ", Flag(node.attribute(kIndexingFieldCount)));
     }},
    {"topk", "top_k", [](const Node& node) { return Integers(node, {"k"}); }},
    {"rng-bit-generator", "",
     [](const Node& node) {
       return absl::StrCat("rng_algorithm = #stablehlo<rng_algorithm ",
                           node.attribute(0) == 0 ? "DEFAULT" : "PHILOX", ">");
     }},
    {"rng", "",
     [](const Node& node) {
       return absl::StrCat("rng_distribution = #stablehlo<rng_distribution ",
                           node.attribute(0) == 0 ? "UNIFORM" : "NORMAL", ">");
     }},
    {"opt-barrier", "optimization_barrier"},
}};

const StableHloOp* FindStableHloOp(const Node& node) {
  const auto* found = absl::c_find_if(
      kStableHloOps,
      [&](const StableHloOp& op) { return op.hlo_name == node.op->name; });
  return found == kStableHloOps.end() ? nullptr : found;
}

}  // namespace

std::string MlirType(const Shape& shape) {
  std::string element =
      shape.type == DType::kPred ? "i1" : std::string(TypeName(shape.type));
  if (IsInteger(shape.type))
    element =
        absl::StrCat(IsSigned(shape.type) ? "i" : "ui", BitWidth(shape.type));
  return absl::StrCat("tensor<", absl::StrJoin(shape.dims, "x"),
                      shape.dims.empty() ? "" : "x", element, ">");
}

std::string MlirLiteral(const Tensor& tensor) {
  return absl::StrCat("dense<",
                      tensor.size() == 0
                          ? ""
                          : TensorText(tensor, {.element = MlirElementText}),
                      "> : ", MlirType(tensor.shape()));
}

absl::string_view MlirDialect(const Node& node) {
  return node.op->name == "erf" || node.op->name == "topk" ? "chlo"
                                                           : "stablehlo";
}

std::string StableHloName(const Node& node) {
  const StableHloOp* op = FindStableHloOp(node);
  return op != nullptr && !op->name.empty()
             ? std::string(op->name)
             : absl::StrReplaceAll(node.op->name, {{"-", "_"}});
}

std::string StableHloAttributes(const Node& node) {
  const StableHloOp* op = FindStableHloOp(node);
  return op != nullptr && op->attributes != nullptr ? op->attributes(node) : "";
}

}  // namespace misfold
