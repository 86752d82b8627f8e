#include "dialects/mlir/tfl/flatbuffer.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "dialects/mlir/tfl/definition.h"
#include "dialects/mlir/tfl/flat_table.h"
#include "dialects/mlir/tfl/grid.h"
#include "dialects/mlir/values.h"

namespace misfold::tfl {
namespace {

// The numbers of the fields, from LiteRT's schema.fbs.
enum { kCodes = 1, kSubgraphs = 2, kBuffers = 4, kSignatures = 7 };
enum { kTensors, kInputs, kOutputs, kOperators };
enum {
  kDims,
  kType,
  kBuffer,
  kName,
  kQuantization,
  kIsVariable,
  kSparsity,
  kExternalBuffer = 10
};
enum { kScale = 2, kZeroPoint = 3, kDetails = 5, kQuantizedAxis = 6 };
enum { kCodeIndex = 0, kOptions = 4, kMoreOptions = 12 };
enum { kShortCode, kCustomName, kLongCode = 3 };
enum { kData, kDataOffset, kDataSize };

constexpr auto kBuiltinOps = std::to_array<absl::string_view>({
#include "dialects/mlir/tfl/builtin_ops.inc"
});

// By the code of a tensor's type. A tuple stands for one that misfold lacks.
constexpr std::array kTensorTypes = {
    DType::kF32,   DType::kF16,   DType::kS32,   DType::kU8,    DType::kS64,
    DType::kTuple, DType::kPred,  DType::kS16,   DType::kTuple, DType::kS8,
    DType::kF64,   DType::kTuple, DType::kU64,   DType::kTuple, DType::kTuple,
    DType::kU32,   DType::kU16,   DType::kTuple, DType::kBF16};

// The fields of the ops' options in their order, where that is not the order of
// the attributes in the op's definition. A dash stands for one that is idle.
constexpr auto kOptionOrders =
    std::to_array<std::pair<absl::string_view, absl::string_view>>({
        {"average_pool_2d max_pool_2d",
         "padding stride_w stride_h filter_width filter_height "
         "fused_activation_function"},
        {"conv_2d",
         "padding stride_w stride_h fused_activation_function "
         "dilation_w_factor dilation_h_factor"},
        {"depthwise_conv_2d",
         "padding stride_w stride_h - fused_activation_function "
         "dilation_w_factor dilation_h_factor"},
        {"transpose_conv",
         "padding stride_w stride_h fused_activation_function"},
        {"pack unpack", "- axis"},
        {"resize_bilinear", "- - align_corners half_pixel_centers"},
    });

std::vector<absl::string_view> OptionOrder(absl::string_view op,
                                           const Definition& definition) {
  for (const auto& [ops, order] : kOptionOrders) {
    if (absl::c_linear_search(
            std::vector<absl::string_view>(absl::StrSplit(ops, ' ')), op))
      return absl::StrSplit(order, ' ');
  }
  std::vector<absl::string_view> order;
  for (const AttributeSchema& field : definition.fields) {
    if (field.input < 0) order.push_back(field.name);
  }
  return order;
}

// The choices of a field are in the order of the schema's enumeration.
mlir::Attribute OptionAt(const FlatTable& options, int number,
                         const AttributeSchema& field) {
  const std::string name(field.name);
  if (field.kind == FieldKind::kChoice) {
    const uint8_t code = options.Number<uint8_t>(number);
    return {.kind = mlir::Attribute::Kind::kString,
            .name = name,
            .text = code < field.choices.size()
                        ? std::string(field.choices[code])
                        : absl::StrCat("case ", code)};
  }
  if (field.kind == FieldKind::kReal)
    return mlir::NumberAttribute(name, DType::kF32,
                                 Element::Real(options.Number<float>(number)));
  if (field.type == kit::Type::kInts) {
    const std::vector<int32_t> entries = options.Numbers<int32_t>(number);
    return mlir::ArrayAttribute(name, {entries.begin(), entries.end()});
  }
  const int32_t fallback = absl::StartsWith(name, "dilation") ? 1 : 0;
  return mlir::IntegerAttribute(name, options.Number(number, fallback));
}

std::string SymbolOfSubgraph(int64_t index) {
  return absl::StrCat("subgraph", index);
}

class FlatReader {
 public:
  FlatReader(absl::string_view bytes, const std::string& name)
      : bytes_(bytes),
        root_(FlatTable::Root(bytes_)),
        codes_(root_.Tables(kCodes)),
        buffers_(root_.Tables(kBuffers)),
        subgraphs_(root_.Tables(kSubgraphs)) {
    model_.module.name = name;
  }

  absl::StatusOr<FlatModel> Read() && {
    const absl::Status status = ReadSubgraphs();
    MISFOLD_REQUIRE(!bytes_.is_damaged(),
                    "the FlatBuffer is cut short or damaged");
    MISFOLD_RETURN_IF_ERROR(status);
    return std::move(model_);
  }

 private:
  absl::Status ReadSubgraphs() {
    MISFOLD_REQUIRE(!subgraphs_.empty(), "it has no subgraph");
    const std::vector<FlatTable> signatures = root_.Tables(kSignatures);
    if (signatures.size() > 1)
      return Unsupported("a model with several signatures is not supported");
    model_.module.entry = SymbolOfSubgraph(0);
    for (int64_t index = 0; index < std::ssize(subgraphs_); ++index) {
      MISFOLD_RETURN_IF_ERROR(ReadSubgraph(index));
      if (index > 0) continue;
      model_.input_names = NamesOf(kInputs, signatures);
      model_.output_names = NamesOf(kOutputs, signatures);
    }
    return absl::OkStatus();
  }

  std::vector<std::string> NamesOf(int side,
                                   const std::vector<FlatTable>& signatures) {
    std::vector<std::string> names;
    std::vector<FlatTable> entries;
    if (!signatures.empty()) entries = signatures[0].Tables(side - kInputs);
    for (const int32_t tensor : subgraphs_[0].Numbers<int32_t>(side)) {
      const auto entry = absl::c_find_if(entries, [&](const FlatTable& one) {
        return one.Number<int32_t>(1) == tensor;
      });
      names.emplace_back(entry != entries.end()
                             ? entry->Bytes(0)
                             : tensors_[tensor].Bytes(kName));
      if (entry != entries.end()) entries.erase(entry);
    }
    return names;
  }

  absl::Status ReadSubgraph(int64_t index) {
    const FlatTable& subgraph = subgraphs_[index];
    tensors_ = subgraph.Tables(kTensors);
    values_.assign(tensors_.size(), std::nullopt);
    body_ = {};
    MISFOLD_ASSIGN_OR_RETURN(body_.arguments, Defined(subgraph, kInputs));
    const std::vector<FlatTable> operators = subgraph.Tables(kOperators);
    for (size_t k = 0; k < operators.size(); ++k)
      MISFOLD_RETURN_IF_ERROR(
          At(absl::StrCat("op ", k), ReadOperator(operators[k])));
    MISFOLD_ASSIGN_OR_RETURN(std::vector<mlir::Value> results,
                             Used(subgraph, kOutputs));
    body_.operations.push_back(
        {.name = "func.return", .operands = std::move(results)});
    model_.module.operations.push_back(
        mlir::MakeFunction(SymbolOfSubgraph(index), std::move(body_)));
    return absl::OkStatus();
  }

  mlir::Value NewValue(mlir::Type type) {
    return {model_.module.value_count++, std::move(type)};
  }

  // The shape in which its bytes are stored.
  absl::StatusOr<Shape> StoredShape(int32_t index) const {
    MISFOLD_REQUIRE(index >= 0 && index < std::ssize(tensors_),
                    "there is no tensor ", index);
    const FlatTable& tensor = tensors_[index];
    const uint8_t code = tensor.Number<uint8_t>(kType);
    if (code >= kTensorTypes.size() || kTensorTypes[code] == DType::kTuple)
      return Unsupported("the type of ", tensor.Bytes(kName),
                         " is not supported");
    if (tensor.Number<uint8_t>(kIsVariable) != 0 || tensor.Has(kSparsity) ||
        tensor.Number<uint32_t>(kExternalBuffer) != 0 ||
        tensor.Table(kQuantization).Has(kDetails))
      return Unsupported(tensor.Bytes(kName),
                         " is a variable, or is sparse, external or quantized "
                         "by blocks, which is not supported");
    const std::vector<int32_t> dims = tensor.Numbers<int32_t>(kDims);
    Shape shape(kTensorTypes[code], {dims.begin(), dims.end()});
    MISFOLD_RETURN_IF_ERROR(CheckShape(shape));
    return shape;
  }

  absl::StatusOr<mlir::Value> Define(int32_t index) {
    MISFOLD_ASSIGN_OR_RETURN(const Shape shape, StoredShape(index));
    mlir::Type type = mlir::TypeOf(shape);
    const FlatTable quantization = tensors_[index].Table(kQuantization);
    const std::vector<float> scales = quantization.Numbers<float>(kScale);
    const std::vector<int64_t> points =
        quantization.Numbers<int64_t>(kZeroPoint);
    if (!scales.empty() && IsInteger(shape.type)) {
      Grid grid = {
          shape.type,
          {scales.begin(), scales.end()},
          {points.begin(), points.end()},
          // A bias may name the axis of its weights.
          shape.rank() == 1 ? 0 : quantization.Number<int32_t>(kQuantizedAxis)};
      grid.zero_points.resize(scales.size(), points.empty() ? 0 : points[0]);
      type.name = TypeOfGrid(grid);
    }
    return values_[index].emplace(NewValue(std::move(type)));
  }

  absl::StatusOr<std::vector<mlir::Value>> Defined(const FlatTable& owner,
                                                   int field) {
    std::vector<mlir::Value> values;
    for (const int32_t index : owner.Numbers<int32_t>(field)) {
      MISFOLD_ASSIGN_OR_RETURN(values.emplace_back(), Define(index));
    }
    return values;
  }

  absl::StatusOr<mlir::Value> Use(int32_t index) {
    MISFOLD_ASSIGN_OR_RETURN(const Shape shape, StoredShape(index));
    if (const std::optional<mlir::Value>& known = values_[index]) return *known;
    const uint32_t number = tensors_[index].Number<uint32_t>(kBuffer);
    MISFOLD_REQUIRE(number < buffers_.size(), "there is no buffer ", number);
    const FlatTable& buffer = buffers_[number];
    // Beyond 2 GB, the data follows the FlatBuffer.
    const auto offset = buffer.Number<uint64_t>(kDataOffset);
    const absl::StatusOr<Tensor> tensor = Tensor::FromBytes(
        shape, offset > 1
                   ? bytes_.Span(offset, buffer.Number<uint64_t>(kDataSize))
                   : buffer.Bytes(kData));
    MISFOLD_RETURN_IF_ERROR(At(tensors_[index].Bytes(kName), tensor.status()));
    MISFOLD_ASSIGN_OR_RETURN(const mlir::Value value, Define(index));
    body_.operations.push_back(
        {.name = IsQuantizedType(value.type.name) ? "tfl.pseudo_qconst"
                                                  : "tfl.pseudo_const",
         .results = {value},
         .properties = {mlir::DenseAttribute("value", *tensor)}});
    return value;
  }

  absl::StatusOr<std::vector<mlir::Value>> Used(const FlatTable& owner,
                                                int field) {
    std::vector<int32_t> indices = owner.Numbers<int32_t>(field);
    // An optional operand that is left out.
    while (!indices.empty() && indices.back() == -1) indices.pop_back();
    std::vector<mlir::Value> values;
    for (const int32_t index : indices) {
      MISFOLD_ASSIGN_OR_RETURN(values.emplace_back(), Use(index));
    }
    return values;
  }

  static mlir::Attribute Callee(int32_t subgraph) {
    return {.kind = mlir::Attribute::Kind::kSymbol,
            .name = "callee",
            .text = SymbolOfSubgraph(subgraph)};
  }

  std::vector<mlir::Value> NewValuesLike(std::vector<mlir::Value> values) {
    for (mlir::Value& value : values) value = NewValue(value.type);
    return values;
  }

  mlir::Region RegionThatCalls(int32_t subgraph,
                               const std::vector<mlir::Value>& operands,
                               const std::vector<mlir::Value>& results) {
    const std::vector<mlir::Value> own = NewValuesLike(results);
    return {.operations = {{.name = "func.call",
                            .operands = operands,
                            .results = own,
                            .properties = {Callee(subgraph)}},
                           {.name = "tfl.yield", .operands = own}}};
  }

  // The options of both name two subgraphs.
  void AddRegions(const FlatTable& options, mlir::Operation& operation) {
    const bool is_loop = operation.name == "tfl.while";
    for (int k = 0; k < 2 && !operation.operands.empty(); ++k) {
      const std::vector<mlir::Value> passed =
          is_loop ? NewValuesLike(operation.operands)
                  : std::vector(operation.operands.begin() + 1,
                                operation.operands.end());
      const std::vector<mlir::Value> condition = {
          {.type = mlir::TypeOf(Shape(DType::kPred))}};
      operation.regions.push_back(
          RegionThatCalls(options.Number<int32_t>(k), passed,
                          is_loop && k == 0 ? condition : operation.results));
      if (is_loop) operation.regions.back().arguments = passed;
    }
    if (!is_loop && !operation.operands.empty()) operation.operands.resize(1);
  }

  static void AddOptions(absl::string_view op, const FlatTable& options,
                         mlir::Operation& operation) {
    const absl::Span<const Definition> all = AllDefinitions();
    const auto* definition = absl::c_find_if(
        all, [&](const Definition& one) { return one.name == operation.name; });
    if (definition == all.end()) return;
    const std::vector<absl::string_view> order = OptionOrder(op, *definition);
    for (const AttributeSchema& field : definition->fields) {
      const auto place = absl::c_find(order, field.name);
      if (place != order.end())
        operation.properties.push_back(
            OptionAt(options, static_cast<int>(place - order.begin()), field));
    }
  }

  absl::Status ReadOperator(const FlatTable& table) {
    const auto index = table.Number<uint32_t>(kCodeIndex);
    MISFOLD_REQUIRE(index < codes_.size(), "it has no code");
    const int32_t code =
        std::max<int32_t>(codes_[index].Number<uint8_t>(kShortCode),
                          codes_[index].Number<int32_t>(kLongCode));
    if (code >= std::ssize(kBuiltinOps))
      return Unsupported("the builtin op ", code, " is not supported");
    absl::string_view op = kBuiltinOps[code];
    if (op == "custom")
      return Unsupported("the custom op ", codes_[index].Bytes(kCustomName),
                         " is not supported");
    mlir::Operation operation = {.name = absl::StrCat("tfl.", op)};
    MISFOLD_ASSIGN_OR_RETURN(operation.operands, Used(table, kInputs));
    MISFOLD_ASSIGN_OR_RETURN(operation.results, Defined(table, kOutputs));
    if (op == "while" || op == "if") {
      AddRegions(table.Table(kOptions), operation);
    } else if (op == "stablehlo_composite") {
      operation.name = "func.call";
      operation.properties = {
          Callee(table.Table(kMoreOptions).Number<int32_t>(1))};
    } else if (!table.Has(kMoreOptions) &&
               absl::ConsumePrefix(&op, "stablehlo_")) {
      operation.name = absl::StrCat("stablehlo.", op);
    } else {
      AddOptions(op, table.Table(kOptions), operation);
    }
    body_.operations.push_back(std::move(operation));
    return absl::OkStatus();
  }

  FlatBytes bytes_;
  const FlatTable root_;
  const std::vector<FlatTable> codes_;
  const std::vector<FlatTable> buffers_;
  const std::vector<FlatTable> subgraphs_;
  FlatModel model_;
  // Of the subgraph that is being read.
  std::vector<FlatTable> tensors_;
  std::vector<std::optional<mlir::Value>> values_;
  mlir::Region body_;
};

}  // namespace

// Its identifier follows the offset of the root table.
bool IsFlatBuffer(absl::string_view bytes) {
  return bytes.size() >= 8 && bytes.substr(4, 4) == "TFL3";
}

absl::StatusOr<FlatModel> ReadFlatBuffer(absl::string_view bytes,
                                         const std::string& name) {
  absl::StatusOr<FlatModel> model = FlatReader(bytes, name).Read();
  MISFOLD_RETURN_IF_ERROR(At(name, model.status()));
  return model;
}

}  // namespace misfold::tfl
