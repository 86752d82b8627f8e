#!/usr/bin/env python3
"""A tiny optimizer of HLO text, with a bug.

misfold fuzz --target cmd --set run='python3 simplify.py {in} -o {out}'
"""

import argparse
import re
from pathlib import Path


def simplify(text: str) -> str:
    """Moves a constant to the right of a commutative op. Subtraction is not one."""
    constants = set(re.findall(r"([\w.]+) = \S+ constant\(", text))

    def ordered(match: re.Match[str]) -> str:
        op, left, right = match.groups()
        return f" {op}({right}, {left})" if left in constants else match[0]

    return re.sub(r" (add|multiply|subtract)\(([\w.]+), ([\w.]+)\)", ordered, text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("input", type=Path)
    parser.add_argument("-o", type=Path, required=True)
    arguments = parser.parse_args()
    arguments.o.write_text(simplify(arguments.input.read_text()))
