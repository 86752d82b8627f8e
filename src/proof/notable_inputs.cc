#include "proof/notable_inputs.h"

#include <cmath>
#include <set>

#include "absl/algorithm/container.h"
#include "dialects/list.h"
#include "inputs/input_uses.h"
#include "inputs/own_inputs.h"
#include "ir/builder.h"
#include "support/random.h"

namespace misfold::proof {
namespace {

void AddScalars(const Graph& graph, std::set<double>& numbers) {
  for (const Node& node : graph.nodes) {
    for (const Body& body : node.bodies) AddScalars(*body, numbers);
    if (node.op->role != Role::kConstant || node.literal.size() != 1) continue;
    const double number = node.literal.At(0).number(node.shape.type);
    if (std::isfinite(number))
      numbers.insert({number - 1, number, number + 0.5, number + 1});
  }
}

// The constants whose rows a gather looks up.
std::vector<const Tensor*> TablesOf(const Graph& graph) {
  std::vector<const Tensor*> tables;
  for (const Node& node : graph.nodes) {
    if (node.op->name != "gather") continue;
    const Node& table = graph[node.operands[0]];
    if (table.op->role == Role::kConstant && table.shape.rank() > 0)
      tables.push_back(&table.literal);
  }
  return tables;
}

// Empty if many do, since the usual inputs then meet one.
std::vector<double> RowsThatDiffer(const Tensor& a, const Tensor& b) {
  constexpr size_t kFewRows = 64;
  std::vector<double> rows;
  for (int64_t i = 0; i < a.size() && rows.size() <= kFewRows; ++i) {
    if (a.At(i).bits == b.At(i).bits) continue;
    const int64_t row = i / (a.size() / a.dims()[0]);
    if (rows.empty() || rows.back() != static_cast<double>(row))
      rows.push_back(static_cast<double>(row));
  }
  return rows.size() <= kFewRows ? rows : std::vector<double>();
}

template <typename Function>
Tensor WithNumbers(const Tensor& like, Function number) {
  std::vector<double> numbers(like.size());
  for (int64_t i = 0; i < like.size(); ++i)
    numbers[i] = number(like.At(i).number(like.type()), i);
  return Tensor::Of(like.shape(), numbers);
}

void AddDifferingRows(const Graph& before, const Graph& after,
                      const Tensors& usual, std::vector<Tensors>& sets) {
  std::vector<InputUse> uses;
  const std::vector<const Tensor*> others = TablesOf(after);
  for (const Tensor* table : TablesOf(before)) {
    for (const Tensor* other : others) {
      if (table->shape() != other->shape()) continue;
      const std::vector<double> rows = RowsThatDiffer(*table, *other);
      if (rows.empty()) continue;
      if (uses.empty()) uses = InferInputUses(before);
      Tensors inputs = usual;
      bool is_looked_up = false;
      for (size_t k = 0; k < inputs.size(); ++k) {
        if (uses[k].kind != InputUse::kIndex ||
            uses[k].range.high < rows.back())
          continue;
        is_looked_up = true;
        inputs[k] = WithNumbers(inputs[k], [&](double /*old*/, int64_t i) {
          return rows[i % rows.size()];
        });
      }
      if (is_looked_up) return sets.push_back(std::move(inputs));
    }
  }
}

}  // namespace

std::vector<Tensors> NotableInputs(const Graph& before, const Graph& after,
                                   const Tensors& usual) {
  // Lowering makes constants of attributes too.
  const absl::StatusOr<Graph> first = LowerToCoreOps(Ops(), before);
  const absl::StatusOr<Graph> second = LowerToCoreOps(Ops(), after);
  std::vector<Tensors> sets;
  if (!first.ok() || !second.ok()) return sets;
  AddDifferingRows(*first, *second, usual, sets);
  if (!IsModelSized(before)) {
    std::set<double> distinct = {-1, 0, 1};
    AddScalars(*first, distinct);
    AddScalars(*second, distinct);
    const std::vector<double> scalars(distinct.begin(), distinct.end());
    Random random(0);
    for (Tensor& input : sets.emplace_back(usual))
      input = WithNumbers(input, [&](double /*old*/, int64_t /*i*/) {
        return random.Pick(scalars);
      });
    for (Tensor& input : sets.emplace_back(usual)) {
      if (!IsFloat(input.type())) continue;
      input = WithNumbers(
          input, [](double old, int64_t /*i*/) { return old * 0x1p-10; });
    }
  }
  return SuitableInputs(before, std::move(sets));
}

}  // namespace misfold::proof
