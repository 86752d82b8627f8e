"""Compiles StableHLO with XLA."""

import functools
import os
from typing import Any

import jax
import jax.extend
import numpy as np
from jaxlib.xla_client import LoadedExecutable

jax.config.update("jax_enable_x64", True)
# Otherwise each process takes most of a GPU's memory.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@functools.cache
def backend_with(platform: str, devices: int) -> Any:
    """A CPU counts as any number of devices."""
    jax.extend.backend.clear_backends()
    # "gpu" here would ask for the GPUs of every maker.
    jax.config.update("jax_platforms", None if platform == "gpu" else platform)
    jax.config.update("jax_num_cpu_devices", devices)
    return jax.extend.backend.get_backend(platform)


def _compile(stablehlo: str, flags: dict[str, str], backend: Any, devices: int) -> LoadedExecutable:
    used = backend.local_devices()[:devices]
    options = jax.extend.backend.get_compile_options(
        1, devices, np.array([used]), env_options_overrides=flags
    )
    if "mhlo.sharding" in stablehlo and "#sdy." not in stablehlo:
        options.executable_build_options.use_shardy_partitioner = False
    executable: LoadedExecutable = backend.compile_and_load(stablehlo, used, options)
    return executable
