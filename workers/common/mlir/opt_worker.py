"""A worker's half that rewrites MLIR with an `opt` tool, a whole batch at a time.

In a trace each pass is a stage, and each fold and pattern of a greedy pass is named as a pass.
"""

import io
import re
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from misfold_worker import (
    ANSWER_DESCRIPTOR,
    Handler,
    Reply,
    Request,
    answer_batch,
    fired,
    greet,
    read_batches,
)
from opt_steps import Stepper, likely_jobs
from opt_tool import EMPTY_MODULE, Job, OptTool, Result, Tool, renumbered
from spelling import unknown_pass

CANONICALIZE = "canonicalize"
PIPELINE_OPTION = "pipeline"
_OP_AND_TYPES = re.compile(r'= "([\w.]+)"\(%(?:.* : (\(.*))?')
# A pass with its options, or a nested pipeline.
_PASS = re.compile(r"(?:\{[^}]*\}|\([^)]*\)+|[^,{(])+")


@dataclass(frozen=True)
class Pass:
    name: str
    # Whether it runs on each function, and not on the module.
    on_functions: bool = True
    # Whether it applies folds and patterns until none matches.
    is_greedy: bool = True

    @property
    def pipeline(self) -> str:
        return f"func.func({self.name})" if self.on_functions else self.name


@dataclass(frozen=True)
class _Change:
    stage: str
    rule: str
    result: Result


def _rewritten_ops(before: str, after: str) -> set[str]:
    """The ops that are gone or have other types. The tool spells constants in its own way."""
    lost = set(_OP_AND_TYPES.findall(before)) - set(_OP_AND_TYPES.findall(after))
    return {op for op, _ in lost}


def _has_other_ops(before: str, after: str) -> bool:
    return _OP_AND_TYPES.findall(before) != _OP_AND_TYPES.findall(after)


def _same(a: Result, b: Result) -> bool:
    return a.failure == b.failure and renumbered(a.module) == renumbered(b.module)


def _whole(module: str, passes: Sequence[Pass]) -> Job:
    return Job(module, ",".join(each.pipeline for each in passes))


class OptPipeline:
    def __init__(
        self,
        command: Sequence[str],
        dialect: str,
        passes: Sequence[Pass],
        default: Sequence[str],
        alternatives: Sequence[Sequence[str]] = (),
        quick_tool: Tool | None = None,
    ) -> None:
        """`default` names the passes to run, and campaigns also try each of `alternatives`.

        Each pipeline needs an MLIR context of its own, so a few fixed ones keep batches quick.
        A `quick_tool` runs the passes in place of the command, which then only names patterns.
        """
        self._command = command
        opt = OptTool(command)
        self._tool = quick_tool or opt
        self._stepper = Stepper(self._tool, opt)
        self._was_tracing = False
        self._dialect = dialect
        self._known = {each.name: each for each in passes}
        self._choices = [",".join(names) for names in (default, *alternatives)]
        self._pipelines: dict[str, list[Pass]] = {}
        self._refusals = dict.fromkeys(self._choices, "")

    def greeting(self) -> list[tuple[str, str]]:
        choices = "|".join(self._choices)
        return [("format", self._dialect), ("option", f"{PIPELINE_OPTION}={choices}")]

    def prepare(self, batch: Sequence[Request]) -> None:
        """Does most of the work for all requests of a batch, which `answer` then reports."""
        # A reduction repeats many graphs, but the failure that starts it must happen again.
        is_tracing = all(request.trace for request in batch)
        self._tool.forget(only_if_full=is_tracing and self._was_tracing)
        self._was_tracing = is_tracing
        jobs = []
        for request in batch:
            passes = self._passes_of(request)
            if self._refusal_of_pipeline(request):
                continue
            jobs.append(_whole(request.graph, passes))
            if request.trace and self._tool.is_slow_to_call:
                first = Job(request.graph, passes[0].pipeline, verifies=False)
                jobs += likely_jobs(first) if passes[0].is_greedy else [first]
        self._tool.run(jobs)
        jobs = []
        for request in batch:
            passes = self._passes_of(request)
            if not self._refusal_of_pipeline(request) and self._run(request.graph, passes).failure:
                jobs.append(Job(request.graph, ""))
                jobs += [_whole(request.graph, passes[:1])] if request.trace else []
        self._tool.run(jobs)

    def _passes_of(self, request: Request) -> list[Pass]:
        """A pass that is not known is taken as it is written."""
        text = request.options.get(PIPELINE_OPTION) or self._choices[0]
        if text not in self._pipelines:
            self._pipelines[text] = [
                self._known.get(name, Pass(name, on_functions=False, is_greedy=False))
                for name in _PASS.findall(text) or [text]
            ]
        return self._pipelines[text]

    def _refusal_of_pipeline(self, request: Request) -> str:
        text = request.options.get(PIPELINE_OPTION) or self._choices[0]
        if text not in self._refusals:
            self._refusals[text] = self._run(EMPTY_MODULE, self._passes_of(request)).message
        return self._refusals[text]

    def _complaint(self, request: Request, refusal: str) -> str:
        command = [*self._command, "--help"]
        printed = subprocess.run(command, capture_output=True, text=True, check=False).stdout
        passes = re.findall(r"^ {6}--([\w-]+) ", printed, re.M)
        text = re.sub(r"\{[^}]*\}", "", request.options[PIPELINE_OPTION])
        # A name before a parenthesis is that of an op.
        named = [name for name in re.findall(r"[^\s,()]+\(?", text) if not name.endswith("(")]
        return unknown_pass(named, passes) or f"the tool does not take it: {refusal}"

    def _run(self, module: str, passes: Sequence[Pass]) -> Result:
        return self._tool.run([_whole(module, passes)])[0]

    def _changes_of(self, module: str, of_pass: Pass, verifies: bool) -> list[_Change]:
        job = Job(module, of_pass.pipeline, verifies)
        result = self._tool.run([job])[0]
        changes = []
        if of_pass.is_greedy and (result.failure or _has_other_ops(module, result.module)):
            for step in self._stepper.steps(job, result):
                # Every greedy pass folds, and a faulty fold is one defect whichever runs it.
                stage = CANONICALIZE if step.rule.endswith("::fold") else of_pass.name
                changes.append(_Change(stage, step.rule or of_pass.name, step.result))
        if not _same(changes[-1].result if changes else Result(module), result):
            changes.append(_Change(of_pass.name, of_pass.name, result))
        return changes

    def _trace(self, request: Request, end: Result) -> list[_Change]:
        """Only if the whole pipeline fails can a pass give a malformed result."""
        passes = self._passes_of(request)
        changes: list[_Change] = []
        module = request.graph
        for number, of_pass in enumerate(passes):
            later = passes[number + 1 :]
            if number == 1 and self._tool.is_slow_to_call:
                # Most passes change nothing, so all of them will probably get this module.
                jobs = [Job(module, each.pipeline, bool(end.failure)) for each in passes[1:]]
                self._tool.run(jobs + (likely_jobs(jobs[-1]) if passes[-1].is_greedy else []))
            changes += self._changes_of(module, of_pass, verifies=bool(end.failure))
            last = changes[-1].result if changes else Result(module)
            module = last.module
            is_far_enough = of_pass.name == request.until != CANONICALIZE and of_pass not in later
            if last.failure or _same(last, end) or is_far_enough:
                break
        return changes or [_Change(passes[0].name, "", end)]

    def answer(self, request: Request, reply: Reply) -> str | None:
        """Sends the stages of a prepared request. Returns the last module, unless a pass failed."""
        if refusal := self._refusal_of_pipeline(request):
            reply.add("bad-option", f"{PIPELINE_OPTION}: {self._complaint(request, refusal)}")
            return None
        end = self._run(request.graph, self._passes_of(request))
        # If a graph fails with no pass at all, this version of the tool does not take it.
        if end.failure and (refusal := self._run(request.graph, []).message):
            reply.add("skip", f"the tool does not take the graph: {refusal}")
            return None
        if not end.failure:
            fired(*_rewritten_ops(request.graph, end.module))
        changes = self._trace(request, end) if request.trace else [_Change("optimize", "", end)]
        for change in changes:
            result = change.result
            reply.add("stage", self.owner_of(change.rule) or change.stage)
            if change.rule:
                reply.add("pass", change.rule)
            reply.add(result.failure or "graph", result.message or result.module)
        return None if result.failure else result.module

    def owner_of(self, rule: str) -> str:
        """The pass to blame for a pattern that several run, so that its defect has one id."""
        return ""


def serve_pipeline(
    pipeline: OptPipeline, greeting: Iterable[tuple[str, str]], handle: Handler | None = None
) -> None:
    """Answers requests until misfold is done. A `handle` calls `pipeline.answer` itself."""

    def rewrite(request: Request, reply: Reply) -> None:
        pipeline.answer(request, reply)

    with open(ANSWER_DESCRIPTOR, "wb", closefd=False) as answers:
        reply = Reply(answers)
        greet(reply, [*pipeline.greeting(), *greeting])
        for batch in read_batches():
            pipeline.prepare(batch)
            if handle is not None:
                answer_batch(handle, batch, reply)
                continue
            # Nothing can crash this process, so no field has to be sent at once.
            fields = io.BytesIO()
            answer_batch(rewrite, batch, Reply(fields))
            answers.write(fields.getvalue())
            answers.flush()
