"""The classes of specgrad.numpyro beside NumPyro's own. They compile little, as that is slow."""

import inspect
import pickle

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from numpyro import distributions as theirs
from numpyro.distributions import biject_to, constraints, kl_divergence
from numpyro.distributions.batch_util import promote_batch_shape, vmap_over
from scipy import special, stats

from specgrad import numpyro as ours

KEY = jax.random.key(1)
LOG_FORMS = {"Gamma": "LogGamma", "Beta": "LogitBeta", "Dirichlet": "LogDirichlet"}
PLAIN_FORMS = {log: plain for plain, log in LOG_FORMS.items()}
each_plain = pytest.mark.parametrize("name", LOG_FORMS)
each = pytest.mark.parametrize("name", [*LOG_FORMS, *PLAIN_FORMS])

A = np.array([[0.3, 1.0, 4.0], [25.0, 0.7, 2.0]])
B = np.array([1.5, 0.4, 9.0])
X = np.array([[0.2, 0.7, 0.1], [0.9, 0.04, 0.06]])


def parameters(name):
    return (A,) if "Dirichlet" in name else (A, B)


def assert_close(actual, expected, rtol=1e-11, atol=1e-13):
    def compare(path, left, right):
        assert np.shape(left) == np.shape(right), path
        np.testing.assert_allclose(left, right, rtol, atol, equal_nan=False, err_msg=str(path))

    jax.tree.map_with_path(compare, actual, expected)


@each_plain
def test_values_and_gradients_are_numpyros(name, x64):
    def results(space, x, *arguments):
        family, own = getattr(space, name), getattr(theirs, name)
        p, shifted = family(*arguments), [2 * a + 1 for a in arguments]
        values = {
            "log_prob": p.log_prob(x),
            "entropy": p.entropy(),
            "kl": kl_divergence(p, family(*shifted)),
            "kl to theirs": kl_divergence(p, own(*shifted)),
            "kl from theirs": kl_divergence(own(*shifted), p),
        }
        total = sum((i + 1) * value.sum() for i, value in enumerate(values.values()))
        cdf = None if name == "Dirichlet" else jax.lax.stop_gradient(p).cdf(x)
        return total, (values, p.mean, p.variance, cdf)

    arguments = X, *parameters(name)
    graded = jax.value_and_grad(results, range(1, len(arguments) + 1), has_aux=True)
    actual, expected = jax.jit(lambda *a: [graded(s, *a) for s in (ours, theirs)])(*arguments)
    if name == "Beta":  # JAX's betaln is off by up to 1e-6 at these shapes, so SciPy has a say too
        assert_close(actual, expected, 1e-5, 1e-5)
        values, peer = actual[0][1][0], stats.beta(A, B)
        assert_close((values["entropy"], values["log_prob"]), (peer.entropy(), peer.logpdf(X)))
    else:
        assert_close(actual, expected, 1e-8)


@each
def test_shapes_dtypes_and_attributes_are_numpyros(name, x64):
    family, own = getattr(ours, name), getattr(theirs, PLAIN_FORMS.get(name, name))
    assert issubclass(family, own) == (name in LOG_FORMS)

    def described(family, *arguments):
        p = family(*arguments)
        wide = p.expand((4, 1, *p.batch_shape)).expand((4, 5, *p.batch_shape))
        mask = np.ones((5, *p.batch_shape), bool)
        found = [p.get_args(), p.entropy(), kl_divergence(wide, p)]
        for d in p, wide, wide.to_event(1), p.mask(mask).mask(mask).expand_by([2]), p.mask(False):
            x = d.rsample(KEY, (2,))
            shapes.append((d.batch_shape, d.event_shape, d.has_rsample, d.is_discrete))
            found += [x, d(rng_key=KEY), d.log_prob(x), d.mean.astype(float), d.variance.shape]
        return found

    shapes, arguments = [], [a.astype(np.float32) for a in parameters(name)]
    left, right = (
        jax.eval_shape(lambda *a, f=f: described(f, *a), *arguments) for f in (family, own)
    )
    assert jax.tree.map(lambda a: (a.shape, a.dtype), left) == jax.tree.map(
        lambda a: (a.shape, a.dtype), right
    )
    assert shapes[:5] == shapes[5:]

    def signature(of):
        return [(p.name, p.kind, p.default) for p in inspect.signature(of).parameters.values()]

    assert signature(family) == signature(own)
    sizes = [a.shape for a in arguments]
    assert family.infer_shapes(*sizes) == own.infer_shapes(*sizes)


@each
def test_a_distribution_is_a_pytree_and_pickles(name, x64):
    family, arguments = getattr(ours, name), parameters(name)
    x = {"LogGamma": np.log, "LogitBeta": special.logit, "LogDirichlet": np.log}.get(name, abs)(X)
    p = family(*arguments)
    copied = pickle.loads(pickle.dumps(p.expand((1, *p.batch_shape)).mask(np.ones(1, bool))))
    assert type(copied.base_dist.base_dist) is family

    @jax.jit
    def routes(p, copied):
        rows = jax.vmap(lambda a: family(a, *arguments[1:]))(A)
        axes = vmap_over(rows, **dict.fromkeys(rows.arg_constraints, 0))
        assert promote_batch_shape(rows).batch_shape == p.batch_shape
        return p.log_prob(x), [
            copied.log_prob(x)[0],
            jax.vmap(family.log_prob, (axes, 0))(rows, x),
            jax.lax.scan(lambda _, row: (None, row[0].log_prob(row[1])), None, (rows, x))[1],
        ]

    expected, results = routes(p, copied)
    assert_close(results, [expected] * 3)


@each
def test_validation_refuses_bad_parameters_and_masks_bad_values(name, x64):
    family, (first, *rest) = getattr(ours, name), parameters(name)
    with pytest.raises(ValueError, match="invalid concentration"):
        family(-first, *rest, validate_args=True)
    outside = np.full(X.shape, -0.5 if name not in ("LogGamma", "LogitBeta") else np.nan)
    with pytest.warns(UserWarning, match="Out-of-support"):
        assert np.all(family(first, *rest, validate_args=True).log_prob(outside) == -np.inf)


def test_a_dirichlet_needs_matching_components():
    with pytest.raises(ValueError, match="one-dimensional"):
        ours.LogDirichlet(1.0)
    with pytest.raises(ValueError, match="event shapes differ"):
        kl_divergence(ours.Dirichlet(np.ones(1)), theirs.Dirichlet(B))


@pytest.mark.parametrize("name", ["Gamma", "Beta"])
def test_tails_and_quantiles_are_scipys_in_both_forms(name, x64):
    peer = stats.gamma(A, scale=1 / B) if name == "Gamma" else stats.beta(A, B)
    to_logs = np.log if name == "Gamma" else special.logit
    points = np.stack([X, 1e-9 * X, 1 - 1e-9 * X, *(np.full(X.shape, x) for x in (-1, 0, np.inf))])

    @jax.jit
    def results(a, b):
        plain, logs = getattr(ours, name)(a, b), getattr(ours, LOG_FORMS[name])(a, b)
        tails = [
            [d.cdf(x), d.log_cdf(x), d.log_sf(x)]
            for d, x in [(plain, points), (logs, to_logs(points[:2]))]
        ]
        return tails, plain.icdf(X), logs.icdf(X)

    lower, upper = peer.cdf(points), peer.sf(points)
    with np.errstate(divide="ignore"):
        tails = [
            lower,
            *(
                np.where(p < 0.5, np.log(p), np.log1p(-q))
                for p, q in [(lower, upper), (upper, lower)]
            ),
        ]
    expected = [tails, [t[:2] for t in tails]], peer.ppf(X), to_logs(peer.ppf(X))
    assert_close(results(A, B), expected, 1e-9, 0)


@pytest.mark.parametrize("name", ["Gamma", "Beta", "LogGamma", "LogitBeta"])
def test_a_quantiles_gradients_undo_the_cdfs_even_at_the_ends(name, x64):
    def round_trip(a, b):
        p = getattr(ours, name)(a, b)
        return p.cdf(p.icdf(X)).sum() + p.cdf(jnp.array([-jnp.inf, jnp.inf])[:, None, None]).sum()

    value, slopes = jax.jit(jax.value_and_grad(round_trip, (0, 1)))(A, B)
    assert_close((value, slopes), (X.sum() + X.size, (0 * A, 0 * B)), atol=1e-9)


@each_plain
def test_a_log_form_is_its_family_by_a_change_of_variable(name, x64):
    @jax.jit
    def results(*arguments):
        plain, logs = (getattr(ours, n)(*arguments) for n in (name, LOG_FORMS[name]))
        x, y = plain.sample(KEY, (20_000,)), logs.sample(KEY, (20_000,))
        density, others = logs.log_prob(y), [a + 1 for a in arguments]
        kls = [kl_divergence(d, type(d)(*others)) for d in (plain, logs)]
        moments = logs.mean, logs.variance, logs.entropy()
        return x, y, plain.log_prob(x), density, moments, logs.mode, kls

    x, y, plain, density, moments, mode, kls = jax.device_get(results(*parameters(name)))
    assert_close(x, special.expit(y) if name == "Beta" else np.exp(y))
    jacobian = {
        "Gamma": y,
        "Beta": -np.logaddexp(0, y) - np.logaddexp(0, -y),
        "Dirichlet": y.sum(-1),
    }
    assert_close(density, plain + jacobian[name], atol=1e-11)
    assert_close(*kls)

    total = {"Gamma": None, "Beta": A + B, "Dirichlet": A.sum(-1, keepdims=True)}[name]
    psi, psi1 = special.digamma, lambda a: special.polygamma(1, a)
    if name == "Gamma":
        mean, variance, peak = psi(A) - np.log(B), psi1(A), np.log(A / B)
        entropy = stats.gamma(A, scale=1 / B).entropy() - mean
    elif name == "Beta":
        mean, variance, peak = psi(A) - psi(B), psi1(A) + psi1(B), np.log(A / B)
        entropy = stats.beta(A, B).entropy() - psi(A) - psi(B) + 2 * psi(total)
    else:
        mean, variance, peak = psi(A) - psi(total), psi1(A) - psi1(total), np.log(A / total)
        entropy = np.array([stats.dirichlet(row).entropy() for row in A]) - mean.sum(-1)
    assert_close((moments, mode), ((mean, variance, entropy), peak))
    assert np.all(np.abs(y.mean(0) - mean) < 4 * np.sqrt(variance / len(y)))


def test_the_simplices_have_numpyros_coordinates(x64):
    support, log_support = ours.Dirichlet.support, ours.LogDirichlet.support
    assert support == constraints.simplex == support != log_support
    plain, logs, own = map(biject_to, (support, log_support, constraints.simplex))
    assert logs.forward_shape(A.shape) == (2, 4) and logs.inverse_shape((2, 4)) == A.shape

    @jax.jit
    def results(z, logs):
        def described(t):
            return t(z), t.inv(t(z)), t.inv(1 * t(z)), t.log_abs_det_jacobian(z, t(z))

        def ratios(z):
            return logs(z)[:-1] - logs(z)[-1]

        y = logs(z)
        in_logs = jnp.exp(y), logs.inv(y), logs.log_abs_det_jacobian(z, y)
        slopes = [jax.jacfwd(f)(z[0]) for f in (plain, own, ratios)]
        return (
            described(plain),
            described(own),
            in_logs,
            slopes,
            log_support(jnp.stack([y, y - 1e-4])),
        )

    z = np.log(A)
    actual, expected, in_logs, slopes, is_inside = results(z, pickle.loads(pickle.dumps(logs)))
    assert_close((actual, slopes[0]), (expected, slopes[1]))
    assert_close(in_logs, (expected[0], z, np.full(2, np.linalg.slogdet(slopes[2])[1])))
    assert is_inside.tolist() == [[True, True], [False, False]]


def test_a_rate_does_not_move_the_clamps():
    a, rate = np.float32([0.01, 0.01, 3]), np.float32([1e-25, 1e25, 1e-38])
    x, y = jax.jit(lambda: [f(a, rate).sample(KEY, (200,)) for f in (ours.Gamma, ours.LogGamma)])()
    assert_close(x, np.exp(np.float64(y)).clip(2.0**-100, np.finfo(np.float32).max), 2e-5, 0)
