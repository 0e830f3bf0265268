"""specgrad.jax under JAX's transformations, on two host devices, and on a GPU if there is one."""

import contextlib
import re

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.sharding import AxisType, Mesh, NamedSharding
from jax.sharding import PartitionSpec as P

import specgrad
from jax_support import assert_close, assert_same, shapes
from specgrad.jax import nn, random, special, stats

A = shapes(4, 6, low=0.3)


@pytest.fixture
def key():
    return jax.random.key(1)


def model(key, a):
    """Every kind of operation, with a result for each row."""
    x, y = random.dirichlet(key, a), random.beta(key, a, 2.0)
    elementwise = nn.gelu(random.loggamma(key, a)) + special.betainc(a, 2.0, y) + special.digamma(a)
    return elementwise.sum(-1) + stats.dirichlet.logpdf(x, a, axis=-1)


def with_gradient(key, a):
    y, pull = jax.vjp(lambda a: model(key, a), a)
    return y, pull(y)[0]


@pytest.fixture(scope="module")
def expected():
    return jax.jit(with_gradient)(jax.random.key(1), A)


def test_eager_calls_and_checkpoints_agree_with_jit(key, expected):
    assert_close(with_gradient(key, A), expected, 1e-4)
    with jax.disable_jit():
        assert_close(model(key, A), expected[0])
    halved = jax.checkpoint(lambda a: (model(key, a) ** 2).sum() / 2)
    assert_close(jax.jit(jax.grad(halved))(A), expected[1], 1e-4)


def test_forward_mode_agrees_with_reverse_mode(key, expected):
    jacobian = jax.jit(jax.jacfwd(lambda a: model(key, a)))(A)
    assert_close(np.tensordot(expected[0], jacobian, 1), expected[1], 1e-4)


def test_scan_agrees_with_vmap_under_a_gradient(key):
    keys = jax.random.split(key, 3)

    def scanned(a):
        return jax.lax.scan(lambda sum_, k: (sum_ + model(k, a).sum(), None), 0.0, keys)[0]

    def mapped(a):
        return jax.vmap(model, (0, None))(keys, a).sum()

    assert_close(*(jax.jit(jax.value_and_grad(f))(A) for f in (scanned, mapped)), 1e-4)


def test_bf16_has_gradients_near_those_of_f32(key):
    def loss(a):
        x = random.gamma(key, a, dtype=a.dtype)
        return (nn.softplus(x) + stats.gamma.cdf(x, 2.0)).sum()

    narrow = A.astype(jnp.bfloat16)
    ours = jax.jit(jax.grad(loss))(narrow)
    assert ours.dtype == jnp.bfloat16
    assert_close(ours, jax.jit(jax.grad(loss))(np.float32(narrow)), 0.03)


def test_strict_promotion_is_kept(key):
    with jax.numpy_rank_promotion("raise"), jax.numpy_dtype_promotion("strict"):
        jax.eval_shape(with_gradient, key, A)
        jax.eval_shape(jax.grad(lambda a: stats.gamma.logpdf(a, 2, scale=3).sum()), A)


def test_the_switch_to_f32_reaches_a_function_that_is_already_compiled():
    x = shapes(1000)
    function, default = jax.jit(special.gammaln), specgrad.gammaln(x)
    assert_same(function(x), default)
    with specgrad.accumulate_in_f32():
        switched, pending = specgrad.gammaln(x), function(x)
        assert_same(jax.grad(lambda x: function(x).sum())(x), specgrad.digamma(x))
    assert (switched != default).any()
    assert_same([pending, function(x)], [switched, default])


def mesh_of(axis_type):
    return Mesh(jax.devices("cpu")[:2], ("d",), axis_types=(axis_type,))


def entered(mesh):
    return jax.set_mesh(mesh) if hasattr(jax, "set_mesh") else jax.sharding.use_mesh(mesh)


def without_gather(function, *arguments, **options):
    compiled = jax.jit(function, **options).lower(*arguments).compile()
    assert not re.search("all-gather|all-to-all|collective-permute", compiled.as_text())
    return compiled(*arguments)


def test_the_search_for_a_gather_finds_one():
    rows = jax.device_put(A, NamedSharding(mesh_of(AxisType.Auto), P("d")))
    with pytest.raises(AssertionError):
        without_gather(lambda a: a + 1, rows, out_shardings=NamedSharding(rows.sharding.mesh, P()))


@pytest.mark.parametrize(
    ("axis_type", "is_entered"), [(AxisType.Auto, False), (AxisType.Explicit, True)]
)
def test_rows_divided_over_a_mesh_give_the_undivided_result(axis_type, is_entered, key, expected):
    mesh = mesh_of(axis_type)
    rows = jax.device_put(A, NamedSharding(mesh, P("d")))
    with entered(mesh) if is_entered else contextlib.nullcontext():
        results = without_gather(with_gradient, key, rows)
        draws = random.dirichlet(key, rows)
    assert_close(results, expected, 1e-4)
    assert_same(draws, random.dirichlet(key, A))
    assert [result.sharding.spec[0] for result in (*results, draws)] == ["d"] * 3


def test_second_derivatives_need_no_gather(key):
    def curvature(a):
        def loss(a):
            return stats.dirichlet.logpdf(
                random.dirichlet(key, a), random.gamma(key, a), axis=-1
            ).sum()

        return jax.jvp(jax.grad(loss), (a,), (a,))[1]

    rows = jax.device_put(A + 1, NamedSharding(mesh_of(AxisType.Explicit), P("d")))
    assert_close(without_gather(curvature, rows), jax.jit(curvature)(A + 1), 1e-4)


def test_shard_map_gives_the_undivided_result(key, expected):
    def mapped(function):
        mesh = mesh_of(AxisType.Auto)
        return jax.shard_map(function, mesh=mesh, in_specs=(P(), P("d")), out_specs=P("d"))

    assert_close(without_gather(mapped(with_gradient), key, A), expected, 1e-4)
    assert_same(without_gather(mapped(random.gamma), key, A), random.gamma(key, A))

    def slope_in_shared(function):
        return jax.grad(lambda b: function(lambda key, a: random.beta(key, a, b))(key, A).sum())(
            2.0
        )

    assert_close(slope_in_shared(mapped), slope_in_shared(lambda function: function))


def test_keys_divided_among_devices_give_each_keys_own_draw(key):
    mesh, keys = mesh_of(AxisType.Auto), jax.random.split(key, 4)
    function = jax.vmap(random.gamma)
    mapped = jax.shard_map(function, mesh=mesh, in_specs=P("d"), out_specs=P("d"))
    assert_same(without_gather(mapped, keys, A), function(keys, A))
    divided = jax.device_put((keys, A), NamedSharding(mesh, P("d")))
    assert_same(without_gather(function, *divided), function(keys, A))


def test_draws_at_one_shape_are_divided_as_their_result_is(key):
    def step(a, **options):
        x, pull = jax.vjp(lambda a: random.gamma(key, a, (6, 5), **options), a)
        return x, pull(x)[0]

    whole, mesh = step(2.0), mesh_of(AxisType.Auto)
    shardings = NamedSharding(mesh, P("d")), NamedSharding(mesh, P())
    compiled = jax.jit(step, out_shardings=shardings).lower(2.0).compile()
    assert "f32[6,5]" not in compiled.as_text()
    with entered(mesh_of(AxisType.Explicit)):
        explicit = without_gather(lambda a: step(a, out_sharding=P("d")), 2.0)
    for x, slope in compiled(2.0), explicit:
        assert x.sharding.spec[0] == "d"
        assert_same(x, whole[0])
        assert_close(slope, whole[1])


@pytest.mark.parametrize("axis_type", [AxisType.Auto, AxisType.Explicit])
def test_columns_need_no_gather_but_for_draws_and_rows(axis_type, key, expected):
    def elementwise(a):
        return jax.grad(lambda a: nn.mish(special.gammainc(a, A[:, :1])).sum())(a)

    columns = jax.device_put(A, NamedSharding(mesh_of(axis_type), P(None, "d")))
    assert_close(without_gather(elementwise, columns), jax.jit(elementwise)(A))
    assert_close(jax.jit(with_gradient)(key, columns), expected, 1e-4)


def test_pmap_and_its_results_work(key):
    keys, a = jax.random.split(key), A.reshape(2, 2, 6)
    x = jax.pmap(random.gamma, devices=jax.devices("cpu")[:2])(keys, a)
    assert_same(x, jax.vmap(random.gamma)(keys, a))
    assert_same(special.gammaln(x), specgrad.gammaln(np.asarray(x)))


def test_a_program_for_cuda_calls_the_handler(key):
    lowered = jax.jit(with_gradient).trace(key, A).lower(lowering_platforms=("cuda",))
    assert "custom_call @specgrad" in lowered.as_text()


@pytest.mark.parametrize("dtype", [jnp.bfloat16, jnp.float32])
def test_a_gpu_gives_the_cpus_bits(dtype, key):
    if jax.default_backend() != "gpu":
        pytest.skip("needs a GPU")

    def run(keys, a):
        def library_calls(a):
            draws = [jax.vmap(f)(keys, a) for f in (random.gamma, random.logdirichlet)]
            return *draws, special.betainc(a, 2.0, 0.25), nn.gelu(a), stats.dirichlet.entropy(a)

        return library_calls(a), jax.grad(lambda a: random.loggamma(keys[0], a).sum())(a)

    arguments = jax.random.split(key, 4), shapes(4, 300, 70).astype(dtype)
    devices = jax.devices("cpu")[0], *jax.devices("gpu")
    on_cpu, *on_gpus = (jax.jit(run)(*jax.device_put(arguments, device)) for device in devices)
    for on_gpu in on_gpus:
        assert_same(on_gpu, on_cpu)
