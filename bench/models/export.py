"""Exports a model with PyTorch, as its users do.

Usage: export.py NAME FILE HUB_CACHE, in a Python that has torch, timm, transformers and onnxscript.
"""

import re
import sys
from collections.abc import Callable
from typing import Any

import timm
import torch
import transformers

# A module, example inputs by name, and the names of the sizes that stay open.
Recipe = tuple[Any, dict[str, Any], dict[int, str]]


class Logits(torch.nn.Module):
    """A language model without its cache of keys and values."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: Any, attention_mask: Any) -> Any:
        return self.model(input_ids, attention_mask=attention_mask, use_cache=False).logits


class HiddenStates(Logits):
    def forward(self, input_ids: Any, attention_mask: Any) -> Any:
        return self.model(input_ids, attention_mask=attention_mask).last_hidden_state


def resnet18(hub: str) -> Recipe:
    model = timm.create_model("resnet18.a1_in1k", pretrained=True, cache_dir=hub)
    return model, {"image": torch.zeros(1, 3, 224, 224)}, {}


def distilgpt2(hub: str) -> Recipe:
    model = transformers.AutoModelForCausalLM.from_pretrained(
        "distilbert/distilgpt2", cache_dir=hub
    )
    ids = torch.ones(2, 8, dtype=torch.int64)
    inputs = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
    return Logits(model), inputs, {0: "batch", 1: "sequence"}


def sentences() -> dict[str, Any]:
    mask = torch.arange(9) < torch.tensor([[9], [6]])
    return {"input_ids": torch.randint(1000, 30000, (2, 9)), "attention_mask": mask.long()}


def minilm(hub: str) -> Recipe:
    name = "sentence-transformers/all-MiniLM-L6-v2"
    return (
        HiddenStates(transformers.AutoModel.from_pretrained(name, cache_dir=hub)),
        sentences(),
        {},
    )


def smollm2_layers(hub: str) -> Recipe:
    model = transformers.AutoModel.from_pretrained(
        "HuggingFaceTB/SmolLM2-135M-Instruct", cache_dir=hub, dtype=torch.float32
    )
    model.layers, model.config.num_hidden_layers, model.config.use_cache = (
        model.layers[:2],
        2,
        False,
    )
    return HiddenStates(model), sentences(), {}


def whisper_encoder(hub: str) -> Recipe:
    model = transformers.WhisperModel.from_pretrained("openai/whisper-tiny", cache_dir=hub)
    return model.encoder, {"input_features": torch.zeros(1, 80, 3000)}, {}


RECIPES: dict[str, Callable[[str], Recipe]] = {
    "resnet18": resnet18,
    "distilgpt2": distilgpt2,
    "minilm": minilm,
    "smollm2-layers": smollm2_layers,
    "whisper-encoder": whisper_encoder,
}


def main() -> None:
    name, path, hub = sys.argv[1:]
    torch.set_num_threads(1)
    torch.manual_seed(0)
    module, inputs, open_sizes = RECIPES[re.sub("-(export|training)$", "", name)](hub)
    if path.endswith(".pt2"):
        trains = name.endswith("-training")
        # In larger images rounding flips a few relus, which hides the small gradients of a layer.
        image = (4, 3, 64, 64)
        examples = tuple(
            torch.randn(image if trains else x.shape) if x.is_floating_point() else x
            for x in inputs.values()
        )
        torch.export.save(torch.export.export(module.train(trains), examples), path)
        return
    torch.onnx.export(
        module.eval(),
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        dynamic_shapes=[open_sizes for _ in inputs] if open_sizes else None,
        external_data=False,
        verbose=False,
    )


if __name__ == "__main__":
    main()
