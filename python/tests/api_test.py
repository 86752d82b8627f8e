"""check, diff, reduce and fuzz, on paths, text and objects."""

import html
import subprocess
import sys
from pathlib import Path

import misfold
import numpy as np
import onnx
import onnx.parser
import pytest

HLO = """
ENTRY main {
  x = s32[2] parameter(0)
  y = s32[2] parameter(1)
  n = s32[2] negate(x)
  ROOT d = s32[2] subtract(n, y)
}
"""


def model(body="y = Sub(a, b)", shape="float[N,2]", first="a"):
    header = '<ir_version: 8, opset_import: ["" : 17]>'
    return onnx.parser.parse_model(
        f"{header} g ({shape} {first}, {shape} b) => ({shape} y) {{ {body} }}"
    )


def swap_operands(given):
    for node in given.graph.node:
        if node.op_type == "Sub":
            node.input.reverse()


def test_diff_takes_arrays_in_order_or_by_name():
    a, b = np.float32([[5, np.inf]]), np.float32([[1, 2]])
    for inputs in ([a, b], {"b": b, "a": a}, {"b": b.tolist(), "a": a}):
        verdict = misfold.diff(model(), model("y = Sub(b, a)"), inputs)
        assert (verdict.kind, verdict.ok, bool(verdict)) == ("wrong-value", False, False)
        np.testing.assert_array_equal(verdict.inputs[0], a, strict=True)
        np.testing.assert_array_equal(verdict.expected[0], a - b, strict=True)
        np.testing.assert_array_equal(verdict.actual[0], b - a, strict=True)
        assert "expected 4, got -4" in str(verdict)


def test_an_input_may_have_any_name():
    graph = model("y = Sub(file, b)", first="file")
    ones = np.ones((1, 2), np.float32)
    assert misfold.diff(graph, graph, {"file": ones, "b": ones})


def test_large_integers_stay_exact():
    a = np.array([[2**63 + 1, 2**64 - 1]], np.uint64)
    graph = model(shape="uint64[1,2]")
    verdict = misfold.diff(graph, graph, [a, np.zeros_like(a)])
    np.testing.assert_array_equal(verdict.expected[0], a, strict=True)


def test_keywords_are_the_commands_flags():
    onnx.save(model("y = Sub(a, b)"), "-before.onnx")
    after = model("m = Abs(a)\ny = Sub(m, b)")
    assert not misfold.diff("-before.onnx", after)
    verdict = misfold.diff(Path("-before.onnx"), after, range={"a": (0, 9)}, dim={"N": 5})
    assert verdict.ok
    assert verdict.inputs[0].shape == (5, 2)
    with pytest.raises(misfold.Error, match="--no-such-flag"):
        misfold.diff(after, after, no_such_flag=True)


def test_check_takes_a_name_or_a_rewrite():
    assert misfold.check(HLO, target="sample").kind == "none"
    spread = "c = s32[] constant(3)\nn = s32[2] broadcast(c), dimensions={}"
    scalar = HLO.replace("n = s32[2] negate(x)", spread)
    assert not misfold.check(scalar, target="sample", set={"faults": "direction-import"})
    verdict = misfold.check(HLO, [[1, 2], [3, 4]], target=lambda t: t.replace("subtract", "add"))
    assert verdict.actual[0].tolist() == [2, 2]


def test_a_graph_that_is_not_judged_is_no_pass():
    def refuse(_):
        raise NotImplementedError("no subtraction")

    verdict = misfold.check(HLO, target=refuse)
    assert (verdict.ok, verdict.kind) == (False, "skipped")
    assert "no subtraction" in verdict.message
    with pytest.raises(misfold.Error, match="no subtraction"):
        misfold.reduce(HLO, target=refuse)


def test_reduce_gives_findings_with_their_graphs():
    graph = model("n = Neg(a)\nd = Sub(n, b)\ny = Relu(d)", "float[3,2]")
    (finding,) = misfold.reduce(graph, target=swap_operands)
    assert [node.op_type for node in finding.graph.graph.node] == ["Sub"]
    assert finding.folder is None
    assert misfold.diff(finding.graph, finding.optimized, finding.inputs).kind == "wrong-value"
    assert not misfold.check(finding.text, target=swap_operands)
    assert html.unescape(finding._repr_html_()).count("<svg") == 2
    assert misfold.reduce(graph, target=lambda _: None) == []
    assert list(Path().iterdir()) == []


def test_fuzz_keeps_its_findings_in_out():
    campaign = misfold.fuzz(set={"faults": "direction-import"}, seed=1, max_findings=1, out="kept")
    assert (campaign.ok, campaign.seed) == (False, 1)
    (finding,) = campaign.findings
    assert finding.folder == Path.cwd() / "kept/findings" / finding.id
    assert misfold.check(finding.folder).kind == finding.kind


def test_jobs_each_get_a_fork():
    campaign = misfold.fuzz(lambda text: text, dialect="hlo", runs=200, jobs=3, seed=1)
    assert (campaign.graphs, campaign.changed, campaign.findings) == (200, 0, [])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: misfold.check(HLO), TypeError, "give target="),
        (lambda: misfold.check(b"\x08", target=id), TypeError, "ModelProto.*not bytes"),
        (lambda: misfold.check(swap_operands, [1]), TypeError, "a rewrite goes in target="),
        (lambda: misfold.check("gone.onnx", target="sample"), misfold.Error, "gone.onnx"),
        (lambda: misfold.check(HLO, target="nothing"), misfold.Error, "no target 'nothing'"),
        (lambda: misfold.diff(HLO, HLO.replace("(x)", "(z)")), misfold.Error, r"^after.hlo:5:"),
        (lambda: misfold.diff(HLO, HLO, [np.ones(2)] * 2), misfold.Error, r"s32\[2\], not f64"),
        (lambda: misfold.fuzz(id), ValueError, "give like="),
        (lambda: misfold.fuzz(id, dialect="tflite"), ValueError, "no dialect 'tflite'"),
        (lambda: misfold.fuzz(id, like=[HLO, model()]), ValueError, "hlo and onnx"),
        (lambda: misfold.fuzz(id, like=HLO, runs=0), misfold.Error, "--runs"),
    ],
)
def test_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_the_command_and_the_worker_module_come_with_it():
    program = "import misfold_worker, misfold._command as command; command.main()"
    run = subprocess.run([sys.executable, "-c", program, "diff"], capture_output=True, check=False)
    assert run.returncode == 2
    assert b"BEFORE_AFTER is required" in run.stderr
