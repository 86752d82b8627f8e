// Evaluates a small ONNX model for a test.

#ifndef MISFOLD_TESTING_ONNX_RESULT_H_
#define MISFOLD_TESTING_ONNX_RESULT_H_

#include "absl/strings/str_cat.h"
#include "cases/case_file.h"
#include "interp/interpreter.h"
#include "testing/testing.h"
#include "value/enclosure.h"

namespace misfold {

using Numbers = std::vector<double>;

// The output y of a model that has only constants.
class OnnxResult {
 public:
  OnnxResult(const std::string& constants, const std::string& nodes,
             const Allowances& allowances = {}, int opset = 21) {
    const Scratch scratch;
    const std::string model =
        absl::StrCat(R"(<ir_version: 8, opset_import: ["" : )", opset,
                     R"(, "com.microsoft" : 1]>)", "g () => (float y) <",
                     constants, "> {", nodes, "}");
    const CaseFile read =
        ReadCase(scratch.Write("a.onnxtxt", model), {}).value();
    y_ = EvaluateOnEach(read.graph, {Tensors()}, {}, allowances).value()[0][0];
  }

  Numbers values() const {
    Numbers numbers;
    for (const Element& x : y_.elements())
      numbers.push_back(x.number(y_.type()));
    return numbers;
  }
  double first() const { return values().at(0); }

  // Whether a kernel may give `numbers` with no excuse.
  bool Accepts(const Numbers& numbers) const {
    bool accepts = std::ssize(numbers) == y_.size();
    for (int64_t i = 0; accepts && i < y_.size(); ++i)
      accepts = !Disjoint(y_.type(), y_[i], Element::Of(y_.type(), numbers[i]));
    return accepts;
  }
  bool IsExactly(const Numbers& numbers) const {
    return values() == numbers &&
           absl::c_all_of(y_.elements(),
                          [](const Element& x) { return x.marks == 0; });
  }
  uint8_t excuses(int64_t i) const { return y_[i].inherited(); }

 private:
  Tensor y_;
};

}  // namespace misfold

#endif  // MISFOLD_TESTING_ONNX_RESULT_H_
