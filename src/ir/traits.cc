#include "ir/traits.h"

#include "absl/strings/match.h"

namespace misfold {
namespace {

constexpr absl::string_view kNegative = "negative ";

// Whether the op's only field lists axes, out of order.
bool HasShuffledAxes(const Node& node) {
  return node.attributes.size() == 1 &&
         node.op->fields[0].kind == FieldKind::kAxes &&
         !absl::c_is_sorted(node.attributes[0]);
}

// A word for how an entry differs from the neutral one.
absl::string_view Qualifier(const Field& field, int64_t entry) {
  if (field.kind == FieldKind::kAmount)
    return entry < 0 && field.neutral == 0 && field.family != kScalesFamily
               ? kNegative
               : "";
  if (field.neutral != 0) return "";
  const double size = std::abs(DecodeReal(entry));
  if (size < 1) return "fractional ";
  return size > 0x1p15 ? "large " : "";
}

}  // namespace

std::vector<Trait> TraitsOf(const Graph& graph, NodeId id) {
  const Node& node = graph[id];
  std::vector<Trait> traits;
  for (int f = 0; f < std::ssize(node.attributes); ++f) {
    const Field& field = node.op->fields[f];
    for (int d = 0;
         HasNeutralValue(field) && d < std::ssize(node.attributes[f]); ++d) {
      const int64_t entry = node.attributes[f][d];
      if (entry == NeutralEntry(field)) continue;
      Trait trait = {.field = f};
      if (field.kind == FieldKind::kChoice) {
        trait.key = trait.text =
            absl::StrCat(field.name, "=", field.choices[entry]);
      } else {
        const bool on_unit_axis =
            field.per_axis && graph[node.operands[0]].shape.dims[d] == 1;
        trait.key = TraitKey(field, entry);
        trait.text = absl::StrCat(
            Qualifier(field, entry), field.name,
            field.neutral == 0 ? ""
                               : absl::StrCat(" other than ", field.neutral),
            on_unit_axis ? " on a size-1 dimension" : "");
      }
      if (absl::c_none_of(traits, [&](const Trait& known) {
            return known.text == trait.text;
          }))
        traits.push_back(std::move(trait));
    }
  }
  if (HasShuffledAxes(node))
    traits.push_back({0, "dimensions out of order", "dimensions out of order"});
  return traits;
}

bool IsNegativeTrait(const std::string& key) {
  return absl::StartsWith(key, kNegative);
}

uint64_t TraitMask(const Node& node) {
  uint64_t mask = HasShuffledAxes(node) ? 1 : 0;
  for (size_t f = 0; f < node.attributes.size(); ++f) {
    const Field& field = node.op->fields[f];
    if (!HasNeutralValue(field)) continue;
    for (int64_t entry : node.attributes[f]) {
      if (entry != NeutralEntry(field))
        mask |= uint64_t{entry < 0 ? 2U : 1U} << (2 * f);
    }
  }
  return mask;
}

std::string TraitKey(const Field& field, int64_t entry) {
  return absl::StrCat(Qualifier(field, entry),
                      field.family.empty() ? field.name : field.family);
}

}  // namespace misfold
