#include "api/parts.h"

#include "absl/strings/str_join.h"

namespace misfold {
namespace {

// Higher for a verdict that says more about the whole case.
int WeightOfPart(const Verdict& verdict) {
  if (Fails(verdict.kind, /*strict=*/false)) return 3;
  if (!verdict.skipped.empty()) return 2;
  return verdict.kind != Kind::kNone ? 1 : 0;
}

std::string FirstFew(absl::Span<const std::string> names) {
  constexpr size_t kMostNamed = 8;
  std::string text = absl::StrJoin(names.subspan(0, kMostNamed), ", ");
  if (names.size() > kMostNamed)
    absl::StrAppend(&text, " and ", names.size() - kMostNamed, " more");
  return text;
}

}  // namespace

absl::Status PartVerdicts::Add(const std::string& part,
                               absl::StatusOr<JudgedCase> judged) {
  if (absl::IsUnavailable(judged.status()) ||
      absl::IsCancelled(judged.status()))
    return judged.status();
  if (!judged.ok()) {
    first_error_.Update(judged.status());
    judged = Unjudged(judged.status());
  } else {
    has_verdict_ = true;
  }
  const Verdict& verdict = judged->sized.outcome.verdict;
  const int weight = WeightOfPart(verdict);
  (weight == 3   ? failing_
   : weight == 2 ? unjudged_
                 : agreeing_)
      .push_back(part);
  if (shown_) {
    judged->result.proof.Add(shown_->result.proof);
    shown_->result.proof = judged->result.proof;
  }
  if (!shown_ || weight > WeightOfPart(shown_->sized.outcome.verdict)) {
    shown_ = *std::move(judged);
  } else if (weight == 0 && shown_->sized.outcome.verdict.kind == Kind::kNone) {
    Verdict& shown = shown_->sized.outcome.verdict;
    shown.tally += verdict.tally;
    shown.basis = std::max(shown.basis, verdict.basis);
  }
  return absl::OkStatus();
}

absl::StatusOr<JudgedCase> PartVerdicts::Finish(absl::string_view noun) && {
  if (!has_verdict_) return first_error_;
  std::vector<std::string> notes;
  if (!failing_.empty())
    notes.push_back(
        absl::StrCat("The first wrong ", noun, " is ", failing_[0], "."));
  const auto list = [&](const char* label,
                        absl::Span<const std::string> names) {
    if (!names.empty()) notes.push_back(absl::StrCat(label, FirstFew(names)));
  };
  if (!failing_.empty())
    list("Also wrong: ", absl::MakeConstSpan(failing_).subspan(1));
  list("Not judged: ", unjudged_);
  list("Agrees: ", agreeing_);
  shown_->notes.insert(shown_->notes.begin(), notes.begin(), notes.end());
  return *std::move(shown_);
}

}  // namespace misfold
