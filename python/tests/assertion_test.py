"""assert_keeps_values, with rewrites that are right, wrong, idle and ill-behaved."""

import ctypes
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import misfold
import onnx
import onnx.parser
import pytest

MODEL = onnx.parser.parse_model("""
<ir_version: 8, opset_import: ["" : 17]>
g (float[2,3] a, float[2,3] b) => (float[2,3] y) { y = Add(a, b) }
""")


def swapping(*op_types):
    def swap(model):
        for node in model.graph.node:
            if node.op_type in op_types:
                node.input.reverse()
                misfold.fired(node.op_type)

    return swap


def failure_of(rewrite, like=MODEL, **options):
    with pytest.raises(AssertionError) as failure:
        misfold.assert_keeps_values(rewrite, like, **{"runs": 300, "seed": 1, **options})
    return str(failure.value)


def test_a_right_rewrite_says_how_often_it_fired(capsys):
    campaign = misfold.assert_keeps_values(swapping("Add"), like=[MODEL], runs=300, seed=1)
    assert 0 < campaign.changed <= campaign.fired["Add"] < 300
    assert f"swap changed {campaign.changed} of 300 graphs" in capsys.readouterr().out
    assert list(Path().iterdir()) == []


def test_the_same_seed_gives_the_same_report():
    report = failure_of(swapping("Add", "Sub"), saved=None)
    assert report.startswith("swap fails with seed=1\n\nwrong-value")
    assert report == failure_of(swapping("Add", "Sub"), saved=None)


def test_hlo_is_text():
    like = "ENTRY main { x = s32[2] parameter(0)\n ROOT y = s32[2] abs(x) }"
    assert "abs(" in failure_of(lambda text: text.replace(" abs(", " copy("), like)
    assert "changed none" in failure_of(lambda text: text + "\n// seen\n", like)


def test_an_idle_rewrite_fails():
    def rename(model):
        model.producer_name = "me"
        return model

    assert "changed none of 300 graphs" in failure_of(lambda model: model)
    assert "changed none of 3000" in failure_of(rename, like=(), dialect="onnx", runs=3000)
    assert "not tested: Gone" in failure_of(swapping("Add"), rules=["Add", "Gone"])


def test_a_rewrite_that_takes_no_graph_fails():
    def refuse(_):
        raise NotImplementedError("later")

    assert re.search(r"(?s)could not be judged on like\[0\].*later", failure_of(refuse))
    report = failure_of(refuse, like=(), dialect="onnx")
    assert re.search(r"(?s)only 0 of 300 graphs.*later", report)


def test_a_model_in_like_is_judged_whole():
    wide = """<ir_version: 8, opset_import: ["" : 17]>
    g (float[2,4096] x) => (float[2,4096] y) { y = Softmax(x) }"""

    def wrong_if_wide(model):
        if any(size.dim_value > 1024 for size in model.graph.input[0].type.tensor_type.shape.dim):
            model.graph.node[0].op_type = "Sigmoid"

    assert "fails on like[1]\n\nwrong-value" in failure_of(wrong_if_wide, [MODEL, wide])
    assert "still fails on a saved case" in failure_of(wrong_if_wide, [MODEL, wide])


def test_a_model_in_like_is_judged_on_its_own_inputs():
    Path("a.hlo").write_text("""ENTRY main { x = s32[] parameter(0)
      c = s32[] constant(7)
      p = s32[] multiply(x, c)
      k = s32[] constant(86415)
      ROOT y = pred[] compare(p, k), direction=GE }""")
    Path("a.json").write_text('{"inputs": [12345]}')
    report = failure_of(lambda text: text.replace("=GE", "=GT"), Path("a.hlo"), runs=1)
    assert "fails on like[0]" in report


def test_a_misspelt_op_fails():
    def misspell(model):
        for node in model.graph.node:
            node.op_type = node.op_type.replace("Add", "Addd")

    assert "invalid-output" in failure_of(misspell)


def test_the_closing_line_counts_what_was_tolerated(capsys):
    like = """ENTRY main { x = f32[4] parameter(0)
      ROOT y = f32[4] subtract(x, x) }"""
    zeros = "f32[4] constant({0, 0, 0, 0})"

    def fold(text):
        return re.sub(r"f32\[4\] subtract\((\w+), \1\)", zeros, text)

    campaign = misfold.assert_keeps_values(fold, like, runs=50, seed=1)
    count = campaign.data["tolerated"].get("float-special", 0) + 1
    assert f"; {count} tolerated as float-special" in capsys.readouterr().out


def test_a_signal_that_ends_the_command_is_explained(monkeypatch):
    Path("dying").write_text("#!/bin/sh\nkill -ILL $$")
    Path("dying").chmod(0o755)
    monkeypatch.setattr(misfold._command, "PROGRAM", Path("dying").absolute())
    with pytest.raises(misfold.Error, match=r"signal 4 \(Illegal instruction\).*bug in misfold"):
        misfold.diff(MODEL, MODEL)


def test_saved_failures_are_tried_first():
    failure_of(swapping("Add", "Sub"))
    assert "still fails on a case that seed=1 found" in failure_of(swapping("Sub"), runs=1, seed=2)
    misfold.assert_keeps_values(swapping("Add"), MODEL, runs=50, seed=1)
    (case,) = Path(".misfold").glob("*/*/case.json")
    case.write_text("{")
    with pytest.warns(UserWarning, match="left out"):
        assert "fails with seed=1" in failure_of(swapping("Add", "Sub"))


def test_a_failure_that_cannot_be_saved_is_still_reported():
    Path("file").touch()
    assert "could not be saved" in failure_of(swapping("Add", "Sub"), saved="file")


def test_the_regression_test_fails_until_the_rewrite_is_fixed():
    op_types = ["Add", "Sub"]
    with pytest.raises(AssertionError) as failure:
        misfold.assert_keeps_values(swapping(*op_types), MODEL, runs=300, seed=1)
    names = {"misfold": misfold, "swapping": swapping, "op_types": op_types}
    exec(str(failure.value).partition("As a regression test:")[2], names)
    test = names.popitem()[1]
    with pytest.raises(AssertionError, match="wrong-value"):
        test()
    op_types.pop()
    test()


@pytest.mark.parametrize(
    ("misbehave", "message"),
    [
        (lambda: {}["key"], "KeyError: 'key'"),
        (lambda: sys.exit(0), "SystemExit: 0"),
        (lambda: pytest.fail("no"), "Failed: no"),
        (lambda: bytearray(1 << 30), "MemoryError"),
        (lambda: ctypes.string_at(0), "signal 11"),
    ],
)
def test_misbehaviour_is_a_finding_with_a_traceback(misbehave, message):
    def fragile(model):
        if any(node.op_type == "Add" for node in model.graph.node):
            print("about to fail")
            misbehave()

    report = failure_of(fragile, set={"memory_mb": 500})
    assert "crash  worker  pass fragile  Add" in report
    assert message in report
    assert report.count("about to fail") == 1
    assert re.search(r'assertion_test.py", line \d+,? in fragile', report)


def test_an_exit_is_a_finding():
    verdict = misfold.check(MODEL, target=lambda _: os._exit(0))
    assert (verdict.kind, verdict.message) == ("crash", "exit status 0")


def test_a_hang_is_a_finding_with_a_traceback():
    def stuck(_):
        Path("pid").write_text(str(os.getpid()))
        time.sleep(100)

    verdict = misfold.check(MODEL, target=stuck, set={"timeout": "1s"})
    assert verdict.kind == "hang"
    assert re.search(r"line \d+ in stuck", verdict.traceback)
    assert not Path("/proc", Path("pid").read_text()).exists()


def test_a_failure_is_seen_although_sigchld_is_ignored():
    other = onnx.parser.parse_model(onnx.printer.to_text(MODEL).replace("Add", "Sub"))
    usual = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        verdicts = misfold.diff(MODEL, other), misfold.check(MODEL, target=lambda _: os.abort())
        assert signal.getsignal(signal.SIGCHLD) == signal.SIG_IGN
    finally:
        signal.signal(signal.SIGCHLD, usual)
    assert [(v.ok, v.kind) for v in verdicts] == [(False, "wrong-value"), (False, "crash")]


def test_a_campaign_ends_with_its_host():
    program = "import misfold; misfold.fuzz('sample', time=600, jobs=1, out='out')"
    with subprocess.Popen([sys.executable, "-B", "-c", program]) as host:
        while not Path("out/findings").exists():
            time.sleep(0.05)
        host.kill()
    deadline = time.monotonic() + 30
    # A campaign writes this as it ends.
    while not Path("out/junit.xml").exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_rewrite_may_take_another_dialect_than_that_of_like():
    report = failure_of(lambda text: text.replace(" add(", " subtract("), dialect="hlo")
    assert "fails on like[0]" in report


def test_a_result_of_another_type_is_named():
    assert "returned builtins.bool; it must return onnx.ModelProto" in failure_of(lambda _: True)


def test_a_rewrite_keeps_the_files_of_the_test():
    with open("log", "a", buffering=1) as log:
        misfold.check(MODEL, target=lambda _: print("called", file=log))
    assert "called" in Path("log").read_text()


def test_mlir_is_text():
    like = """func.func @f(%x: tensor<2xi32>) -> tensor<2xi32> {
      %y = "tosa.abs"(%x) : (tensor<2xi32>) -> tensor<2xi32>
      return %y : tensor<2xi32>
    }"""
    report = failure_of(lambda text: text.replace('"tosa.abs"', '"tosa.identity"'), like)
    assert "wrong-value" in report
    assert "tosa.abs(x)" in report
