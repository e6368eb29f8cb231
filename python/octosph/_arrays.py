"""Whatever users have as an array, in the forms that the module takes."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from octosph import _core

Doubles = NDArray[np.float64]

_DLPACK_CUDA = 2


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> tuple[int, int]: ...


class DeviceArray:
    """A copy of a field on the simulation's device, for `torch.from_dlpack`, `cupy.from_dlpack` and the like."""

    def __init__(self, core: _core.DeviceArray) -> None:
        self._array = core.dlpack()

    def __dlpack__(self, *, stream: object = None, **options: Any) -> Any:
        # The copy is complete, so no stream has to wait for it.
        return self._array.__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        kind, number = self._array.__dlpack_device__()
        return kind, number


def is_on_cuda(array: Any) -> bool:
    return hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] == _DLPACK_CUDA


def as_numpy(array: Any) -> NDArray[Any]:
    return np.from_dlpack(array) if isinstance(array, DeviceArray) else np.asarray(array)


def numbers(array: Any, name: str) -> Doubles:
    try:
        return np.require(as_numpy(array).astype(np.float64, casting="same_kind", copy=False), requirements=["C", "A"])
    except (TypeError, ValueError) as error:
        raise _core.InputError(f"{name}: must be real numbers on the host: {error}") from None


def packed_rows(array: Any, name: str) -> Doubles:
    rows = numbers(array, name)
    if rows.shape == (0,):
        return rows.reshape(0, 3)
    if rows.ndim != 2 or rows.shape[1] != 3:
        raise _core.InputError(f"{name}: must have the shape (n, 3), not {rows.shape}")
    return rows


def rows_anywhere(array: ArrayLike | SupportsDLPack, name: str) -> Any:
    return array if is_on_cuda(array) else packed_rows(array, name)


def vector(array: ArrayLike, name: str, size: int = 3) -> list[float]:
    parts = numbers(array, name)
    if parts.shape != (size,) or not np.isfinite(parts).all():
        raise _core.InputError(f"{name}: must be {size} finite numbers, not {parts}")
    return [float(part) for part in parts]
