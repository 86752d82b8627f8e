// The kinds of attribute that a node has, such as "negative low padding".

#ifndef MISFOLD_IR_TRAITS_H_
#define MISFOLD_IR_TRAITS_H_

#include <string>
#include <vector>

#include "ir/op.h"

namespace misfold {

struct Trait {
  int field;
  // The same for traits that mirror each other; part of a defect's identity.
  std::string key;
  // For people.
  std::string text;
};

std::vector<Trait> TraitsOf(const Graph& graph, NodeId id);

// The key of an amount or real that is not neutral.
std::string TraitKey(const Field& field, int64_t entry);

// A node's traits in bits, more coarsely, for where speed counts.
uint64_t TraitMask(const Node& node);

// Whether shrinking or mutation may change single entries of this field.
inline bool HasNeutralValue(const Field& field) {
  return field.kind == FieldKind::kAmount || field.kind == FieldKind::kChoice ||
         field.kind == FieldKind::kReal;
}

}  // namespace misfold

#endif  // MISFOLD_IR_TRAITS_H_
