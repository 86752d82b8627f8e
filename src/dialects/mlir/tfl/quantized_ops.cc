#include "dialects/mlir/tfl/quantized_ops.h"

#include "ir/verifier.h"

namespace misfold::tfl {
namespace {

constexpr absl::string_view kStorage = "storage";
constexpr absl::string_view kScales = "scales";
constexpr absl::string_view kZeroPoints = "zero_points";
// If not empty, these replace the scale of the weights, channel by channel.
constexpr absl::string_view kChannelScales = "channel_scales";

// In the order of the choices of kStorage.
constexpr std::array kStorageTypes = {DType::kF32, DType::kS8, DType::kS16,
                                      DType::kU8};
constexpr int kWeights = 1;
constexpr int kBias = 2;

const Ints& FieldIn(const Node& node, absl::string_view name) {
  return node.attributes[FieldNamed(*node.op, name)];
}

DType StorageOf(const Node& node) {
  return kStorageTypes[FieldIn(node, kStorage)[0]];
}

int64_t ChoiceOfStorage(DType type) {
  return absl::c_find(kStorageTypes, type) - kStorageTypes.begin();
}

// The entry of `scales` for each operand and for the result, or -1.
std::vector<int> EntriesOf(const Node& node, OperandShapes in) {
  const Scaling scaling = DefinitionOf(*node.op).scaling;
  std::vector<int> entries;
  int next = 0;
  for (int i = 0; i <= std::ssize(in); ++i) {
    const bool has_own =
        i == std::ssize(in) || (IsFloat(in[i]->type) &&
                                !(scaling == Scaling::kWeighted && i == kBias));
    entries.push_back(!has_own ? -1
                               : (scaling == Scaling::kShared ? 0 : next++));
  }
  return entries;
}

// What the specification demands beyond that each grid is valid.
absl::Status CheckFields(const Node& node, OperandShapes in) {
  const Definition& definition = DefinitionOf(*node.op);
  const DType type = StorageOf(node);
  const Ints& points = FieldIn(node, kZeroPoints);
  const int count = type == DType::kF32 ? 0 : EntriesOf(node, in).back() + 1;
  MISFOLD_REQUIRE(std::ssize(FieldIn(node, kScales)) == count &&
                      std::ssize(points) == count,
                  "it needs ", count, " scales and zero points");
  const bool is_weighted = definition.scaling == Scaling::kWeighted;
  MISFOLD_REQUIRE(!is_weighted || FieldIn(node, kChannelScales).empty() ||
                      type == DType::kS8 || type == DType::kS16,
                  "only signed weights have a scale for each channel");
  if (type == DType::kF32) {
    MISFOLD_REQUIRE(!HasFlag(node, kAnnotated), "it has nothing to annotate");
    return absl::OkStatus();
  }
  MISFOLD_REQUIRE(!is_weighted || count == 3, "its weights must be floats");
  MISFOLD_REQUIRE(type != DType::kS16 || definition.has_int16,
                  "it has no form in i16");
  MISFOLD_REQUIRE(
      (type != DType::kS16 || AllAre(points, 0)) &&
          (!is_weighted || type == DType::kU8 || points[kWeights] == 0),
      "i16 and signed weights have the zero point 0");
  if (!definition.fixed_result) return absl::OkStatus();
  MISFOLD_REQUIRE(
      type == DType::kS8 &&
          std::pair(DecodeReal(FieldIn(node, kScales).back()), points.back()) ==
              *definition.fixed_result,
      "its result must have the scale and zero point that LiteRT fixes");
  return absl::OkStatus();
}

std::vector<double> Scales(const Ints& encoded) {
  std::vector<double> scales;
  for (const int64_t bits : encoded)
    scales.push_back(RoundTo(DType::kF32, DecodeReal(bits)));
  return scales;
}

Ints Encoded(const std::vector<double>& scales) {
  Ints encoded;
  for (const double scale : scales) encoded.push_back(EncodeReal(scale));
  return encoded;
}

// A bias is in the steps of the products that it is added to.
Grid GridOfBias(const Grid& input, const Grid& weights) {
  Grid bias = {.type = DType::kS32};
  for (const double scale : weights.scales) {
    bias.scales.push_back(RoundTo(DType::kF32, scale * input.scales[0]));
    bias.zero_points.push_back(0);
  }
  return bias;
}

bool AreAlike(const std::optional<Grid>& a, const std::optional<Grid>& b) {
  // A converter may round the scale of a bias in another way.
  const auto are_close = [](double x, double y) {
    return std::abs(x - y) <= 1e-6 * x;
  };
  if (!a || !b) return !a && !b;
  return a->type == b->type && a->zero_points == b->zero_points &&
         a->axis == b->axis && absl::c_equal(a->scales, b->scales, are_close);
}

double SomeScale(Random& random, DType type) {
  const double scale = random.Pick(
      {1.0, 0.5, 0.25, 0.125, 0.125, 0.0625, 0.0625, 0.1, 0.05, 0.3});
  return RoundTo(DType::kF32, type == DType::kS16 ? scale / 16 : scale);
}

int64_t SomeZeroPoint(Random& random, DType type) {
  if (type == DType::kS16) return 0;
  const int64_t point =
      random.Pick<int64_t>({0, 0, 0, 1, -1, -128, 127, random.Between(-60, 60),
                            random.Between(-60, 60)});
  return type == DType::kU8 ? point + 128 : point;
}

std::vector<AttributeSchema> GridFields() {
  return {kit::Choice(kStorage, {"f32", "i8", "i16", "u8"}),
          kit::ListOf(kScales, FieldKind::kReal, kit::Entries::kNone, 1),
          kit::ListOf(kZeroPoints, FieldKind::kAmount)};
}

absl::StatusOr<Grid> CheckedGrid(const Site& in) {
  MISFOLD_REQUIRE(
      StorageOf(in.node()) != DType::kF32 && in.List(kScales).size() == 1,
      "it needs a storage type and one scale");
  Grid grid = GridOf(in.node());
  MISFOLD_RETURN_IF_ERROR(CheckGrid(grid, {}));
  return grid;
}

// The op gets steps, and how a float comes to them is not its concern. Kernels
// convert it to 32 bits first, and that is judged on tfl.quantize itself.
Value OperandOnGrid(Value x, const Grid& grid) {
  Value real = OnGrid(x, grid, kRescalingError);
  if (real && grid.is_narrow) {
    // A FlatBuffer cannot say that weights which it computes stop at -127.
    Grid whole = grid;
    whole.is_narrow = false;
    real = OnGrid(x, whole, kRescalingError).Or(real);
  }
  const double limit = 0x1p30 * *absl::c_min_element(grid.scales);
  return real.SpecialWith(
      (kit::Magnitude(x) < limit).Choose(x.Scalar(1), x.Scalar(HUGE_VAL)));
}

NodeId GenerateQuantize(Recipe& r) {
  if (IsQuantized(r.draft().graph()[r.x()])) return kNoNode;
  const DType type =
      r.random().Pick({DType::kS8, DType::kS8, DType::kS16, DType::kU8});
  return r.Set(kStorage, {ChoiceOfStorage(type)})
      .Set(kScales, {EncodeReal(SomeScale(r.random(), type))})
      .Set(kZeroPoints, {SomeZeroPoint(r.random(), type)})
      .Add();
}

template <const double& kError>
Lowered LowerQuantize(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const Grid grid, CheckedGrid(in));
  return OnGrid(in[0], grid, kError);
}

Lowered LowerToSteps(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const Grid grid, CheckedGrid(in));
  return (CentredSteps(in[0], grid, kRescalingError) +
          static_cast<double>(grid.zero_points[0]))
      .As(grid.type);
}

Lowered LowerFromSteps(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const Grid grid, CheckedGrid(in));
  MISFOLD_REQUIRE(in[0].type() == grid.type, "its steps must be ",
                  TypeName(grid.type));
  return (in[0].As(DType::kF32) + static_cast<double>(-grid.zero_points[0])) *
         grid.scales[0];
}

}  // namespace

Definitions QuantizationOps() {
  return {
      {kQuantize,
       kFloat,
       {1},
       GridFields(),
       LowerQuantize<kRescalingError>,
       GenerateQuantize,
       4},
      {kQuantizeResult, kFloat, {1}, GridFields(), LowerQuantize<kEitherStep>},
      {kToSteps, kFloat, {1}, GridFields(), LowerToSteps},
      {kFromSteps, kIntegerTypes, {1}, GridFields(), LowerFromSteps},
  };
}

std::vector<AttributeSchema> QuantizationFields(const Definition& definition) {
  std::vector<AttributeSchema> fields = GridFields();
  if (definition.scaling == Scaling::kWeighted)
    fields.push_back(
        kit::ListOf(kChannelScales, FieldKind::kReal, kit::Entries::kNone, 1));
  fields.push_back(kit::Flag(kAnnotated));
  return fields;
}

bool IsQuantizationField(absl::string_view name) {
  return name == kStorage || name == kScales || name == kZeroPoints ||
         name == kChannelScales || name == kAnnotated;
}

bool IsQuantized(const Node& node) {
  return FieldNamed(*node.op, kAnnotated) >= 0 && HasFlag(node, kStorage);
}

Grids GridsOf(const Node& node, OperandShapes in) {
  const std::vector<double> scales = Scales(FieldIn(node, kScales));
  Grids grids;
  for (const int entry : EntriesOf(node, in)) {
    grids.emplace_back();
    if (entry >= 0)
      grids.back() = {StorageOf(node),
                      {scales[entry]},
                      {FieldIn(node, kZeroPoints)[entry]}};
  }
  const Definition& definition = DefinitionOf(*node.op);
  if (definition.scaling != Scaling::kWeighted) return grids;
  Grid weights = grids[kWeights].value_or(Grid());
  weights.is_narrow = weights.type != DType::kU8;
  if (weights.is_narrow) weights.type = DType::kS8;
  if (const Ints& channels = FieldIn(node, kChannelScales); !channels.empty()) {
    weights.scales = Scales(channels);
    weights.zero_points.assign(channels.size(), 0);
    weights.axis = channels.size() > 1 ? definition.channel_axis : 0;
  }
  if (in.size() > kBias)
    grids[kBias] = GridOfBias(grids[0].value_or(weights), weights);
  grids[kWeights] = std::move(weights);
  return grids;
}

bool TrySetGrids(const Grids& grids, OperandShapes in, Node& node) {
  const std::optional<Grid>& result = grids.back();
  if (FieldNamed(*node.op, kAnnotated) < 0 || !result ||
      ChoiceOfStorage(result->type) == std::ssize(kStorageTypes))
    return false;
  const std::vector<int> entries = EntriesOf(node, in);
  Ints scales(entries.back() + 1);
  Ints points(scales.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    const std::optional<Grid>& grid = grids[i];
    if (entries[i] < 0) continue;
    if (!grid) return false;
    const bool has_channels = grid->scales.size() > 1;
    scales[entries[i]] = EncodeReal(has_channels ? 1 : grid->scales[0]);
    points[entries[i]] = grid->zero_points[0];
    if (has_channels) TrySetField(kChannelScales, Encoded(grid->scales), node);
  }
  FieldOf(node, kStorage) = {ChoiceOfStorage(result->type)};
  FieldOf(node, kScales) = std::move(scales);
  FieldOf(node, kZeroPoints) = std::move(points);
  return CheckFields(node, in).ok() &&
         absl::c_equal(GridsOf(node, in), grids, AreAlike);
}

Grid GridOf(const Node& node) {
  return {StorageOf(node), Scales(FieldIn(node, kScales)),
          FieldIn(node, kZeroPoints)};
}

Node NodeWithGrid(const Op& op, NodeId operand, const Grid& grid) {
  return {
      .op = &op,
      .operands = {operand},
      .attributes = {{ChoiceOfStorage(grid.type) % std::ssize(kStorageTypes)},
                     Encoded(grid.scales),
                     grid.zero_points}};
}

Lowered LowerMaybeQuantized(const Site& in, decltype(Schema::lower) in_floats) {
  const std::vector<Value> operands = in.operands();
  std::vector<Shape> shapes(operands.size());
  std::vector<const Shape*> pointers;
  for (size_t i = 0; i < operands.size(); ++i)
    pointers.push_back(&(shapes[i] = operands[i].shape()));
  MISFOLD_RETURN_IF_ERROR(CheckFields(in.node(), pointers));
  if (!IsQuantized(in.node())) return in_floats(in);
  const Grids grids = GridsOf(in.node(), pointers);
  NodeIds on_grids;
  for (size_t i = 0; i < operands.size(); ++i) {
    const std::optional<Grid>& grid = grids[i];
    on_grids.push_back(
        (grid ? OperandOnGrid(operands[i], *grid) : operands[i]).id());
  }
  if (absl::c_linear_search(on_grids, kNoNode)) return in[0].Absent();
  MISFOLD_ASSIGN_OR_RETURN(const Value real, in_floats(in.With(on_grids)));
  return OnGrid(real, grids.back().value_or(Grid()), kEitherStep);
}

void RefitQuantization(Node& node, OperandShapes in) {
  const Definition& definition = DefinitionOf(*node.op);
  if (in[0]->type != DType::kF32) FieldOf(node, kStorage) = {0};
  const DType type = StorageOf(node);
  const int count = type == DType::kF32 ? 0 : EntriesOf(node, in).back() + 1;
  Ints& scales = FieldOf(node, kScales);
  Ints& points = FieldOf(node, kZeroPoints);
  scales.resize(count, EncodeReal(1));
  points.resize(count, 0);
  if (count == 0) FieldOf(node, kAnnotated) = {0};
  if (type == DType::kS16) points.assign(count, 0);
  if (count > 0 && definition.fixed_result) {
    scales.back() = EncodeReal(definition.fixed_result->first);
    points.back() = definition.fixed_result->second;
  }
  if (definition.scaling != Scaling::kWeighted || in.size() <= kWeights) return;
  if (count > kWeights && type != DType::kU8) points[kWeights] = 0;
  Ints& channels = FieldOf(node, kChannelScales);
  if (count == 0 || type == DType::kU8) channels.clear();
  if (!channels.empty() && definition.channel_axis < in[kWeights]->rank())
    channels.resize(in[kWeights]->dims[definition.channel_axis], EncodeReal(1));
}

void MaybeQuantize(Recipe& r) {
  const Graph& graph = r.draft().graph();
  const Definition& definition = DefinitionOf(r.op());
  Node& node = r.node();
  const Node& source = graph[r.x()];
  const bool follows = IsQuantized(source);
  const bool starts = source.operands.empty();
  const DType type =
      follows ? StorageOf(source)
              : r.random().Pick({DType::kS8, DType::kS8, DType::kS8, DType::kS8,
                                 DType::kS16, DType::kU8});
  if (!r.Percent(follows ? 95 : (starts ? 35 : 5)) ||
      (definition.fixed_result && type != DType::kS8) ||
      (type == DType::kS16 && !definition.has_int16))
    return;
  // The converter quantizes to signed types.
  const bool is_annotated =
      type != DType::kU8 &&
      (follows ? HasFlag(source, kAnnotated) : r.Percent(50));
  r.Set(kStorage, {ChoiceOfStorage(type)})
      .Set(kAnnotated, {is_annotated ? 1 : 0});
  const auto in = ShapesOfOperands(graph, node);
  const std::vector<int> entries = EntriesOf(node, in);
  Ints scales;
  Ints points;
  for (int entry = 0; entry <= entries.back(); ++entry) {
    const bool repeats = entry > 0 && r.Percent(30);
    scales.push_back(repeats ? scales[0]
                             : EncodeReal(SomeScale(r.random(), type)));
    points.push_back(repeats ? points[0] : SomeZeroPoint(r.random(), type));
  }
  for (size_t i = 0; i < in.size(); ++i) {
    const Node& producer = graph[node.operands[i]];
    if (entries[i] < 0 || !IsQuantized(producer)) continue;
    scales[entries[i]] = FieldIn(producer, kScales).back();
    points[entries[i]] = FieldIn(producer, kZeroPoints).back();
  }
  r.Set(kScales, scales).Set(kZeroPoints, points);
  if (definition.scaling == Scaling::kWeighted && r.Percent(60)) {
    Ints& channels = FieldOf(node, kChannelScales);
    channels.resize(in[kWeights]->dims[definition.channel_axis]);
    for (int64_t& scale : channels)
      scale = EncodeReal(SomeScale(r.random(), DType::kS8));
  }
  RefitQuantization(node, in);
}

}  // namespace misfold::tfl
