"""check and diff on JAX functions that run on several devices."""

import jax
import jax.numpy as jnp
import misfold
import numpy as np
import pytest
from jax.sharding import Mesh, NamedSharding, PartitionSpec

jax.config.update("jax_num_cpu_devices", 4)

RANDOM = np.random.default_rng(0)
LAYER = [RANDOM.standard_normal(shape, "f") for shape in [(3, 8), (8, 16), (16, 8)]]
SPLITS = (PartitionSpec(), PartitionSpec(None, "model"), PartitionSpec("model"))


@pytest.fixture
def mesh():
    return Mesh(np.array(jax.devices()[:4]), ["model"])


def mlp(x, up, down):
    return jax.nn.gelu(x @ up) @ down


def on_shards(function, mesh):
    return jax.shard_map(
        function, mesh=mesh, in_specs=SPLITS, out_specs=PartitionSpec(), check_vma=False
    )


def test_a_tensor_parallel_layer_equals_its_plain_form(mesh):
    parallel = on_shards(lambda *shards: jax.lax.psum(mlp(*shards), "model"), mesh)
    assert misfold.diff((mlp, LAYER), (parallel, LAYER)).ok
    assert misfold.check(parallel, LAYER).ok


def test_it_differs_without_its_psum(mesh):
    assert misfold.diff((mlp, LAYER), (on_shards(mlp, mesh), LAYER)).kind == "wrong-value"


def test_a_result_that_only_the_first_device_has_right_differs(mesh):
    def parallel(*shards):
        return jax.lax.psum(mlp(*shards), "model") + jax.lax.axis_index("model")

    assert misfold.diff((mlp, LAYER), (on_shards(parallel, mesh), LAYER)).kind == "wrong-value"


def test_the_shardings_of_the_arguments_reach_the_partitioner(mesh):
    def update(x):
        return jax.lax.dynamic_update_slice(x, -x[:1], [x[0]], allow_negative_indices=False)

    x = np.arange(10, 18, dtype=np.int32)
    split = NamedSharding(mesh, PartitionSpec("model"))
    assert misfold.check(update, [x]).ok
    verdict = misfold.check(jax.jit(update, out_shardings=split), [jax.device_put(x, split)])
    assert verdict.kind == "wrong-value"


def test_a_random_key_is_an_argument():
    def noisy(key, x):
        return x + jax.random.randint(key, x.shape, 0, 100)

    arguments = [jax.random.key(1), jnp.arange(4)]
    verdict = misfold.check(noisy, arguments)
    assert verdict.ok
    np.testing.assert_array_equal(verdict.expected[0], noisy(*arguments))


def test_a_donated_argument():
    verdict = misfold.check(jax.jit(lambda x: x[::-1] - x, donate_argnums=0), [jnp.arange(3)])
    assert verdict.ok
    assert verdict.expected[0].tolist() == [2, 0, -2]
