#include "ir/op.h"

#include "support/random.h"
#include "value/contraction.h"

namespace misfold {

void Evaluator::Contract(const ContractionSize& size, const MatrixIn& lhs,
                         const MatrixIn& rhs, Tensor& result, int64_t start) {
  misfold::Contract(numerics(), size, lhs, rhs, result, start);
}

OpTable::OpTable(std::vector<Op> ops) : ops_(std::move(ops)) {
  for (Op& op : ops_) {
    op.hash = StableHash(op.name);
    op.table = this;
    by_name_[op.name] = &op;
  }
}

const Op* OpTable::Find(absl::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

Attributes DefaultAttributes(const Op& op) {
  Attributes attributes(op.fields.size());
  for (const Spelling& spelling : op.spelling) {
    if (spelling.has_one_entry())
      attributes[spelling.field] = {NeutralEntry(op.fields[spelling.field])};
  }
  return attributes;
}

}  // namespace misfold
