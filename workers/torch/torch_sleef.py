"""Lets conda-forge's PyTorch generate vector code.

That build keeps SLEEF in a library of its own, which Inductor does not link its kernels against.
So Inductor's probe of the CPU fails to load, and it falls back to scalar loops without a word.

setup.sh also has the environment that it installs call this whenever its Python starts.
"""

import os
import sys

CACHE_FOLDER = "with-sleef"


def load_sleef() -> None:
    library = os.path.join(sys.base_prefix, "lib", "libsleef.so")
    packages = os.path.join(sys.base_prefix, "conda-meta")
    if not os.path.exists(library) or not os.path.isdir(packages):
        return
    if not any(name.startswith("libtorch-") for name in os.listdir(packages)):
        return
    import ctypes
    import tempfile

    ctypes.CDLL(library, ctypes.RTLD_GLOBAL)
    # The probe runs in another process.
    if library not in (preloaded := os.environ.get("LD_PRELOAD", "")):
        os.environ["LD_PRELOAD"] = f"{library} {preloaded}".strip()
    # Inductor notes in its cache that the probe loaded. A Python without SLEEF that read this note
    # would generate kernels that it cannot load.
    usual = os.path.join(tempfile.gettempdir(), f"torchinductor_{os.getuid()}")
    cache = os.environ.get("TORCHINDUCTOR_CACHE_DIR", usual)
    if os.path.basename(cache) != CACHE_FOLDER:
        os.environ["TORCHINDUCTOR_CACHE_DIR"] = os.path.join(cache, CACHE_FOLDER)
