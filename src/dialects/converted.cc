#include "dialects/converted.h"

#include "dialects/list.h"
#include "dialects/properties.h"
#include "ir/edit.h"
#include "value/index.h"

namespace misfold {
namespace {

using Names = std::vector<std::string>;

// For each of `names`, the position of its partner in `others`, or -1.
Ints PartnersOf(const Names& names, const Names& others) {
  Ints partners(names.size(), -1);
  for (size_t k = 0; k < names.size(); ++k) {
    const int64_t same = absl::c_find(others, names[k]) - others.begin();
    if (!names[k].empty() && same < std::ssize(others) && !Has(partners, same))
      partners[k] = same;
  }
  int64_t next = 0;
  for (int64_t& partner : partners) {
    while (Has(partners, next)) ++next;
    if (partner < 0 && next < std::ssize(others)) partner = next;
  }
  return partners;
}

Names OutputNames(const Graph& graph) {
  Names names;
  if (graph.original != nullptr) names = graph.original->output_names;
  names.resize(Outputs(graph).size());
  return names;
}

std::vector<DeclaredInput> RequiredInputs(const Model& model) {
  std::vector<DeclaredInput> inputs;
  if (model.graph) {
    for (NodeId id : Parameters(*model.graph))
      inputs.push_back({(*model.graph)[id].name, (*model.graph)[id].shape});
    return inputs;
  }
  absl::c_copy_if(
      model.inputs, std::back_inserter(inputs),
      [](const DeclaredInput& input) { return !input.default_shape; });
  return inputs;
}

bool Takes(const Shape& declared, const Shape& given) {
  return declared.type == given.type &&
         absl::c_equal(
             declared.dims, given.dims,
             [](int64_t size, int64_t fed) { return size < 0 || size == fed; });
}

// Gives `graph` a parameter for each of the original's, in their order.
void RenumberParameters(const Graph& original, const Ints& partners,
                        Graph& graph) {
  const NodeIds own = Parameters(graph);
  for (size_t k = 0; k < own.size(); ++k)
    graph[own[k]].attributes[0] = {partners[k]};
  const NodeIds parameters = Parameters(original);
  for (int64_t k = 0; k < std::ssize(parameters); ++k) {
    if (!Has(partners, k))
      graph.Append({.op = Ops().Find("parameter"),
                    .shape = original[parameters[k]].shape,
                    .attributes = {{k}}});
  }
}

// The last outputs of a program are its inputs after the call, which no other
// format has.
absl::Status AddUnchangedInputs(const Graph& original, const Graph& graph,
                                NodeIds& outputs) {
  const NodeIds wanted = Outputs(original);
  const NodeIds inputs = Parameters(original);
  if (!DialectOf(original).has_programs ||
      outputs.size() + inputs.size() != wanted.size())
    return absl::OkStatus();
  if (!std::equal(inputs.rbegin(), inputs.rend(), wanted.rbegin()))
    return NotJudgedError(
        "the program writes to an input or a buffer, which the converted model "
        "cannot do");
  absl::c_copy(Parameters(graph), std::back_inserter(outputs));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Graph> ReadConverted(const Dialect& dialect, GraphBytes file,
                                    const Graph& original) {
  const std::string name = file.name;
  const bool is_users_file = !file.path.empty();
  MISFOLD_ASSIGN_OR_RETURN(Model model, dialect.read(std::move(file)));
  const std::vector<DeclaredInput> inputs = RequiredInputs(model);
  const NodeIds parameters = Parameters(original);
  Names names;
  for (const DeclaredInput& input : inputs) names.push_back(input.name);
  // A converter in a target is given no names, and makes up its own.
  Names originals(parameters.size());
  for (size_t k = 0; k < parameters.size() && is_users_file; ++k)
    originals[k] = original[parameters[k]].name;
  const Ints partners = PartnersOf(names, originals);
  std::vector<Node> fed;
  for (size_t k = 0; k < inputs.size(); ++k) {
    MISFOLD_REQUIRE(partners[k] >= 0, name, " has ", inputs.size(),
                    " inputs, and the graph before it ", parameters.size());
    const Node& partner = original[parameters[partners[k]]];
    MISFOLD_REQUIRE(Takes(inputs[k].shape, partner.shape), name, ": its input ",
                    k, " (", names[k], ") takes ", inputs[k].shape.ToString(),
                    ", and not ", partner.name, " = ",
                    partner.shape.ToString());
    fed.push_back({.op = Ops().Find("parameter"),
                   .shape = partner.shape,
                   .attributes = {{static_cast<int64_t>(k)}},
                   .name = names[k]});
  }
  MISFOLD_ASSIGN_OR_RETURN(Graph graph, model.graph
                                            ? *std::move(model.graph)
                                            : model.bind(std::move(fed)));
  if (is_users_file)
    MISFOLD_RETURN_IF_ERROR(RefuseDirectives(graph, kExecution));
  RenumberParameters(original, partners, graph);
  const NodeIds own = Outputs(graph);
  NodeIds outputs;
  const Ints order = PartnersOf(OutputNames(original), OutputNames(graph));
  for (const int64_t k : order) {
    if (k >= 0) outputs.push_back(own[k]);
  }
  // Any that has no partner makes it a wrong shape.
  if (outputs.size() < own.size()) outputs = own;
  MISFOLD_RETURN_IF_ERROR(AddUnchangedInputs(original, graph, outputs));
  if (outputs != own) SetOutputs(Ops(), graph, outputs);
  graph.original = nullptr;
  return graph;
}

}  // namespace misfold
