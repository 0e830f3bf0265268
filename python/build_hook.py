"""Hatchling's hook: builds the libraries with Autotools, and the extension module around them."""

import os
import platform
import re
import shlex
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.sdist import SdistBuilder

sys.path.insert(0, str(Path(__file__).parent))  # Hatchling loads this file by its path
from build_native import OLDEST_JAXLIB, add_native_files, python_headers, run

# libtool records no run path for a system folder. Nothing is written there.
LIBDIR = "/usr/lib"


def has_jaxlib_wheels() -> bool:
    if platform.python_implementation() != "CPython":
        return False
    if sys.platform == "darwin":
        return platform.machine() == "arm64"
    libc, version = platform.libc_ver()
    is_recent_glibc = libc == "glibc" and tuple(map(int, version.split("."))) >= (2, 27)
    return is_recent_glibc and sys.maxsize > 2**32 and platform.machine() in ("x86_64", "aarch64")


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


def build_libraries(root: Path, work: Path, flags: list[str]) -> Path:
    """Returns the folder that holds them."""
    if shutil.which("make") is None:
        sys.exit("specgrad: building needs make, and GCC or Clang")
    source, build, stage = work / "source", work / "build", work / "stage"
    copy_sources(root, source)
    bootstrap(source)
    build.mkdir()
    # A relative path makes every build's commands alike, so that ccache knows them.
    configure = ["sh", f"../{source.name}/configure", "-q", f"--libdir={LIBDIR}"]
    run([*configure, "--disable-static", "--without-mpfr", "--enable-shared-openmp", *flags], build)

    jobs = [] if "-j" in os.environ.get("MAKEFLAGS", "") else [f"-j{os.cpu_count() or 1}"]
    # Unpacking may reorder timestamps, and that must not call for the Autotools.
    no_autotools = ["ACLOCAL=:", "AUTOCONF=:", "AUTOMAKE=:"]
    run(["make", "-s", *jobs, *no_autotools, "install-exec", f"DESTDIR={stage}"], build)
    return Path(f"{stage}{LIBDIR}")


def move_into_checkout(built: Path, package: Path) -> None:
    """An earlier build's files go first: writing over one would crash a Python that has it open."""
    for old in [*package.glob("libspecgrad*"), *package.glob("_native*.so")]:
        old.unlink()
    shutil.rmtree(package / "include", ignore_errors=True)
    shutil.copytree(built, package, dirs_exist_ok=True)


class AutotoolsHook(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        """No marker in pyproject.toml can tell glibc from musl."""
        needs_jaxlib = self.target_name == "wheel" and has_jaxlib_wheels()
        return ["jaxlib>=" + ".".join(map(str, OLDEST_JAXLIB))] if needs_jaxlib else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._work = tempfile.TemporaryDirectory(prefix="specgrad-")
        root, work = Path(self.root), Path(self._work.name)
        if self.target_name == "sdist":
            source = work / "source"
            copy_sources(root, source)
            for file in bootstrap(source):
                build_data["force_include"][str(file)] = str(file.relative_to(source))
            return

        python_headers()  # Fails now, rather than after the long build.
        flags = shlex.split(os.environ.get("SPECGRAD_CONFIGURE_FLAGS", ""))
        variables = os.environ | dict(flag.split("=", 1) for flag in flags if "=" in flag)
        libdir = os.environ.get("SPECGRAD_LIBDIR") or build_libraries(root, work, flags)
        package = work / "specgrad"
        package.mkdir()
        add_native_files(Path(libdir), package, variables)
        build_data["pure_python"] = False
        build_data["tag"] = "cp310-abi3-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
        if version == "editable":
            move_into_checkout(package, root / "python" / "specgrad")
        else:
            build_data["force_include"][str(package)] = "specgrad"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._work.cleanup()
