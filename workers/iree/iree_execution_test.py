# ruff: noqa: E402
from harness import TestCase, import_as_worker, main

import_as_worker("iree")

from driver import input_type
from iree_execution import _result_shapes


class SpellingTest(TestCase):
    def test_inputs_have_no_sign(self):
        shapes = ["u8[2,3]", "s64[]", "pred[0]", "bf16[1]"]
        self.assertEqual(list(map(input_type, shapes)), ["2x3xi8", "i64", "0xi1", "1xbf16"])

    def test_results_have_their_shapes_and_bytes(self):
        results = "(tensor<2x3xui16>, tensor<i1>, tensor<4xi64>, tensor<2xbf16>)"
        module = f'function_type = (tensor<9xf32>) -> {results}, sym_name = "main"'
        self.assertEqual(
            _result_shapes(module),
            [("u16[2,3]", 12), ("pred[]", 1), ("s64[4]", 32), ("bf16[2]", 4)],
        )


if __name__ == "__main__":
    main()
