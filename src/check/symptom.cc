#include "check/symptom.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace misfold {

Symptom Symptom::Of(const Verdict& verdict) {
  const Place& place = verdict.place;
  CanonicalPass pass = place.canonical.value_or(CanonicalPass{place.pass});
  // The pass is all that tells pinned sizes apart, so rules share no name.
  if (verdict.cause == Cause::kPinnedSize && !pass.spans_stages)
    pass.name = place.pass;
  // The protocol keeps the cause of a wrapped error out of ids.
  const absl::string_view message =
      absl::string_view(verdict.message)
          .substr(0, verdict.message.find("\nCaused by "));
  // What a verifier says of a malformed graph depends on the graph.
  const bool is_incidental =
      verdict.cause != Cause::kInMessage ||
      verdict.kind > Kind::kInvalidOutput ||
      (verdict.kind == Kind::kInvalidOutput && !HasSourceLine(message));
  return {verdict.kind,  place.stage,
          pass.name,     is_incidental ? "" : Gist(message),
          verdict.cause, pass.spans_stages};
}

bool SameAcrossVersions(const Symptom& a, const Symptom& b) {
  return a.kind == b.kind && a.stage == b.stage && a.pass == b.pass &&
         a.cause == b.cause && WithoutDigits(a.gist) == WithoutDigits(b.gist);
}

std::string WithoutDigits(std::string text) {
  std::erase_if(text, absl::ascii_isdigit);
  return text;
}

bool IsSlowToRepeat(const Verdict& verdict) {
  return verdict.cause == Cause::kOutOfTime ||
         verdict.cause == Cause::kOutOfMemory;
}

bool HasSourceLine(absl::string_view text) {
  return absl::StrContains(text, ".cc:") || absl::StrContains(text, ".h:");
}

std::string Gist(absl::string_view message) {
  constexpr size_t kWords = 14;
  std::vector<absl::string_view> words;
  for (absl::string_view word :
       absl::StrSplit(message.substr(0, message.find('\n')),
                      absl::ByAnyChar(" (),"), absl::SkipEmpty())) {
    // What follows a shape, an instruction or a shape rule's complaint is about
    // one graph.
    if (words.size() == kWords || word == "INVALID_ARGUMENT:" ||
        absl::StrContains("%\"'", word[0]) ||
        (absl::StrContains(word, '[') && absl::StrContains("sufbp", word[0])))
      break;
    if (HasSourceLine(word)) {
      words.push_back(word.substr(word.rfind('/') + 1));
    } else if (absl::c_none_of(word, absl::ascii_isdigit)) {
      words.push_back(word);
    }
  }
  return absl::StrJoin(words, " ");
}

}  // namespace misfold
