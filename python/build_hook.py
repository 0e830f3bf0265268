"""Hatchling's hook: builds the libraries with Autotools, and puts them in the package."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

import cffi
from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.sdist import SdistBuilder

# libtool records no run path for a system folder. Nothing is written there.
LIBDIR = "/usr/lib"


def run(command: list[str], folder: Path) -> None:
    if subprocess.run(command, cwd=folder, check=False).returncode != 0:
        sys.exit(f"specgrad: `{shlex.join(command)}` failed; its output is above")


def copy_sources(root: Path, copy: Path) -> None:
    """A copy leaves the checkout clean, and is free of any build that was made there."""
    if (root / "PKG-INFO").exists():
        shutil.copytree(root, copy)
        return
    environments = {marker.parent.name for marker in root.glob("*/pyvenv.cfg")}
    for file in SdistBuilder(str(root)).recurse_included_files():
        name = Path(file.relative_path)
        if name.parts[0] not in environments:
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file.path, copy / name)


def bootstrap(source: Path) -> set[Path]:
    """Generates configure if it is missing, and returns the new files."""
    before = set(source.rglob("*"))
    if not (source / "configure").exists():
        run(["sh", "bootstrap"], source)
        shutil.rmtree(source / "autom4te.cache", ignore_errors=True)
    return set(source.rglob("*")) - before


def build_libraries(source: Path, package: Path) -> None:
    if shutil.which("make") is None:
        sys.exit("specgrad: building needs make, and GCC or Clang")
    build, stage = source.with_name("build"), source.with_name("stage")
    build.mkdir()
    flags = shlex.split(os.environ.get("SPECGRAD_CONFIGURE_FLAGS", ""))
    # A relative path makes every build's commands alike, so that ccache knows them.
    configure = ["sh", f"../{source.name}/configure", "-q", f"--libdir={LIBDIR}"]
    run([*configure, "--disable-static", "--without-mpfr", *flags], build)

    jobs = [] if "-j" in os.environ.get("MAKEFLAGS", "") else [f"-j{os.cpu_count() or 1}"]
    # Unpacking may reorder timestamps, and that must not call for the Autotools.
    no_autotools = ["ACLOCAL=:", "AUTOCONF=:", "AUTOMAKE=:"]
    run(["make", "-s", *jobs, *no_autotools, "install-exec", f"DESTDIR={stage}"], build)
    for library in Path(f"{stage}{LIBDIR}").iterdir():
        if re.fullmatch(r"[\w-]+\.(so|dylib)", library.name):
            shutil.copy(library, package)


def write_declarations(source: Path, package: Path) -> None:
    """Turns the public headers into a cffi module, which suits every version of Python."""
    ffi = cffi.FFI()
    private = ("impl/call_description.h", "impl/chained.h", "impl/draw_calls.h")
    for header in ("options.h", "specgrad.h", "cuda.h", *private):
        text = (source / "include" / "specgrad" / header).read_text()
        text = re.sub(r"#ifdef __cplusplus.*?#endif", "", text, flags=re.DOTALL)
        ffi.cdef(re.sub(r"^#.*", "", text, flags=re.MULTILINE))
    ffi.set_source("specgrad._declarations", None)
    ffi.emit_python_code(str(package / "_declarations.py"))


class AutotoolsHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._work = tempfile.TemporaryDirectory(prefix="specgrad-")
        source, package = Path(self._work.name, "source"), Path(self._work.name, "specgrad")
        copy_sources(Path(self.root), source)
        generated = bootstrap(source)
        if self.target_name == "sdist":
            for file in generated:
                build_data["force_include"][str(file)] = str(file.relative_to(source))
            return

        package.mkdir()
        build_libraries(source, package)
        write_declarations(source, package)
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
        if version == "editable":
            shutil.copytree(package, Path(self.root, "python", "specgrad"), dirs_exist_ok=True)
        else:
            build_data["force_include"][str(package)] = "specgrad"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._work.cleanup()
