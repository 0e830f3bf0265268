"""The released names and arguments still work. As a program, this prints today's released.txt."""

import importlib
import inspect
import math
import pkgutil
import re
import textwrap
from collections import defaultdict
from inspect import Parameter
from pathlib import Path

import pytest
import torch

MODULES = ["specgrad", "specgrad.pyro", "specgrad.torch"]
BY_PLACE = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def is_ours(cls):
    return cls.__module__.split(".")[0] == "specgrad"


def form_of(thing):
    if not callable(thing):
        return "attribute"
    parameters = inspect.signature(thing).parameters.values()
    return str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters]))


def public_forms(name, thing):
    """What a class only inherits from PyTorch or Pyro varies with their versions."""
    yield name, form_of(thing)
    if inspect.ismodule(thing):
        members = thing.__all__
    elif inspect.isclass(thing):
        ours = list(filter(is_ours, thing.__mro__))
        members = {member for cls in ours for member in vars(cls) if not member.startswith("_")}
        for base in {base for cls in ours for base in cls.__bases__}:
            if not is_ours(base):
                yield name, f"subclass of {base.__module__}.{base.__name__}"
    else:
        return
    for member in sorted(members):
        yield from public_forms(f"{name}.{member}", getattr(thing, member))


def listing():
    names = defaultdict(list)
    for module in MODULES:
        for name, form in public_forms(module, importlib.import_module(module)):
            names[form].append(name.removeprefix("specgrad"))
    names["attribute"][0] = ".__version__"
    return "\n".join(
        f"{form}\n{textwrap.indent(textwrap.fill(' '.join(names[form]), 96), '    ')}"
        for form in sorted(names)
    )


def parameters_of(form):
    return inspect.signature(eval(f"lambda {form[1:-1]}: 0", {"inf": math.inf, "torch": torch}))


def keeps_arguments(old_form, new_form):
    """An argument may gain a default, and one that has a default may be added after the others."""
    old, new = (parameters_of(form).parameters for form in (old_form, new_form))
    old_places, new_places = ([n for n in ps if ps[n].kind in BY_PLACE] for ps in (old, new))
    return (
        new_places[: len(old_places)] == old_places
        and all(n in new and new[n].kind == p.kind for n, p in old.items())
        and all(p.default in (p.empty, new[n].default) for n, p in old.items())
        and all(n in old or p.default is not p.empty or p.kind in VARIADIC for n, p in new.items())
    )


def fault(name, form):
    path = f"specgrad{name}"
    parent, _, last = path.rpartition(".")
    try:
        thing = pkgutil.resolve_name(path)
    except AttributeError:
        return "is gone"
    exported = getattr(pkgutil.resolve_name(parent), "__all__", [last])
    if last not in exported and path not in (*MODULES, "specgrad.__version__"):
        return "has left __all__"
    if form.startswith("subclass of "):
        return (
            None if issubclass(thing, pkgutil.resolve_name(form.split()[-1])) else f"is no {form}"
        )
    today = form_of(thing)
    is_kept = today == form or ("attribute" not in (form, today) and keeps_arguments(form, today))
    return None if is_kept else f"was {form}, and is {today}"


def faults(text):
    entries = re.findall(r"^(\S.*)\n((?: .*\n?)+)", text, re.MULTILINE)
    assert entries
    found = ((name, fault(name, form)) for form, names in entries for name in names.split())
    return [f"{name} {what}" for name, what in found if what]


def test_released_names_and_arguments_are_kept():
    assert faults(Path(__file__).with_name("released.txt").read_text()) == []


@pytest.mark.parametrize(
    ("form", "name", "is_broken"),
    [
        ("attribute", ".withdrawn", True),
        ("attribute", ".torch.Gamma.withdrawn", True),
        ("attribute", ".torch.Gamma.entropy", True),
        ("attribute", ".torch.functional.torch", True),
        ("subclass of torch.distributions.Beta", ".torch.Gamma", True),
        ("(x, alpha=1.0, withdrawn=0)", ".elu", True),
        ("(x, alpha=2.0)", ".elu", True),
        ("(alpha, x)", ".elu", True),
        ("(x, *, alpha=1.0)", ".elu", True),
        ("(x=0)", ".elu", True),
        ("()", ".elu", True),
        ("(x, alpha)", ".elu", False),
        ("(x)", ".elu", False),
    ],
)
def test_a_change_is_noticed_and_an_addition_is_not(form, name, is_broken):
    assert bool(faults(f"{form}\n    {name}")) == is_broken


if __name__ == "__main__":
    print(listing())
