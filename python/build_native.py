"""Adds to the package what is not Python: the libraries, the extension module and the headers.

usage: build_native.py LIBDIR PACKAGE   around libraries that are already built
       build_native.py                  prints the flags that the extension is compiled with
"""

import importlib.metadata
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
OLDEST_JAXLIB = (0, 6, 2)

# The name by which the loader asks for a library. A wheel cannot hold the links to it.
SONAME = re.compile(r"libspecgrad[\w-]*\.(so\.\d+|\d+\.dylib)")


def run(command: list[str], folder: Path) -> None:
    if subprocess.run(command, cwd=folder, check=False).returncode != 0:
        sys.exit(f"specgrad: `{shlex.join(command)}` failed; its output is above")


def python_headers() -> Path:
    folder = Path(sysconfig.get_path("include"))
    if not (folder / "Python.h").exists():
        sys.exit(
            f"specgrad: building needs Python's headers, and {folder} has no Python.h. Install "
            f"python{sysconfig.get_python_version()}-dev (Debian, Ubuntu) or python3-devel (Fedora)"
        )
    return folder


def xla_headers() -> Path | None:
    try:
        jaxlib = importlib.metadata.distribution("jaxlib")
    except importlib.metadata.PackageNotFoundError:
        return None
    version = tuple(map(int, re.findall(r"\d+", jaxlib.version)))
    return Path(str(jaxlib.locate_file("jaxlib/include"))) if version >= OLDEST_JAXLIB else None


def compiler_flags() -> list[str]:
    xla = xla_headers()
    return [
        "-std=c11",
        f"-I{ROOT / 'include'}",
        f"-isystem{python_headers()}",
        f"-isystem{np.get_include()}",
        f"-isystem{xla}" if xla else "-DSG_IMPL_WITHOUT_XLA",
    ]


def build_extension(library: Path, variables: Mapping[str, str]) -> None:
    """Builds it beside `library`, which it then finds there. The variables are those of make."""
    sources = set(ROOT.glob("python/native/*.c"))
    if xla_headers() is None:
        print("specgrad: building without specgrad.jax, for lack of jaxlib", file=sys.stderr)
        sources -= set(ROOT.glob("python/native/xla*.c"))

    if sys.platform == "darwin":
        install_name = f"@loader_path/{library.name}"
        run(["install_name_tool", "-id", install_name, library.name], library.parent)
        linking = ["-bundle", "-undefined", "dynamic_lookup"]
    else:
        # The old kind of run path comes before LD_LIBRARY_PATH, which may hold another release.
        linking = ["-shared", "-pthread", "-Wl,--disable-new-dtags,-rpath,$ORIGIN", "-ldl"]
        linking += ["-fno-plt"]  # a small call is mostly calls into Python

    compiler = shlex.split(variables.get("CC", "cc"))
    given = shlex.split(" ".join(variables.get(f"{name}FLAGS", "") for name in ("CPP", "C", "LD")))
    flags = [*compiler_flags(), "-O2", "-fPIC", "-fvisibility=hidden", "-o", "_native.abi3.so"]
    inputs = [*map(str, sorted(sources)), library.name]
    run([*compiler, *flags, *inputs, *linking, "-lm", *given], library.parent)


def add_native_files(libdir: Path, package: Path, variables: Mapping[str, str]) -> None:
    for file in libdir.glob("*"):
        if SONAME.fullmatch(file.name):
            shutil.copy(file, package)
    library = next(package.glob("libspecgrad.*"), None)
    if library is None:
        sys.exit(f"specgrad: {libdir} has no shared libspecgrad")
    build_extension(library, variables)
    shutil.copytree(ROOT / "include" / "specgrad", package / "include" / "specgrad")


if __name__ == "__main__":
    if len(sys.argv) == 1:
        print(shlex.join(compiler_flags()))
    else:
        add_native_files(Path(sys.argv[1]), Path(sys.argv[2]), os.environ)
