"""Runs an executable on several devices."""

from collections.abc import Sequence
from typing import Any

import jax
import jax.extend
import numpy as np


def _tiles(sharding: Any, rank: int) -> list[int]:
    return [*sharding.tile_assignment_dimensions, *[1] * rank][:rank]


def _whole_tiles(shape: Sequence[int], sharding: Any) -> tuple[int, ...]:
    """An axis that does not divide is padded."""
    tiles = _tiles(sharding, len(shape))
    return tuple(-(-size // count) * count for size, count in zip(shape, tiles, strict=True))


def _spread(array: np.ndarray, sharding: Any, devices: list[Any]) -> jax.Array:
    # No result may depend on the padding. Unlike zero, this number shows.
    padded = np.full(_whole_tiles(array.shape, sharding), 85).astype(array.dtype)
    padded[tuple(map(slice, array.shape))] = array
    placed: jax.Array = jax.device_put(padded, jax.extend.sharding.GSPMDSharding(devices, sharding))
    return placed


def _gathered(
    shards: list[np.ndarray], shape: Sequence[int], sharding: Any, devices: list[Any], first: int
) -> np.ndarray:
    """Where devices hold the same tile, this takes that of the next one from `first` on."""
    sizes = np.multiply(shards[0].shape, _tiles(sharding, shards[0].ndim)).astype(int)
    whole = np.zeros(sizes, shards[0].dtype)
    places = jax.extend.sharding.GSPMDSharding(devices, sharding).devices_indices_map(whole.shape)
    for number in reversed([*range(first, len(devices)), *range(first)]):
        whole[places[devices[number]]] = shards[number]
    # Shards of a wrong shape must show as such.
    fits = whole.shape == _whole_tiles(shape, sharding)
    return np.asarray(whole[tuple(map(slice, shape))]) if fits else whole


def run_sharded(
    executable: Any, inputs: list[np.ndarray], shapes: list[Sequence[int]]
) -> list[list[np.ndarray]]:
    """The outputs, of these shapes, as each device sees them."""
    devices = executable.local_devices()
    of_inputs = zip(inputs, executable.get_parameter_shardings() or [], strict=True)
    running = executable.execute_sharded([_spread(*pair, devices) for pair in of_inputs])
    results = [list(map(np.asarray, y)) for y in running.disassemble_into_single_device_arrays()]
    outputs = list(zip(results, shapes, executable.get_output_shardings(), strict=True))
    return [
        [_gathered(*output, devices, first) for output in outputs] for first in range(len(devices))
    ]
