#include "gen/near_misses.h"

#include "absl/strings/str_join.h"
#include "dialects/list.h"
#include "gen/leaf_changes.h"
#include "gen/open_inputs.h"
#include "ir/edit.h"
#include "ir/resize.h"
#include "ops/kit/schema.h"
#include "ops/open_sizes.h"
#include "value/index.h"

namespace misfold {
namespace {

std::vector<Ints> OtherAxisLists(const Ints& axes, int rank, bool is_single) {
  std::vector<Ints> lists;
  for (size_t i = 0; i < axes.size(); ++i) {
    for (int d = 0; d < rank; ++d) {
      // An axis that the list has already changes places with this one.
      const auto place =
          static_cast<size_t>(absl::c_find(axes, d) - axes.begin());
      if (place <= i) continue;
      Ints& list = lists.emplace_back(axes);
      if (place < axes.size()) list[place] = axes[i];
      list[i] = d;
    }
    if (!is_single) {
      Ints& fewer = lists.emplace_back(axes);
      fewer.erase(fewer.begin() + i);
    }
  }
  for (int64_t d : is_single ? Ints() : OtherAxes(rank, axes))
    absl::c_sort(lists.emplace_back(Concat(axes, {d})));
  return lists;
}

std::vector<Ints> OtherValues(const Graph& graph, const Node& node, int f) {
  const Field& field = node.op->fields[f];
  const Ints& values = node.attributes[f];
  if (field.kind == FieldKind::kAxes) {
    const Node& owner =
        field.axes_of == kResult || field.axes_of >= std::ssize(node.operands)
            ? node
            : graph[node.operands[field.axes_of]];
    return OtherAxisLists(values,
                          static_cast<int>(LeadingDims(owner.shape).size()),
                          !DefaultAttributes(*node.op)[f].empty());
  }
  std::vector<Ints> lists;
  for (size_t i = 0; i < values.size() && field.kind != FieldKind::kLabel;
       ++i) {
    const int64_t old = values[i];
    Ints entries = {field.neutral};
    if (old > INT64_MIN && old < INT64_MAX)
      entries.insert(entries.end(), {old - 1, old + 1, -old});
    if (field.kind == FieldKind::kChoice)
      entries = Sequence(std::ssize(field.choices));
    if (field.kind == FieldKind::kReal) {
      const double real = DecodeReal(old);
      entries = {EncodeReal(1), EncodeReal(real * 2), EncodeReal(real / 2),
                 EncodeReal(-real), EncodeReal(0)};
    }
    for (int64_t entry : entries) {
      Ints list = values;
      list[i] = entry;
      if (entry != old && !absl::c_linear_search(lists, list))
        lists.push_back(std::move(list));
    }
  }
  // The sizes of two axes change places.
  for (size_t i = 1; i < values.size() && field.kind == FieldKind::kSize; ++i) {
    Ints list = values;
    std::swap(list[i - 1], list[i]);
    if (list != values) lists.push_back(std::move(list));
  }
  return lists;
}

std::string FieldText(const Field& field, const Ints& values) {
  return absl::StrCat(
      field.name, "=",
      absl::StrJoin(values, ",", [&](std::string* out, int64_t entry) {
        if (field.kind == FieldKind::kChoice) {
          absl::StrAppend(out, field.choices[entry]);
        } else if (field.kind == FieldKind::kReal) {
          absl::StrAppend(out, DecodeReal(entry));
        } else {
          absl::StrAppend(out, entry);
        }
      }));
}

// Its operand 0 has gained a first axis, and had `old_rank` before.
void FollowNewAxis(Node& node, int old_rank, int64_t size) {
  if (node.op->declares_dims) node.shape.dims = Concat({size}, node.shape.dims);
  for (size_t f = 0; f < node.attributes.size(); ++f) {
    const Field& field = node.op->fields[f];
    Ints& values = node.attributes[f];
    const bool has_every_axis = old_rank > 0 && std::ssize(values) == old_rank;
    if (field.kind == FieldKind::kAxes) {
      for (int64_t& axis : values) ++axis;
      if (has_every_axis) values = Concat({0}, values);
    } else if (field.per_axis && has_every_axis) {
      values = Concat({field.kind == FieldKind::kSize ? size : field.neutral},
                      values);
    }
  }
}

bool HaveSameFields(const Op& op, const Op& other) {
  return absl::c_equal(
      other.fields, op.fields,
      [](const Field& a, const Field& b) { return a.name == b.name; });
}

// Whether `op` has each field of `other`, or that field has a neutral choice.
bool LacksOnlyChoices(const Op& op, const Op& other) {
  return absl::c_all_of(other.fields, [&](const Field& field) {
    return field.kind == FieldKind::kChoice || FieldNamed(op, field.name) >= 0;
  });
}

// Puts a batch axis before the matrices among the inputs. A change of one
// input's shape cannot do that where an attribute lists every axis.
bool AddBatchAxis(Graph& graph) {
  constexpr int64_t kBatch = 2;
  std::vector<bool> has_grown(graph.size());
  std::vector<int> old_ranks;
  for (NodeId id = 0; id < graph.size(); ++id) {
    Node& node = graph[id];
    old_ranks.push_back(node.shape.rank());
    if (node.op->role == Role::kParameter && node.shape.rank() == 2) {
      // Named sizes are tied to the input's present axes.
      if (IsOpenInput(node)) return false;
      node.shape.dims = Concat({kBatch}, node.shape.dims);
      has_grown[id] = true;
    } else if (absl::c_any_of(node.operands, [&](NodeId operand) {
                 return has_grown[operand];
               })) {
      if (has_grown[node.operands[0]])
        FollowNewAxis(node, old_ranks[node.operands[0]], kBatch);
      has_grown[id] = true;
    }
  }
  return absl::c_linear_search(has_grown, true) && Mend(graph);
}

// Makes each swap of the last two of three axes a rotation of all three.
bool RotateSwaps(Graph& graph, bool alternates) {
  int count = 0;
  for (Node& node : graph.nodes) {
    for (size_t f = 0; f < node.attributes.size(); ++f) {
      if (node.op->fields[f].kind == FieldKind::kAxes &&
          node.attributes[f] == Ints{0, 2, 1})
        node.attributes[f] =
            ++count % 2 == 0 && alternates ? Ints{2, 0, 1} : Ints{1, 2, 0};
    }
  }
  return count > (alternates ? 1 : 0) && Mend(graph);
}

class ChangeList {
 public:
  explicit ChangeList(const Graph& graph)
      : graph_(graph), dialect_(DialectOf(graph)) {}

  std::vector<Change> Make() && {
    ForEachOperation(&ChangeList::AddSwaps);
    ForEachOperation(&ChangeList::AddAttributes);
    ForEachOperand(AddShapeChanges);
    ForEachOperation(&ChangeList::AddUsers);
    ForEachOperand([](const Graph& graph, NodeId user, int position,
                      std::vector<Change>& changes) {
      AddValueChanges(graph, user, position, changes);
      AddSourceChanges(graph, user, position, changes);
    });
    ForEachOperation(&ChangeList::AddOtherOps);
    ForEachOperation(&ChangeList::AddOtherBinaryOps);
    ForEachOperation(&ChangeList::AddOtherOperands);
    if (dialect_.search.add_changes != nullptr)
      dialect_.search.add_changes(graph_, changes_);
    AddTypes();
    AddSizes();
    AddOpenInputChanges(graph_, changes_);
    AddVersions();
    AddRanks();
    return std::move(changes_);
  }

 private:
  void ForEachOperation(void (ChangeList::*add)(NodeId)) {
    for (NodeId id = 0; id < graph_.size(); ++id) {
      if (IsOperation(graph_, id)) (this->*add)(id);
    }
  }

  void ForEachOperand(decltype(AddValueChanges) add) {
    for (NodeId id = 0; id < graph_.size(); ++id) {
      for (int k = 0;
           IsOperation(graph_, id) && k < std::ssize(graph_[id].operands); ++k)
        add(graph_, id, k, changes_);
    }
  }

  absl::string_view NameOf(NodeId id) const { return graph_[id].op->name; }

  void Add(NodeId id, ChangeKind kind, absl::string_view part, std::string text,
           std::function<bool(Graph&)> edit) {
    changes_.push_back({{std::string(NameOf(id)), std::string(part), kind},
                        std::move(text),
                        std::move(edit)});
  }

  void AddSwaps(NodeId id) {
    const size_t count = graph_[id].operands.size();
    for (size_t k = 1; k < count; ++k) {
      Add(id, ChangeKind::kOperand, "operand order",
          count == 2
              ? absl::StrCat("the operands of ", NameOf(id), " are swapped")
              : absl::StrCat("operands ", k - 1, " and ", k, " of ", NameOf(id),
                             " are swapped"),
          [=](Graph& edited) {
            std::swap(edited[id].operands[k - 1], edited[id].operands[k]);
            return Mend(edited);
          });
    }
  }

  void AddAttributes(NodeId id) {
    const Node& node = graph_[id];
    const auto is_alike = [op = node.op](const Node& other) {
      return other.op == op;
    };
    const bool is_first_of_several =
        absl::c_count_if(graph_.nodes, is_alike) > 1 &&
        &*absl::c_find_if(graph_.nodes, is_alike) == &node;
    for (int f = 0; f < std::ssize(node.attributes); ++f) {
      const Field& field = node.op->fields[f];
      for (const Ints& values : OtherValues(graph_, node, f)) {
        const std::string has =
            absl::StrCat(NameOf(id), " has ", FieldText(field, values));
        Add(id, ChangeKind::kOther, field.name, has, [=](Graph& edited) {
          edited[id].attributes[f] = values;
          return Mend(edited);
        });
        if (!is_first_of_several || (field.kind != FieldKind::kChoice &&
                                     field.kind != FieldKind::kAxes))
          continue;
        Add(id, ChangeKind::kOther, field.name, "every " + has,
            [=](Graph& edited) {
              for (Node& other : edited.nodes) {
                if (is_alike(other)) other.attributes[f] = values;
              }
              return Mend(edited);
            });
      }
    }
  }

  void AddUsers(NodeId id) {
    if (graph_[id].shape.is_tuple()) return;
    const OpTable& ops = dialect_.ops();
    const NodeIds outputs = Outputs(graph_);
    if (absl::c_linear_search(outputs, id)) {
      NodeIds fewer;
      absl::c_remove_copy(outputs, std::back_inserter(fewer), id);
      if (fewer.empty()) return;
      return Add(id, ChangeKind::kUsers, "users",
                 absl::StrCat("the result of ", NameOf(id), " is no output"),
                 [=, &ops](Graph& edited) {
                   SetOutputs(ops, edited, fewer);
                   return true;
                 });
    }
    for (absl::string_view user :
         {absl::string_view(), dialect_.search.placeholder}) {
      Add(id, ChangeKind::kUsers, "users",
          absl::StrCat(
              "the result of ", NameOf(id),
              user.empty() ? " is also an output" : " has a second user"),
          [=, &ops](Graph& edited) {
            NodeIds more = outputs;
            more.push_back(
                user.empty() ? id : edited.Append(PlainUser(edited, user, id)));
            SetOutputs(ops, edited, more);
            return Mend(edited);
          });
      if (dialect_.search.placeholder.empty()) break;
    }
  }

  // The commonest few that take the same operands, and whose attributes `fit`.
  std::vector<const Op*> Siblings(const Op& op,
                                  bool (*fit)(const Op&, const Op&)) const {
    constexpr size_t kMostSiblings = 5;
    std::vector<const Op*> siblings;
    for (const Op& other : dialect_.ops().ops()) {
      if (&other != &op && other.weight > 0 && dialect_.Has(other) &&
          other.min_operands == op.min_operands && other.bodies == op.bodies &&
          other.declares_dims == op.declares_dims && fit(op, other))
        siblings.push_back(&other);
    }
    absl::c_stable_sort(siblings, [](const Op* a, const Op* b) {
      return a->weight > b->weight;
    });
    siblings.resize(std::min(siblings.size(), kMostSiblings));
    return siblings;
  }

  // A rule for one binary op is often written for all of them, with no thought
  // of direction. That takes two changes, which only a tiny graph can afford.
  void AddOtherBinaryOps(NodeId id) {
    if (OperationCount(graph_) > 2 || graph_[id].operands.size() != 2) return;
    // AddOtherOps has these in their own direction.
    const std::vector<const Op*> alike =
        Siblings(*graph_[id].op, HaveSameFields);
    for (const Op* other : Siblings(*graph_[id].op, LacksOnlyChoices)) {
      for (const bool swaps : {false, true}) {
        if (!swaps && absl::c_linear_search(alike, other)) continue;
        const std::string name =
            absl::StrCat(swaps ? "a reversed " : "", other->name);
        Add(id, ChangeKind::kOther, name,
            absl::StrCat(name, " stands in place of ", NameOf(id)),
            [=](Graph& edited) {
              Node& node = edited[id];
              Attributes kept;
              for (const Field& field : other->fields) {
                const int f = FieldNamed(*node.op, field.name);
                kept.push_back(f < 0 ? Ints{0} : node.attributes[f]);
              }
              node.op = other;
              node.attributes = std::move(kept);
              if (swaps) absl::c_reverse(node.operands);
              return Mend(edited);
            });
      }
    }
  }

  void AddOtherOps(NodeId id) {
    const Node& node = graph_[id];
    for (const Op* other : Siblings(*node.op, HaveSameFields)) {
      Add(id, ChangeKind::kOther, "op",
          absl::StrCat(other->name, " stands in place of ", NameOf(id)),
          [=](Graph& edited) {
            edited[id].op = other;
            return Mend(edited);
          });
    }
    for (size_t k = 0; k < std::min<size_t>(node.operands.size(), 2); ++k) {
      if (graph_[node.operands[k]].operands.empty() && k > 0) continue;
      Add(id, ChangeKind::kOther, "op",
          absl::StrCat(NameOf(id), " is left out"), [=](Graph& edited) {
            ReplaceUses(edited, id, edited[id].operands[k]);
            RemoveDeadNodes(edited);
            return Mend(edited);
          });
    }
    if (std::ssize(node.operands) > node.op->min_operands) {
      Add(id, ChangeKind::kOperand, "operand count",
          absl::StrCat(NameOf(id), " lacks its last operand"),
          [=](Graph& edited) {
            edited[id].operands.pop_back();
            return Mend(edited);
          });
    }
  }

  // A matcher may not check that two uses are of one value.
  void AddOtherOperands(NodeId id) {
    constexpr int kMostOthers = 2;
    const Node& node = graph_[id];
    for (size_t k = 0; k < node.operands.size(); ++k) {
      const Shape& shape = graph_[node.operands[k]].shape;
      int found = 0;
      for (NodeId other = id - 1; other >= 0 && found < kMostOthers; --other) {
        if (other == node.operands[k] || graph_[other].shape != shape) continue;
        ++found;
        Add(id, ChangeKind::kOperand, "wiring",
            absl::StrCat("operand ", k, " of ", NameOf(id), " comes from ",
                         NameOf(other)),
            [=](Graph& edited) {
              edited[id].operands[k] = other;
              return true;
            });
      }
    }
  }

  void AddTypes() {
    TypeSet present = 0;
    for (const Node& node : graph_.nodes) present |= Only(node.shape.type);
    for (DType from : kElementTypes) {
      for (DType to : kElementTypes) {
        const bool is_near =
            IsFloat(from) ? IsFloat(to) || to == DType::kS32
                          : IsInteger(from) && IsInteger(to) &&
                                (ByteWidth(from) == ByteWidth(to) ||
                                 (IsSigned(from) == IsSigned(to) &&
                                  (ByteWidth(from) == 2 * ByteWidth(to) ||
                                   ByteWidth(to) == 2 * ByteWidth(from))));
        if (from == to || !is_near || !Contains(present, from) ||
            !Contains(dialect_.search.types, to))
          continue;
        changes_.push_back(
            {{"type"},
             absl::StrCat("it has ", TypeName(to), " in place of ",
                          TypeName(from)),
             [=](Graph& edited) { return ChangeType(edited, from, to); }});
      }
    }
  }

  void AddSizes() {
    const auto original = std::make_shared<const Graph>(graph_);
    for (NodeId id : Parameters(graph_)) {
      for (int d = 0; d < graph_[id].shape.rank(); ++d) {
        const int64_t old = graph_[id].shape.dims[d];
        const std::string axis =
            absl::StrCat("axis ", d, " of input ", graph_[id].attribute(0));
        for (int64_t size : {int64_t{1}, old + 1, int64_t{-1}}) {
          changes_.push_back(
              {{"size"},
               size < 0 ? axis + " is left out"
                        : absl::StrCat(axis, " has size ", size),
               [=](Graph& edited) {
                 const AxisLinks axes(*original);
                 const int group = axes.GroupOf(id, d);
                 return size < 0
                            ? DropAxes(edited, axes, group)
                            : ResizeAxes(edited, axes, group, [&](int64_t now) {
                                return now == old ? size : now;
                              });
               }});
        }
      }
    }
    changes_.push_back(EqualSizes());
  }

  void AddVersions() {
    const SearchProfile& profile = dialect_.search;
    for (int version = profile.first_version;
         version > 0 && version <= profile.last_version; version += 4) {
      changes_.push_back({{"version"},
                          absl::StrCat("its version is ", version),
                          [=](Graph& edited) {
                            edited.original = nullptr;
                            return std::exchange(edited.opset, version) !=
                                   version;
                          }});
    }
  }

  // Much that holds for matrices, such as that a transpose undoes itself, fails
  // from rank 3 on.
  void AddRanks() {
    if (absl::c_any_of(graph_.nodes,
                       [](const Node& node) { return node.shape.rank() > 2; }))
      return;
    changes_.push_back({{"size"}, "it has a batch axis", AddBatchAxis});
    for (bool alternates : {false, true}) {
      changes_.push_back({{"size"},
                          absl::StrCat("it has three axes, which are rotated",
                                       alternates ? " to and fro" : ""),
                          [=](Graph& edited) {
                            return AddBatchAxis(edited) &&
                                   RotateSwaps(edited, alternates);
                          }});
    }
  }

  const Graph& graph_;
  const Dialect& dialect_;
  std::vector<Change> changes_;
};

}  // namespace

std::vector<Change> SingleChanges(const Graph& graph) {
  return ChangeList(graph).Make();
}

Change EqualSizes() {
  return {{"size"}, "its axes have one size", [](Graph& edited) {
            const Graph original = edited;
            for (int64_t common : {3, 4, 2}) {
              edited = original;
              if (ResizeAll(edited, [&](int64_t size) {
                    return size > 1 ? common : size;
                  }))
                return true;
            }
            return false;
          }};
}

std::optional<Graph> Changed(const Graph& graph, const Change& change) {
  Graph edited = graph;
  if (!change.edit(edited)) return std::nullopt;
  RemoveDeadNodes(edited, /*drop_parameters=*/true);
  if (OperationCount(edited) == 0 ||
      (edited.opset == graph.opset &&
       Fingerprint(edited) == Fingerprint(graph)))
    return std::nullopt;
  ForgetNames(edited);
  return edited;
}

}  // namespace misfold
