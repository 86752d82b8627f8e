"""For a TORCH_FUNCTION with large constants."""

import base64

import finding
import torch


def from_bytes(shape: str, text: str, _: str) -> torch.Tensor:
    name, sizes = shape[:-1].split("[")
    name = name.replace("s", "int").replace("u", "uint").replace("f", "float")
    dtype = torch.bool if name == "pred" else getattr(torch, name)
    data = torch.frombuffer(bytearray(base64.b64decode(text)), dtype=dtype)
    if finding.ON_CUDA:
        data = data.cuda()
    return data.view([int(size) for size in sizes.split(",")])
