// Moves that change a graph's ranks, sizes, attributes, types and constants.

#include <functional>

#include "ir/edit.h"
#include "ir/resize.h"
#include "ir/traits.h"
#include "reduce/moves.h"
#include "value/index.h"

namespace misfold {
namespace {

// One change to a number, which leaves the graph to be mended.
using Tweak = std::function<void(Graph&)>;

Ints PlainerEntries(const Field& field, int64_t entry) {
  switch (field.kind) {
    case FieldKind::kAmount: {
      const int64_t step = entry > field.neutral ? 1 : -1;
      return entry == field.neutral
                 ? Ints{}
                 : Ints{field.neutral, field.neutral + 1, field.neutral + step,
                        (entry + field.neutral) / 2, entry - step};
    }
    case FieldKind::kSize:
      return {1, entry / 2, entry - 1};
    case FieldKind::kChoice:
      return Sequence(entry);
    case FieldKind::kReal:
      return {NeutralEntry(field),
              EncodeReal(1),
              EncodeReal(2),
              EncodeReal(0.5),
              EncodeReal(0x1p16),
              EncodeReal(0x1p-20),
              EncodeReal(std::abs(DecodeReal(entry)))};
    default:
      return {};
  }
}

std::vector<Tweak> AttributeTweaks(const Graph& graph) {
  std::vector<Tweak> tweaks;
  for (NodeId id = 0; id < graph.size(); ++id) {
    for (size_t f = 0; f < graph[id].attributes.size(); ++f) {
      const Ints& values = graph[id].attributes[f];
      for (size_t k = 0; k < values.size(); ++k) {
        Ints tried = {values[k]};
        for (int64_t entry :
             PlainerEntries(graph[id].op->fields[f], values[k])) {
          if (Has(tried, entry)) continue;
          tried.push_back(entry);
          tweaks.emplace_back(
              [=](Graph& edited) { edited[id].attributes[f][k] = entry; });
        }
      }
    }
  }
  return tweaks;
}

// Each changes one size of one parameter, constant or other declared shape.
std::vector<Tweak> SizeTweaks(const Graph& graph, int64_t change) {
  std::vector<Tweak> tweaks;
  for (NodeId id = 0; id < graph.size(); ++id) {
    for (int d = 0; graph[id].op->declares_dims && d < graph[id].shape.rank();
         ++d) {
      if (graph[id].shape.dims[d] + change >= 1)
        tweaks.emplace_back(
            [=](Graph& edited) { edited[id].shape.dims[d] += change; });
    }
  }
  return tweaks;
}

bool OfferEach(const Graph& graph, Offer offer,
               const std::vector<Tweak>& tweaks) {
  return absl::c_any_of(tweaks, [&](const Tweak& tweak) {
    return OfferEdited(graph, offer, [&](Graph& edited) {
      tweak(edited);
      return Mend(edited);
    });
  });
}

// Makes every amount along a group of axes neutral.
void NeutralizeAxes(Graph& graph, const AxisLinks& links, int group) {
  for (const AxisLinks::Dependent& dependent : links.dependents()) {
    if (dependent.field == AxisLinks::kOperandField ||
        links.GroupOf(dependent) != group)
      continue;
    const Field& field = graph[dependent.node].op->fields[dependent.field];
    if (field.kind == FieldKind::kAmount)
      graph[dependent.node].attributes[dependent.field][dependent.entry] =
          field.neutral;
  }
}

bool IsScale(const Field& field) { return field.family == kScalesFamily; }

// Gives a constant operand a node of its own, which holds `number`.
void SetConstantOperand(Graph& graph, NodeId id, size_t operand,
                        double number) {
  Node constant = graph[graph[id].operands[operand]];
  constant.literal =
      Tensor::Filled(constant.shape, Element::Of(constant.shape.type, number));
  graph[id].operands[operand] = graph.size();
  graph.nodes.push_back(std::move(constant));
  SortCanonically(graph);
}

// Whether two long axes differ by little, as a tensor and a slice of it do.
bool HasCloseLongAxes(const Graph& graph) {
  constexpr int64_t kLongAxis = 32, kLittle = 8;
  Ints sizes;
  for (const Node& node : graph.nodes) {
    absl::c_copy_if(node.shape.dims, std::back_inserter(sizes),
                    [](int64_t size) { return size > kLongAxis; });
  }
  absl::c_sort(sizes);
  return absl::c_adjacent_find(sizes, [](int64_t a, int64_t b) {
           return a != b && b - a <= kLittle;
         }) != sizes.end();
}

// Takes `step` off all long axes, and off the bounds that lie at their ends.
bool ShortenTogether(Graph& graph, int64_t step, int64_t longest) {
  const auto shorten = [&](int64_t size) {
    return size > step && size <= longest ? size - step : size;
  };
  for (Node& node : graph.nodes) {
    for (size_t f = 0; f < node.attributes.size(); ++f) {
      if (node.op->fields[f].kind == FieldKind::kAmount)
        absl::c_transform(node.attributes[f], node.attributes[f].begin(),
                          shorten);
    }
  }
  return ResizeAll(graph, shorten);
}

}  // namespace

bool DropRanks(const Graph& graph, Offer offer) {
  const AxisLinks links(graph);
  return absl::c_any_of(links.Groups(), [&](int group) {
    return OfferEdited(
               graph, offer,
               [&](Graph& edited) { return DropAxes(edited, links, group); }) ||
           OfferEdited(graph, offer, [&](Graph& edited) {
             NeutralizeAxes(edited, links, group);
             return ResizeAxes(edited, links, group,
                               [](int64_t /*size*/) { return 1; });
           });
  });
}

bool ShrinkDimensions(const Graph& graph, Offer offer) {
  using Resize = int64_t (*)(int64_t);
  const std::array<Resize, 5> resizes = {
      [](int64_t /*size*/) -> int64_t { return 1; },
      [](int64_t size) { return std::min<int64_t>(size, 2); },
      [](int64_t size) { return (size + 1) / 2; },
      [](int64_t size) { return size > 1 ? size - 1 : size; },
      [](int64_t size) { return size + (size == 0 ? 1 : 0); }};
  constexpr int64_t kShortAxis = 16;
  int64_t longest = 0;
  for (const Node& node : graph.nodes) {
    for (int64_t size : node.shape.dims) longest = std::max(longest, size);
  }
  // Alone, each could only shrink by as much as they differ.
  const bool has_close_axes = HasCloseLongAxes(graph);
  for (int64_t step = 1 << 15; has_close_axes && step >= 4; step /= 2) {
    if (step < longest && OfferEdited(graph, offer, [&](Graph& edited) {
          return ShortenTogether(edited, step, longest);
        }))
      return true;
  }
  const AxisLinks links(graph);
  for (int group : links.Groups()) {
    const auto offer_resized = [&](absl::FunctionRef<int64_t(int64_t)> resize) {
      return OfferEdited(graph, offer, [&](Graph& edited) {
        return ResizeAxes(edited, links, group, resize);
      });
    };
    if (absl::c_any_of(absl::MakeConstSpan(resizes).first(3), offer_resized))
      return true;
    // Whole vectors and tiles go first, which keeps what is left over of them.
    for (int64_t step = 1 << 15; step >= 4; step /= 2) {
      if (longest > kShortAxis && step < longest &&
          offer_resized([&](int64_t size) {
            return size > std::max(step, kShortAxis) ? size - step : size;
          }))
        return true;
    }
    if (absl::c_any_of(absl::MakeConstSpan(resizes).last(2), offer_resized))
      return true;
  }
  return OfferEach(graph, offer, SizeTweaks(graph, -1));
}

bool NeutralizeFields(const Graph& graph, Offer offer) {
  std::vector<Tweak> tweaks;
  for (NodeId id = 0; id < graph.size(); ++id) {
    for (size_t f = 0; f < graph[id].attributes.size(); ++f) {
      const Field& field = graph[id].op->fields[f];
      if (HasNeutralValue(field))
        tweaks.emplace_back([=, &field](Graph& edited) {
          absl::c_fill(edited[id].attributes[f], NeutralEntry(field));
        });
      if (field.kind == FieldKind::kAxes)
        tweaks.emplace_back(
            [=](Graph& edited) { absl::c_sort(edited[id].attributes[f]); });
    }
  }
  return OfferEach(graph, offer, tweaks);
}

bool ShrinkAttributes(const Graph& graph, Offer offer) {
  std::vector<Tweak> tweaks = AttributeTweaks(graph);
  for (NodeId id = 0; id < graph.size(); ++id) {
    // A list of axes that is an op's only field may also get shorter.
    if (graph[id].attributes.size() != 1 ||
        graph[id].op->fields[0].kind != FieldKind::kAxes)
      continue;
    for (size_t k = 0; graph[id].attributes[0].size() > 1 &&
                       k < graph[id].attributes[0].size();
         ++k) {
      tweaks.emplace_back([=](Graph& edited) {
        edited[id].attributes[0].erase(edited[id].attributes[0].begin() + k);
      });
    }
  }
  return OfferEach(graph, offer, tweaks);
}

// Numbers that cancel, or that must fit each other, shrink only together.
bool ShrinkTwoNumbers(const Graph& graph, Offer offer) {
  constexpr size_t kMostTweaks = 40;
  const std::vector<Tweak> attributes = AttributeTweaks(graph);
  std::vector<Tweak> partners = attributes;
  for (int64_t change : {-1, 1, 2})
    absl::c_move(SizeTweaks(graph, change), std::back_inserter(partners));
  if (attributes.size() > kMostTweaks || partners.size() > 3 * kMostTweaks)
    return false;
  const AxisLinks links(graph);
  for (size_t i = 0; i < attributes.size(); ++i) {
    Graph tweaked = graph;
    attributes[i](tweaked);
    if (OfferEach(
            tweaked, offer,
            {partners.begin() + static_cast<int64_t>(i) + 1, partners.end()}))
      return true;
    for (DType type : {DType::kS32, DType::kF32}) {
      if (OfferEdited(tweaked, offer, [&](Graph& edited) {
            return ChangeType(edited, graph[0].shape.type, type);
          }))
        return true;
    }
    for (int group : links.Groups()) {
      const auto shrink = [&](Graph& edited) {
        return ResizeAxes(edited, links, group, [](int64_t size) {
          return size > 1 ? size - 1 : size;
        });
      };
      if (OfferEdited(tweaked, offer, shrink)) return true;
    }
  }
  return false;
}

// Scales, zero points and the numbers that they apply to can stand in for each
// other, so no single one can be dropped. This starts again from neutral ones.
bool UseOtherScales(const Graph& graph, Offer offer) {
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    const std::vector<Field>& fields = node.op->fields;
    if (absl::c_none_of(fields, IsScale)) continue;
    std::vector<size_t> numbers;
    Graph neutral = graph;
    for (size_t f = 0; f < fields.size(); ++f) {
      if (!IsScale(fields[f]) && fields[f].kind != FieldKind::kReal) continue;
      numbers.push_back(f);
      absl::c_fill(neutral[id].attributes[f], NeutralEntry(fields[f]));
    }
    std::vector<Tweak> tweaks;
    for (const double number : {1.0, 0.0, 2.0, 0.5}) {
      for (size_t k = 0; k < node.operands.size(); ++k) {
        if (graph[node.operands[k]].op->role == Role::kConstant)
          tweaks.emplace_back([=](Graph& edited) {
            SetConstantOperand(edited, id, k, number);
          });
      }
      for (size_t f : numbers) {
        const int64_t entry = fields[f].kind == FieldKind::kReal
                                  ? EncodeReal(number)
                                  : static_cast<int64_t>(number);
        tweaks.emplace_back([=](Graph& edited) {
          absl::c_fill(edited[id].attributes[f], entry);
        });
      }
    }
    if (OfferEach(neutral, offer, tweaks)) return true;
  }
  return false;
}

bool UsePlainerTypes(const Graph& graph, Offer offer) {
  for (const auto* from = kElementTypes.end();
       from-- != kElementTypes.begin();) {
    if (absl::c_none_of(graph.nodes, [&](const Node& node) {
          return node.shape.type == *from;
        }))
      continue;
    for (const auto* to = kElementTypes.begin(); to != from; ++to) {
      if (OfferEdited(graph, offer, [&](Graph& edited) {
            return ChangeType(edited, *from, *to);
          }))
        return true;
    }
  }
  return false;
}

bool ShrinkConstants(const Graph& graph, Offer offer) {
  constexpr int64_t kMostElements = 16;
  std::vector<Tweak> tweaks;
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    if (node.op->role != Role::kConstant || node.shape.is_tuple()) continue;
    for (double number : {0.0, 1.0, -1.0, 2.0, 3.0, 0.5, 0x1p-20}) {
      const Element value = Element::Of(node.shape.type, number);
      tweaks.emplace_back([=](Graph& edited) {
        edited[id].literal = Tensor::Filled(edited[id].shape, value);
      });
      for (int64_t i = 0;
           node.literal.size() > 1 && node.literal.size() <= kMostElements &&
           i < node.literal.size();
           ++i) {
        tweaks.emplace_back([=](Graph& edited) {
          edited[id].literal = edited[id].literal.Clone();
          edited[id].literal[i] = value;
        });
      }
    }
  }
  return OfferEach(graph, offer, tweaks);
}

}  // namespace misfold
