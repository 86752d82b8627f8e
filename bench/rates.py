"""Graphs per CPU second of whole campaigns, and where their time goes."""

from collections import Counter

from campaigns import Json
from programs import Program

TARGETS = ["xla@2.19.1", "onnxruntime@1.32.0", "jax@0.10.2", "torch@2.14.1", "onnxscript@0.7.2"]
PHASES = ["generating", "target", "judging", "reducing"]


def rate_of(summaries: list[Json]) -> float:
    return float(sum(s["checked"] for s in summaries) / sum(s["cpu_seconds"] for s in summaries))


def breakdown(summaries: list[Json]) -> str:
    """Empty for a release whose summaries do not have it."""
    spent = sum((Counter(summary.get("microseconds", {})) for summary in summaries), Counter[str]())
    if not spent:
        return ""
    shares = ", ".join(f"{phase} {spent[phase] / spent.total():.0%}" for phase in PHASES)
    findings = max(sum(len(summary["findings"]) for summary in summaries), 1)
    runs = sum(summary["reducing_runs"] for summary in summaries)
    return f"; {shares}; {runs / findings:.0f} runs for each finding"


def bench_rates(
    programs: list[Program], targets: list[str], time: str, seeds: int, keep: str | None
) -> None:
    for target in targets or TARGETS:
        summaries: dict[Program, list[Json]] = {program: [] for program in programs}
        for seed in range(1, seeds + 1):
            for program in programs:
                flags = [f"--time={time or '5m'}", f"--seed={seed}"]
                summary, _ = program.search(target, *flags, keep=keep, rediscovers=False)
                summaries[program].append(summary)
        baseline = rate_of(summaries[programs[0]])
        for program, own in summaries.items():
            print(
                f"{target:20} {program.name:12} {rate_of(own):9.1f} graphs per CPU second,"
                f" {rate_of(own) / baseline:.2f} x{breakdown(own)}",
                flush=True,
            )
