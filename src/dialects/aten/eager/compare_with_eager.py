"""Compares misfold's reader of programs with eager PyTorch.

Eager PyTorch runs the text of each case, and `misfold eval` reads it. misfold may refuse a case,
but its results must be PyTorch's. Run this with the Python of the target torch, as eager_test.py
does on a few cases. For a wide run, add `--wide --samples 60 --programs 10000`.
"""

import argparse
import random
import re
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import torch
from eager_cases import Case, Comparison
from expression_cases import operator_case, resizing_case
from opinfo_cases import cases_of, op_infos
from schema_check import definitions, signature_faults
from view_cases import view_case

DIALECT = Path(__file__).resolve().parents[1]


def batches(options: argparse.Namespace) -> Iterator[list[Case]]:
    # An op whose name is nowhere in the reader's source would only be refused.
    sources = [DIALECT / "spellings.cc", *DIALECT.glob("ops/*.cc")]
    words = {word for path in sources for word in re.findall(r"\w+", path.read_text())}
    for info in op_infos() if options.samples else []:
        name = info.name.rpartition(".")[2]
        if name in words and re.search(options.only, info.name):
            rng = random.Random(f"{options.seed} {info.full_name}")
            torch.manual_seed(rng.getrandbits(32))
            cases = list(cases_of(info, options.samples, options.wide, rng))
            yield from (cases[first : first + 30] for first in range(0, len(cases), 30))
    rng = random.Random(options.seed)
    for _ in range(options.programs // 10):
        yield [view_case(rng) for _ in range(10)]
        yield [resizing_case(rng), *(operator_case(rng) for _ in range(9))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--misfold", type=Path, default=DIALECT.parents[2] / "build" / "misfold")
    parser.add_argument("--samples", type=int, default=6, help="of each op")
    parser.add_argument("--programs", type=int, default=1000, help="of each random kind")
    parser.add_argument("--wide", action="store_true", help="take OpInfo's reference inputs")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="a pattern for the names of the ops")
    parser.add_argument("--refusals", action="store_true", help="list their reasons")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(options.misfold, Path(folder, "case.py"))
        for batch in batches(options):
            comparison.run(batch)
    faults = [*signature_faults(), *comparison.faults]
    for reason, count in comparison.refused.most_common() if options.refusals else []:
        print(count, reason)
    for fault in faults:
        print(fault)
    programs = comparison.compared.pop("views", 0)
    expressions = comparison.compared.pop("expressions", 0)
    print(
        f"{len(definitions())} signatures, {comparison.compared.total()} samples in "
        f"{len(comparison.compared)} spellings, {programs} programs, {expressions} expressions, "
        f"{comparison.refused.total()} refused, {len(faults)} misread"
    )
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
