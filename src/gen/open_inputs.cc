#include "gen/open_inputs.h"

#include "dialects/list.h"
#include "ir/edit.h"
#include "ir/resize.h"
#include "ops/defaults.h"
#include "ops/open_sizes.h"
#include "value/index.h"

namespace misfold {
namespace {

bool CanBeOpened(const Node& node) {
  return node.op->role == Role::kParameter && !IsOptionalInput(node) &&
         node.shape.rank() > 0;
}

bool CanBeDefault(const Node& node) {
  // A default is kept as doubles.
  return node.op->role == Role::kConstant && IsFloat(node.shape.type) &&
         node.literal.size() > 0;
}

void MakeDefault(Graph& graph, NodeId id) {
  const OpTable& ops = DialectOf(graph).ops();
  const Tensor value = graph[id].literal;
  MakeParameter(ops, graph, id);
  SetDefault(ops, value, graph[id]);
}

void AddChangesOfInput(const Graph& graph, NodeId id,
                       std::vector<Change>& changes) {
  for (int d = 0; d < graph[id].shape.rank(); ++d) {
    const std::string text = absl::StrCat(
        "axis ", d, " of input ", graph[id].attribute(0), " has a named size");
    changes.push_back({{"named size"}, text, [=](Graph& edited) {
                         LeaveOpen({d}, Naming::kDistinct,
                                   ShapeSpelling::kConstant, edited[id]);
                         return true;
                       }});
    // Whether it is broadcast is then not known until it runs.
    changes.push_back({{"named size"}, text + " that is 1", [=](Graph& edited) {
                         LeaveOpen({d}, Naming::kDistinct,
                                   ShapeSpelling::kConstant, edited[id]);
                         edited[id].shape.dims[d] = 1;
                         return Mend(edited);
                       }});
  }
}

// Opens all but the last `spared` axes of every input.
Change OpenAll(int spared, Naming naming, ShapeSpelling spelling,
               bool fixes_outputs = false) {
  return {{"named size"}, "its inputs have named sizes", [=](Graph& edited) {
            for (Node& node : edited.nodes) {
              if (!CanBeOpened(node) || node.shape.rank() <= spared) continue;
              LeaveOpen(Sequence(node.shape.rank() - spared), naming, spelling,
                        node);
              node.attributes[kFixedOutputs] = {fixes_outputs};
            }
            return true;
          }};
}

}  // namespace

void MaybeOpenInputs(Graph& graph, Random& random) {
  if (!DialectOf(graph).search.has_open_inputs) return;
  const bool opens = random.Percent(20);
  const bool makes_defaults = random.Percent(3);
  const bool fixes_outputs = random.Percent(20);
  const Naming naming =
      random.Pick({Naming::kDistinct, Naming::kBySize, Naming::kNone});
  for (NodeId id = 0; id < graph.size(); ++id) {
    Node& node = graph[id];
    if (makes_defaults && CanBeDefault(node) && random.Percent(60)) {
      MakeDefault(graph, id);
    } else if (opens && CanBeOpened(node)) {
      Ints axes;
      absl::c_copy_if(Sequence(node.shape.rank()), std::back_inserter(axes),
                      [&](int64_t /*axis*/) { return random.Percent(60); });
      if (axes.empty()) continue;
      LeaveOpen(axes, naming,
                random.Percent(40)
                    ? ShapeSpelling::kConstant
                    : static_cast<ShapeSpelling>(random.Below(kShapeSpellings)),
                node);
      node.attributes[kFixedOutputs] = {fixes_outputs};
    }
  }
}

void AddOpenInputChanges(const Graph& graph, std::vector<Change>& changes) {
  if (!DialectOf(graph).search.has_open_inputs) return;
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (CanBeOpened(graph[id])) AddChangesOfInput(graph, id, changes);
    if (!CanBeDefault(graph[id])) continue;
    changes.push_back({{"default"},
                       "a constant is the default of an input",
                       [=](Graph& edited) {
                         MakeDefault(edited, id);
                         return true;
                       }});
  }
  for (int spared : {0, 1}) {
    for (Naming naming : {Naming::kDistinct, Naming::kNone})
      changes.push_back(OpenAll(spared, naming, ShapeSpelling::kConstant));
    for (int spelling = 0; spelling < kShapeSpellings; ++spelling)
      changes.push_back(OpenAll(spared, Naming::kBySize,
                                static_cast<ShapeSpelling>(spelling),
                                /*fixes_outputs=*/spared == 0));
  }
}

}  // namespace misfold
