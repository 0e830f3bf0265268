"""JAX's rules of promotion, for the dtypes that the library has. A dtype is held as its name."""

import jax
import jax.numpy as jnp
from jax import Array
from jax.typing import ArrayLike, DTypeLike

_FLOATING = ("float16", "bfloat16", "float32", "float64")


def checked(dtype: DTypeLike) -> str:
    name: str = jax.dtypes.canonicalize_dtype(dtype).name
    if name not in _FLOATING:
        raise ValueError(f"dtype: must be one of {', '.join(_FLOATING)}, not {name}")
    return name


def widened(dtype: str) -> str:
    """What slopes and logs are held in, for results of `dtype`."""
    return "float64" if dtype == "float64" else "float32"


def real(value: ArrayLike) -> Array:
    array = jnp.asarray(value)
    if jnp.iscomplexobj(array):
        raise TypeError(f"specgrad takes real numbers, not {array.dtype}")
    return array


def cast(array: Array, dtype: str) -> Array:
    """Unlike astype, it keeps a weak type where it can."""
    if jax.typeof(array).weak_type and jnp.issubdtype(array.dtype, jnp.integer):
        array = array * 1.0
    return array if array.dtype == dtype else array.astype(dtype)


def promoted(*values: ArrayLike) -> tuple[list[Array], str]:
    """The operands, and the dtype of the result. A number beside a 16-bit array stays in f32."""
    arrays = [real(value) for value in values]
    common = jnp.result_type(*arrays)
    if not jnp.issubdtype(common, jnp.floating):
        common = jnp.dtype(jnp.float64 if common.itemsize == 8 else jnp.float32)
    dtype = checked(common)
    return [a if a.dtype == dtype else cast(a, widened(dtype)) for a in arrays], dtype


def all_widened(*values: ArrayLike) -> tuple[list[Array], str]:
    """Operands for a formula of several steps, of which only the last should round to 16 bits."""
    arrays, dtype = promoted(*values)
    return [cast(array, widened(dtype)) for array in arrays], dtype
