"""Compiles StableHLO with XLA, on one device."""

import jax
import jax.extend
from jaxlib.xla_client import LoadedExecutable

jax.config.update("jax_enable_x64", True)


def _compile(stablehlo: str, flags: dict[str, str]) -> LoadedExecutable:
    backend = jax.extend.backend.get_backend()
    options = jax.extend.backend.get_compile_options(1, 1, env_options_overrides=flags)
    return backend.compile_and_load(stablehlo, backend.local_devices()[:1], options)
