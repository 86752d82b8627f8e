"""Runs programs on a CUDA device."""

import torch
from devices import restart_after
from torch_training import live_objects

# cuDNN uses TF32 by default, and products of matrices do not.
ALLOWANCES = ("tf32-convolutions", "approximate-division", "approximate-functions")


def on_the_cpu(text: str) -> str:
    """One of misfold's own programs, without the device that it makes its tensors on."""
    return text.replace(', device="cuda")', ")")


def restart_if_broken() -> None:
    if torch.cuda.is_initialized():
        try:
            torch.cuda.synchronize()
        except RuntimeError as error:
            restart_after(error)


def move_all_tensors() -> None:
    """In place, with their strides and the storage that they share. Call it in a fork."""
    moved: dict[int, tuple[torch.UntypedStorage, torch.UntypedStorage]] = {}
    for tensor in live_objects(torch.Tensor):
        if type(tensor) not in (torch.Tensor, torch.nn.Parameter) or not tensor.is_cpu:
            continue
        if tensor.layout != torch.strided or not torch._C._has_storage(tensor):
            continue
        storage = tensor.untyped_storage()
        # The old storage is kept, so that no other one gets its key.
        if storage._cdata not in moved:
            moved[storage._cdata] = storage, storage.cuda()
        tensor.data = torch.empty(0, dtype=tensor.dtype, device="cuda").set_(
            moved[storage._cdata][1], tensor.storage_offset(), tensor.shape, tensor.stride()
        )
