"""Values at which textbook formulas fail, from mpmath, through PyTorch's classes."""

import pytest
import torch

import specgrad.torch

# The class, its arguments, a method, its value, the arguments to differentiate in, and the result.
# fmt: off
CASES = [
    ("StudentT", [1e12, 0, 1], "log_prob", 3, [], -5.4189385331892),
    ("StudentT", [0.5, 0, 1], "log_prob", 1e200, [], -692.60592120955),
    ("StudentT", [1e15, 0, 1], "cdf", -0.0625, [], 0.47508233097075),
    ("StudentT", [1e10, 0, 1], "cdf", -5, [0], -4.8318384885066e-25),
    ("StudentT", [3, 0, 1], "cdf", 1e-9, [0], 9.7329816499885e-12),
    ("StudentT", [1e6, 0, 1], "log_sf", 100, [0], -2.467532732434e-05),
    ("StudentT", [2.5, 1, 2], "log_sf", 1e200, [], -1149.8891000902),
    ("StudentT", [1.5, 0, 1], "icdf", 1e-100, [], -2.4226631011346e+66),
    ("StudentT", [1e9, 0, 1], "icdf", 1e-10, [], -6.3613409683499),
    ("TruncatedNormal", [0, 1, 40, 50], "log_prob", 40.0625, [], 1.1875503555491),
    ("TruncatedNormal", [0, 1, 40, 50], "log_prob", 40.0625, [0], 0.037531152792736),
    ("TruncatedNormal", [0, 1, 40, 50], "log_sf", 45, [], -212.6176522282),
    ("TruncatedNormal", [0, 1, 40, 50], "icdf", 0.75, [], 40.034620774855),
    ("TruncatedNormal", [-1000, 1, 0, 1], "icdf", 0.25, [], 0.00028768174339026),
    ("TruncatedNormal", [-1000, 1, 0, 1], "icdf", 0.25, [1], 0.00057536282865957),
    ("TruncatedNormal", [-3, 2, 0, 1e-9], "log_prob", 2.5e-10, [0], -6.2499999984375e-11),
    ("TruncatedNormal", [-3, 2, 0, 1e-9], "cdf", 2.5e-10, [0], -2.343750000293e-11),
    ("VonMises", [0, 1e6], "log_prob", 0.002, [], 3.988817287444),
    ("VonMises", [0, 1e6], "log_prob", 0.002, [1], -1.4999992083333e-06),
    ("VonMises", [0, 1e6], "cdf", -0.005, [], 2.8666024453609e-07),
    ("VonMises", [0, 1e6], "cdf", -0.005, [1], -3.7169037878216e-12),
    ("VonMises", [0, 20], "cdf", -3, [1], -2.2511148342429e-18),
    ("VonMises", [0, 1e-6], "cdf", -1, [1], -0.13392430288033),
    ("Poisson", [1e15], "log_prob", 1.00000005e15, [0], 5e-08),
    ("Poisson", [1e-300], "log_prob", 3, [], -2074.1183431639),
    ("NegativeBinomial", [1e12, None, -25], "log_prob", 20, [0], 6.1120561349424e-12),
    ("NegativeBinomial", [1e-8, None, 20], "log_prob", 1e9, [], -41.205100188208),
    ("BetaBinomial", [1e12, 3e12, 1000], "log_prob", 280, [], -5.9126071585393),
    ("BetaBinomial", [1e12, 3e12, 1000], "log_prob", 280, [0], 2.9999999992159e-11),
    ("BetaBinomial", [2.5, 4, 1e12], "log_prob", 3e11, [], -26.920885434081),
    ("DirichletMultinomial", [[1e10, 2e10, 5e10], 800], "log_prob", [90, 230, 480],
     [], -9.6210093752154),
]
# fmt: on


@pytest.mark.parametrize(("name", "arguments", "method", "value", "places", "right"), CASES)
def test_it_has_twelve_digits(name, arguments, method, value, places, right):
    def tensor(number):
        return None if number is None else torch.tensor(number, dtype=torch.float64)

    leaves = [tensor(number) for number in arguments]
    for place in places:
        leaves[place].requires_grad_()
    result = getattr(getattr(specgrad.torch, name)(*leaves), method)(tensor(value))
    for place in places:
        (result,) = torch.autograd.grad(result, leaves[place], create_graph=True)
    assert result.item() == pytest.approx(right, rel=1e-12, abs=0)
