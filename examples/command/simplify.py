#!/usr/bin/env python3
"""A tiny optimizer of HLO text, with a bug.

misfold fuzz --target cmd --set run='python3 simplify.py {in} -o {out}'
"""

import argparse
import re
from pathlib import Path


def simplify(text: str) -> str:
    """Puts the operands of commutative ops in order. Subtraction is not one."""

    def ordered(match: re.Match[str]) -> str:
        return f" {match[1]}({', '.join(sorted([match[2], match[3]]))})"

    return re.sub(r" (add|multiply|subtract)\(([\w.]+), ([\w.]+)\)", ordered, text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("input", type=Path)
    parser.add_argument("-o", type=Path, required=True)
    arguments = parser.parse_args()
    arguments.o.write_text(simplify(arguments.input.read_text()))
