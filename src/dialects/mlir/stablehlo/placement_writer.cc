#include "absl/strings/str_join.h"
#include "dialects/hlo/shardings.h"
#include "dialects/mlir/stablehlo/placement.h"
#include "dialects/mlir/values.h"
#include "dialects/mlir/writer.h"
#include "ir/dialect.h"
#include "ir/edit.h"
#include "ops/collectives.h"
#include "ops/shard_map.h"

namespace misfold::stablehlo {
namespace {

using AttributeKind = mlir::Attribute::Kind;

std::string AxisName(size_t index) {
  return absl::StrCat("\"", std::string(1, static_cast<char>('a' + index)),
                      "\"");
}

mlir::Attribute TextAttribute(std::string name, std::string text) {
  return {.kind = AttributeKind::kString,
          .name = std::move(name),
          .text = std::move(text)};
}

bool ShardMapsFit(const Graph& graph, const Ints& mesh) {
  return absl::c_all_of(graph.nodes, [&](const Node& node) {
    if (node.op->name != kShardMap)
      return absl::c_all_of(node.bodies, [&](const Body& body) {
        return ShardMapsFit(*body, mesh);
      });
    return absl::c_all_of(
        DecodeShardings(Concat(node.attributes[kInShardings],
                               node.attributes[kOutShardings])),
        [&](const Sharding& one) {
          return SplitsOf(one, static_cast<int>(one.tiles.size()), mesh)
              .has_value();
        });
  });
}

// A dictionary for each argument or result of a function.
struct Dictionaries {
  void Add(size_t index, mlir::Attribute attribute) {
    list.items[index].items.push_back(std::move(attribute));
    is_empty = false;
  }

  Dictionaries(std::string name, size_t count)
      : list{.kind = AttributeKind::kList,
             .name = std::move(name),
             .items = std::vector<mlir::Attribute>(
                 count, {.kind = AttributeKind::kDictionary})} {}

  mlir::Attribute list;
  bool is_empty = true;
};

}  // namespace

PlacementWriter::PlacementWriter(const Graph& graph) : graph_(graph) {
  if ((graph.circumstances & kWithGspmd) != 0 ||
      (graph.devices == 1 && !HasShardMap(graph)))
    return;
  for (const Ints& mesh : MeshesOf(graph.devices)) {
    if (!FitsMesh(graph, mesh) || !ShardMapsFit(graph, mesh)) continue;
    mesh_ = mesh;
    return;
  }
}

std::string PlacementWriter::ShardyText(const Sharding& sharding,
                                        int rank) const {
  const MeshAxes all = AxesOfMesh(mesh_);
  std::vector<std::string> lists;
  for (const MeshAxes& axes :
       SplitsOf(sharding, rank, mesh_).value_or(Splits()))
    lists.push_back(absl::StrCat(
        "{",
        absl::StrJoin(axes, ", ",
                      [&](std::string* out, const MeshAxis& axis) {
                        *out += AxisName(absl::c_find(all, axis) - all.begin());
                      }),
        "}"));
  return absl::StrCat("<@mesh, [", absl::StrJoin(lists, ", "), "]>");
}

mlir::Attribute PlacementWriter::AttributeOf(const Node& node) const {
  return is_shardy()
             ? mlir::OtherAttribute(
                   "sdy.sharding",
                   "#sdy.sharding" +
                       ShardyText(*node.sharding, node.shape.rank()))
             : TextAttribute("mhlo.sharding", ShardingText(*node.sharding));
}

// JAX takes an uneven split only inside a function.
bool PlacementWriter::CanBeInSignature(const Node& node) const {
  return ShardingOf(node) != nullptr &&
         (!is_shardy() || SplitsEvenly(*node.sharding, node.shape));
}

bool PlacementWriter::IsInSignature(const Node& node) const {
  const auto own = absl::c_find_if(
      graph_.nodes, [&](const Node& other) { return &other == &node; });
  if (own == graph_.nodes.end() || !CanBeInSignature(node)) return false;
  const auto id = static_cast<NodeId>(own - graph_.nodes.begin());
  const Node& root = graph_[graph_.root];
  return node.op->role == Role::kParameter ||
         (is_shardy() && absl::c_none_of(graph_.nodes, [&](const Node& user) {
            return (&user != &root || root.op->role != Role::kTuple) &&
                   absl::c_linear_search(user.operands, id);
          }));
}

void PlacementWriter::Constrain(const Node& node, mlir::Value& value,
                                int& next_id, mlir::Region& region) const {
  mlir::Attribute sharding = AttributeOf(node);
  mlir::Operation* last =
      region.operations.empty() ? nullptr : &region.operations.back();
  if (!is_shardy() && last != nullptr && last->attributes.empty() &&
      last->results.size() == 1 && last->results[0].id == value.id &&
      node.op->name != "copy")
    return last->attributes.push_back(std::move(sharding));
  mlir::Operation& constraint = region.operations.emplace_back(mlir::Operation{
      .operands = {value}, .results = {{next_id++, value.type}}});
  value = constraint.results[0];
  if (is_shardy()) {
    constraint.name = "sdy.sharding_constraint";
    sharding.name = "sharding";
    constraint.properties = {std::move(sharding)};
  } else {
    constraint.name = "stablehlo.custom_call";
    constraint.properties = {TextAttribute("call_target_name", "Sharding")};
    constraint.attributes = {std::move(sharding)};
  }
}

std::vector<mlir::Attribute> PlacementWriter::OfShardMap(
    const Node& node) const {
  const Graph& body = *node.bodies[0];
  const auto list = [&](int field, const std::vector<Shape>& shapes) {
    std::vector<std::string> texts;
    for (const Sharding& one : DecodeShardings(node.attributes[field]))
      texts.push_back(ShardyText(one, shapes[texts.size()].rank()));
    return mlir::OtherAttribute(std::string(node.op->fields[field].name),
                                absl::StrCat("#sdy.sharding_per_value<[",
                                             absl::StrJoin(texts, ", "), "]>"));
  };
  std::vector<std::string> names;
  while (names.size() < mesh_.size()) names.push_back(AxisName(names.size()));
  return {list(kInShardings, InputShapes(body)),
          mlir::OtherAttribute("manual_axes",
                               absl::StrCat("#sdy<manual_axes{",
                                            absl::StrJoin(names, ", "), "}>")),
          list(kOutShardings, body.result_shape().Leaves())};
}

std::string PlacementWriter::ModuleText(mlir::Operation function) const {
  if (graph_.devices == 1 && graph_.circumstances == 0 && !is_shardy())
    return mlir::ModuleText({&function, 1});
  Dictionaries of_inputs("arg_attrs", InputShapes(graph_).size());
  Dictionaries of_outputs("res_attrs", graph_.result_shape().Leaves().size());
  // A tuple is written as its arrays.
  Ints input_places;
  for (const auto& [nodes, dictionaries] :
       {std::pair(Parameters(graph_), &of_inputs),
        std::pair(Outputs(graph_), &of_outputs)}) {
    int64_t place = 0;
    for (NodeId id : nodes) {
      if (dictionaries == &of_inputs) input_places.push_back(place);
      if (CanBeInSignature(graph_[id]))
        dictionaries->Add(place, AttributeOf(graph_[id]));
      place += std::ssize(graph_[id].shape.Leaves());
    }
  }
  for (const auto& [input, output] : DonatedInputs(graph_))
    of_inputs.Add(
        input_places[input],
        mlir::IntegerAttribute("tf.aliasing_output", output, DType::kS32));
  for (Dictionaries* dictionaries : {&of_inputs, &of_outputs}) {
    if (!dictionaries->is_empty)
      function.properties.push_back(std::move(dictionaries->list));
  }
  std::vector<mlir::Operation> operations;
  if (is_shardy()) {
    std::vector<std::string> axes;
    for (int64_t size : mesh_)
      axes.push_back(absl::StrCat(AxisName(axes.size()), "=", size));
    operations.push_back(
        {.name = "sdy.mesh",
         .properties = {
             mlir::OtherAttribute(
                 "mesh",
                 absl::StrCat("#sdy.mesh<[", absl::StrJoin(axes, ", "), "]>")),
             TextAttribute("sym_name", "mesh")}});
  }
  operations.push_back(std::move(function));
  std::vector<mlir::Attribute> attributes;
  if (graph_.devices > 1)
    attributes.push_back(mlir::IntegerAttribute("mhlo.num_partitions",
                                                graph_.devices, DType::kS32));
  if ((graph_.circumstances & kOnGpu) != 0)
    attributes.push_back({.name = "misfold.gpu"});
  return mlir::ModuleText(operations, attributes);
}

std::vector<mlir::Attribute> WriteCollective(const Node& node) {
  const Ints& members = node.attributes[kGroupMembers];
  const int64_t size = members.empty() ? 0 : node.attribute(kGroupSize);
  std::vector<mlir::Attribute> attributes = {mlir::DenseAttribute(
      std::string(node.op->spelling[0].key),
      Tensor::Of(Shape(DType::kS64,
                       {size == 0 ? 0 : std::ssize(members) / size, size}),
                 std::vector<double>(members.begin(), members.end())))};
  if (node.attribute(kChannel) > 0)
    attributes.push_back(mlir::OtherAttribute(
        "channel_handle",
        absl::StrCat("#stablehlo.channel_handle<handle = ",
                     node.attribute(kChannel), ", type = 1>")));
  if (node.attribute(kUsesDeviceIds) != 0)
    attributes.push_back({.name = "use_global_device_ids"});
  if (node.op->name != "all-to-all") return attributes;
  attributes.push_back(mlir::IntegerAttribute("split_count", size));
  const Ints& split = node.attributes[kCollectiveAxis];
  if (node.attributes[kJoinedAxis].empty() && !split.empty())
    attributes.push_back(mlir::IntegerAttribute("concat_dimension", split[0]));
  return attributes;
}

}  // namespace misfold::stablehlo
