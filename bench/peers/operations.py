"""What can be raced. A name ending in `.step` is a forward pass and then a backward pass."""

from dataclasses import dataclass

GRADIENTS = ["gamma_grad", "dirichlet_grad"]
STEPS = "elu gelu gelu_tanh leaky_relu log_sigmoid relu sigmoid silu softplus tanh".split()  # noqa: SIM905
FROM_OUTPUT = ("relu", "sigmoid", "tanh")  # these steps differentiate y, and the others x

BATCH, LAYER, CELL = (1280 * 100,), (1024 * 1024,), (64 * 512,)
STEP_COUNTS, RSAMPLE_COUNTS = (128 * 100, 128 * 10000), (100, 10**6)


@dataclass(frozen=True)
class Operation:
    """inputs.py draws the inputs by name. The peers are compared on the first output."""

    inputs: str
    outputs: str
    family: str = ""  # of the regimes
    counts: tuple[int, ...] = ()  # of the first output; none means a range of sizes
    columns: int = 0  # 0 means vectors


ACTIVATION = Operation("in_domain", "y")
OPERATIONS = {
    "gamma_grad": Operation("x a", "dx_da", "gamma"),
    "dirichlet_grad": Operation("x a total", "out", "beta"),
    "beta_grad": Operation("x a b", "dx_da dx_db", "beta", BATCH),
    "dirichlet_backward": Operation("simplex a normal", "grad_alpha", "beta", BATCH, 100),
    "gamma_sample": Operation("a", "x log_x", "gamma", BATCH),
    "beta_sample": Operation("a b", "x logit_x", "beta", BATCH),
    "dirichlet_sample": Operation("a", "x log_x", "gamma", BATCH, 100),
    "dirichlet_sample_of_4": Operation("a", "x log_x", "gamma", BATCH, 4),
    "lgamma": Operation("a", "value", "gamma", BATCH),
    "digamma": Operation("a", "value", "gamma", BATCH),
    "beta_cdf": Operation("x a b", "value d_da d_db", "beta", BATCH),
    **{f"{name}.step": Operation("in_domain normal", "dx y", "", STEP_COUNTS) for name in STEPS},
    "prelu": Operation("normal slope", "y", "", LAYER, 1024),
    "prelu.step": Operation("normal slope normal", "dx y slope", "", LAYER, 1024),
    "gated": Operation("normal normal", "y", "", LAYER, 1024),
    "gated.step": Operation("normal normal normal", "da y db", "", LAYER, 1024),
    "gru_cell": Operation("gates gates normal", "h_next", "", CELL, 512),
    "gru_cell.step": Operation("gates gates normal normal", "dh h_next gates gates", "", CELL, 512),
    "Gamma.rsample": Operation("a rate normal", "da", "classes", RSAMPLE_COUNTS),
    "Beta.rsample": Operation("a b normal", "da", "classes", RSAMPLE_COUNTS),
    "Dirichlet.rsample": Operation("a normal", "da", "classes", RSAMPLE_COUNTS, 50),
}
