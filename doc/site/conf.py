"""Sphinx's settings. The README is the front page, and its tables of pages are the site's menu."""

import re
import sys
from pathlib import Path

from sphinx.application import Sphinx

import specgrad

sys.path.insert(0, str(Path(__file__).parent))

project = "libspecgrad"
release = specgrad.__version__
extensions = ["c_headers", "myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

root_doc = "README"
include_patterns = ["README.md", "doc/*.md"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 4
smartquotes = False

autodoc_default_options = {"members": True, "undoc-members": True, "imported-members": True}
autodoc_inherit_docstrings = False
autodoc_typehints = "none"
napoleon_use_rtype = False
maximum_signature_line_length = 100
toc_object_entries = False

html_theme = "furo"
html_title = f"{project} {release}"
html_copy_source = False
html_show_copyright = False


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


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_menu)
    app.connect("build-finished", add_index)
