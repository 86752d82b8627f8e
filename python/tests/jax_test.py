"""check on a JAX function."""

import jax.numpy as jnp
import misfold
import numpy as np

WEIGHTS = np.arange(200, dtype=np.float32).reshape(2, 100)


def layer(parameters, x, unused):
    return (x - parameters["bias"]) @ WEIGHTS


ARGUMENTS = ({"bias": jnp.ones(2)}, np.array([[3.0, 4.0]]), 7)


def test_the_default_target_is_this_jax():
    verdict = misfold.check(layer, ARGUMENTS)
    assert verdict.ok
    assert verdict.data["target"].startswith("jax@")
    np.testing.assert_array_equal(verdict.expected[0], layer(*ARGUMENTS), strict=True)


def test_a_rewrite_gets_its_hlo():
    verdict = misfold.check(layer, ARGUMENTS, target=lambda t: t.replace(" subtract(", " add("))
    assert verdict.kind == "wrong-value"


def test_bfloat16():
    x = jnp.array([1.5, -2], jnp.bfloat16)
    assert misfold.check(jnp.abs, x, target=lambda text: text).expected[0].tolist() == [1.5, 2]
