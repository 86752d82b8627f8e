"""Prints a module of `tfl` in generic form, as: mlir-opt --mlir-print-op-generic IN -o OUT"""

import sys
from pathlib import Path


def main() -> None:
    _, source, _, result = sys.argv[1:5]
    text = Path(source).read_bytes()
    # misfold tries the next tool after this message.
    if b"tfl." not in text:
        sys.exit("unregistered dialect")
    from driver import CONTEXT
    from litert_converter.mlir import ir

    try:
        module = ir.Module.parse(text, CONTEXT)
    except ir.MLIRError as error:
        sys.exit(source + " ".join(str(error).split()).partition('"-"')[2])
    Path(result).write_text(module.operation.get_asm(print_generic_op_form=True), encoding="utf-8")


if __name__ == "__main__":
    main()
