"""Arguments that name one of a few choices."""

from enum import Enum
from typing import Literal, TypeVar

from octosph import _core

Backend = Literal["auto", "cuda", "d3d11", "cpu"]
Tree = Literal["device", "host"]
Choice = TypeVar("Choice", bound=Enum)


def chosen(choices: type[Choice], name: str, argument: str) -> Choice:
    if name not in choices.__members__:
        raise _core.InputError(f"{argument}: must be one of {', '.join(choices.__members__)}, not {name!r}")
    return choices[name]


def backend_options(backend: Backend, threads: int, tree: Tree = "device") -> _core.BackendOptions:
    return _core.BackendOptions(chosen(_core.Backend, backend, "backend"), threads, chosen(_core.Tree, tree, "tree"))
