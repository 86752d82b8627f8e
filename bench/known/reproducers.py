"""Reads the folders of reproducers/."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]

# The product behind each target, in the order of the page. Another target is its own product.
PRODUCTS = {
    "xla": "XLA",
    "jax": "XLA",
    "torch": "PyTorch",
    "torch-onnx": "PyTorch's ONNX exporter",
    "onnxruntime": "ONNX Runtime",
    "onnxoptimizer": "ONNX Optimizer",
    "onnxsim": "ONNX Simplifier",
    "onnxscript": "ONNX Script",
    "onnxslim": "OnnxSlim",
    "mnn": "MNN",
    "openvino": "OpenVINO",
    "litert": "LiteRT",
    "tosa": "MLIR's TOSA",
    "iree": "IREE",
}

# What `misfold setup NAME` installed in December 2026. A later one that was tried counts too.
NEWEST_RELEASES = (
    "xla@2.22.0", "jax@0.12.2", "torch@2.16.0", "onnxruntime@1.32.0", "onnxoptimizer@0.4.2",
    "onnxsim@0.8.1", "onnxscript@0.7.2", "onnxslim@0.1.99", "mnn@3.6.1", "tosa@22", "iree@3.14.0",
    "litert@0.5.0", "openvino@2026.5.1", "torch-onnx@2.16.0",
)  # fmt: skip


def name_of(label: str) -> str:
    return label.partition("@")[0]


def product_of(label: str) -> str:
    return PRODUCTS.get(name_of(label), name_of(label))


def version_order(label: str) -> tuple[str, list[int]]:
    return name_of(label), [int(part) for part in re.findall(r"\d+", label.partition("@")[2])]


@dataclass
class Reproducer:
    folder: Path
    case: dict[str, Any]
    about: dict[str, Any]
    # By TARGET@VERSION.
    replays: dict[str, dict[str, Any]]

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def records(self) -> dict[str, dict[str, Any]]:
        """Until it is replayed, a reproducer has the record of the campaign that found it."""
        return {self.case["target"]: self.case} | self.replays

    @property
    def product(self) -> str:
        return product_of(self.case["target"])


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise SystemExit(f"cannot read {path}: {error}") from None


def read_reproducers(root: Path) -> list[Reproducer]:
    reproducers = []
    for folder in sorted(path for path in (root / "reproducers").iterdir() if path.is_dir()):
        about = read_json(folder / "about.json")
        if "same_as" in about:
            if "defect" not in read_json(folder.parent / about["same_as"] / "about.json"):
                raise SystemExit(f"{folder}/about.json: same_as must name the described folder")
        elif not about.get("defect"):
            raise SystemExit(f"{folder}/about.json has neither defect nor same_as")
        replays = folder / "replays.json"
        recorded = read_json(replays) if replays.exists() else {}
        reproducers.append(Reproducer(folder, read_json(folder / "case.json"), about, recorded))
    return reproducers


def all_tried(reproducers: list[Reproducer]) -> list[str]:
    labels = {label for one in reproducers for label in (one.case["target"], *one.replays)}
    return sorted(labels, key=version_order)


def newest_releases(reproducers: list[Reproducer]) -> list[str]:
    labels = sorted([*NEWEST_RELEASES, *all_tried(reproducers)], key=version_order)
    return list({name_of(label): label for label in labels}.values())


def write_by_line(path: Path, members: dict[str, Any]) -> None:
    """A line for each member, as misfold writes case.json."""
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in members.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
