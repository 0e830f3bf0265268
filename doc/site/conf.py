"""Sphinx's settings. The README is the front page, and its tables of pages are the site's menu."""

import re
import sys
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

import specgrad

sys.path.insert(0, str(Path(__file__).parent))
from c_reference import c_reference, public_functions
from python_reference import python_reference

project = "libspecgrad"
release = specgrad.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

root_doc = "README"
include_patterns = ["README.md", "doc/*.md"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 4
smartquotes = False

add_module_names = False
autodoc_inherit_docstrings = False
autodoc_typehints = "none"
napoleon_use_rtype = False
maximum_signature_line_length = 100
toc_object_entries = False

html_theme = "furo"
html_title = f"{project} {release}"
html_copy_source = False
html_show_copyright = False


def add_references(app: Sphinx, page: str, source: list[str]) -> None:
    """In place of the comments that name a header or a module."""
    source[0] = re.sub(
        r"<!-- reference: (.*) -->",
        lambda m: c_reference(app.srcdir / m[1]) if m[1].endswith(".h") else python_reference(m[1]),
        source[0],
    )


def keep_bars(
    app: Sphinx, what: str, name: str, thing: object, _: object, lines: list[str]
) -> None:
    """In our docstrings |x| is an absolute value, and in reStructuredText a substitution."""
    lines[:] = [re.sub(r"\|(?=\S)", r"\\|", line) for line in lines]


def add_menu(app: Sphinx, page: str, source: list[str]) -> None:
    if page != root_doc:
        return
    manual = source[0].partition("\n## Manual\n")[2]
    for caption, table in re.findall(r"^\| (\w[^|]*) \|.*\n\|-.*\n((?:\|.*\n)+)", manual, re.M):
        pages = re.findall(r"^\| \[(.*?)\]\((.*?)\.md\)", table, re.M)
        entries = "".join(f"{title} <{path}>\n" for title, path in pages)
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}```\n"


def add_index(app: Sphinx, error: Exception | None) -> None:
    """Servers look for this name."""
    (app.outdir / "index.html").write_text(
        f'<meta http-equiv="refresh" content="0; url={root_doc}.html">\n'
    )


def check_inventory(app: Sphinx, env: BuildEnvironment) -> None:
    """Every public function of the headers can be found by its name."""
    indexed = {name for name, *_ in env.domains["c"].get_objects()}
    for header in sorted(app.srcdir.glob("include/specgrad/*.h")):
        if missing := public_functions(header) - indexed:
            raise ValueError(f"the reference of {header.name} lacks {sorted(missing)}")


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_references)
    app.connect("autodoc-process-docstring", keep_bars)
    app.connect("source-read", add_menu)
    app.connect("env-check-consistency", check_inventory)
    app.connect("build-finished", add_index)
