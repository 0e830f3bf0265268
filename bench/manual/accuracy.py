"""Tables of errors, all from what the sweep program prints."""

import subprocess

from manual.pages import read_table, table

GRADIENTS = ["gamma_grad", "beta_grad_a", "beta_grad_b", "dirichlet_grad", "dirichlet_backward"]
DTYPES = ["f16", "bf16", "f32", "f64"]


def sweep(program: str, function: str, count: int) -> dict[str, list[str]]:
    """(bound, worst, mean, worst input) by dtype. An error past its bound ends the run."""
    command = [program, function, "--count", str(count)]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return {dtype: rest for _, dtype, *rest in read_table(printed)}


def gradient_errors(program: str, count: int) -> str:
    rows = []
    for function in GRADIENTS:
        swept = sweep(program, function, count)
        rows.append([f"`{function}`", *(f"{float(swept[dtype][1]):.3f}" for dtype in DTYPES)])
    return table([f"Worst of {count:,} samples", *DTYPES], rows)


def activation_errors(exhaustive: str, names: list[str]) -> str:
    worst = {
        function: [f"{float(error):.2f}", where.removeprefix("x = ") if float(error) else ""]
        for function, dtype, _, error, _, where in read_table(exhaustive)
        if dtype == "f32"
    }
    absent = ["not run", ""]
    rows = ([n, *worst.get(n, absent), *worst.get(f"{n}_grad", absent)] for n in sorted(names))
    return table(["Activation", "f", "at x", "f'", "at x"], rows)
