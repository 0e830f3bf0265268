"""Labels, masks and dask's chunks, where a ufunc does not see to them.

No package is imported for this: one that has not been imported has made no operand.
"""

import functools
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from specgrad._dtypes import DType, dtype_of, read_as

Operands: TypeAlias = Sequence[Any]


def _instances(operands: Operands, module: str, *classes: str) -> list[Any]:
    if module not in sys.modules:
        return []
    types = tuple(getattr(sys.modules[module], name) for name in classes)
    return [operand for operand in operands if isinstance(operand, types)]


def _tables(operands: Operands) -> list[Any]:
    return _instances(operands, "pandas", "DataFrame") + _instances(operands, "pandas", "Series")


def _aligned(operands: Operands, tables: list[Any]) -> tuple[Any, list[Any]]:
    """A table with the labels of them all, and the operands as arrays in its order.

    As in pandas's arithmetic, a Series lies along a DataFrame's columns.
    """
    common = functools.reduce(
        lambda left, right: left.align(right, axis=None if left.ndim == right.ndim else 1)[0],
        tables,
    )

    def as_array(table: Any) -> Any:
        labels = dict(zip(("index", "columns"), common.axes[-table.ndim :], strict=False))
        reordered = table.reindex(**labels)
        return reordered.astype(read_as(dtype_of(reordered), np.dtype(float))).to_numpy()

    return common, [as_array(v) if _tables([v]) else v for v in operands]


def for_ufunc(operands: list[Any]) -> list[Any]:
    """pandas refuses a ufunc on a DataFrame and a Series together."""
    tables = _tables(operands)
    if len({table.ndim for table in tables}) < 2:
        return operands
    common, arrays = _aligned(operands, tables)
    return [
        type(common)(array, *common.axes) if _instances([given], "pandas", "DataFrame") else array
        for given, array in zip(operands, arrays, strict=True)
    ]


def along_rows(function: Callable[..., Any], reduces: bool, dtype: DType, *operands: Any) -> Any:
    """Extends a function of plain arrays, which works along their last axis and may reduce it."""
    again = functools.partial(along_rows, function, reduces, dtype)

    if named := _instances(operands, "xarray", "DataArray", "Variable"):
        last = list({array.dims[-1] for array in named if array.ndim})
        if len(last) != 1:
            raise ValueError(f"the components must lie along one last dimension, not along {last}")
        labels = {
            frozenset(v.indexes[last[0]]) for v in named if last[0] in getattr(v, "indexes", ())
        }
        if len(labels) > 1:
            raise ValueError(f"the operands name different components along {last[0]!r}")
        return sys.modules["xarray"].apply_ufunc(
            again,
            *operands,
            input_core_dims=[last if getattr(v, "dims", ()) else [] for v in operands],
            output_core_dims=[[] if reduces else last],
            join="inner",
            dask="allowed",
        )

    if tables := _tables(operands):
        common, arrays = _aligned(operands, tables)
        result, axes = again(*arrays), common.axes[: common.ndim - reduces]
        if not axes or result.shape != tuple(map(len, axes)):
            return result
        return getattr(sys.modules["pandas"], "Series" if len(axes) == 1 else "DataFrame")(
            result, *axes
        )

    if _instances(operands, "dask.array", "Array"):
        dask = sys.modules["dask.array"]
        signature = ",".join(["(k)"] * len(operands)) + ("->()" if reduces else "->(k)")
        arrays = dask.broadcast_arrays(*operands)
        return dask.apply_gufunc(again, signature, *arrays, output_dtypes=dtype, allow_rechunk=True)

    result = function(*operands)
    if masked := _instances(operands, "numpy.ma", "MaskedArray"):
        masks = (np.ma.getmaskarray(np.ma.atleast_1d(array)) for array in masked)
        rows = functools.reduce(np.logical_or, (m.any(-1, keepdims=True) for m in masks))
        rows = rows[..., 0] if reduces else rows
        return np.ma.masked_array(result, np.broadcast_to(rows, result.shape).copy())[()]
    return result
