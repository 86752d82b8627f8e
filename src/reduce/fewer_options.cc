#include "reduce/fewer_options.h"

#include "absl/strings/str_join.h"
#include "ir/edit.h"
#include "reduce/moves.h"
#include "targets/options.h"

namespace misfold {
namespace {

bool TryOption(BestCase& best, const Graph& graph, const std::string& name,
               const std::string& value) {
  Options options = best.options();
  options[name] = value;
  return best.TryOnce(
      graph, WithoutDefaults(best.target().info(), std::move(options)));
}

bool TryEachAlone(BestCase& best, const Graph& graph, const std::string& name) {
  return absl::c_any_of(ListedIn(best.options(), name),
                        [&](const std::string& member) {
                          return TryOption(best, graph, name, member);
                        });
}

bool ShrinkList(BestCase& best, const Graph& graph, const std::string& name) {
  const std::vector<std::string> members = ListedIn(best.options(), name);
  if (members.size() < 2) return false;
  if (constexpr size_t kLongList = 16; members.size() > kLongList) {
    const auto middle = members.begin() + std::ssize(members) / 2;
    if (TryOption(best, graph, name,
                  absl::StrJoin(members.begin(), middle, ",")) ||
        TryOption(best, graph, name, absl::StrJoin(middle, members.end(), ",")))
      return true;
  }
  if (TryEachAlone(best, graph, name)) return true;
  for (size_t i = 0; i < members.size(); ++i) {
    std::vector<std::string> others = members;
    others.erase(others.begin() + static_cast<int64_t>(i));
    if (TryOption(best, graph, name, absl::StrJoin(others, ","))) return true;
  }
  return false;
}

}  // namespace

bool ShrinkOptions(BestCase& best) {
  if (best.options().empty()) return false;
  if (best.TryOnce(best.graph(), {})) return true;
  bool improved = false;
  for (const auto& [name, value] : Options(best.options())) {
    const OptionInfo* option = FindOption(best.target().info(), name);
    if (option == nullptr) continue;
    improved =
        TryOption(best, best.graph(), name, option->default_value) || improved;
    while (option->is_list && ShrinkList(best, best.graph(), name))
      improved = true;
  }
  return improved;
}

bool Isolate(BestCase& best) {
  for (const auto& [name, value] : Options(best.options())) {
    const OptionInfo* option = FindOption(best.target().info(), name);
    if (option == nullptr || !option->is_list || SplitList(value).size() < 2)
      continue;
    const auto offer = [&](Graph graph) {
      return TryEachAlone(best, Canonical(std::move(graph)), option->name);
    };
    const std::optional<Graph> before = best.BoundGraphBeforeFault();
    constexpr int kSmallGraph = 12;
    const auto with_other_leaves = [&](const Graph& graph) {
      const auto offer_and_vary = [&](const Graph& varied) {
        return offer(varied) || (graph.size() <= kSmallGraph / 2 &&
                                 ReplaceByLeaves(varied, offer));
      };
      return graph.size() <= kSmallGraph &&
             ReplaceByLeaves(Graph(graph), offer_and_vary);
    };
    if ((before && (offer(*before) || with_other_leaves(*before))) ||
        with_other_leaves(best.graph()))
      return true;
    // The last step may need two members, and still not those before it.
    if (before && ShrinkList(best, Canonical(*before), name)) return true;
  }
  return false;
}

bool TryWithOtherOptions(BestCase& best, const Graph& graph) {
  for (const OptionInfo& option : best.target().info().options) {
    for (const std::string& value : option.alternatives) {
      Options options = best.options();
      if (options.emplace(option.name, value).second &&
          best.TryOnce(graph, options))
        return true;
    }
  }
  return false;
}

bool ShrinkWithOtherOptions(BestCase& best) {
  const auto offer = [&](Graph graph) {
    SortCanonically(graph);
    // Add options only if that shrinks something that the id depends on.
    const Cost cost = CostOf(graph);
    if (!std::lexicographical_compare(
            cost.begin(), cost.begin() + kIdentityCostParts,
            best.cost().begin(), best.cost().begin() + kIdentityCostParts))
      return false;
    return TryWithOtherOptions(best, graph);
  };
  const Graph graph = best.graph();
  return KeepFewerOperations(graph, offer) || BypassNodes(graph, offer) ||
         NeutralizeFields(graph, offer);
}

}  // namespace misfold
