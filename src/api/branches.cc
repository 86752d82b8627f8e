#include "api/branches.h"

#include <set>

#include "api/sizes.h"

namespace misfold {
namespace {

// The place of a branch, and its condition.
using BranchSide = std::pair<std::string, bool>;

class BranchSearch {
 public:
  BranchSearch(const UnboundCase& unbound, std::vector<Binding>& bindings)
      : unbound_(unbound), bindings_(bindings) {}

  std::vector<std::string> Search() && {
    for (size_t i = 0; i < bindings_.size(); ++i) NoteBranchesOf(i);
    // A new side may lead to further branches, so this list grows.
    for (size_t i = 0; i < found_.size(); ++i) {
      const auto [branch, binding] = found_[i];
      const BranchSide other = {branch.place, !branch.condition};
      if (!IsSettled(other)) Reach(other, branch.inputs, bindings_[binding]);
    }
    std::set<std::string> missed;
    for (const auto& [branch, binding] : found_) {
      if (!IsSettled({branch.place, !branch.condition}))
        missed.insert(absl::StrCat("the ", branch.condition ? "else" : "then",
                                   " branch of ", branch.place));
    }
    return {missed.begin(), missed.end()};
  }

 private:
  bool IsSettled(const BranchSide& side) const {
    return taken_.contains(side) || invalid_.contains(side);
  }

  void NoteBranchesOf(size_t binding) {
    for (TakenBranch& branch : unbound_.TakenBranches(bindings_[binding])) {
      if (taken_.emplace(branch.place, branch.condition).second)
        found_.emplace_back(std::move(branch), binding);
    }
  }

  // Conditions compare with zero or with a constant of the model.
  std::vector<double> NumbersToTry() const {
    std::vector<double> numbers = {1, 0, -1, 2, 1000, -1000, 0.25, -0.25, 1e6};
    constexpr size_t kMostNumbers = 64;
    const std::vector<int64_t>& notable = unbound_.model().notable_sizes;
    for (auto size = notable.rbegin();
         size != notable.rend() && numbers.size() < kMostNumbers; ++size)
      numbers.push_back(static_cast<double>(*size));
    return numbers;
  }

  // Each number in each input, in all of them, and in one against the others.
  std::vector<Levels> LevelsToTry(const std::vector<std::string>& inputs,
                                  const Levels& start) const {
    std::vector<Levels> all;
    for (double number : NumbersToTry()) {
      Levels together = start;
      for (const std::string& input : inputs) {
        together[input] = number;
        all.emplace_back(start)[input] = number;
      }
      if (inputs.size() == 1) continue;
      all.push_back(together);
      for (const std::string& input : inputs)
        all.emplace_back(together)[input] = number + 1;
    }
    return all;
  }

  void Reach(const BranchSide& side, const std::vector<std::string>& inputs,
             Binding binding) {
    for (Levels& levels : LevelsToTry(inputs, binding.levels)) {
      if (--reads_left_ < 0) return;
      binding.levels = std::move(levels);
      if (absl::c_none_of(
              unbound_.TakenBranches(binding), [&](const TakenBranch& branch) {
                return BranchSide(branch.place, branch.condition) == side;
              }))
        continue;
      // The other side may need other sizes.
      const absl::StatusOr<std::vector<Binding>> more =
          ChooseBindings(unbound_, binding.levels);
      if (absl::IsInvalidArgument(more.status())) invalid_.insert(side);
      for (const Binding& chosen : more.value_or(std::vector<Binding>())) {
        bindings_.push_back(chosen);
        NoteBranchesOf(bindings_.size() - 1);
      }
      // Without open sizes, another value is cheap to try and may be valid.
      if (taken_.contains(side) || !unbound_.OpenDimensions().empty()) return;
    }
  }

  const UnboundCase& unbound_;
  std::vector<Binding>& bindings_;
  std::set<BranchSide> taken_;
  std::set<BranchSide> invalid_;
  // Each side that is taken, with the first binding that takes it.
  std::vector<std::pair<TakenBranch, size_t>> found_;
  // Each try reads the whole model.
  int64_t reads_left_ = std::clamp<int64_t>(
      (int64_t{1} << 30) / std::max<int64_t>(unbound_.model().weight_count, 1),
      16, 2000);
};

}  // namespace

std::vector<std::string> AddOtherBranches(const UnboundCase& unbound,
                                          std::vector<Binding>& bindings) {
  if (unbound.is_settled()) return {};
  return BranchSearch(unbound, bindings).Search();
}

}  // namespace misfold
