"""Helps with the mistyped name of a pass."""

import difflib
from collections.abc import Collection, Iterable


def unknown_pass(named: Iterable[str], passes: Collection[str]) -> str:
    """A message on the first name that is none of `passes`. Empty if there is no such name."""
    for name in named:
        if passes and name not in passes:
            (nearest,) = difflib.get_close_matches(name, passes, n=1, cutoff=0)
            return f"there is no pass '{name}'; the nearest is '{nearest}'"
    return ""
