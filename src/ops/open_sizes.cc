#include "ops/open_sizes.h"

#include "ops/common.h"

namespace misfold {

void AddOpenInputOp(std::vector<Op>& ops) {
  Op input = VariantOf(ops, "parameter", kOpenInput);
  input.fields.insert(input.fields.end(),
                      {AxesField("open axes", kResult),
                       {.name = "names",
                        .kind = FieldKind::kChoice,
                        .choices = {"distinct", "by_size", "none"}},
                       {.name = "computed shapes",
                        .kind = FieldKind::kChoice,
                        .choices = {"no", "gathered", "unsqueezed", "sliced",
                                    "narrowed", "flattened"}},
                       {.name = "fixed outputs",
                        .kind = FieldKind::kChoice,
                        .choices = {"no", "yes"}}});
  input.spelling = {{"open_axes", Syntax::kInts, kOpenAxes},
                    {"names", Syntax::kChoice, kNaming, true},
                    {"computed_shapes", Syntax::kChoice, kShapeSpelling, true},
                    {"fixed_outputs", Syntax::kChoice, kFixedOutputs, true}};
  input.lower = LowerToParameter;
  ops.push_back(std::move(input));
}

void LeaveOpen(Ints axes, Naming naming, ShapeSpelling spelling,
               Node& parameter) {
  parameter.op = parameter.op->table->Find(kOpenInput);
  parameter.attributes = {parameter.attributes[0],
                          std::move(axes),
                          {static_cast<int64_t>(naming)},
                          {static_cast<int64_t>(spelling)},
                          {0}};
}

}  // namespace misfold
