"""A public header, as Markdown for the site.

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

_TITLE = re.compile(r"/\* (.*) -+ \*/")
_FUNCTION = re.compile(r"((?:const )?\w+ \*?sg_(?!impl_)\w+\([^()]*\))\s*[;{]")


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
    found = (" ".join(signature.split()) for signature in _FUNCTION.findall(code))
    return [signature for signature in found if not signature.startswith("return ")]


def _entry(kind: str, signature: str, body: str) -> str:
    return f"````{{c:{kind}}} {signature}\n\n{body}\n````"


def _expanded(header: Path) -> str:
    command = [
        *shlex.split(os.environ.get("CC", "cc")),
        "-E",
        f"-I{header.parents[1]}",
        str(header),
    ]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def public_functions(header: Path) -> set[str]:
    return set(re.findall(r"\b(sg_(?!impl_)\w+)\(", _expanded(header)))


def _made_by_macros(header: Path, included: str) -> list[str]:
    pieces = re.split(r'^# \d+ "(.*)".*\n', _expanded(header), flags=re.M)
    code = "".join(
        text for file, text in zip(pieces[1::2], pieces[2::2], strict=True) if included in file
    )
    return _functions(code)


def _blocks(header: Path) -> Iterator[str]:
    for paragraph in header.read_text().strip().split("\n\n"):
        if title := _TITLE.fullmatch(paragraph):
            yield f"## {title[1]}"
            continue
        comment, code = paragraph.split(" */", 1) if paragraph.startswith("/*") else ("", paragraph)
        prose, code = _prose(comment), code.strip()
        if code.startswith("typedef"):
            yield _entry("type", re.findall(r"(\w+);", code)[-1], f"{prose}\n\n```c\n{code}\n```")
        elif functions := _functions(code):
            *others, last = functions
            yield from (_entry("function", signature, "") for signature in others)
            yield _entry("function", last, prose)
        else:
            yield prose
            if included := re.fullmatch(r'#include "(impl/scalar_\w+\.h)"', code):
                made = _made_by_macros(header, included[1])
                yield from (_entry("function", signature, "") for signature in made)


def c_reference(header: Path) -> str:
    return "\n\n".join(_blocks(header))
