#include "findings/identity.h"

#include "absl/strings/str_join.h"
#include "cases/migrations.h"
#include "dialects/list.h"
#include "ir/traits.h"
#include "targets/options.h"

namespace misfold {
namespace {

// All that an id is a hash of.
struct Identity {
  Symptom symptom;
  Pattern ops;
};

// A case often needs some arbitrary trait just to get past a simpler rewrite,
// so only the most specific ones are kept. If any amount is negative, only the
// negative ones count. If several ops merge into other ops, or into a malformed
// graph, no other trait counts either.
Pattern WithTellingTraits(Pattern pattern, Kind kind) {
  const bool any_negative = absl::c_any_of(pattern, [](const PatternOp& entry) {
    return absl::c_any_of(entry.traits, IsNegativeTrait);
  });
  const bool merges = pattern.size() > 1 &&
                      (pattern.back().vanishes || kind == Kind::kInvalidOutput);
  for (PatternOp& entry : pattern) {
    if (any_negative || merges)
      std::erase_if(entry.traits, std::not_fn(IsNegativeTrait));
  }
  return pattern;
}

PatternOp EntryOfRepair(const ChangeKey& repair) {
  switch (repair.kind) {
    // An operand that is not checked has many repairs.
    case ChangeKind::kOperand:
      return {repair.subject, {"operands"}};
    // A fusion that overlooks one other user mostly overlooks those of all ops.
    case ChangeKind::kUsers:
      return {"users"};
    default:
      return {repair.subject,
              {repair.part.empty() ? repair.subject
                                   : repair.subject + ": " + repair.part}};
  }
}

bool PassNamesRule(const PatternOp& entry) {
  const Op* op = Ops().Find(entry.op);
  const Dialect* dialect = op != nullptr ? FindDialect(op->dialect) : nullptr;
  return dialect != nullptr && dialect->search.pass_names_rule;
}

Identity ChooseIdentity(const Symptom& symptom, const Pattern& pattern) {
  Identity identity = {symptom};
  // A converter that folds constants runs the same kernel as execution does.
  if (symptom.pass_spans_stages || symptom.cause == Cause::kCrashAnywhere)
    identity.symptom.stage.clear();
  switch (GrainOf(symptom, pattern)) {
    case Grain::kPass:
      identity.ops = {{std::string(KindName(symptom.kind))}};
      break;
    case Grain::kRepair:
      identity.ops = {EntryOfRepair(*RepairOf(pattern))};
      break;
    case Grain::kLastOp:
      if (pattern.empty()) break;
      identity.ops = {{PassNamesRule(pattern.back()) && !symptom.pass.empty()
                           ? "error"
                           : pattern.back().op}};
      break;
    case Grain::kPattern:
      identity.ops = WithTellingTraits(pattern, symptom.kind);
  }
  // The passes on loops share one analysis of the counter, and crash in it.
  if (symptom.kind == Kind::kCrash && identity.ops.size() == 1 &&
      identity.ops[0].op == "while")
    identity.symptom.pass.clear();
  // One missing check gives an error, a wrong shape or a wrong value, depending
  // on the sizes, and in whichever stage the fusion runs.
  if (RepairOf(pattern) && !identity.symptom.pass.empty()) {
    identity.symptom.stage.clear();
    if (symptom.kind >= Kind::kInvalidOutput)
      identity.symptom.kind = Kind::kWrongValue;
  }
  return identity;
}

// Sums, so that the order of operands and of outputs does not count.
uint64_t HashOf(const Identity& identity) {
  const Symptom& symptom = identity.symptom;
  uint64_t total = StableHash(absl::StrCat(
      KindName(symptom.kind), "\n", symptom.stage, "\n", symptom.pass, "\n",
      WithoutDigits(symptom.gist), IdTextOf(symptom.cause)));
  std::vector<uint64_t> hashes;
  for (const PatternOp& entry : identity.ops) {
    uint64_t operands = 0;
    for (int operand : entry.operands) operands += hashes[operand];
    hashes.push_back(
        Mix(StableHash(entry.op + "\n" + absl::StrJoin(entry.traits, "\n")),
            operands));
    total += hashes.back();
  }
  return total;
}

}  // namespace

Grain GrainOf(const Symptom& symptom, const Pattern& pattern) {
  if ((symptom.kind == Kind::kHang && !symptom.pass.empty()) ||
      symptom.cause == Cause::kPinnedSize ||
      symptom.cause == Cause::kErrorInFunction)
    return Grain::kPass;
  if (RepairOf(pattern)) return Grain::kRepair;
  return symptom.kind == Kind::kContract || HasSourceLine(symptom.gist) ||
                 symptom.cause == Cause::kCrashAnywhere
             ? Grain::kLastOp
             : Grain::kPattern;
}

std::string DefectId(const Symptom& symptom, const Pattern& pattern,
                     const Options& options) {
  const Identity identity = ChooseIdentity(symptom, pattern);
  uint64_t hash = HashOf(identity);
  for (const std::string& fault : ListedIn(options, kFaultsOption))
    hash += StableHash(fault);
  constexpr size_t kNamedOps = 3;
  std::vector<std::string> names;
  for (const PatternOp& entry : identity.ops) names.push_back(entry.op);
  absl::c_sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  names.resize(std::min(names.size(), kNamedOps));
  names.push_back(
      absl::StrCat(absl::Hex(Scramble(hash) & 0xffffffff, absl::kZeroPad8)));
  return ReleasedId(absl::StrJoin(names, "_"));
}

}  // namespace misfold
