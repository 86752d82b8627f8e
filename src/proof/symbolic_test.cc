#include "dialects/hlo/printer.h"
#include "gen/generator.h"
#include "inputs/inputs.h"
#include "interp/interpreter.h"
#include "proof/goal.h"
#include "testing/testing.h"
#include "value/enclosure.h"

namespace misfold::proof {
namespace {

std::vector<Element> AllElements(const Tensors& tensors) {
  std::vector<Element> elements;
  for (const Tensor& tensor : tensors)
    absl::c_copy(tensor.elements(), std::back_inserter(elements));
  return elements;
}

std::vector<Bits> ComputeAll(const Terms& terms,
                             const std::vector<Element>& inputs) {
  std::vector<Bits> values(terms.size());
  for (TermId id = 0; id < terms.size(); ++id) {
    std::vector<Bits> in;
    for (TermId operand : terms[id].operands) in.push_back(values[operand]);
    values[id] = terms[id].kind == TermKind::kVariable
                     ? inputs[terms[id].detail].bits
                     : Compute(terms[id], in);
  }
  return values;
}

// Gives how many elements it compared.
int64_t ExpectTermsToAgree(const Graph& graph, Random& random) {
  Terms terms;
  const absl::StatusOr<std::vector<Goal>> goals =
      GoalsOf(graph, graph, terms, 5000);
  if (!goals.ok()) return 0;
  int64_t compared = 0;
  for (InputStyle style : {InputStyle::kSmall, InputStyle::kFractions}) {
    const Tensors inputs = MakeInputs(graph, style, random);
    const absl::StatusOr<Tensors> outputs = Evaluate(graph, inputs);
    if (!outputs.ok()) continue;
    const std::vector<Element> expected = AllElements(*outputs);
    const std::vector<Bits> values = ComputeAll(terms, AllElements(inputs));
    for (size_t i = 0; i < expected.size(); ++i) {
      const auto [symbol, unused, type] = (*goals)[i];
      const Element& x = expected[i];
      if ((x.marks & ~(kInexact | kWrapped)) != 0 ||
          !std::isfinite(x.number(type)))
        continue;
      const Bound number = NumberOf(type, values[symbol.value]);
      const Bound slack = IsFloat(type) ? 1e-12 * (1 + std::abs(number)) : 0;
      const Bounds& bounds = terms[symbol.value].bounds;
      const Bounds legal =
          x.exact() ? Bounds{NumberOf(type, x.bits), NumberOf(type, x.bits)}
                    : Bounds{x.lo, x.hi};
      const auto holds = [&](const Bounds& range) {
        return range.lo - slack <= number && number <= range.hi + slack;
      };
      if (values[symbol.defined] == 0 ? x.exact()
                                      : !holds(legal) || !holds(bounds)) {
        ADD_FAILURE() << "element " << i << " is " << number << ", defined "
                      << values[symbol.defined] << ", and not "
                      << x.number(type) << " on " << TextWithMarks(inputs)
                      << "\n"
                      << PrintHlo(graph);
        return compared;
      }
      ++compared;
    }
  }
  return compared;
}

TEST(Symbolic, TermsComputeWhatTheInterpreterDoes) {
  for (const Dialect* dialect : Dialects()) {
    Generator generator({.types = dialect->search.types, .dialect = dialect});
    Random random(1);
    int64_t compared = 0;
    for (int i = 0; i < 400; ++i) {
      if (i % 20 == 0) generator.ShuffleWeights(random);
      compared += ExpectTermsToAgree(generator.Generate(random), random);
    }
    EXPECT_GT(compared, 4000) << dialect->name;
  }
}

}  // namespace
}  // namespace misfold::proof
