// A *trait* is a kind of attribute value that a node has, such as "negative low
// padding". A finding's id uses traits, and not the exact numbers.

#ifndef MISFOLD_IR_TRAITS_H_
#define MISFOLD_IR_TRAITS_H_

#include <string>
#include <vector>

#include "ir/op.h"

namespace misfold {

struct Trait {
  int field;
  // Part of a finding's id. Symmetric traits, such as low and high padding,
  // have the same key.
  std::string key;
  // The wording for reports.
  std::string text;
};

std::vector<Trait> TraitsOf(const Graph& graph, NodeId id);

// The key of an amount or real that is not neutral.
std::string TraitKey(const Field& field, int64_t entry);

// Whether the key is that of an amount below zero.
bool IsNegativeTrait(const std::string& key);

// A coarser form of a node's traits as a bit mask, for hot paths.
uint64_t TraitMask(const Node& node);

// Whether shrinking or mutation may change single entries of this field.
inline bool HasNeutralValue(const Field& field) {
  return field.kind == FieldKind::kAmount || field.kind == FieldKind::kChoice ||
         field.kind == FieldKind::kReal;
}

}  // namespace misfold

#endif  // MISFOLD_IR_TRAITS_H_
