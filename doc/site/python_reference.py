"""A public module's names, as Markdown for the site."""

import importlib
import inspect
import sys
from collections.abc import Iterator


def _directives(module: str) -> Iterator[str]:
    names = vars(importlib.import_module(module))
    yield f".. automodule:: {module}"
    for name in names["__all__"]:
        thing = names[name]
        if inspect.isclass(thing):
            # A class that the parent module offers too is indexed there.
            parent = sys.modules[module.rpartition(".")[0] or module]
            unindexed = "\n   :no-index:" if getattr(parent, name, None) is thing else ""
            yield f".. autoclass:: {name}\n   :members:\n   :undoc-members:{unindexed}"
        elif callable(thing):
            yield f".. autofunction:: {name}"
        elif not inspect.ismodule(thing):  # a distribution of jax.stats
            methods = (method for method in dir(thing) if not method.startswith("_"))
            yield from (f".. autofunction:: {module}::{name}.{method}" for method in methods)


def python_reference(module: str) -> str:
    return "```{eval-rst}\n" + "\n\n".join(_directives(module)) + "\n```"
