// One node of a graph as Python code.

#ifndef MISFOLD_DIALECTS_ATEN_CALL_TEXT_H_
#define MISFOLD_DIALECTS_ATEN_CALL_TEXT_H_

#include "dialects/aten/definition.h"
#include "dialects/aten/storage.h"

namespace misfold::aten {

using Names = std::vector<std::string>;

// A larger constant is written in binary, before the function.
inline constexpr int64_t kLargestListedConstant = 1600;

std::string TensorExpression(const Tensor& tensor);

class CallWriter {
 public:
  // What is known of the storage of a node's first operand.
  struct Stored {
    bool is_contiguous = true;
    bool has_windows = false;
  };

  // Of the `circumstances`, it obeys those that change how a call is spelled.
  CallWriter(const Graph& graph, uint32_t circumstances);

  // The variable of each node.
  Names& names() { return names_; }
  // The variables that stand for Python numbers, with their values.
  const std::vector<std::pair<std::string, std::string>>& numbers() const {
    return numbers_;
  }

  std::string Expression(const Node& node, Stored self);
  // The lines of a node that works in place.
  Names WriteLines(const Step& step);

  // For a node that writes its second operand into a part of its first: that
  // part as a view of `whole`, and the source. Both are empty for other nodes.
  struct PartWrite {
    std::string part;
    std::string source;
  };
  PartWrite AsPartWrite(const Step& step, const std::string& whole);

 private:
  std::string ArgumentText(const Parameter& parameter,
                           const Argument& argument);
  Names ArgumentTexts(const AtenSchema& schema, const Arguments& arguments);
  Names TextsOfWrite(const Step& step);
  std::string ForeachCall(const Node& node, Names texts,
                          absl::string_view suffix) const;
  std::string OnItsDevice(const Node& node, std::string call) const;
  std::string CallExpression(const Node& node, Stored self);

  const Graph& graph_;
  uint32_t circumstances_;
  Names names_;
  std::vector<std::pair<std::string, std::string>> numbers_;
};

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_CALL_TEXT_H_
