#include "absl/strings/match.h"
#include "dialects/hlo/shardings.h"
#include "dialects/mlir/stablehlo/placement.h"
#include "dialects/mlir/stablehlo/spelling.h"
#include "dialects/mlir/values.h"
#include "ir/dialect.h"
#include "ir/edit.h"
#include "ops/collectives.h"
#include "ops/shard_map.h"

namespace misfold::stablehlo {
namespace {

using SharedSharding = std::shared_ptr<const Sharding>;

const mlir::Attribute* Named(const std::vector<mlir::Attribute>& attributes,
                             absl::string_view name) {
  const auto found = absl::c_find_if(
      attributes, [&](const mlir::Attribute& one) { return one.name == name; });
  return found == attributes.end() ? nullptr : &*found;
}

// Calls `read` with a scanner that is past the first `start` in the attribute.
absl::Status ScanAttribute(const mlir::Attribute& attribute,
                           absl::string_view start,
                           absl::FunctionRef<void(Scanner&)> read) {
  const Source source(attribute.name, attribute.text);
  const size_t at = attribute.text.find(std::string(start));
  MISFOLD_REQUIRE(at != std::string::npos, attribute.name, " lacks ", start);
  Scanner scanner(source);
  scanner.Skip(at + start.size());
  read(scanner);
  return scanner.error();
}

// #stablehlo.axis_ref<name = "a", sub_axis_info = (1)2>
MeshAxis ReadAxisReference(Scanner& scanner, const NamedMesh& mesh) {
  if (!scanner.Accept("#stablehlo.axis_ref<name ="))
    scanner.FailExpecting("an axis_ref");
  const std::string name = ReadAxisName(scanner);
  const Ints before = scanner.Accept(", sub_axis_info =")
                          ? scanner.IntegerList('(', ')')
                          : Ints();
  const MeshAxis axis = before.empty() ? FindAxis(scanner, mesh, name, 1, 0)
                                       : FindAxis(scanner, mesh, name,
                                                  before[0], scanner.Integer());
  scanner.Expect('>');
  return axis;
}

// An output that has another sharding than its value is a copy of that.
void ShardOutput(const SharedSharding& sharding, NodeId& output, Graph& graph) {
  const Node& node = graph[output];
  const Sharding* own = ShardingOf(node);
  if (sharding == nullptr || (own != nullptr && *own == *sharding)) return;
  if (own != nullptr || node.op->role == Role::kParameter)
    output = graph.Append({.op = node.op->table->Find("copy"),
                           .shape = node.shape,
                           .operands = {output}});
  graph[output].sharding = sharding;
}

}  // namespace

NamedMesh PlacementReader::MeshAt(Scanner& scanner) const {
  NamedMesh mesh = {.devices = {0}};
  const size_t start = scanner.Position();
  if (scanner.Accept("mesh<")) {
    mesh = ReadMesh(scanner);
    scanner.Expect('>');
    return mesh;
  }
  scanner.Expect('@');
  const std::string name = scanner.Peek() == '"' ? ReadAxisName(scanner)
                                                 : std::string(scanner.Word());
  absl::Status status = Invalid("there is no mesh @", name);
  for (const mlir::Operation& operation : module_.operations) {
    const mlir::Attribute* text = operation.Find("mesh");
    if (text != nullptr && mlir::SymbolOf(operation) == name)
      status = ScanAttribute(*text, "<",
                             [&](Scanner& own) { mesh = ReadMesh(own); });
  }
  scanner.FailAt(start, status);
  return mesh;
}

std::optional<Sharding> PlacementReader::ReadShardy(
    Scanner& scanner, const mlir::Attribute* manual) {
  scanner.Expect('<');
  const NamedMesh mesh = MeshAt(scanner);
  MeshAxes counted;
  if (manual != nullptr)
    scanner.FailAt(0, ScanAttribute(*manual, "manual_axes", [&](Scanner& own) {
                     counted = ReadMeshAxes(own, mesh);
                   }));
  scanner.Expect(',');
  const size_t start = scanner.Position();
  Splits splits = ReadSplits(scanner, mesh);
  const bool is_open =
      scanner.ok() && absl::StrContains(scanner.Since(start), '?');
  for (MeshAxes& axes : splits) {
    std::erase_if(axes, [&](const MeshAxis& axis) {
      return manual != nullptr && !absl::c_linear_search(counted, axis);
    });
  }
  if (scanner.Peek() == ',')
    scanner.FailAt(scanner.Position(),
                   Unsupported("misfold has no unreduced axes"));
  scanner.Expect('>');
  devices_ = std::max(devices_, std::ssize(mesh.devices));
  const Sharding sharding = mesh.ShardingBy(splits);
  // It then leaves all to the compiler, or is about one device.
  if (manual == nullptr &&
      (mesh.names.empty() || (is_open && sharding.is_replicated())))
    return std::nullopt;
  return sharding;
}

absl::StatusOr<SharedSharding> PlacementReader::Among(
    const std::vector<mlir::Attribute>& attributes, const Shape& shape) {
  std::optional<Sharding> sharding;
  for (const mlir::Attribute& attribute : attributes) {
    if (attribute.name == "mhlo.sharding") {
      MISFOLD_RETURN_IF_ERROR(ScanAttribute(attribute, "", [&](Scanner& own) {
        const auto read = ReadShardings(own);
        if (read && read->size() == 1) sharding = read->front();
      }));
      has_gspmd_form_ = true;
    } else if (attribute.name == "sdy.sharding" ||
               attribute.name == "sharding") {
      const bool is_list = absl::StrContains(attribute.text, "per_value<[");
      MISFOLD_RETURN_IF_ERROR(ScanAttribute(
          attribute, is_list ? "per_value<[" : "#sdy.sharding",
          [&](Scanner& own) { sharding = ReadShardy(own, nullptr); }));
    }
  }
  if (!sharding) return SharedSharding();
  devices_ = std::max(devices_, std::ssize(sharding->tile_of));
  if (shape.is_tuple()) return SharedSharding();
  MISFOLD_RETURN_IF_ERROR(CheckSharding(*sharding, shape, devices_));
  return std::make_shared<const Sharding>(*std::move(sharding));
}

absl::StatusOr<SharedSharding> PlacementReader::OfResult(
    const mlir::Operation& operation, const Shape& shape) {
  return Among(absl::StartsWith(operation.name, "sdy.") &&
                       Named(operation.properties, "sharding") != nullptr
                   ? operation.properties
                   : operation.attributes,
               shape);
}

absl::Status PlacementReader::ReadCollective(const mlir::Operation& operation,
                                             Node& node) {
  Attributes& fields = node.attributes;
  const mlir::Attribute* groups = operation.Find(node.op->spelling[0].key);
  MISFOLD_REQUIRE(groups != nullptr, "it needs the attribute ",
                  node.op->spelling[0].key);
  if (groups->kind == mlir::Attribute::Kind::kOther) {
    MISFOLD_RETURN_IF_ERROR(ScanAttribute(*groups, "mesh =", [&](Scanner& own) {
      const NamedMesh mesh = MeshAt(own);
      if (!own.Accept(", axes = [")) own.FailExpecting("axes");
      MeshAxes axes;
      own.ItemsUntil(']', [&] {
        const MeshAxis axis = ReadAxisReference(own, mesh);
        if (!absl::c_linear_search(axes, axis)) axes.push_back(axis);
      });
      std::tie(fields[kGroupMembers], fields[kGroupSize].emplace_back()) =
          mesh.GroupsBy(axes);
    }));
  } else {
    MISFOLD_REQUIRE(groups->type.dims.size() == 2, groups->name,
                    " needs two axes");
    MISFOLD_ASSIGN_OR_RETURN(fields[kGroupMembers], mlir::IntegersOf(*groups));
    fields[kGroupSize] = {groups->type.dims[1]};
  }
  if (const mlir::Attribute* channel = operation.Find("channel_handle"))
    MISFOLD_RETURN_IF_ERROR(
        ScanAttribute(*channel, "handle =", [&](Scanner& own) {
          fields[kChannel] = {std::max<int64_t>(own.Integer(), 0)};
        }));
  fields[kUsesDeviceIds] = {operation.Find("use_global_device_ids") != nullptr};
  // The size of the groups says it too.
  operation.Find("split_count");
  return absl::OkStatus();
}

absl::Status PlacementReader::ReadShardMap(const mlir::Operation& operation,
                                           Node& node) {
  const mlir::Attribute* manual = operation.Find("manual_axes");
  node.attributes = DefaultAttributes(*node.op);
  for (const int field : {kInShardings, kOutShardings}) {
    const mlir::Attribute* list = operation.Find(node.op->fields[field].name);
    MISFOLD_REQUIRE(list != nullptr && manual != nullptr,
                    "it needs its shardings and manual_axes");
    std::vector<Sharding> shardings;
    MISFOLD_RETURN_IF_ERROR(ScanAttribute(*list, "<[", [&](Scanner& own) {
      own.ItemsUntil(']', [&] {
        shardings.push_back(ReadShardy(own, manual).value_or(Sharding()));
      });
    }));
    node.attributes[field] = EncodeShardings(shardings);
  }
  node.attributes[kMapDevices] = {devices_};
  return absl::OkStatus();
}

absl::Status PlacementReader::Apply(const mlir::Operation& function,
                                    Graph& graph) {
  const NodeIds parameters = Parameters(graph);
  const mlir::Attribute* of_inputs = function.Find("arg_attrs");
  for (size_t k = 0; of_inputs != nullptr &&
                     k < std::min(parameters.size(), of_inputs->items.size());
       ++k) {
    const std::vector<mlir::Attribute>& own = of_inputs->items[k].items;
    Node& input = graph[parameters[k]];
    if (input.shape.is_tuple() && Named(own, "mhlo.sharding") != nullptr)
      return Unsupported("misfold has no sharding of a tuple");
    MISFOLD_ASSIGN_OR_RETURN(input.sharding, Among(own, input.shape));
    const mlir::Attribute* donor = Named(own, "jax.buffer_donor");
    if (Named(own, "tf.aliasing_output") != nullptr ||
        (donor != nullptr && donor->text == "true"))
      graph.circumstances |= kDonated;
  }
  const size_t results = function.regions[0].operations.back().operands.size();
  const NodeIds before = results == 1 ? NodeIds{graph.root} : Outputs(graph);
  NodeIds outputs = before;
  const mlir::Attribute* of_outputs = function.Find("res_attrs");
  for (size_t k = 0; of_outputs != nullptr &&
                     k < std::min(outputs.size(), of_outputs->items.size());
       ++k) {
    MISFOLD_ASSIGN_OR_RETURN(
        const SharedSharding sharding,
        Among(of_outputs->items[k].items, graph[outputs[k]].shape));
    ShardOutput(sharding, outputs[k], graph);
  }
  if (outputs != before) {
    SetOutputs(*graph[0].op->table, graph, outputs);
    RemoveDeadNodes(graph);
  }
  if (const mlir::Attribute* count =
          Named(module_.attributes, "mhlo.num_partitions")) {
    MISFOLD_ASSIGN_OR_RETURN(const int64_t stated, mlir::IntegerOf(*count));
    MISFOLD_LIMIT(stated <= kMaxDevices, "its devices are beyond the limit of ",
                  kMaxDevices);
    MISFOLD_REQUIRE(devices_ == 1 || devices_ == stated, "it is sharded over ",
                    devices_, " devices, and the module has ", stated);
    devices_ = std::max<int64_t>(stated, 1);
  }
  graph.devices = static_cast<int>(devices_);
  if (Named(module_.attributes, "misfold.gpu") != nullptr)
    graph.circumstances |= kOnGpu;
  if (has_gspmd_form_ && graph.devices > 1 && !HasShardMap(graph))
    graph.circumstances |= kWithGspmd;
  if (const Node* loose = LooseCollective(graph))
    return Unsupported("misfold has no op '", OperationName(*loose->op),
                       "' outside ", kManualComputation);
  absl::Status status;
  ForEachSharded(graph, [&](const Node& node) {
    status.Update(CheckSharding(*node.sharding, node.shape, devices_));
  });
  for (Node& node : graph.nodes) {
    if (devices_ == 1) node.sharding = nullptr;
  }
  return status;
}

}  // namespace misfold::stablehlo
