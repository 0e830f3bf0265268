"""Every NumPy function's docstring is whole, and true."""

import doctest
import inspect
import re
from pathlib import Path

import pytest
from numpydoc.docscrape import NumpyDocString

import specgrad
from specgrad._catalogue import DEFAULTS

FUNCTIONS = sorted(set(specgrad.__all__) - {"accumulate_in_f32", "get_include"})
NO_ROW = {*DEFAULTS, "activation", "expit", "grad", "log_expit"}

_PAGES = "".join(page.read_text() for page in Path(__file__).parents[2].glob("doc/*.md"))
_IN_C = {
    "gammaln": "lgamma",
    "polygamma": "tetragamma",
    "betaln": "lbeta",
    "hessian": "gamma_cdf_hessian",
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_it_describes_every_parameter_and_its_example_runs(name):
    function = getattr(specgrad, name)
    sections = NumpyDocString(function.__doc__)
    described = {n.strip("* ") for p in sections["Parameters"] for n in p.name.split(",")}
    assert described == set(inspect.signature(function).parameters)
    assert all(sections[title] for title in ("Summary", "Returns", "Notes"))

    example = doctest.DocTestParser().get_doctest(function.__doc__, globals(), name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert (failed, attempted) == (0, 1)


@pytest.mark.parametrize(
    "name", [n for n in FUNCTIONS if n not in NO_ROW and not n.endswith("_sample")]
)
def test_its_bounds_are_the_manuals(name):
    call = re.sub(r"incc?(_grad)?$", "_cdf", _IN_C.get(name, name))
    call = re.sub(r"incc?inv$", "_quantile", call)
    row = re.search(
        rf"^\| `{call}` \|(.*?)\|.*?\|.*?\|(.*?)\|(.*?)[|,].* \|$", _PAGES, re.MULTILINE
    )
    shapes, f32, f64 = map(str.strip, row.groups())
    notes = " ".join(NumpyDocString(getattr(specgrad, name).__doc__)["Notes"])
    assert re.search(rf" {f32} ULP in float32,? and (a relative )?{f64} (ULP )?in float64", notes)
    assert shapes == "Any x" or shapes in notes
