"""The manual's snippets run or compile, and its tutorials quote their examples."""

import os
import re
import subprocess
import textwrap
from pathlib import Path

import pytest

import censored_regression

ROOT = Path(__file__).parents[2]
PAGES = {page.name: page.read_text() for page in [ROOT / "README.md", *ROOT.glob("doc/*.md")]}

# The pages that quote a file, which other tests run or compile.
SOURCES = {
    "extending.md": "include/specgrad/impl/activations/sigmoid.h",
    "sweep.md": "oracle/reference/activations/sigmoid.c",
    "tutorial-censored.md": "python/examples/censored_regression.py",
    "tutorial-kernel.md": "examples/own_kernel.cu",
    "tutorial-sparse.md": "python/examples/sparse_dirichlet.py",
}

# What a snippet may use without declaring it.
C_PRELUDE = """
#include <math.h>
#include <specgrad/cuda.h>
#include <specgrad/scalar.h>
#include <stdio.h>
sg_context *ctx;
sg_generator generator;
sg_status status;
sg_tensor a, alpha, b, d2_da_da, d_da, d_db, dx, dx_da, dy, grad_alpha, grad_log_x, log_sf, log_x,
    logit_x, out, q, x, y;
sg_tensor h, h_next, hidden_bias, hidden_gates, input_bias, input_gates;
sg_tensor dh, dh_next, dhidden_bias, dhidden_gates, dinput_bias, dinput_gates;
sg_activation act;
float *draws, *gradients, shape;
void *stream, *x_on_device, *y_on_device;
int device, i, n;
uint64_t offset, seed;
"""


def snippets(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)


def pages_with(language):
    return sorted(page for page in PAGES if snippets(page, language))


@pytest.mark.parametrize("page", sorted(set(pages_with("python")) - set(SOURCES)))
def test_its_python_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for snippet in snippets(page, "python"):
        code = compile(snippet, page, "exec")
        if page != "cuda.md":  # CuPy and Numba need a GPU
            exec(code, names)


@pytest.mark.parametrize("page", sorted(set(pages_with("c")) - set(SOURCES)))
def test_its_c_compiles(page):
    bodies = (re.sub(r"#include.*", "", snippet) for snippet in snippets(page, "c"))
    source = C_PRELUDE + "".join(
        body if "int main" in body else f"void f{k}(void) {{{body}}}\n"
        for k, body in enumerate(bodies)
    )
    flags = ["-std=c11", "-Wall", "-Werror", "-Wno-unused", "-fsyntax-only", f"-I{ROOT}/include"]
    compiler = os.environ.get("CC", "cc").split()
    subprocess.run([*compiler, *flags, "-xc", "-"], input=source, text=True, check=True)


@pytest.mark.parametrize("page", pages_with("sh"))
def test_its_commands_parse(page):
    subprocess.run(["sh", "-n"], input="".join(snippets(page, "sh")), text=True, check=True)


@pytest.mark.parametrize(("page", "source"), SOURCES.items())
def test_it_quotes_its_source(page, source):
    text, quotations = (ROOT / source).read_text(), snippets(page, "(?:c|cuda|python)")
    assert quotations
    for quotation in quotations:
        assert quotation in text or textwrap.indent(quotation, "    ") in text


def test_the_censored_regression_prints_what_its_tutorial_shows(capsys):
    censored_regression.main()
    shown, printed = "".join(snippets("tutorial-censored.md", "text")), capsys.readouterr().out
    number = re.compile(r"\d\.\d+")
    assert number.sub("", shown) == number.sub("", printed)
    assert [*map(float, number.findall(shown))] == pytest.approx(
        [*map(float, number.findall(printed))], abs=0.002
    )
