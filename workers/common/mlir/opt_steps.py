"""Splits what a greedy MLIR pass did into steps, and names the fold or pattern of each.

MLIR cannot switch a fold off, and does not say which pattern matched. But no pass touches an op
of an unknown dialect. So ops are hidden under such a name, and shown again one at a time, in
order. What changes when one is shown is the work of its fold, or of a pattern that starts at it.
"""

import itertools
import re
from dataclasses import dataclass, replace
from functools import lru_cache

from opt_tool import Job, OptTool, Result, Tool, renumbered

HIDDEN = "hidden."
FOLDS_ONLY = "func.func(canonicalize{enable-patterns=none})"
# The work grows with the square of the number of ops, so a larger module is not split.
MOST_OPS = 48
CLASS_NAMES = {"tosa.argmax": "ArgMaxOp", "tosa.intdiv": "IntDivOp"}

# The start of an op that has operands. Patterns look into the region of a reduction or a sort,
# so that goes with its op. The ops in a loop or a branch are hidden one by one.
_OP = re.compile(
    r'^( +)(%[^\s"]+ = ")'
    r'((?![\w.]+\.(?:while|case|if)")[\w.]+"\(%.*\(\{\n(?s:.*?)^\1\}\)|[\w.]+"\(%)',
    re.M,
)
_ATTRIBUTES = re.compile(r'("\(%[^)]*\)) (?:[<{].*(?= : \()|<\{.*(?= \(\{\n))')
_HIDDEN_TYPES = re.compile(r'"(?:hidden\.|func\.return).* : (\(.*)')
_ATTEMPT = re.compile(r"apply-pattern pattern: (.*?) \((%[^\n]*misfold\.step[^\n]*)")


@dataclass
class Step:
    """`result` is the whole module after the op `op` was shown."""

    op: str
    result: Result
    # The module before, with this op shown and the later ones hidden.
    start: str
    rule: str
    # Whether a later op now gets an operand of another type.
    retypes: bool
    may_be_fold: bool


def class_name(op: str) -> str:
    """`AvgPool2dOp` for `tosa.avg_pool2d`."""
    words = op.rpartition(".")[2].split("_")
    return CLASS_NAMES.get(op, "".join(word.capitalize() for word in words) + "Op")


def fold_name(op: str) -> str:
    return f"{class_name(op)}::fold"


def short_name(pattern: str) -> str:
    """A C++ class without namespaces, and with only its first template argument."""
    name = re.sub(r"(\w+|\{anonymous\}|\(anonymous namespace\))::", "", pattern)
    return re.sub(r"<([^,<>]*).*>", r"<\1>", name)


def _with_ops_shown(module: str) -> list[str]:
    """The module with none of its ops shown, with one, and so on, up to all of them."""
    hidden = _OP.sub(rf"\1\2{HIDDEN}\3", module)
    count = hidden.count(f'"{HIDDEN}')
    if count > MOST_OPS:
        return [module]
    return [hidden.replace(f'"{HIDDEN}', '"', n) for n in range(count + 1)]


def _outline(module: str) -> str:
    """The same for a hidden op and a shown one, for which the tool fills in defaults."""
    return renumbered(_ATTRIBUTES.sub(r"\1", module.replace(f'"{HIDDEN}', '"')))


def _show_next(module: str) -> tuple[str, str]:
    """Shows the first hidden op, and marks it for the log. Returns its name too."""
    before, _, rest = module.partition(f'"{HIDDEN}')
    indent = before.rpartition("\n")[2].partition("%")[0]
    end = re.search(rf'\n{indent}[%"]', rest)
    types = rest.rfind(" : (", 0, end.start() if end else len(rest))
    mark = "misfold.step}"
    head = f"{rest[: types - 1]}, {mark}" if rest[types - 1] == "}" else f"{rest[:types]} {{{mark}"
    return rest.partition('"')[0], f'{before}"{head}{rest[types:]}'


def _chain(job: Job, passes: str) -> list[Job]:
    """An error would lose the results of the whole chain, so none is verified."""
    return [Job(text, passes, verifies=False) for text in _with_ops_shown(job.module)]


def likely_jobs(job: Job) -> list[Job]:
    """What explaining the job will probably run. For few graphs, one run beats several."""
    return _chain(job, job.passes) + _chain(job, FOLDS_ONLY)


def _signatures(module: str) -> set[str]:
    """The types of the hidden ops and of the return, which no step should change."""
    return set(_HIDDEN_TYPES.findall(module))


class Stepper:
    def __init__(self, tool: Tool, logging_tool: OptTool) -> None:
        self._tool = tool
        self._logging_tool = logging_tool
        # A reduction asks about the same few graphs again and again.
        self._last_pattern = lru_cache(maxsize=256)(self._find_last_pattern)

    def steps(self, job: Job, outcome: Result) -> list[Step]:
        """The steps that changed something. If the job's `outcome` is a failure, so is the last."""
        self._tool.run(likely_jobs(job))
        steps = self._unverified_steps(job)
        # A value of another type misleads the later steps, so all that follows is its fault.
        if retyping := [n for n, step in enumerate(steps) if step.retypes]:
            del steps[retyping[0] + 1 :]
            steps[-1].result = outcome
        if outcome.failure:
            self._end_at_failure(steps, outcome)
        else:
            # A step's failure counts only if the pass as a whole fails too.
            steps = [step for step in steps if not step.result.failure]
        self._name_rules([step for step in steps if not step.rule], job.passes)
        return steps

    def _end_at_failure(self, steps: list[Step], outcome: Result) -> None:
        if len(steps) == 1:
            steps[0].result = outcome
        doubted = [step for step in steps if not step.result.failure]
        checks = self._tool.run([Job(step.result.module, "") for step in doubted])
        for step, check in zip(doubted, checks, strict=True):
            if check.failure:
                step.result = outcome
        if failing := [n for n, step in enumerate(steps) if step.result.failure]:
            del steps[failing[0] + 1 :]

    def _unverified_steps(self, job: Job) -> list[Step]:
        results = self._tool.run(_chain(job, job.passes))
        folded = self._tool.run(_chain(job, FOLDS_ONLY))
        steps = []
        only_folds = True
        for n, (before, after) in enumerate(itertools.pairwise(results), start=1):
            if f'"{HIDDEN}' not in before.module:
                break
            outline = _outline(after.module)
            if outline == _outline(before.module):
                continue
            op, start = _show_next(before.module)
            may_be_fold = not only_folds or _outline(folded[n].module) != _outline(before.module)
            only_folds = only_folds and _outline(folded[n].module) == outline
            shown = replace(after, module=after.module.replace(f'"{HIDDEN}', '"'))
            retypes = not _signatures(after.module) <= _signatures(before.module)
            rule = fold_name(op) if only_folds else ""
            steps.append(Step(op, shown, start, rule, retypes, may_be_fold))
        return steps

    def _name_rules(self, steps: list[Step], passes: str) -> None:
        """A fold goes before any pattern."""
        later = [step for step in steps if step.may_be_fold]
        folded = self._tool.run([Job(step.start, FOLDS_ONLY, verifies=False) for step in later])
        for step, after in zip(later, folded, strict=True):
            if _outline(after.module) != _outline(step.start):
                step.rule = fold_name(step.op)
        for step in steps:
            if not step.rule:
                step.rule = self._last_pattern(Job(step.start, passes, verifies=False), step.op)

    def _find_last_pattern(self, job: Job, op: str) -> str:
        """The last pattern that was tried on the marked op, as it was at first, has matched."""
        attempts = _ATTEMPT.findall(self._logging_tool.log_of(job))
        tried = [pattern for pattern, text in attempts if text == attempts[0][1]]
        # A pattern that is a plain function has no name.
        return (short_name(tried[-1]) or f"{class_name(op)}::canonicalize") if tried else ""
