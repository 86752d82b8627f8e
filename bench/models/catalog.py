"""The models, and how each is fetched or made. They stay in a cache folder."""

import shutil
import subprocess
import sys
from pathlib import Path

import huggingface_hub

MINILM = "Xenova/all-MiniLM-L6-v2"
PUBLISHED = {
    "minilm-quantized": (MINILM, "onnx/model_quantized.onnx"),
    "minilm": (MINILM, "onnx/model.onnx"),
    "piper": ("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"),
}
FUSED = "minilm-fused"
EXPORTED = ["resnet18", "distilgpt2", "whisper-encoder"]
PROGRAM = "resnet18.pt2"
# Each as NAME.pt2, and as the NAME.onnx that the exporter makes of the same module.
PAIRS = ["resnet18-export", "minilm-export", "smollm2-layers-export"]
NAMES = [*PUBLISHED, FUSED, *EXPORTED, PROGRAM]


class UnavailableError(Exception):
    """A model cannot be had here."""


class Catalog:
    def __init__(self, folder: Path, exporter: str) -> None:
        self._folder = folder
        self._exporter = exporter

    def path(self, name: str) -> Path:
        path = self._folder / (name if name.endswith(".pt2") else f"{name}.onnx")
        if path.exists():
            return path
        partial = path.with_suffix(".partial" + path.suffix)
        if name in PUBLISHED:
            self._download(*PUBLISHED[name], partial)
        elif name == FUSED:
            self._run(
                sys.executable,
                *("-m", "onnxruntime.transformers.optimizer", "--model_type=bert"),
                # Other levels need PyTorch.
                *("--num_heads=12", "--hidden_size=384", "--opt_level=0"),
                *("--input", self.path("minilm"), "--output", partial),
            )
        elif self._exporter:
            script = Path(__file__).with_name("export.py")
            hub = self._folder / "hub"
            self._run(self._exporter, "-I", "-B", script, path.stem, partial, hub)
        else:
            raise UnavailableError("PyTorch exports it: give --exporter")
        return partial.rename(path)

    def _download(self, repository: str, file: str, path: Path) -> None:
        try:
            cached = huggingface_hub.hf_hub_download(
                repository, file, cache_dir=self._folder / "hub"
            )
        except OSError as error:
            raise UnavailableError(f"the model hub did not give {repository}: {error}") from error
        shutil.copyfile(cached, path)

    @staticmethod
    def _run(*command: str | Path) -> None:
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if run.returncode != 0:
            raise UnavailableError(run.stderr[-2000:])
