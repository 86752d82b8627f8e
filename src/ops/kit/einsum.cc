#include "ops/kit/einsum.h"

#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "ops/common.h"
#include "ops/kit/axes.h"

namespace misfold::kit {
namespace {

// An array with a label for each axis. A letter is its own label, and the axes
// of an ellipsis count up to -1.
struct LabelledArray {
  Value value;
  Ints labels;
};

absl::StatusOr<Ints> LabelsOf(absl::string_view term, int64_t ellipsis_rank) {
  Ints labels;
  const size_t ellipsis = term.find("...");
  for (size_t i = 0; i < term.size(); ++i) {
    if (i == ellipsis) {
      for (int64_t label = -ellipsis_rank; label < 0; ++label)
        labels.push_back(label);
      i += 2;
      continue;
    }
    MISFOLD_REQUIRE(absl::ascii_isalpha(term[i]), "'", term,
                    "' is no term of an equation");
    labels.push_back(term[i]);
  }
  return labels;
}

Ints AxesLabelled(const Ints& labels, const Ints& wanted) {
  Ints axes;
  for (int64_t label : wanted)
    axes.push_back(absl::c_find(labels, label) - labels.begin());
  return axes;
}

Ints LabelsAmong(const Ints& labels, const Ints& others, bool is_among = true) {
  Ints kept;
  for (int64_t label : labels) {
    if (Has(others, label) == is_among) kept.push_back(label);
  }
  return kept;
}

// Axes that share a label become their diagonal.
LabelledArray WithDistinctLabels(LabelledArray x) {
  for (int64_t second = 0; second < std::ssize(x.labels); ++second) {
    const int64_t first = AxesLabelled(x.labels, {x.labels[second]})[0];
    if (first == second) continue;
    const int64_t size = x.value.size(first);
    const Ints rest =
        OtherAxes(static_cast<int>(x.labels.size()), {first, second});
    if (!x.value) break;
    const Value square =
        x.value.Transposed(Concat({first, second}, rest))
            .Reshaped(Concat({size * size}, Take(x.value.dims(), rest)));
    return WithDistinctLabels({square.Sliced(0, 0, size * size, size + 1),
                               Take(x.labels, Concat({first}, rest))});
  }
  return x;
}

LabelledArray SummedExcept(const LabelledArray& x, const Ints& needed) {
  const Ints axes =
      AxesLabelled(x.labels, LabelsAmong(x.labels, needed, false));
  if (axes.empty()) return x;
  return {WithoutAxes(x.value.Reduced("add", axes), axes),
          LabelsAmong(x.labels, needed)};
}

LabelledArray Contracted(const LabelledArray& a, const LabelledArray& b,
                         const Ints& needed) {
  const Ints shared = LabelsAmong(a.labels, b.labels);
  const Ints batch = LabelsAmong(shared, needed);
  const Ints summed = LabelsAmong(shared, needed, false);
  return {a.value.Core("dot", {b.value},
                       {.attributes = {AxesLabelled(a.labels, batch),
                                       AxesLabelled(b.labels, batch),
                                       AxesLabelled(a.labels, summed),
                                       AxesLabelled(b.labels, summed)},
                        .shape = Shape(a.value.type())}),
          Concat(batch, Concat(LabelsAmong(a.labels, shared, false),
                               LabelsAmong(b.labels, shared, false)))};
}

}  // namespace

Lowered Einsum(absl::string_view equation, const std::vector<Value>& operands) {
  const std::vector<std::string> sides =
      absl::StrSplit(absl::StrReplaceAll(equation, {{" ", ""}}), "->");
  const std::vector<std::string> terms = absl::StrSplit(sides[0], ',');
  MISFOLD_REQUIRE(sides.size() <= 2 && terms.size() == operands.size(), "'",
                  equation, "' is no equation for ", operands.size(),
                  " operand(s)");
  std::vector<LabelledArray> arrays;
  std::map<int64_t, int64_t> sizes;
  std::map<int64_t, int> uses;
  for (size_t i = 0; i < terms.size(); ++i) {
    const Value x = operands[i];
    MISFOLD_ASSIGN_OR_RETURN(
        const Ints labels,
        LabelsOf(terms[i], x.rank() + 3 - std::ssize(terms[i])));
    MISFOLD_REQUIRE(
        std::ssize(labels) == x.rank() && x.type() == operands[0].type(), "'",
        terms[i], "' does not suit ", x.shape().ToString());
    for (int d = 0; d < x.rank(); ++d) {
      if (uses[labels[d]]++ == 0 || x.size(d) != 1)
        sizes[labels[d]] = x.size(d);
    }
    arrays.push_back({x, labels});
  }
  // Without "->", the result has the ellipsis and then the letters that stand
  // once.
  Ints all;
  Ints result;
  for (const auto& [label, count] : uses) {
    all.push_back(label);
    if (label < 0 || count == 1) result.push_back(label);
  }
  if (sides.size() == 2) {
    MISFOLD_ASSIGN_OR_RETURN(result,
                             LabelsOf(sides[1], all.empty() ? 0 : -all[0]));
    MISFOLD_REQUIRE(
        AreDistinctAxes(AxesLabelled(all, result),
                        static_cast<int>(all.size())),
        "the result's letters must be distinct, and be those of operands");
  }
  for (LabelledArray& array : arrays) {
    Ints dims;
    for (int64_t label : array.labels) dims.push_back(sizes[label]);
    array = WithDistinctLabels({array.value.BroadcastTo(dims), array.labels});
    if (!array.value) return array.value;
  }
  LabelledArray product = arrays[0];
  for (size_t i = 1; i < arrays.size(); ++i) {
    Ints needed = result;
    for (size_t later = i + 1; later < arrays.size(); ++later)
      needed = Concat(needed, arrays[later].labels);
    product = Contracted(
        SummedExcept(product, Concat(needed, arrays[i].labels)),
        SummedExcept(arrays[i], Concat(needed, product.labels)), needed);
  }
  product = SummedExcept(product, result);
  return product.value.Transposed(AxesLabelled(product.labels, result));
}

}  // namespace misfold::kit
