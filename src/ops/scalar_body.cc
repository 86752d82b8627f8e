#include "ops/scalar_body.h"

#include "ir/verifier.h"
#include "ops/window.h"
#include "value/enclosure.h"

namespace misfold {

Row RowAt(Operands arrays, int64_t offset) {
  Row row;
  for (const Tensor* array : arrays) row.push_back(array->At(offset));
  return row;
}

ScalarBody::ScalarBody(const Graph& body, Evaluator& evaluator)
    : body_(body), evaluator_(evaluator) {
  const NodeIds parameters = Parameters(body);
  for (NodeId id : parameters) types_.push_back(body[id].shape.type);
  const Node& root = body[body.root];
  if (root.op->identity != nullptr &&
      absl::c_is_permutation(root.operands, parameters))
    monoid_ = root.op;
  is_plain_ = absl::c_all_of(body.nodes, [&](const Node& node) {
    const bool is_result_tuple =
        &node == &root && node.op->role == Role::kTuple;
    return is_result_tuple ||
           (node.shape.is_scalar() &&
            (node.op->role == Role::kParameter || node.op->binary != nullptr ||
             node.op->on_pair != nullptr));
  });
}

Row ScalarBody::CallPlain(absl::Span<const Element> arguments) const {
  absl::InlinedVector<Element, 8> values(body_.size());
  for (NodeId id = 0; id < body_.size(); ++id) {
    const Node& node = body_[id];
    if (node.op->role == Role::kParameter)
      values[id] = arguments[node.attribute(0)];
    if (node.op->role != Role::kOperation) continue;
    const DType type = body_[node.operands[0]].shape.type;
    const Element& a = values[node.operands[0]];
    const Element& b = values[node.operands[1]];
    values[id] = node.op->binary != nullptr
                     ? node.op->binary(type, a, b)
                     : node.op->on_pair(node, type, a, b);
  }
  Row row;
  for (NodeId output : Outputs(body_)) row.push_back(values[output]);
  return row;
}

Row ScalarBody::Call(absl::Span<const Element> arguments) {
  if (is_plain_ && status_.ok()) status_ = evaluator_.Spend(body_.size());
  if (is_plain_) return CallPlain(arguments);
  absl::InlinedVector<Tensor, 4> scalars;
  for (size_t i = 0; i < arguments.size(); ++i)
    scalars.push_back(Tensor::Filled(Shape(types_[i]), arguments[i]));
  const absl::StatusOr<Tensor> result =
      status_.ok() ? evaluator_.Call(body_, scalars) : status_;
  Row row;
  if (!result.ok()) {
    status_ = result.status();
    row.resize(body_.result_shape().element_count(), Element{});
  } else if (result->shape().is_tuple()) {
    for (const Tensor& part : result->parts()) row.push_back(part.At(0));
  } else {
    row.push_back(result->At(0));
  }
  return row;
}

Row ScalarBody::Combine(const Row& a, const Row& b) {
  if (monoid_ != nullptr) return {monoid_->binary(types_[0], a[0], b[0])};
  absl::InlinedVector<Element, 4> arguments(a.begin(), a.end());
  arguments.insert(arguments.end(), b.begin(), b.end());
  return Call(arguments);
}

bool ScalarBody::Absorbs(const Row& result, const Row& init) {
  const auto same = [](DType type, const Element& a, const Element& b) {
    return a.bits == b.bits ||
           (IsFloat(type) && (a.real() == b.real() ||
                              (std::isnan(a.real()) && std::isnan(b.real()))));
  };
  if (monoid_ != nullptr) {
    const DType type = types_[0];
    return monoid_->idempotent ||
           (init[0].exact() &&
            same(type, monoid_->binary(type, init[0], init[0]), init[0]));
  }
  const Row again = Combine(init, result);
  for (size_t i = 0; i < result.size(); ++i) {
    if (!same(types_[i], again[i], result[i])) return false;
  }
  return true;
}

Row ScalarBody::Fold(const Row& init, Operands arrays,
                     absl::Span<const int64_t> offsets) {
  const auto row = [&](int64_t offset) {
    return offset == kOnPadding ? init : RowAt(arrays, offset);
  };
  Row result = init;
  if (monoid_ != nullptr) {
    for (int64_t offset : offsets) {
      result[0] = monoid_->binary(
          types_[0], result[0],
          offset == kOnPadding ? init[0] : arrays[0]->At(offset));
    }
  } else {
    // Any other body is tried in three orders. A compiler that brings one in
    // may rely on its own order, so then only a wrong value counts.
    Row backward = init;
    Row swapped = init;
    for (size_t k = 0; k < offsets.size() && status_.ok(); ++k) {
      result = Combine(result, row(offsets[k]));
      backward = Combine(backward, row(offsets[offsets.size() - 1 - k]));
      swapped = Combine(row(offsets[k]), swapped);
    }
    for (size_t i = 0; i < result.size(); ++i) {
      for (const Element& other : {backward[i], swapped[i]}) {
        result[i] = Disjoint(types_[i], result[i], other)
                        ? result[i].With(kNoIdentity)
                        : Either(types_[i], result[i], other);
      }
    }
  }
  if (!Absorbs(result, init)) {
    for (Element& x : result)
      x.marks |= monoid_ != nullptr ? kUnspecified : kNoIdentity;
  }
  return result;
}

Row ScalarBody::Apply(const Row& start, absl::Span<const Update> updates) {
  Row result = start;
  for (const Update& update : updates) {
    const Row applied = Combine(result, update.row);
    for (size_t i = 0; i < result.size(); ++i)
      result[i] = update.may_be_dropped
                      ? Either(types_[i], result[i], applied[i])
                      : applied[i];
  }
  return result;
}

Row ScalarBody::ApplyInAnyOrder(const Row& start, std::vector<Update> updates) {
  Row result = Apply(start, updates);
  if (monoid_ != nullptr || updates.size() < 2) return result;
  const auto allow = [&](const Row& other) {
    for (size_t i = 0; i < result.size(); ++i)
      result[i] = Either(types_[i], result[i], other[i]);
  };
  constexpr size_t kMostPermuted = 4;
  if (OperationCount(body_) == 0) {
    // The body returns one of its operands, so the result depends only on which
    // update comes last.
    // A copy, since `allow` edits `result`.
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization)
    const Row printed = result;
    for (const Update& update : updates) allow(Apply(printed, {update}));
  } else if (updates.size() <= kMostPermuted) {
    Ints order = Sequence(std::ssize(updates));
    const std::vector<Update> given = updates;
    while (absl::c_next_permutation(order)) {
      for (size_t k = 0; k < given.size(); ++k) updates[k] = given[order[k]];
      allow(Apply(start, updates));
    }
  } else {
    for (Element& x : result) x.marks |= kUndecided;
  }
  return result;
}

absl::Status CheckCombiner(const Graph& body, OperandShapes arrays) {
  std::vector<Shape> scalars;
  scalars.reserve(2 * arrays.size());
  for (const Shape* array : arrays) scalars.emplace_back(array->type);
  const Shape result = Shape::Collate(scalars);
  for (const Shape* array : arrays) scalars.emplace_back(array->type);
  return CheckSignature(body, scalars, result);
}

const Op& GenerateMonoid(Draft& draft, DType type) {
  const char* name = nullptr;
  if (type == DType::kPred || (IsInteger(type) && draft.Percent(10))) {
    name = draft.random().Pick({"and", "or", "and", "or", "xor"});
  } else {
    name = draft.random().Pick({"add", "add", "add", "add", "add", "maximum",
                                "maximum", "minimum", "multiply"});
  }
  return *draft.ops().Find(name);
}

Body PairwiseBody(Draft& draft, absl::Span<const Op* const> ops,
                  absl::Span<const DType> types) {
  const int count = static_cast<int>(types.size());
  if (count == 1) return draft.bodies().Get(ops[0]->name, types[0]);
  Builder body(draft.ops());
  for (int i = 0; i < 2 * count; ++i) body.Parameter(Shape(types[i % count]));
  NodeIds results;
  for (int i = 0; i < count; ++i)
    results.push_back(body.Add(*ops[i], {i, count + i}));
  const NodeId root = body.Add("tuple", results);
  return std::make_shared<const Graph>(std::move(body).Finish(root).value());
}

Body OrderingBody(const OpTable& ops, absl::Span<const DType> types,
                  Direction direction, bool is_total) {
  Builder body(ops, {.name = "order"});
  for (size_t i = 0; i < 2 * types.size(); ++i)
    body.Parameter(Shape(types[i / 2]));
  const NodeId root =
      body.Add("compare", {0, 1},
               {.attributes = {{static_cast<int>(direction)}, {is_total}}});
  return std::make_shared<const Graph>(std::move(body).Finish(root).value());
}

Body OverwritingBody(const OpTable& ops, DType type) {
  Builder body(ops, {.name = "overwrite"});
  body.Parameter(Shape(type));
  const NodeId update = body.Parameter(Shape(type));
  return std::make_shared<const Graph>(std::move(body).Finish(update).value());
}

}  // namespace misfold
