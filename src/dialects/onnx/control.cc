#include "dialects/onnx/control.h"

#include "dialects/onnx/control_generation.h"
#include "dialects/onnx/ops/schema.h"
#include "ops/bodies.h"
#include "ops/common.h"

namespace misfold {
namespace {

using kit::Value;
using Values = std::vector<Value>;

Values ValuesOf(Builder& builder, absl::Span<const NodeId> ids) {
  Values values;
  for (NodeId id : ids) values.emplace_back(builder, id);
  return values;
}

NodeIds IdsOf(const Values& values) {
  NodeIds ids;
  for (const Value& value : values) ids.push_back(value.id());
  return ids;
}

Value Whole(Builder& builder, DType type, int64_t number) {
  return {builder, builder.Constant(IntegerScalar(type, number))};
}

std::vector<Shape> ResultShapes(const Graph& body) {
  const Shape& shape = body.result_shape();
  return shape.is_tuple() ? shape.parts : std::vector<Shape>{shape};
}

// Empty after a failure.
Values Called(Builder& builder, const Body& body, const Values& arguments) {
  const NodeId call = builder.Add("call", IdsOf(arguments), {.bodies = {body}});
  return call == kNoNode ? Values()
                         : ValuesOf(builder, Unpacked(builder, call));
}

Value Collated(Builder& builder, const Values& values) {
  return values.size() == 1
             ? values[0]
             : Value(builder, builder.Add("tuple", IdsOf(values)));
}

absl::Status RequireOne(absl::string_view what, const Shape& shape,
                        DType type) {
  MISFOLD_REQUIRE(shape.type == type && shape.element_count() == 1, what,
                  " must be one ", TypeName(type), ", not ", shape.ToString());
  return absl::OkStatus();
}

// The state after the last trip. `step` changes it in place.
absl::StatusOr<Values> Repeated(
    Builder& builder, const Values& start,
    absl::FunctionRef<Value(const Values&)> goes_on,
    absl::FunctionRef<void(Builder&, Values&)> step) {
  const NodeId state = builder.Add("tuple", IdsOf(start));
  MISFOLD_REQUIRE(state != kNoNode, "its operands do not fit");
  const Body condition = BodyOnTuple(
      builder, builder.shape(state), [&](Builder& inner, const NodeIds& parts) {
        return goes_on(ValuesOf(inner, parts)).id();
      });
  const Body body = BodyOnTuple(builder, builder.shape(state),
                                [&](Builder& inner, const NodeIds& parts) {
                                  Values next = ValuesOf(inner, parts);
                                  step(inner, next);
                                  return inner.Add("tuple", IdsOf(next));
                                });
  const NodeId loop =
      condition == nullptr || body == nullptr
          ? kNoNode
          : builder.Add("while", {state}, {.bodies = {condition, body}});
  MISFOLD_REQUIRE(loop != kNoNode, "its body does not fit");
  return ValuesOf(builder, Unpacked(builder, loop));
}

// The index of row `i` of an array of this rank.
Values RowStart(Value i, int rank) {
  Values start(rank, i.Scalar(0));
  start[0] = i;
  return start;
}

Value EmptyStack(Builder& builder, const Shape& row, int64_t rows) {
  return {builder, builder.Splat(Shape(row.type, Concat({rows}, row.dims)), 0)};
}

Value WithRow(Value stack, Value i, Value row) {
  if (stack.count() == 0) return stack;
  Values others = RowStart(i, stack.rank());
  others.insert(others.begin(), row.Reshaped(Concat({1}, row.dims())));
  return stack.Core("dynamic-update-slice", others);
}

Value RowOf(Value stack, Value i) {
  Ints sizes = stack.dims();
  sizes[0] = 1;
  const Ints row(sizes.begin() + 1, sizes.end());
  if (stack.size(0) == 0) return stack.Scalar(0).BroadcastTo(row);
  return stack
      .Core("dynamic-slice", RowStart(i, stack.rank()), {.attributes = {sizes}})
      .Reshaped(row);
}

kit::Lowered LowerIf(const Node& node, const Values& in, Builder& builder) {
  MISFOLD_RETURN_IF_ERROR(
      RequireOne("its condition", in[0].shape(), DType::kPred));
  const NodeId captures =
      builder.Add("tuple", IdsOf({in.begin() + 1, in.end()}));
  std::vector<Body> branches;
  for (const Body& body : node.bodies) {
    branches.push_back(BodyOnTuple(builder, builder.shape(captures),
                                   [&](Builder& inner, const NodeIds& parts) {
                                     return inner.Add("call", parts,
                                                      {.bodies = {body}});
                                   }));
    MISFOLD_REQUIRE(branches.back() != nullptr, "a branch does not fit");
  }
  return Value(
      builder,
      builder.Add("conditional", {in[0].Reshaped({}).id(), captures, captures},
                  {.bodies = std::move(branches)}));
}

// Whether the body gives the condition that it got, or a constant true.
bool KeepsCondition(const Graph& body) {
  NodeId id = Outputs(body)[0];
  while (body[id].op->name == "Identity") id = body[id].operands[0];
  const Tensor* constant = ConstantBehind(body, id);
  return constant != nullptr ? !IsAllZeros(*constant)
                             : id == Parameters(body)[1];
}

absl::Status CheckLoop(const Node& node, int64_t operands) {
  const Graph& body = *node.bodies[0];
  const Ints& omitted = node.attributes[kLoopOmissions];
  const int64_t carried = node.attribute(kLoopCarried);
  const int64_t results = std::ssize(ResultShapes(body));
  const NodeIds parameters = Parameters(body);
  MISFOLD_REQUIRE(
      AreDistinctAxes(omitted, 2) && carried >= 0 &&
          std::ssize(parameters) >= 2 + carried &&
          std::ssize(parameters) == operands + std::ssize(omitted) &&
          results > std::max<int64_t>(carried, 1),
      "its body does not fit its inputs and outputs");
  MISFOLD_RETURN_IF_ERROR(
      RequireOne("the trip's number", body[parameters[0]].shape, DType::kS64));
  for (const Shape& shape : {body[parameters[1]].shape, ResultShapes(body)[0]})
    MISFOLD_RETURN_IF_ERROR(
        RequireOne("its body's condition", shape, DType::kPred));
  if (HasScanOutputs(node)) {
    MISFOLD_REQUIRE(omitted.size() == 2 && KeepsCondition(body),
                    "with scan outputs, its number of trips must be fixed");
  } else {
    MISFOLD_REQUIRE(
        node.attribute(kFixedTrips) == 0 && node.attribute(kTrueCondition) == 0,
        "without scan outputs, its trip count and condition are operands");
  }
  return absl::OkStatus();
}

kit::Lowered LowerLoop(const Node& node, const Values& in, Builder& builder) {
  MISFOLD_RETURN_IF_ERROR(CheckLoop(node, std::ssize(in)));
  const Body& body = node.bodies[0];
  const NodeIds parameters = Parameters(*body);
  const std::vector<Shape> results = ResultShapes(*body);
  const int64_t carried = node.attribute(kLoopCarried);
  const int64_t rows = std::max<int64_t>(node.attribute(kFixedTrips), 0);
  const bool has_limit = !Has(node.attributes[kLoopOmissions], 0);
  const bool has_condition = !Has(node.attributes[kLoopOmissions], 1);
  auto next = in.begin();
  const Value limit =
      has_limit
          ? *next++
          : Whole(builder, DType::kS64,
                  HasScanOutputs(node) ? rows
                                       : std::numeric_limits<int64_t>::max());
  const Value condition =
      has_condition ? *next++ : Whole(builder, DType::kPred, 1);
  MISFOLD_RETURN_IF_ERROR(
      RequireOne("its trip count", limit.shape(), DType::kS64));
  MISFOLD_RETURN_IF_ERROR(
      RequireOne("its condition", condition.shape(), DType::kPred));

  // The body's arguments, then the scan outputs, and last the limit.
  Values start = {Whole(builder, DType::kS64, 0), condition.Reshaped({})};
  start.insert(start.end(), next, in.end());
  const int64_t first_stack = std::ssize(start);
  for (int64_t k = 1 + carried; k < std::ssize(results); ++k)
    start.push_back(EmptyStack(builder, results[k], rows));
  start.push_back(limit.Reshaped({}));
  const auto goes_on = [](const Values& state) {
    return (state[0] < state.back()) & state[1];
  };
  const auto step = [&](Builder& inner, Values& state) {
    Values arguments(state.begin(), state.begin() + first_stack);
    for (int k : {0, 1})
      arguments[k] = state[k].Reshaped((*body)[parameters[k]].shape.dims);
    const Values out = Called(inner, body, arguments);
    for (int64_t k = 0; k < std::ssize(out); ++k) {
      Value& part = state[k <= carried ? 1 + k : first_stack + k - carried - 1];
      part = k == 0         ? out[k].Reshaped({})
             : k <= carried ? out[k]
                            : WithRow(part, state[0], out[k]);
    }
    state[0] = state[0] + 1;
  };
  MISFOLD_ASSIGN_OR_RETURN(const Values end,
                           Repeated(builder, start, goes_on, step));
  Values outputs(end.begin() + 2, end.begin() + 2 + carried);
  outputs.insert(outputs.end(), end.begin() + first_stack, end.end() - 1);
  // With no condition given, the specification ignores the body's, and ONNX
  // Runtime obeys it.
  if (!has_condition && !KeepsCondition(*body)) {
    for (Value& output : outputs)
      output = output.OnlyWhere(end[0] >= end.back());
  }
  return Collated(builder, outputs);
}

// Entry `k` of a list that may be empty.
int64_t EntryOrZero(const Node& node, int field, int64_t k) {
  const Ints& entries = node.attributes[field];
  return k < std::ssize(entries) ? entries[k] : 0;
}

// The order of axes that brings the listed one to the front.
absl::StatusOr<Ints> AxisFirst(const Node& node, int field, int64_t k,
                               int rank) {
  const int64_t given = EntryOrZero(node, field, k);
  const Ints axis = {given < 0 ? given + rank : given};
  MISFOLD_RETURN_IF_ERROR(RequireAxes(node.op->fields[field].name, axis, rank));
  return Concat(axis, OtherAxes(rank, axis));
}

Value InDirection(Value stack, int64_t direction) {
  return direction == 0 ? stack
                        : stack.Core("reverse", {}, {.attributes = {{0}}});
}

kit::Lowered LowerScan(const Node& node, const Values& in, Builder& builder) {
  const Body& body = node.bodies[0];
  const std::vector<Shape> results = ResultShapes(*body);
  const int64_t carried = node.attribute(kScanCarried);
  const int64_t scanned = node.attribute(kScanInputs);
  MISFOLD_REQUIRE(carried >= 0 && scanned > 0 &&
                      carried + scanned <= std::ssize(in) &&
                      carried <= std::ssize(results),
                  "its body does not fit its inputs and outputs");
  // The operands, then the scan outputs, and last the counter.
  Values start = in;
  for (int64_t k = 0; k < scanned; ++k) {
    Value& array = start[carried + k];
    MISFOLD_ASSIGN_OR_RETURN(const Ints order,
                             AxisFirst(node, kScanInputAxes, k, array.rank()));
    array = InDirection(array.Transposed(order),
                        EntryOrZero(node, kScanInputDirections, k));
    MISFOLD_REQUIRE(array.size(0) == start[carried].size(0),
                    "its scan inputs differ in length");
  }
  const int64_t rows = start[carried].size(0);
  for (int64_t k = carried; k < std::ssize(results); ++k)
    start.push_back(EmptyStack(builder, results[k], rows));
  start.push_back(Whole(builder, DType::kS64, 0));
  const auto goes_on = [&](const Values& state) {
    return state.back() < state.back().Scalar(rows);
  };
  const auto step = [&](Builder& inner, Values& state) {
    Values arguments(state.begin(), state.begin() + std::ssize(in));
    for (int64_t k = carried; k < carried + scanned; ++k)
      arguments[k] = RowOf(state[k], state.back());
    const Values out = Called(inner, body, arguments);
    for (int64_t k = 0; k < std::ssize(out); ++k) {
      Value& part = state[k < carried ? k : std::ssize(in) + k - carried];
      part = k < carried ? out[k] : WithRow(part, state.back(), out[k]);
    }
    state.back() = state.back() + 1;
  };
  MISFOLD_ASSIGN_OR_RETURN(const Values end,
                           Repeated(builder, start, goes_on, step));
  Values outputs(end.begin(), end.begin() + carried);
  for (int64_t k = 0; k < std::ssize(results) - carried; ++k) {
    const Value stack = end[std::ssize(in) + k];
    MISFOLD_ASSIGN_OR_RETURN(const Ints order,
                             AxisFirst(node, kScanOutputAxes, k, stack.rank()));
    outputs.push_back(
        InDirection(stack, EntryOrZero(node, kScanOutputDirections, k))
            .Transposed(InversePermutation(order)));
  }
  return Collated(builder, outputs);
}

template <decltype(LowerIf) Lower>
NodeId LowerWithBodies(const Node& node, const NodeIds& operands,
                       Builder& builder) {
  if (absl::c_linear_search(operands, kNoNode)) return kNoNode;
  const kit::Lowered result = Lower(node, ValuesOf(builder, operands), builder);
  return result.ok() ? result->id() : builder.Fail(result.status());
}

absl::StatusOr<Shape> InferWithBodies(const Node& node, OperandShapes in) {
  for (const Body& body : node.bodies) {
    MISFOLD_REQUIRE(body != nullptr && !ResultShapes(*body).empty(),
                    "each subgraph needs an output");
    for (const Shape& result : ResultShapes(*body))
      MISFOLD_REQUIRE(!result.is_tuple(), "a subgraph gives a tuple");
  }
  return kit::InferByLowering(node, in);
}

// The carried values and the captures go to the body as they are.
void RefitSubgraphs(Node& node, OperandShapes in) {
  const int64_t own_inputs = node.op->name == "Loop" ? 2 : 0;
  for (Body& body : node.bodies) {
    std::vector<Shape> shapes = InputShapes(*body);
    for (int64_t k = 1;
         k <= std::min(std::ssize(shapes) - own_inputs, std::ssize(in)); ++k)
      shapes.end()[-k] = *in.end()[-k];
    RefitBody(body, shapes);
  }
}

void LinkArraysOfOneSize(const Node& node, OperandShapes in, AxisLinks& links) {
  const Ints& dims = LeadingDims(node.shape);
  for (int i = 0; i < std::ssize(in); ++i) {
    for (int d = 0; in[i]->dims == dims && d < std::ssize(dims); ++d)
      links.Link({i, d}, {kResult, d});
  }
}

Op WithBodies(Schema schema, decltype(Op::lower) lower) {
  const std::vector<absl::string_view> subgraphs = schema.ignored;
  schema.operands.most = kAnyNumber;
  schema.domain = kArrayTypes;
  Op op = kit::MakeOp(std::move(schema));
  for (absl::string_view name : subgraphs)
    op.spelling.push_back({name, Syntax::kBody, op.bodies++});
  op.infer = InferWithBodies;
  op.lower = lower;
  op.link_axes = LinkArraysOfOneSize;
  return op;
}

}  // namespace

std::vector<Op> OnnxControlOps() {
  const AttributeSchema carried = kit::Own(kit::Label("carried"));
  return {WithBodies({.name = "If",
                      .ignored = {"then_branch", "else_branch"},
                      .generate = GenerateIf,
                      .weight = 10,
                      .refit = RefitSubgraphs},
                     LowerWithBodies<LowerIf>),
          WithBodies({.name = "Loop",
                      .operands = {0},
                      .attributes = {kit::Omissions(), carried,
                                     kit::Own({.name = "trips"}),
                                     kit::Own(kit::Flag("true_condition"))},
                      .ignored = {"body"},
                      .generate = GenerateLoop,
                      .weight = 14,
                      .refit = RefitSubgraphs},
                     LowerWithBodies<LowerLoop>),
          WithBodies({.name = "Scan",
                      .attributes = {carried, kit::Label("num_scan_inputs"),
                                     kit::Labels("scan_input_axes"),
                                     kit::Labels("scan_input_directions"),
                                     kit::Labels("scan_output_axes"),
                                     kit::Labels("scan_output_directions")},
                      .ignored = {"body"},
                      .since = 9},
                     LowerWithBodies<LowerScan>)};
}

int64_t SubgraphInputCount(const Node& node) {
  if (node.op->name == "Loop") return 2 + node.attribute(kLoopCarried);
  if (node.op->name != "Scan") return 0;
  return node.attribute(kScanCarried) + node.attribute(kScanInputs);
}

int64_t CaptureCount(const Node& node) {
  return node.bodies.empty() ? 0
                             : std::ssize(Parameters(*node.bodies[0])) -
                                   SubgraphInputCount(node);
}

bool HasScanOutputs(const Node& loop) {
  return std::ssize(ResultShapes(*loop.bodies[0])) >
         1 + loop.attribute(kLoopCarried);
}

}  // namespace misfold
