#include "ops/unroller.h"

#include "ops/bodies.h"

namespace misfold {
namespace {

bool IsDeviceNumber(const Op& op) { return op.name == kPartitionId; }

bool BodiesHave(const Node& node, bool (*is_wanted)(const Op&)) {
  return absl::c_any_of(node.bodies, [&](const Body& body) {
    return absl::c_any_of(body->nodes, [&](const Node& inner) {
      return is_wanted(*inner.op) || BodiesHave(inner, is_wanted);
    });
  });
}

// With a constant for each partition-id.
Node OnDevice(Node node, int64_t device) {
  if (IsDeviceNumber(*node.op))
    return ConstantNode(*node.op->table, IntegerScalar(DType::kU32, device));
  if (!BodiesHave(node, IsDeviceNumber)) return node;
  for (Body& body : node.bodies) {
    Graph own = *body;
    for (Node& inner : own.nodes) inner = OnDevice(std::move(inner), device);
    body = std::make_shared<const Graph>(std::move(own));
  }
  return node;
}

PerDevice OnEachDevice(const Node& node, absl::Span<const PerDevice> in,
                       int64_t devices, Builder& builder) {
  const bool knows_device =
      IsDeviceNumber(*node.op) || BodiesHave(node, IsDeviceNumber);
  std::vector<NodeIds> operands(devices);
  PerDevice results;
  for (int64_t device = 0; device < devices; ++device) {
    for (const PerDevice& operand : in)
      operands[device].push_back(operand[device]);
    const int64_t alike =
        absl::c_find(operands, operands[device]) - operands.begin();
    if (alike < device && !knows_device) {
      results.push_back(results[alike]);
    } else if (node.op->role == Role::kTupleElement) {
      results.push_back(
          PartOfTuple(builder, operands[device][0], node.attribute(0)));
    } else {
      Node own = OnDevice(node, device);
      own.operands = operands[device];
      own.sharding = nullptr;
      results.push_back(own.op->evaluate == nullptr
                            ? own.op->lower(own, own.operands, builder)
                            : builder.Add(std::move(own)));
    }
  }
  return results;
}

// Devices that exchange arrays in a loop or a branch must all take the same
// path. So one op carries the values of all, and the first device decides.
PerDevice InLockstep(Node node, absl::Span<const PerDevice> in, int64_t devices,
                     Builder& builder) {
  const bool is_loop = node.op->name == "while";
  node.operands =
      is_loop ? NodeIds{builder.Add("tuple", in[0])} : NodeIds{in[0][0]};
  for (size_t k = 1; k < in.size(); ++k)
    node.operands.push_back(builder.Add("tuple", in[k]));
  for (size_t b = 0; b < node.bodies.size() && builder.ok(); ++b) {
    node.bodies[b] = BodyOnTuple(
        builder, builder.shape(node.operands[is_loop ? 0 : b + 1]),
        [&](Builder& inner, const NodeIds& parts) {
          const PerDevice results =
              Unroll(*node.bodies[b], {parts}, devices, inner);
          return is_loop && b == 0 ? results[0] : inner.Add("tuple", results);
        });
  }
  return builder.ok() ? Unpacked(builder, builder.Add(std::move(node)))
                      : PerDevice();
}

}  // namespace

NodeId PartOfTuple(Builder& builder, NodeId tuple, int64_t index) {
  return tuple != kNoNode && builder.graph()[tuple].op->role == Role::kTuple
             ? builder.graph()[tuple].operands[index]
             : builder.TupleElement(tuple, index);
}

PerDevice Unroll(const Graph& body, absl::Span<const PerDevice> arguments,
                 int64_t devices, Builder& builder) {
  std::vector<PerDevice> values;
  std::vector<PerDevice> in;
  for (const Node& node : body.nodes) {
    in.clear();
    for (NodeId operand : node.operands) in.push_back(values[operand]);
    const absl::string_view name = node.op->name;
    if (node.op->role == Role::kParameter) {
      values.push_back(arguments[node.attribute(0)]);
    } else if (IsCollective(*node.op)) {
      values.push_back(Exchange(node, in, builder));
    } else if (!BodiesHave(node, IsCollective)) {
      values.push_back(OnEachDevice(node, in, devices, builder));
    } else if (name == "call" || name == "fusion") {
      values.push_back(Unroll(*node.bodies[0], in, devices, builder));
    } else if (name == "while" || name == "conditional") {
      values.push_back(InLockstep(node, in, devices, builder));
    } else {
      builder.Fail(Unsupported("the body of ", name, " has a collective"));
    }
    if (!builder.ok()) return PerDevice(devices, kNoNode);
  }
  return values[body.root];
}

}  // namespace misfold
