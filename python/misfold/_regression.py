"""Writes a finding as a test to paste."""

import ast
import linecache
import re
import textwrap
from collections.abc import Mapping
from types import FrameType

from misfold._command import Flag
from misfold._results import Finding


def first_argument(caller: FrameType, function: str) -> str | None:
    """The source of the first argument in the call of `function` that `caller` is making."""
    try:
        tree = ast.parse("".join(linecache.getlines(caller.f_code.co_filename, caller.f_globals)))
    except SyntaxError:
        return None
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.Call)
            and node.args
            and node.lineno <= caller.f_lineno <= (node.end_lineno or node.lineno)
            and ast.unparse(node.func).endswith(function)
        ):
            return ast.unparse(node.args[0])
    return None


def regression_test(finding: Finding, rewrite_source: str, flags: Mapping[str, Flag]) -> str:
    # JSON's "nan" and "inf" stay strings, which `check` takes.
    inputs = finding.data["inputs"]
    if names := finding.data.get("input_names"):
        inputs = dict(zip(names, inputs, strict=True))
    keywords = {**flags, "dim": finding.dims} if finding.dims else flags
    arguments = ["graph", "inputs", f"target={rewrite_source}"]
    arguments += [f"{keyword}={value!r}" for keyword, value in keywords.items()]
    text = finding.text.strip().replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    name = re.sub(r"\W", "_", finding.id).lower()
    return (
        f"def test_{name}():\n"
        f'    graph = """\n{textwrap.indent(text, "    ")}\n    """\n'
        f"    inputs = {inputs!r}\n"
        f"    verdict = misfold.check({', '.join(arguments)})\n"
        f"    assert verdict.ok, str(verdict)\n"
    )
