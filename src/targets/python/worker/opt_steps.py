"""Splits what a greedy MLIR pass did into steps, and names the fold or pattern of each.

MLIR cannot switch a fold off, and does not say which pattern matched. But no pass touches an op
of an unknown dialect. So ops are hidden under such a name, and shown again one at a time, in
order. What changes when one is shown is the work of its fold, or of a pattern that starts at it.
"""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from opt_tool import Job, OptTool, Result, renumbered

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
_ATTEMPT = re.compile(r"apply-pattern pattern: (.*?) \((%[^\n]*misfold\.step = (\d+)[^\n]*)")


@dataclass
class Step:
    """`result` is the whole module after the op `op` was shown."""

    op: str
    result: Result
    # The module before, with this op shown and the later ones hidden.
    start: str
    rule: str = ""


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


def _show_next(module: str, number: int) -> tuple[str, str]:
    """Shows the first hidden op, and marks it for the log. Returns its name too."""
    before, _, rest = module.partition(f'"{HIDDEN}')
    indent = before.rpartition("\n")[2].partition("%")[0]
    end = re.search(rf'\n{indent}[%"]', rest)
    types = rest.rfind(" : (", 0, end.start() if end else len(rest))
    mark = f"misfold.step = {number} : i64}}"
    head = f"{rest[: types - 1]}, {mark}" if rest[types - 1] == "}" else f"{rest[:types]} {{{mark}"
    return rest.partition('"')[0], f'{before}"{head}{rest[types:]}'


def likely_jobs(job: Job) -> list[Job]:
    """What explaining the job will probably run. For few graphs, one run beats several."""
    stages = _with_ops_shown(job.module)
    return [Job(text, passes) for passes in (job.passes, FOLDS_ONLY) for text in stages]


class Stepper:
    def __init__(self, tool: OptTool, logging_tool: OptTool) -> None:
        self._tool = tool
        self._logging_tool = logging_tool

    def steps(self, jobs: Sequence[Job]) -> list[list[Step]]:
        """For each job, the steps that changed something. A failure is the last one."""
        stages = [_with_ops_shown(job.module) for job in jobs]
        chains = [
            [Job(text, job.passes) for text in texts]
            for job, texts in zip(jobs, stages, strict=True)
        ]
        self._tool.run([job for chain in chains for job in chain])
        unnamed: list[tuple[Step, str]] = []
        all_steps = [self._steps_of(chain, unnamed) for chain in chains]
        self._name_rules(unnamed)
        return all_steps

    def _steps_of(self, chain: list[Job], unnamed: list[tuple[Step, str]]) -> list[Step]:
        results = self._tool.run(chain)
        outlines = [_outline(result.module) for result in results]
        steps = []
        only_folds = True
        for n, (before, after) in enumerate(itertools.pairwise(results), start=1):
            if f'"{HIDDEN}' not in before.module:
                break
            if outlines[n] == outlines[n - 1]:
                continue
            op, start = _show_next(before.module, len(unnamed))
            step = Step(op, replace(after, module=after.module.replace(f'"{HIDDEN}', '"')), start)
            steps.append(step)
            folded = self._tool.known(Job(chain[n].module, FOLDS_ONLY))
            only_folds = (
                only_folds and folded is not None and _outline(folded.module) == outlines[n]
            )
            if only_folds:
                step.rule = fold_name(op)
            else:
                unnamed.append((step, chain[n].passes))
        return steps

    def _name_rules(self, steps: list[tuple[Step, str]]) -> None:
        """A fold goes before any pattern. If none applies, the last pattern tried has matched."""
        folded = self._tool.run([Job(step.start, FOLDS_ONLY) for step, _ in steps])
        rewritten = {}
        for number, ((step, passes), after) in enumerate(zip(steps, folded, strict=True)):
            if _outline(after.module) != _outline(step.start):
                step.rule = fold_name(step.op)
            else:
                rewritten[number] = Job(step.start, passes)
        self._logging_tool.forget()
        self._logging_tool.run(list(rewritten.values()))
        first_op: dict[str, str] = {}
        for pattern, op, digits in _ATTEMPT.findall(self._logging_tool.log):
            if first_op.setdefault(digits, op) == op:
                step = steps[int(digits)][0]
                # A pattern that is a plain function has no name.
                step.rule = short_name(pattern) or f"{class_name(step.op)}::canonicalize"
