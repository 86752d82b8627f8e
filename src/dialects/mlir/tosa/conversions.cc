// cast, rescale and table.

#include "dialects/conversion_kind.h"
#include "dialects/mlir/tosa/habits.h"

namespace misfold::tosa {
namespace {

bool IsCastInProfile(DType from, DType to) {
  const TypeSet both = Only(from) | Only(to);
  return from != to && (both & ~kProfileTypes) == 0 &&
         ((both & kBool) == 0 || (both & kReals) == 0);
}

Lowered LowerCast(const Site& in) {
  const DType type = in.declared_type();
  MISFOLD_RETURN_IF_ERROR(
      RequireProfile(in, IsCastInProfile(in[0].type(), type), "this cast"));
  if (!IsFloat(in[0].type()) || !IsInteger(type)) return in[0].As(type);
  return Saturated(in[0].As(DType::kF64).Core("round-nearest-even"), type);
}

NodeId GenerateCast(Recipe& r) {
  const DType from = r.type();
  TypeSet types = 0;
  for (DType type : kElementTypes)
    types |= IsCastInProfile(from, type) ? Only(type) : 0;
  // Draft::Type favours the wide types, and narrowing is where casts go wrong.
  if (r.Percent(50)) types &= ~(kInt32 | Only(DType::kF32));
  const std::optional<DType> type = r.draft().Type(types);
  return type ? r.Gives(Shape(*type)).Add() : kNoNode;
}

NodeId CastBack(const Node& done, Draft& draft, NodeId x) {
  return Recipe(*done.op, draft, x)
      .Gives(draft.shape(done.operands[0]))
      .Add({x});
}

// A signless type, as the flag of that name reads it.
DType ReadAs(const Site& in, absl::string_view flag, DType type) {
  if (in.Int(flag) == 0 || !IsSigned(type)) return type;
  return type == DType::kS8 ? DType::kU8 : DType::kU16;
}

absl::StatusOr<double> RescaleZeroPoint(const Site& in, absl::string_view name,
                                        DType stored, DType read) {
  const int64_t point = in.Int(name);
  const auto value = static_cast<double>(WrapTo(read, point));
  MISFOLD_REQUIRE(WrapTo(stored, point) == point &&
                      (value == 0 || ByteWidth(read) == 1 ||
                       (read == DType::kU16 && value == 0x8000)),
                  name, " ", point, " does not suit ", TypeName(read));
  return value;
}

Value ListIn(const Site& in, absl::string_view name, DType type) {
  const Ints& list = in.List(name);
  return in[0].Literal(
      Tabulate(Shape(type, {std::ssize(list)}),
               [&](int64_t i) { return Element::Integer(list[i]); }));
}

bool AllWithin(const Ints& list, WideInt low, WideInt high) {
  return absl::c_all_of(list, [&](int64_t x) { return x >= low && x <= high; });
}

absl::Status CheckRescale(const Site& in) {
  const bool is_wide = in.Int("scale32") != 0;
  const absl::string_view mode = in.Choice("rounding_mode");
  if (mode == "INEXACT_ROUND")
    return Unsupported("INEXACT_ROUND is not supported");
  MISFOLD_RETURN_IF_ERROR(RequireProfile(in, mode == "SINGLE_ROUND", mode));
  MISFOLD_RETURN_IF_ERROR(
      RequireProfile(in, Contains(kInts, in.declared_type()), "its type"));
  MISFOLD_REQUIRE(IsInteger(in.declared_type()), "it gives integers");
  MISFOLD_REQUIRE(is_wide || mode == "SINGLE_ROUND", mode, " needs scale32");
  const int64_t flags = in.Int("input_unsigned") + in.Int("output_unsigned");
  MISFOLD_REQUIRE(
      flags == 0 || (flags == 1 && ByteWidth(in[0].type()) < 4 &&
                     ByteWidth(in.declared_type()) < 4),
      "only one side may be unsigned, and only between 8 and 16 bits");
  const bool per_channel = in.Int("per_channel") != 0;
  MISFOLD_REQUIRE(!per_channel || in[0].rank() > 0, "a scalar has no channels");
  const auto channels =
      static_cast<int>(per_channel ? in[0].size(in[0].rank() - 1) : 1);
  for (absl::string_view name : {"multiplier", "shift"})
    MISFOLD_RETURN_IF_ERROR(RequireEntries(name, in.List(name), channels));
  MISFOLD_REQUIRE(AllWithin(in.List("multiplier"), 0,
                            MaxInteger(is_wide ? DType::kS32 : DType::kS16)) &&
                      AllWithin(in.List("shift"), 2, 62),
                  "its multiplier or shift is out of range");
  return absl::OkStatus();
}

Lowered LowerRescale(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(CheckRescale(in));
  const DType from = ReadAs(in, "input_unsigned", in[0].type());
  const DType to = ReadAs(in, "output_unsigned", in.declared_type());
  MISFOLD_ASSIGN_OR_RETURN(
      const double input_zp,
      RescaleZeroPoint(in, "input_zp", in[0].type(), from));
  MISFOLD_ASSIGN_OR_RETURN(
      const double output_zp,
      RescaleZeroPoint(in, "output_zp", in.declared_type(), to));
  const Ints dims =
      in[0].rank() > 0 ? Ints{std::ssize(in.List("shift"))} : Ints{};
  const Value multiplier = ListIn(in, "multiplier", DType::kS64).Reshaped(dims);
  const Value shift = ListIn(in, "shift", DType::kS64).Reshaped(dims);
  const Value x = in[0].As(from).As(DType::kS64) + -input_zp;
  Value product = x * multiplier;
  if (in.Choice("rounding_mode") == "DOUBLE_ROUND") {
    const Value nudge = (x >= 0).Choose(x.Scalar(0x1p30), x.Scalar(-0x1p30));
    product = (shift > x.Scalar(31)).Choose(product + nudge, product);
  }
  const Value scaled = Scaled(product, x.Scalar(1), shift);
  // With a 32-bit multiplier the input must fit the shift, and otherwise the
  // result must fit 32 bits.
  const bool is_wide = in.Int("scale32") != 0;
  const Value limited = is_wide ? x : scaled;
  const Value end =
      is_wide ? x.Scalar(1).Apply("shift-left", shift + -1) : x.Scalar(0x1p31);
  // The zero point is added in 32 bits, and that must not overflow either.
  const Value sum = scaled + output_zp;
  return Saturated(sum, to)
      .As(in.declared_type())
      .OnlyWhere(sum.As(DType::kS32).As(DType::kS64) == sum)
      .OnlyWhere((limited < end) & (limited >= end.Core("negate")));
}

void RefitRescale(Node& node, OperandShapes in) {
  const bool per_channel = FieldOf(node, "per_channel")[0] != 0;
  for (absl::string_view name : {"multiplier", "shift"}) {
    Ints& list = FieldOf(node, name);
    if (!list.empty())
      list.resize(per_channel && in[0]->rank() > 0 ? in[0]->dims.back() : 1,
                  int64_t{list[0]});
  }
  for (const auto& [name, type] : {std::pair("input_zp", in[0]->type),
                                   std::pair("output_zp", node.shape.type)}) {
    if (ByteWidth(type) > 2) FieldOf(node, name) = {0};
  }
}

NodeId GenerateRescale(Recipe& r) {
  Random& random = r.random();
  const std::optional<DType> type =
      r.draft().Type(r.Percent(50) ? kInt8 : kInts);
  if (!type) return kNoNode;
  const int bits = r.Percent(75) ? 30 : 14;
  const bool per_channel = r.rank() > 0 && r.Percent(25);
  Ints multipliers;
  Ints shifts;
  for (int64_t c = 0; c < (per_channel ? r.dims().back() : 1); ++c) {
    multipliers.push_back((int64_t{1} << bits) +
                          (r.Percent(50) ? 0 : random.Below(1 << bits)));
    shifts.push_back(bits + random.Pick({0, 0, 0, 1, 1, 2, 5, -1, -3}));
  }
  const int64_t side = ByteWidth(r.type()) < 4 && *type != DType::kS32
                           ? random.Pick({0, 0, 0, 1, 2})
                           : 0;
  const int64_t output_zp =
      *type == DType::kS8 && r.Percent(60) ? SomeValue(*type, random).bits : 0;
  const int64_t input_zp = SomeZeroPoint(r, r.x());
  return r.Set("multiplier", multipliers)
      .Set("shift", shifts)
      .Set("input_zp", {input_zp})
      .Set("output_zp", {output_zp})
      .Set("scale32", {bits == 30 ? 0 : 1})
      .Set("per_channel", {per_channel ? 1 : 0})
      .Set("input_unsigned", {side & 1})
      .Set("output_unsigned", {side >> 1})
      .Gives(Shape(*type))
      .Add();
}

constexpr int kNarrowTableSize = 256;
constexpr int kWideTableSize = 513;

// 16-bit values interpolate between entries, with 7 bits of fraction.
Lowered LowerTable(const Site& in) {
  const DType type = in[0].type();
  const bool is_wide = type == DType::kS16;
  MISFOLD_REQUIRE(is_wide || type == DType::kS8, "it takes s8 or s16");
  MISFOLD_REQUIRE(
      std::ssize(in.List("table")) ==
              (is_wide ? kWideTableSize : kNarrowTableSize) &&
          AllWithin(in.List("table"), MinInteger(type), MaxInteger(type)),
      "its table does not suit ", TypeName(type));
  const Value place =
      in[0].As(DType::kS32) + -static_cast<double>(MinInteger(type));
  if (!is_wide) return ListIn(in, "table", type).Taken(0, place);
  const Value table = ListIn(in, "table", DType::kS32);
  const Value index = place.Apply("shift-right-logical", place.Scalar(7));
  const Value base = table.Taken(0, index);
  const Value slope = table.Taken(0, index + 1) - base;
  return (base * 128 + slope * (place & place.Scalar(127)))
      .OnlyWhere(slope.As(type).As(DType::kS32) == slope);
}

NodeId GenerateTable(Recipe& r) {
  const int64_t slope = r.random().Pick({0, 1, 1, -1, 3});
  const int64_t offset = r.draft().Amount();
  Ints table;
  for (int64_t i = 0; i < kNarrowTableSize; ++i)
    table.push_back(static_cast<int64_t>(
        WrapTo(DType::kS8, slope * (i - kNarrowTableSize / 2) + offset)));
  return r.Set("table", table).Add();
}

}  // namespace

Definitions ConversionOps() {
  return {
      {.name = "tosa.cast",
       .lower = LowerCast,
       .generate = GenerateCast,
       .weight = 22,
       .undo = CastBack},
      {.name = "tosa.rescale",
       .domain = kInts,
       .fields = {AsOperand(kit::Labels("multiplier")),
                  AsOperand(kit::Labels("shift")), ZeroPoint("input_zp"),
                  ZeroPoint("output_zp"), kit::SetFlag("scale32"),
                  kit::Choice("rounding_mode", {"SINGLE_ROUND", "DOUBLE_ROUND",
                                                "INEXACT_ROUND"}),
                  kit::Flag("per_channel"), kit::Flag("input_unsigned"),
                  kit::Flag("output_unsigned")},
       .lower = LowerRescale,
       .generate = GenerateRescale,
       .weight = 6,
       .refit = RefitRescale},
      {.name = "tosa.table",
       .domain = kInt8,
       .fields = {AsOperand(kit::Labels("table"))},
       .lower = LowerTable,
       .generate = GenerateTable,
       .weight = 1}};
}

}  // namespace misfold::tosa

absl::string_view misfold::ConversionKind(const Graph& graph, NodeId id) {
  const Node& node = graph[id];
  if (node.op->schema == nullptr || node.op->schema->name != "tosa.cast")
    return "";
  const DType from = graph[node.operands[0]].shape.type;
  const DType to = node.shape.type;
  if (from == DType::kPred) return "from pred";
  if (to == DType::kPred) return "to pred";
  if (IsFloat(from) == IsFloat(to)) return "";
  return IsFloat(from) ? "float to integer" : "integer to float";
}
