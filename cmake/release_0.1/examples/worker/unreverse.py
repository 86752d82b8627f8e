"""A worker around one function, with a bug.

misfold fuzz --target worker --set run='python3 unreverse.py'
"""

import re

import misfold_worker


def optimize(text: str) -> str:
    """Drops reversals of arrays whose first axis has size 1, whichever axes they reverse."""
    return re.sub(r"(\[1\b[\d,]*\]) reverse(\([\w.]+\)), dimensions=\{.*?\}", r"\1 copy\2", text)


misfold_worker.serve(optimize)
