#include "report/agreement.h"

#include "absl/strings/str_join.h"
#include "report/text.h"

namespace misfold {
namespace {

std::string TallyText(const Tally& tally) {
  if (tally.compared + tally.undecided + tally.unspecified == 0)
    return "no rewrite to compare";
  std::string text = Plural(tally.compared, "element") + " compared";
  if (tally.undecided > 0)
    absl::StrAppend(&text, ", ", tally.undecided, " undecided");
  if (tally.unspecified > 0)
    absl::StrAppend(&text, ", ", tally.unspecified, " unspecified");
  return text;
}

// Empty for an output that was judged.
std::string WhyOutputWasNotJudged(const Tally& tally) {
  const std::string of_all = absl::StrCat(
      " of ",
      Plural(tally.compared + tally.undecided + tally.unspecified, "element"));
  if (tally.undecided > tally.compared)
    return absl::StrCat(
        "rounding allows so many values for ", tally.undecided, of_all,
        " that agreement says nothing.\n"
        "      Give other --inputs, use a wider float type, or make an earlier "
        "tensor the output.");
  if (tally.compared == 0 && tally.unspecified > 0)
    return absl::StrCat(
        "the specification gives no value for ", tally.unspecified, of_all,
        ".\n      Look for an integer division by zero, an index or conversion "
        "out of range, or a\n      reduction whose init is no identity, and "
        "change the graph or its --inputs.");
  return "";
}

}  // namespace

std::string AgreementText(const Finding& finding) {
  const Verdict& verdict = finding.verdict;
  const bool judged = verdict.skipped.empty();
  std::string text = absl::StrCat(
      judged ? "none" : "skipped", finding.target.empty() ? "" : "  ",
      finding.target, "  ",
      judged ? TallyText(verdict.tally) : verdict.skipped.text(), "\n");
  for (int k = 0; k < std::ssize(verdict.output_tallies); ++k) {
    const std::string why = WhyOutputWasNotJudged(verdict.output_tallies[k]);
    if (!why.empty())
      absl::StrAppend(&text, "    ", OutputName(finding.graph, k),
                      " was not judged: ", why, "\n");
  }
  if (judged && verdict.basis == Basis::kEstimate)
    absl::StrAppend(&text,
                    "    This is an estimate: the results agree within the "
                    "measured rounding noise.\n");
  if (!verdict.message.empty())
    absl::StrAppend(&text, "    ", verdict.message, "\n");
  if (!verdict.allowances.empty())
    absl::StrAppend(&text, "    It agrees only with the target's allowance ",
                    absl::StrJoin(verdict.allowances, " and "), ".\n");
  return text;
}

}  // namespace misfold
