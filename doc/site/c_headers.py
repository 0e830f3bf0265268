"""The directive `c-header`, which sets a public header as a page of reference.

A header is paragraphs between blank lines: a title, or a comment and then any declarations that it
describes. The functions that an included file's macros define come from the preprocessor.
"""

import os
import re
import shlex
import subprocess
import textwrap
from collections.abc import Iterator
from pathlib import Path

from docutils.nodes import Node
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

_TITLE = re.compile(r"/\* (.*) -+ \*/")
_FUNCTION = re.compile(r"((?:const )?\w+ \*?sg_(?!impl_)\w+\([^()]*\))\s*[;{]")
_DEFINITION = re.compile(r"^(?:SG_IMPL_PUBLIC |static inline |const |void |sg_status )", re.M)


def _prose(comment: str) -> str:
    """As Markdown. Indented lines are formulas or declarations, and keep their layout."""
    text = re.sub(r"^(/| )\* ?", "", comment, flags=re.M)
    return "\n\n".join(
        f"```text\n{textwrap.dedent(part)}\n```"
        if part.startswith(" ")
        else re.sub(r"\b(?:sg|SG)_\w+|([*<_|$\[])", _escaped, part)
        for part in text.split("\n\n")
    )


def _escaped(match: re.Match[str]) -> str:
    return f"\\{match[0]}" if match[1] else f"`{match[0]}`"


def _functions(code: str) -> list[str]:
    return [" ".join(found.split()).replace("( ", "(") for found in _FUNCTION.findall(code)]


def _entry(kind: str, signature: str, body: str) -> str:
    return f"````{{c:{kind}}} {signature}\n\n{body}\n````"


def _made_by_macros(header: Path, included: str) -> list[str]:
    command = [*shlex.split(os.environ.get("CC", "cc")), "-E", str(header)]
    expanded = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    pieces = re.split(r'^# \d+ "(.*)".*\n', expanded, flags=re.M)
    code = "".join(
        text for file, text in zip(pieces[1::2], pieces[2::2], strict=True) if included in file
    )
    return [found for found in _functions(code) if not found.startswith("return ")]


def _blocks(header: Path) -> Iterator[str]:
    for paragraph in header.read_text().strip().split("\n\n"):
        if title := _TITLE.fullmatch(paragraph):
            yield f"## {title[1]}"
            continue
        comment, code = paragraph.split(" */", 1) if paragraph.startswith("/*") else ("", paragraph)
        prose, code = _prose(comment), code.strip()
        if code.startswith("typedef"):
            yield _entry("type", re.findall(r"(\w+);", code)[-1], f"{prose}\n\n```c\n{code}\n```")
        elif _DEFINITION.match(code):
            *others, last = _functions(code.partition("\n{")[0] + ";")
            yield from (_entry("function", signature, "") for signature in others)
            yield _entry("function", last, prose)
        else:
            yield prose
            if included := re.fullmatch(r'#include "(impl/scalar_\w+\.h)"', code):
                made = _made_by_macros(header, included[1])
                yield from (_entry("function", signature, "") for signature in made)


class CHeader(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[Node]:
        header = Path(self.env.srcdir, "include", self.arguments[0])
        self.env.note_dependency(header)
        return self.parse_text_to_nodes("\n\n".join(_blocks(header)), allow_section_headings=True)


def setup(app: Sphinx) -> None:
    app.add_directive("c-header", CHeader)
