"""Reads the module after each pass from XLA's dumps."""

import shutil
from pathlib import Path
from typing import Any

from jax_texts import proto_text
from misfold_worker import Reply

BETWEEN_PASSES = "*.after_*.before_*.hlo.pb"


def dump_flags(folder: Path) -> dict[str, Any]:
    return {
        "xla_dump_to": str(folder),
        # With ".*", XLA would leave out the passes that change nothing. A crash needs them all.
        "xla_dump_hlo_pass_re": ".+",
        # XLA's own threads flush subnormals, and would print them as 0.
        "xla_dump_hlo_as_proto": True,
    }


def _dumped_module(dump: bytes, devices: int) -> str:
    """A dump is an HloProto whose only field is the module: a tag, a varint length, the bytes."""
    start = next(i for i in range(1, len(dump)) if dump[i] < 0x80) + 1
    return proto_text(dump[start:], devices)


def _dumps_of_the_program(folder: Path) -> list[Path]:
    """On a GPU, later modules are those that autotuning tries."""
    paths = sorted(folder.glob(BETWEEN_PASSES))
    return [path for path in paths if path.name.split(".")[0] == paths[0].name.split(".")[0]]


def reply_with_dumps(folder: Path, devices: int, reply: Reply) -> None:
    for path in sorted(folder.glob("*.before_optimizations.hlo.pb"))[:1]:
        reply.add("stage", "import")
        reply.add("hlo", _dumped_module(path.read_bytes(), devices))
    reply.add("stage", "optimize")
    previous, running = b"", ""
    for path in _dumps_of_the_program(folder):
        place, _, following = path.name.removesuffix(".hlo.pb").rpartition(".before_")
        name, dump = place.rpartition(".after_")[2], path.read_bytes()
        # A pass may change the module, and then start a pipeline of its own.
        name = running if name == "pipeline-start" else name
        if name not in ("", "pipeline-end") and dump != previous:
            reply.add("pass", name)
            reply.add("hlo", _dumped_module(dump, devices))
        previous, running = dump, following
    reply.add("stage", "optimize")


def last_pass(folder: Path) -> str:
    """The name of each dump tells the pass that comes next. Only a trace leaves dumps."""
    paths = _dumps_of_the_program(folder)
    shutil.rmtree(folder, ignore_errors=True)
    name = paths[-1].name.removesuffix(".hlo.pb").rpartition(".before_")[2] if paths else ""
    return "" if name == "pipeline-end" else name


def pass_names(folder: Path) -> set[str]:
    names = set()
    for path in folder.glob(BETWEEN_PASSES):
        pipeline, _, name = path.name.rpartition(".before_")[0].rpartition(".after_")
        names |= {pipeline.rpartition(".")[2], name}
    return names
