// Reads the expressions of a program, and runs them on a Functionalizer.

#ifndef MISFOLD_DIALECTS_ATEN_EXPRESSIONS_H_
#define MISFOLD_DIALECTS_ATEN_EXPRESSIONS_H_

#include "absl/container/flat_hash_map.h"
#include "dialects/aten/functionalizer.h"
#include "dialects/aten/tokens.h"

namespace misfold::aten {

// Each use of a name copies its value, so a few lines could double a list until
// memory ends. This bounds the entries and characters that a program copies.
inline constexpr int64_t kMostCopiedEntries = 1 << 20;

class ExpressionReader {
 public:
  using Parsed = absl::StatusOr<Argument>;

  // `original` is the graph whose weights `same_as` names, or null.
  ExpressionReader(Tokens& tokens, Functionalizer& functionalizer,
                   const Graph* original)
      : tokens_(tokens), functionalizer_(functionalizer), original_(original) {}

  absl::Status Assign(absl::string_view name, Argument value);
  void Forget(absl::string_view name) { scope_.erase(name); }
  // `import path as name`
  absl::Status Import(absl::string_view name, std::string path);

  Parsed ReadExpression(int least_precedence = 1);
  // One expression, or a list of those with commas between them.
  Parsed ReadSequence();
  // The part of a tensor that `x[...] = ` writes to.
  Parsed ReadTarget();
  // The arguments of `from_bytes`.
  absl::StatusOr<Tensor> ReadBytes();

 private:
  Parsed ReadUnary();
  Parsed ReadPrimary(bool& is_part_of_tensor);
  Parsed ReadAtom();
  Parsed ReadList(absl::string_view close);
  Parsed ReadVariable(absl::string_view name);
  Parsed ReadMember(std::string path);
  Parsed ReadCall(absl::string_view path, Arguments positional);
  absl::StatusOr<const Argument*> ReadEntry(const Argument& list);
  Parsed ReadSubscript(Argument x);
  Parsed ReadIndex(const Argument& x, int64_t& axis);
  absl::StatusOr<std::vector<absl::string_view>> ReadTexts(size_t least);
  absl::StatusOr<Tensor> ReadWeightOfOriginal();
  absl::Status CountCopy(const Argument& value, int depth);

  Tokens& tokens_;
  Functionalizer& functionalizer_;
  const Graph* original_;
  absl::flat_hash_map<absl::string_view, Argument> scope_;
  absl::flat_hash_map<absl::string_view, std::string> modules_ = {
      {"torch", "torch"}, {"misfold", "misfold"}};
  int depth_ = 0;
  int64_t copied_ = 0;
  std::vector<uint64_t> fingerprints_;
};

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_EXPRESSIONS_H_
