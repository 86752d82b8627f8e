"""The tensors of misfold's protocol as NumPy arrays."""

import numpy as np
import numpy.typing as npt

DTYPES: dict[str, np.dtype] = {
    "pred": np.dtype(np.bool_),
    **{f"s{bits}": np.dtype(f"int{bits}") for bits in (8, 16, 32, 64)},
    **{f"u{bits}": np.dtype(f"uint{bits}") for bits in (8, 16, 32, 64)},
    **{f"f{bits}": np.dtype(f"float{bits}") for bits in (16, 32, 64)},
}
TYPE_NAMES = {dtype: name for name, dtype in DTYPES.items()}


def add_type(name: str, dtype: npt.DTypeLike) -> None:
    """For a type that NumPy lacks."""
    DTYPES[name] = np.dtype(dtype)
    TYPE_NAMES[DTYPES[name]] = name


def decode(shape: str, data: bytes) -> np.ndarray:
    name, _, dims = shape.rstrip("]").partition("[")
    return np.frombuffer(data, DTYPES[name]).reshape([int(d) for d in dims.split(",") if d])


def encode(array: np.ndarray) -> bytes:
    shape = f"{TYPE_NAMES[array.dtype]}[{','.join(map(str, array.shape))}]\n"
    return shape.encode() + array.tobytes()
