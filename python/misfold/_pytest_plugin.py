"""Shows how often each rewrite fired. pytest would hide that line for a test that passes."""

from typing import Any


def pytest_terminal_summary(terminalreporter: Any) -> None:
    lines = [
        f"{report.nodeid}: {line.removeprefix('misfold: ')}"
        for report in terminalreporter.stats.get("passed", [])
        for line in report.capstdout.splitlines()
        if line.startswith("misfold: ")
    ]
    if lines:
        terminalreporter.section("misfold")
        for line in lines:
            terminalreporter.line(line)
