#include "findings/check_result.h"

#include <cmath>

#include "absl/strings/str_join.h"
#include "findings/store.h"

namespace misfold {
namespace {

JsonValue WithDeviation(JsonValue row, const Deviation& error) {
  for (const auto& [key, number] : {std::pair("max_abs", error.absolute),
                                    std::pair("max_rel", error.relative)})
    row.Set(key, std::isinf(number) ? JsonValue("inf") : JsonValue(number));
  return row;
}

}  // namespace

Deviation Deviation::Between(const Tensor& expected, const Tensor& actual) {
  Deviation largest;
  for (int64_t i = 0; i < expected.size(); ++i) {
    const Element element = expected.At(i);
    const double a = element.number(expected.type());
    const double b = actual.At(i).number(actual.type());
    if ((element.marks & kAnyValue) != 0 || a == b ||
        (std::isnan(a) && std::isnan(b)))
      continue;
    if (!std::isfinite(a) || !std::isfinite(b)) return {HUGE_VAL, HUGE_VAL};
    largest.Add({std::abs(a - b), a == 0 ? 0 : std::abs((a - b) / a)});
  }
  return largest;
}

void Deviation::Add(const Deviation& other) {
  absolute = std::max(absolute, other.absolute);
  relative = std::max(relative, other.relative);
}

std::vector<Deviation> OutputErrors(const Verdict& verdict) {
  const bool was_compared =
      verdict.kind != Kind::kNone ||
      verdict.tally.compared + verdict.tally.undecided > 0;
  if (!was_compared || !SameShapes(verdict.expected, verdict.actual)) return {};
  std::vector<Deviation> errors;
  errors.reserve(verdict.expected.size());
  for (size_t k = 0; k < verdict.expected.size(); ++k)
    errors.push_back(
        Deviation::Between(verdict.expected[k], verdict.actual[k]));
  return errors;
}

JsonValue CheckResultValue(const CheckResult& result) {
  JsonValue json = FindingValue(result.finding);
  json.Set("proof", result.proof.name());
  if (!result.proof.cause.empty()) json.Set("no_proof", result.proof.cause);
  JsonValue errors = JsonValue::List();
  for (int k = 0; k < std::ssize(result.errors); ++k)
    errors.Append(WithDeviation(
        JsonValue::Object().Set("output", OutputName(result.finding.graph, k)),
        result.errors[k]));
  if (!result.errors.empty()) json.Set("errors", std::move(errors));
  JsonValue sizes = JsonValue::List();
  for (const auto& [dims, kind, skipped] : result.sizes) {
    JsonValue row = JsonValue::Object();
    row.Set("dims", dims)
        .Set("kind", skipped.empty() ? KindName(kind) : "skipped");
    if (!skipped.empty()) row.Set("skipped", skipped.text());
    sizes.Append(std::move(row));
  }
  if (!result.sizes.empty()) json.Set("sizes", std::move(sizes));
  JsonValue layers = JsonValue::List();
  for (const LayerError& layer : result.layers) {
    JsonValue row = JsonValue::Object();
    row.Set("tensor", layer.tensor)
        .Set("op", layer.op)
        .Set("shape", layer.shape.ToString());
    if (!layer.partner.empty())
      row = WithDeviation(std::move(row).Set("partner", layer.partner),
                          layer.error);
    layers.Append(std::move(row));
  }
  if (!result.layers.empty()) json.Set("layers", std::move(layers));
  return json;
}

std::string DimsText(const DimensionSizes& dims) {
  return absl::StrJoin(dims, ", ", absl::PairFormatter("="));
}

}  // namespace misfold
