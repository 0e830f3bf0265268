"""Tables of errors, all from what the sweep program prints."""

import re
import subprocess
from pathlib import Path

from manual.pages import read_table, table


def printed(*command: str) -> str:
    """An error past its bound ends the run."""
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def call_of(function: str) -> str:
    """The sweep has a function for each variate of a call, and for each of Beta's gradients."""
    return re.sub(r"_(from|of)_log$|(?<=_grad)_[ab]$", "", function).replace("_tails", "_cdf")


def family_errors(sweep: str, page: Path, options: list[str]) -> str:
    """For each call that has a bound on the page."""
    functions = re.findall(r"^\w+", printed(sweep, "--list"), re.MULTILINE)
    bounds = page.read_text().partition("<!-- generated: bounds of")[2].partition("<!-- end")[0]

    def worst(call: str, dtype: str) -> str:
        climbs = (
            printed(sweep, function, "--climb", "--dtype", dtype, *options)
            for function in functions
            if call_of(function) == call
        )
        error = max(float(row[3]) for row in read_table("".join(climbs)))
        return f"{error:.2f}" if error > 0.01 else f"{error:.1e}"

    calls = re.findall(r"^\| `(\w+)`", bounds, re.MULTILINE)
    rows = ([f"`{call}`", worst(call, "f32"), worst(call, "f64")] for call in calls)
    return table(["Worst error found", "f32", "f64"], rows)


def activation_errors(exhaustive: str, names: list[str]) -> str:
    worst = {
        function: [f"{float(error):.2f}", where.removeprefix("x = ") if float(error) else ""]
        for function, dtype, _, error, _, where in read_table(exhaustive)
        if dtype == "f32"
    }
    absent = ["not run", ""]
    rows = ([n, *worst.get(n, absent), *worst.get(f"{n}_grad", absent)] for n in sorted(names))
    return table(["Activation", "f", "at x", "f'", "at x"], rows)
