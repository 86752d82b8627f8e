"""Prints StableHLO and Shardy in generic form, as: mlir-opt --mlir-print-op-generic IN -o OUT"""

import sys
from pathlib import Path


def main() -> None:
    _, source, _, result = sys.argv[1:5]
    text = Path(source).read_text(encoding="utf-8", errors="replace")
    # misfold tries the next tool after this message.
    if "stablehlo." not in text and "chlo." not in text:
        sys.exit("unregistered dialect")
    from jax.interpreters.mlir import ir
    from jax_texts import generic_form

    try:
        Path(result).write_text(generic_form(text), encoding="utf-8")
    except ir.MLIRError as error:
        sys.exit(source + " ".join(str(error).split()).partition('"-"')[2])


if __name__ == "__main__":
    main()
