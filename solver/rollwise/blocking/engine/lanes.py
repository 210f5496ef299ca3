"""Short vectors that kernels keep in registers. LLVM fits them to whatever the processor has.

A vector's length follows from its type: 8 bitboards, 64 bytes, 64 int16s or 32 float32s.
They have `+`, `-` and `*`, and the whole-number ones also `&`, `|` and `~`.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Lanes = Any

_COUNTS = {types.int64: 8, types.uint8: 64, types.int16: 64, types.float32: 32}
_FACES = 6
_INDEX = ir.IntType(32)
SQUARES = ir.VectorType(ir.IntType(1), 64)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, count: int | None = None) -> None:
        self.dtype, self.count = dtype, count or _COUNTS[dtype]
        super().__init__(f"Lanes({dtype}, {self.count})")


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.count))


register_model(_LanesType)(_LanesModel)
BYTES = _LanesType(types.uint8)


def instruction(define: Callable[..., Any]) -> Any:
    """`define(context, *types)` gives a signature and `emit(builder, *values)`."""

    @functools.wraps(define)
    def typed(context: Any, *kinds: Any) -> Any:
        signature, emit = define(context, *kinds)
        return signature, lambda _, builder, __, values: emit(builder, *values)

    return intrinsic(typed)


def _splat(builder: Any, scalar: Any, count: int) -> Any:
    vector = ir.Constant(ir.VectorType(scalar.type, count), None)
    first = builder.insert_element(vector, scalar, _INDEX(0))
    return builder.shuffle_vector(first, vector, ir.Constant(ir.VectorType(_INDEX, count), None))


def _address(builder: Any, array: Any, vector_type: Any) -> Any:
    data = builder.extract_value(array, 4)  # meminfo, parent, nitems, itemsize, data
    return builder.bitcast(data, vector_type.as_pointer())


@instruction
def load(context: Any, array: Any) -> Any:
    """The vector at the start of a contiguous array."""

    def emit(builder: Any, values: Any) -> Any:
        vector_type = ir.VectorType(values.type.elements[4].pointee, _COUNTS[array.dtype])
        return builder.load(_address(builder, values, vector_type), align=1, typ=vector_type)

    return _LanesType(array.dtype)(array), emit


@instruction
def store(context: Any, array: Any, vector: Any) -> Any:
    """Write a vector to the start of a contiguous array of its type."""

    def emit(builder: Any, values: Any, lanes: Any) -> Any:
        builder.store(lanes, _address(builder, values, lanes.type), align=1)
        return lanes

    return vector(array, vector), emit


@instruction
def scaled(context: Any, vector: Any, factor: Any) -> Any:
    """Every lane times one number."""

    def emit(builder: Any, lanes: Any, scalar: Any) -> Any:
        return _arithmetic(builder, "mul", vector, lanes, _splat(builder, scalar, vector.count))

    return vector(vector, vector.dtype), emit


@instruction
def where_positive(context: Any, test: Any, vector: Any) -> Any:
    """`vector`'s floats where `test`'s are above zero, and zero elsewhere."""

    def emit(builder: Any, tested: Any, lanes: Any) -> Any:
        zero = ir.Constant(lanes.type, None)
        return builder.select(builder.fcmp_ordered(">", tested, zero), lanes, zero)

    return vector(test, vector), emit


@instruction
def rectified(context: Any, vector: Any) -> Any:
    """Whole numbers as floats, with zero for the negative ones."""

    def emit(builder: Any, lanes: Any) -> Any:
        zero = ir.Constant(lanes.type, None)
        positive = builder.select(builder.icmp_signed(">", lanes, zero), lanes, zero)
        return builder.sitofp(positive, ir.VectorType(ir.FloatType(), vector.count))

    return _LanesType(types.float32, vector.count)(vector), emit


@instruction
def total(context: Any, vector: Any) -> Any:
    """The sum of the floats, always added in the same order."""

    def emit(builder: Any, lanes: Any) -> Any:
        while (half := lanes.type.count // 2) > 0:
            picks = (list(range(start, start + half)) for start in (0, half))
            masks = (ir.Constant(ir.VectorType(_INDEX, half), pick) for pick in picks)
            lanes = builder.fadd(*(builder.shuffle_vector(lanes, lanes, mask) for mask in masks))
        return builder.extract_element(lanes, _INDEX(0))

    return types.float32(vector), emit


@instruction
def tally(context: Any, bitboards: Any) -> Any:
    """A byte for each square: how many of the first six bitboards hold it."""

    def emit(builder: Any, lanes: Any) -> Any:
        counts = ir.Constant(ir.VectorType(ir.IntType(8), 64), None)
        for face in range(_FACES):
            held = builder.bitcast(builder.extract_element(lanes, _INDEX(face)), SQUARES)
            counts = builder.add(counts, builder.zext(held, counts.type))
        return counts

    return BYTES(bitboards), emit


@instruction
def overlay(context: Any, vector: Any, bitboard: Any, byte: Any) -> Any:
    """The bytes, with `byte` on the squares of `bitboard`."""

    def emit(builder: Any, lanes: Any, chosen: Any, scalar: Any) -> Any:
        return builder.select(builder.bitcast(chosen, SQUARES), _splat(builder, scalar, 64), lanes)

    return BYTES(BYTES, types.int64, types.uint8), emit


@instruction
def at_most(context: Any, vector: Any, byte: Any) -> Any:
    """The bitboard of the squares whose byte is no more than `byte`."""

    def emit(builder: Any, lanes: Any, scalar: Any) -> Any:
        chosen = builder.icmp_unsigned("<=", lanes, _splat(builder, scalar, 64))
        return builder.bitcast(chosen, ir.IntType(64))

    return types.int64(BYTES, types.uint8), emit


def _arithmetic(builder: Any, name: str, kind: _LanesType, left: Any, right: Any) -> Any:
    if kind.dtype == types.float32:
        return getattr(builder, f"f{name}")(left, right, flags=("contract",))
    return getattr(builder, name)(left, right)


def _define_operator(name: str, *functions: Any) -> None:
    def typer(left: Any, right: Any) -> Any:
        return left if isinstance(left, _LanesType) and left == right else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _arithmetic(builder, name, signature.return_type, *values)

    for function in functions:
        type_callable(function)(lambda context: typer)
        lower_builtin(function, _LanesType, _LanesType)(lower)


_define_operator("add", operator.add, operator.iadd)
_define_operator("sub", operator.sub, operator.isub)
_define_operator("mul", operator.mul)
_define_operator("and_", operator.and_, operator.iand)
_define_operator("or_", operator.or_, operator.ior)
type_callable(operator.invert)(
    lambda _: lambda kind: kind if isinstance(kind, _LanesType) else None
)
lower_builtin(operator.invert, _LanesType)(
    lambda _, builder, __, values: builder.xor(values[0], ir.Constant(values[0].type, -1))
)
