"""The worker runs what a user's install of JAX runs by default."""

# ruff: noqa: E402
import re

from harness import TestCase, import_as_worker, main

import_as_worker("jax")

import jax
import jax_dumps
import jax_texts
import jax_worker
import numpy as np


def ops(text):
    return sorted(re.findall(r" ([a-z-]+)\(", text))


class JaxTest(TestCase):
    def test_it_compiles_as_jit_does(self):
        x = np.random.default_rng(0).random((64, 64), "f")
        compiler = jax_worker.Compiler("cpu", self.folder / "dumps")
        lowered = jax.jit(lambda x: jax.nn.softmax(jax.numpy.tanh(x @ x))[::2].sum(0)).lower(x)
        place = compiler._usual
        users = lowered.compile()
        optimized, ours = compiler._compile(lowered.as_text(), {}, place, executes=True)
        stopped_early, _ = compiler._compile(lowered.as_text(), {}, place, executes=False)
        self.assertEqual(ops(ours.hlo_modules()[0].to_string()), ops(users.as_text()))
        self.assertEqual(ops(stopped_early), ops(optimized))
        np.testing.assert_array_equal(ours.execute([jax.device_put(x)])[0], users(x))

    def test_the_count_of_replicas_is_put_into_the_header(self):
        stablehlo = "mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 2 : i32"
        text = jax_texts.with_replica_count("HloModule m\nENTRY", stablehlo)
        self.assertEqual(text, "HloModule m, replica_count=2\nENTRY")

    def test_a_crash_is_blamed_on_the_pass_after_the_last_dump(self):
        dumps = self.folder / "dumps"
        dumps.mkdir()
        for name in ("0001.p.after_cse.before_dce", "0002.p.after_dce.before_algsimp"):
            (dumps / f"module.{name}.hlo.pb").touch()
        self.assertEqual(jax_dumps.last_pass(dumps), "algsimp")
        self.assertEqual(jax_dumps.last_pass(dumps), "")


if __name__ == "__main__":
    main()
