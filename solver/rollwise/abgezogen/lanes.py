"""Thirty-two float64s as one value, for kernels. LLVM maps them to the processor's vectors.

numba vectorises a loop only if it can tell its arrays apart, and a sweep reads and writes one
array. Nothing here checks bounds: callers pad their arrays.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

LANES = 32
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    """The numba type."""


_LANES = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _operation(result: Any, *operands: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make `emit(builder, *values)`, which writes LLVM code, a function for kernels."""

    def decorate(emit: Callable[..., Any]) -> Callable[..., Any]:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            unpacked = [
                context.make_array(kind)(context, builder, value).data if kind == _ARRAY else value
                for kind, value in zip(signature.args, values, strict=True)
            ]
            return emit(builder, *unpacked)

        typed = result(*operands), generate
        by_count = [lambda _, a: typed, lambda _, a, b: typed, lambda _, a, b, c: typed]
        operation: Callable[..., Any] = intrinsic(by_count[len(operands) - 1])
        return operation

    return decorate


_ARRAY = types.float64[::1]


def _address(builder: Any, array: Any, at: Any) -> Any:
    return builder.bitcast(builder.gep(array, [at]), _VECTOR.as_pointer())


@_operation(_LANES, _ARRAY, types.int64)
def load(builder: Any, array: Any, at: Any) -> Any:
    """`load(array, at)`: `array[at : at + LANES]`."""
    return builder.load(_address(builder, array, at), align=8, typ=_VECTOR)


@_operation(types.void, _ARRAY, types.int64, _LANES)
def store(builder: Any, array: Any, at: Any, lanes: Any) -> None:
    """`store(array, at, lanes)`: `array[at : at + LANES] = lanes`."""
    builder.store(lanes, _address(builder, array, at), align=8)


@_operation(_LANES, types.float64)
def spread(builder: Any, number: Any) -> Any:
    """`spread(number)`: that number in every lane."""
    first = builder.insert_element(_VECTOR(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


@_operation(_LANES, _LANES, _LANES)
def add(builder: Any, left: Any, right: Any) -> Any:
    """`add(left, right)`, lane by lane."""
    return builder.fadd(left, right)


@_operation(_LANES, _LANES, _LANES)
def subtract(builder: Any, left: Any, right: Any) -> Any:
    """`subtract(left, right)`, lane by lane."""
    return builder.fsub(left, right)


@_operation(_LANES, _LANES, _LANES)
def multiply(builder: Any, left: Any, right: Any) -> Any:
    """`multiply(left, right)`, lane by lane."""
    return builder.fmul(left, right)


@_operation(_LANES, _LANES, _LANES)
def larger(builder: Any, left: Any, right: Any) -> Any:
    """`larger(left, right)`, lane by lane."""
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


@_operation(_LANES, _LANES, _LANES, _LANES)
def if_at_least(builder: Any, value: Any, floor: Any, lanes: Any) -> Any:
    """`if_at_least(value, floor, lanes)`: `lanes` where `value >= floor`, and elsewhere 0."""
    return builder.select(builder.fcmp_ordered(">=", value, floor), lanes, _VECTOR(None))


@_operation(types.boolean, _LANES)
def is_zero(builder: Any, lanes: Any) -> Any:
    """`is_zero(lanes)`: whether every lane is 0."""
    bits = builder.bitcast(builder.fcmp_ordered("!=", lanes, _VECTOR(None)), ir.IntType(LANES))
    return builder.icmp_unsigned("==", bits, bits.type(0))
