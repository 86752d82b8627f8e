#include "dialects/aten/call_generation.h"

#include "dialects/aten/binding.h"
#include "dialects/aten/circumstances.h"
#include "dialects/aten/graph_edits.h"
#include "dialects/aten/storage.h"
#include "ir/draft.h"
#include "ir/edit.h"
#include "ir/resize.h"
#include "ops/open_sizes.h"
#include "value/index.h"

namespace misfold::aten {
namespace {

using Suits = bool (*)(const AtenSchema&);

bool OnlyMoves(const AtenSchema& schema) {
  return schema.definition.promotion == Promotion::kNone &&
         !schema.Is(kPointwise) && !schema.Is(kHasInPlace);
}
bool IsTrueView(const AtenSchema& schema) {
  return schema.Is(kView) && schema.Is(kAnyLayout);
}
bool WritesAPart(const AtenSchema& schema) {
  return schema.Is(kHasInPlace) && !schema.Is(kPointwise);
}

// Appends a random op on `x`, which has its sizes if `keeps_sizes`.
NodeId AppendSomeOp(Graph& graph, NodeId x, Suits suits, bool keeps_sizes,
                    Random& random) {
  const OpTable& table = *graph[x].op->table;
  std::vector<const Op*> ops;
  for (const Op& op : table.ops()) {
    if (SchemaOf(op) != nullptr && op.weight > 0 && suits(*SchemaOf(op)))
      ops.push_back(&op);
  }
  BodyCache bodies(table);
  constexpr int kAttempts = 12;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    Draft draft(bodies, random, kTorchTypes, graph);
    const Op& op = *random.Pick(ops);
    const NodeId made = op.generate(op, draft, x);
    if (made == kNoNode || !draft.ok()) continue;
    const Node& node = draft.graph()[made];
    if (node.operands.empty() || node.operands[0] != x ||
        node.shape.is_tuple() || node.shape.element_count() == 0 ||
        (keeps_sizes && node.shape.dims != graph[x].shape.dims))
      continue;
    graph = draft.graph();
    return made;
  }
  return kNoNode;
}

// The node that an input holds after the call.
NodeId LastValueOf(const Graph& graph, NodeId input) {
  const NodeIds ending_as = ScheduleOf(graph).input_ending_as;
  return static_cast<NodeId>(absl::c_find(ending_as, input) -
                             ending_as.begin());
}

NodeId LastValueOfSomeInput(const Graph& graph, Random& random) {
  return LastValueOf(graph, random.Pick(Parameters(graph)));
}

// Makes some readers of `from` read `to`, unless that depends on them.
void RedirectSomeUses(Graph& graph, NodeId from, NodeId to, int percent,
                      Random& random) {
  const std::vector<bool> feeds = LiveNodes({.nodes = graph.nodes, .root = to});
  for (NodeId user = 0; user < graph.size(); ++user) {
    for (NodeId& operand : graph[user].operands) {
      if (operand == from && !feeds[user] && random.Percent(percent))
        operand = to;
    }
  }
}

// An input gets a new value, which often depends on its other elements. Some
// ops read it before that, and others after.
bool WriteToAnInput(Graph& graph, Random& random) {
  const NodeId target = LastValueOfSomeInput(graph, random);
  NodeIds alike;
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (!graph[id].shape.is_tuple() &&
        graph[id].shape.dims == graph[target].shape.dims)
      alike.push_back(id);
  }
  NodeId source = random.Percent(50) ? alike.back() : random.Pick(alike);
  const NodeId stored = source;
  if (source == target || random.Percent(30))
    source = AppendSomeOp(graph, source, OnlyMoves, true, random);
  NodeId written = kNoNode;
  if (random.Percent(25)) {
    written = AppendSomeOp(graph, target, WritesAPart, true, random);
    if (written != kNoNode) FieldOf(graph[written], kInPlaceField) = {1};
  } else {
    const bool has_number = source == kNoNode || random.Percent(25);
    written =
        AppendCall(graph,
                   !has_number && random.Percent(55)
                       ? "aten.copy"
                       : random.Pick({"aten.add", "aten.sub", "aten.mul"}),
                   {Argument::Of(target),
                    has_number ? Argument::Int(3) : Argument::Of(source)},
                   /*is_in_place=*/true);
  }
  if (written == kNoNode) return false;
  RedirectSomeUses(graph, target, written, 35, random);
  return AddOutput(graph, written, random.Percent(60) ? stored : kNoNode);
}

bool ReturnAView(Graph& graph, Random& random) {
  NodeId view = LastValueOfSomeInput(graph, random);
  for (int64_t left = random.Between(1, 2); left > 0 && view != kNoNode; --left)
    view = AppendSomeOp(graph, view, IsTrueView, false, random);
  return AddOutput(graph, view);
}

// An input becomes a transposed, expanded or selected view of a new one.
bool ViewAnInput(Graph& graph, Random& random) {
  const NodeId input = random.Pick(Parameters(graph));
  Shape base = graph[input].shape;
  const Ints dims = base.dims;
  const int64_t axis = random.Below(std::max(base.rank(), 1));
  const auto view_by = [&](absl::string_view op, Arguments others) {
    others.insert(others.begin(), Argument::Of(AppendInput(graph, base)));
    const NodeId view = AppendCall(graph, op, std::move(others));
    if (view != kNoNode) RedirectSomeUses(graph, input, view, 100, random);
    return view != kNoNode && Settle(graph);
  };
  if (base.rank() > 1 && random.Percent(55)) {
    Ints order = Sequence(base.rank());
    random.Shuffle(order);
    base.dims = Take(dims, InversePermutation(order));
    return view_by("aten.permute", {Argument::IntList(order)});
  }
  if (base.rank() > 0 && random.Percent(60)) {
    base.dims[axis] = 1;
    return view_by("aten.expand", {Argument::IntList(dims)});
  }
  const int64_t added = random.Below(base.rank() + 1);
  base.dims.insert(base.dims.begin() + added, 2);
  return view_by("aten.select", {Argument::Int(added), Argument::Int(1)});
}

// An input becomes a slice of a new one. Its twin, or some of its uses, may
// become another slice, which overlaps the first.
bool SliceAnInput(Graph& graph, Random& random) {
  const NodeIds inputs = Parameters(graph);
  const NodeId input = random.Pick(inputs);
  const Shape shape = graph[input].shape;
  if (shape.rank() == 0) return false;
  const int64_t axis = random.Below(shape.rank());
  const int64_t step = random.Percent(30) ? 2 : 1;
  const int64_t span = shape.dims[axis] * step;
  Shape whole = shape;
  whole.dims[axis] = span + 1;
  const auto on_window = [&](absl::string_view op, Arguments tensors,
                             int64_t start) {
    for (int64_t number : {axis, start, start + span, step})
      tensors.push_back(Argument::Int(number));
    return AppendCall(graph, op, tensors, /*is_in_place=*/tensors.size() > 5);
  };
  const NodeId last = LastValueOf(graph, input);
  const int64_t start = random.Below(2);
  const NodeId base = AppendInput(graph, whole);
  const NodeId window = on_window("aten.slice", {Argument::Of(base)}, start);
  if (window == kNoNode) return false;
  RedirectSomeUses(graph, input, window, 100, random);
  const NodeId after =
      last == input
          ? base
          : on_window("aten.slice_scatter",
                      {Argument::Of(base), Argument::Of(last)}, start);
  if (after == kNoNode) return false;
  if (random.Percent(70)) {
    const NodeId other =
        on_window("aten.slice", {Argument::Of(after)}, 1 - start);
    const auto* twin = absl::c_find_if(inputs, [&](NodeId id) {
      return id != input && graph[id].shape == shape;
    });
    if (twin != inputs.end()) {
      RedirectSomeUses(graph, *twin, other, 100, random);
    } else {
      RedirectSomeUses(graph, last == input ? window : last, other, 50, random);
    }
  }
  return after == base ? Settle(graph) : AddOutput(graph, after, last);
}

bool HasNumbers(const Graph& graph) {
  return absl::c_any_of(graph.nodes, [](const Node& node) {
    const AtenSchema* schema = SchemaOf(*node.op);
    return schema != nullptr &&
           absl::c_any_of(schema->parameters, [&](const Parameter& parameter) {
             const Argument number = ScalarOf(node, parameter);
             return number.is_number() && number != parameter.fallback;
           });
  });
}

}  // namespace

bool Fuses(const Op& op) {
  const AtenSchema* schema = SchemaOf(op);
  return schema != nullptr &&
         (schema->Is(kPointwise) || schema->Find("keepdim") != nullptr ||
          IsTrueView(*schema));
}

bool AddGradients(Graph& graph) {
  // Eager kernels for 16-bit floats round the steps of a gradient.
  if ((TypesIn(graph) & kit::kHalfTypes) != 0) return false;
  graph.circumstances |= kWithGradients;
  if (!InputsWithGradients(graph).empty() &&
      absl::c_any_of(graph.result_shape().Leaves(),
                     [](const Shape& shape) { return IsFloat(shape.type); }))
    return true;
  graph.circumstances &= ~kWithGradients;
  return false;
}

void VaryCall(Graph& graph, Random& random) {
  if (Parameters(graph).empty() || absl::c_any_of(graph.nodes, IsOpenInput))
    return;
  const auto maybe = [&](int percent, bool (*edit)(Graph&, Random&)) {
    if (!random.Percent(percent)) return false;
    Graph edited = graph;
    if (!edit(edited, random) || Parameters(edited).empty()) return false;
    graph = std::move(edited);
    return true;
  };
  const auto maybe_set = [&](int percent, uint32_t circumstance) {
    if (random.Percent(percent)) graph.circumstances |= circumstance;
  };
  const bool writes = maybe(45, WriteToAnInput);
  if (writes) maybe(35, WriteToAnInput);
  const bool returns_view = maybe(writes ? 20 : 4, ReturnAView);
  const bool has_slice = maybe(writes ? 25 : 10, SliceAnInput);
  const bool has_view = maybe(10, ViewAnInput);
  maybe_set(has_slice || has_view || returns_view ? 90 : 5, kViewArguments);
  if (absl::c_any_of(InputShapes(graph),
                     [](const Shape& shape) { return shape.rank() > 1; }))
    maybe_set(15, kTransposedInputs);
  if (graph.circumstances != 0) maybe_set(30, kAfterCopies);
  maybe_set(HasNumbers(graph) ? 20 : 0, kNumberArguments);
  maybe_set(6, kAfterOtherSizes);
  maybe_set(writes ? 20 : 3, kForeachForms);
  if (random.Percent(35)) AddGradients(graph);
}

}  // namespace misfold::aten
