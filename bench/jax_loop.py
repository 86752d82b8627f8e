"""The baseline of `scripts/bench jax`: compiles recorded graphs one at a time.

Takes HLO files, and prints how many compiled and the CPU seconds of that.
"""

import sys
import time
from pathlib import Path

import jax
import jax.extend
from jax_texts import to_stablehlo


def main() -> None:
    jax.config.update("jax_enable_x64", True)
    backend = jax.extend.backend.get_backend()
    options = jax.extend.backend.get_compile_options(1, 1)
    start = time.process_time()
    for path in sys.argv[1:]:
        backend.compile_and_load(to_stablehlo(Path(path).read_text()), backend.devices(), options)
    print(len(sys.argv) - 1, time.process_time() - start)


if __name__ == "__main__":
    main()
