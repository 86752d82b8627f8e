"""The worker's side of the protocol, on files in place of pipes."""

import contextlib
import io
import os
import signal
import sys

import misfold_worker
from batch_forks import cpu_limit
from harness import TestCase, main
from misfold_worker import Reply, death_text, start_fork, wait_for
from own_errors import optimizer_at_work, skipping_own_errors
from spelling import unknown_pass


def fields_of(data):
    pipe = io.BytesIO(data)
    while header := pipe.readline():
        key, length = header.decode().split()
        yield key, pipe.read(int(length) + 1)[:-1].decode()


class ServingTest(TestCase):
    def answers(self, handle, *fields, **arguments):
        """What follows the greeting, when the fields come as one batch."""
        with open(self.folder / "in", "w+b") as sent, open(self.folder / "out", "w+b") as got:
            for field in [*fields, ("end", "")]:
                Reply(sent).add(*field)
            sent.seek(0)
            descriptors = (sent.fileno(), got.fileno())
            with contextlib.suppress(SystemExit):
                misfold_worker.serve_requests(lambda: handle, descriptors=descriptors, **arguments)
        answers = list(fields_of((self.folder / "out").read_bytes()))
        self.assertEqual(answers[:2], [("misfold-worker", "1"), ("end", "")])
        return answers[2:]

    def test_a_cpu_limit_ends_only_the_work_within_it(self):
        def spin():
            with cpu_limit(0.01):
                while True:
                    pass

        self.assertEqual(wait_for(start_fork(spin)), -signal.SIGPROF)
        with cpu_limit(100):
            pass
        self.assertEqual(signal.getitimer(signal.ITIMER_PROF), (0, 0))

    def test_fields_belong_to_the_graph_before_them(self):
        seen = []
        first = [("graph", "a\nb"), ("option", "passes=x,y=z"), ("trace", "")]
        second = [("onnx", b"\xff"), ("inputs", ""), ("tensor", b"u8[2]\n\n\0")]
        self.answers(lambda request, _: seen.append(request), *first, *second)
        self.assertEqual(
            seen,
            [
                misfold_worker.Request("a\nb", options={"passes": "x,y=z"}, trace=True),
                misfold_worker.Request(model=b"\xff", inputs=[[("u8[2]", b"\n\0")]]),
            ],
        )

    def test_an_error_and_its_rules_stay_with_one_graph(self):
        def handle(request, _):
            misfold_worker.fired(request.graph, request.graph)
            raise {"a": NotImplementedError, "b": KeyError}[request.graph]("why")

        self.assertEqual(
            self.answers(handle, ("graph", "a"), ("graph", "b")),
            [
                *[
                    ("skip", "the optimizer does not implement it: why"),
                    ("fired", "a"),
                    ("end", ""),
                ],
                *[("invalid-output", "KeyError in handle: 'why'"), ("fired", "b"), ("end", "")],
            ],
        )

    def test_only_an_error_inside_the_optimizer_is_a_finding(self):
        def handle(request, _):
            with optimizer_at_work() if request.graph == "theirs" else contextlib.nullcontext():
                raise ValueError

        answers = self.answers(skipping_own_errors(handle), ("graph", "ours"), ("graph", "theirs"))
        self.assertEqual([key for key, _ in answers], ["skip", "end", "invalid-output", "end"])

    def test_a_crash_is_answered_with_no_second_greeting(self):
        def handle(_, reply):
            reply.add("stage", "optimize")
            os.abort()

        self.assertEqual(
            self.answers(handle, ("graph", "a"), fork=True, last_pass=lambda: "cse"),
            [
                ("stage", "optimize"),
                ("died", "signal 6 (Aborted)"),
                ("last-pass", "cse"),
                ("end", ""),
            ],
        )


class ForkTest(TestCase):
    def test_a_fork_ends_however_its_work_does(self):
        for work, death in [
            (lambda: 7, "exit status 7"),
            (sys.exit, "exit status 0"),
            (lambda: sys.exit(3), "exit status 3"),
            (lambda: sys.exit("a message"), "exit status 1"),
            (lambda: 1 // 0, "exit status 1"),
            (lambda: signal.raise_signal(signal.SIGKILL), "signal 9 (Killed)"),
        ]:
            with contextlib.redirect_stderr(io.StringIO()):
                self.assertEqual(death_text(wait_for(start_fork(work))), death)


class SpellingTest(TestCase):
    def test_the_nearest_pass_is_named(self):
        self.assertEqual(unknown_pass(["cse"], ["cse", "dce"]), "")
        self.assertIn("nearest is 'algsimp'", unknown_pass(["cse", "algsmp"], ["cse", "algsimp"]))


if __name__ == "__main__":
    main()
