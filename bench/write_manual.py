"""Measures, and rewrites the manual's tables and plots."""

import argparse
from pathlib import Path

import beside_scipy
import further_families
import steps
from manual import accuracy, performance, plots
from manual.pages import fill
from peers.operations import BATCH, GRADIENTS, OPERATIONS
from peers.team import add_options, assembled
from side_by_side import ACTIVATIONS, measure
from specgrad._catalogue import DEFAULTS

PAIRS_AND_ROWS = ["beta_grad", "dirichlet_backward"]


def write_accuracy(options: argparse.Namespace) -> None:
    sweep = str(options.build / "oracle" / "specgrad-sweep")
    count = ["--count", "100"] if options.quick else []
    for page in sorted(options.doc.glob("*.md")):
        if "<!-- generated: errors -->" in page.read_text():
            fill(page, {"errors": accuracy.family_errors(sweep, page, count)})
    if options.exhaustive:
        errors = accuracy.activation_errors(options.exhaustive.read_text(), list(DEFAULTS))
        fill(options.doc / "activation-accuracy.md", {"activations": errors})


def write_performance_and_plots(options: argparse.Namespace) -> None:
    folder, programs = options.doc / "plots", options.build / "bench"
    folder.mkdir(exist_ok=True)
    at_set_sizes = [name for name in OPERATIONS if OPERATIONS[name].counts]
    others = [n for n in at_set_sizes if OPERATIONS[n].counts == BATCH and n not in PAIRS_AND_ROWS]
    with assembled(options) as team:
        plots.gradient_errors(team, folder / "gradient_errors.png")
        plots.activation_errors(team, folder / "activation_errors.png")
        rows = measure(team, [*ACTIVATIONS, *GRADIENTS], options.quick)
        rows += measure(team, at_set_sizes, is_quick=True)
    plots.throughput(rows, folder / "throughput.png")
    tables = {
        "machine": performance.machine(team.versions, options.compiler),
        "aims": performance.aims(rows),
        "gradients": performance.gradients(rows),
        "activations": performance.activations(rows),
        "pairs and rows": performance.by_regime(rows, PAIRS_AND_ROWS),
        "training": performance.training(rows),
        "distributions": performance.by_regime(rows, others),
        "steps": steps.measure(),
        "small steps": steps.measure_small(),
        "further families": further_families.measure(),
        "quantiles": beside_scipy.arrays(),
        "scalars": beside_scipy.scalars(),
        "jax": accuracy.printed(
            options.jax, str(Path(__file__).with_name("beside_jax.py"))
        ).strip(),
        "composites": performance.composites(rows),
        "sizes": performance.sizes(rows),
        "threads": performance.threads(rows),
        "memory": performance.memory(programs),
        "call": performance.call_cost(programs),
    }
    fill(options.doc / "performance.md", tables)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("--build", type=Path, required=True, help="the top of the build tree")
    parser.add_argument("--doc", type=Path, required=True, help="where the pages are")
    parser.add_argument("--compiler", required=True, help="what built the library, in words")
    parser.add_argument(
        "--exhaustive",
        type=Path,
        help="what `make sweep-exhaustive` printed (default: leave that table as it is)",
    )
    parser.add_argument("--only", choices=("accuracy", "performance"), help="one kind of table")
    options = parser.parse_args()
    if options.exhaustive and not options.exhaustive.is_file():
        parser.error(f"no such file: {options.exhaustive}")

    if options.only != "performance":
        write_accuracy(options)
    if options.only != "accuracy":
        write_performance_and_plots(options)


if __name__ == "__main__":
    main()
