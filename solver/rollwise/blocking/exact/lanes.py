"""Eight float64 values side by side, for kernels. LLVM fits them to the machine's vectors."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

LANES = 8
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="rollwise_lanes")


_lanes = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
_grid, _int, _float = types.float64[::1], types.int64, types.float64


def _instruction(result: Any, *arguments: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make `build(builder, *values)` callable from kernels. An array arrives as its address."""

    def define(build: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            plain = [
                context.make_array(kind)(context, builder, value).data if kind == _grid else value
                for kind, value in zip(arguments, values, strict=True)
            ]
            return build(builder, *plain) or context.get_dummy_value()

        typed = result(*arguments), generate
        by_count = {
            1: lambda context, a: typed,
            2: lambda context, a, b: typed,
            3: lambda context, a, b, c: typed,
            5: lambda context, a, b, c, d, e: typed,
        }
        return intrinsic(by_count[len(arguments)])

    return define


def _address(builder: Any, grid: Any, at: Any) -> Any:
    return builder.bitcast(builder.gep(grid, [at]), _VECTOR.as_pointer())


def _shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    picks = ir.Constant(ir.VectorType(ir.IntType(32), LANES), order)
    return builder.shuffle_vector(first, second, picks)


def _larger(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


def _fold(builder: Any, lanes: Any, combine: Callable[[Any, Any], Any]) -> Any:
    for step in (4, 2, 1):
        lanes = combine(lanes, _shuffle(builder, lanes, lanes, [k ^ step for k in range(LANES)]))
    return builder.extract_element(lanes, ir.IntType(32)(0))


@_instruction(_lanes, _grid, _int)
def load(builder: Any, grid: Any, at: Any) -> Any:
    """`grid[at : at + 8]`."""
    return builder.load(_address(builder, grid, at), align=8)


@_instruction(types.void, _grid, _int, _lanes)
def store(builder: Any, grid: Any, at: Any, lanes: Any) -> None:
    """`grid[at : at + 8] = lanes`."""
    builder.store(lanes, _address(builder, grid, at), align=8)


@_instruction(_lanes, _float)
def spread(builder: Any, number: Any) -> Any:
    """One number in every lane."""
    first = builder.insert_element(ir.Constant(_VECTOR, ir.Undefined), number, ir.IntType(32)(0))
    return _shuffle(builder, first, first, [0] * LANES)


add = _instruction(_lanes, _lanes, _lanes)(ir.IRBuilder.fadd)
subtract = _instruction(_lanes, _lanes, _lanes)(ir.IRBuilder.fsub)
multiply = _instruction(_lanes, _lanes, _lanes)(ir.IRBuilder.fmul)
divide = _instruction(_lanes, _lanes, _lanes)(ir.IRBuilder.fdiv)
larger = _instruction(_lanes, _lanes, _lanes)(_larger)


@_instruction(_lanes, _lanes, _lanes)
def smaller(builder: Any, first: Any, second: Any) -> Any:
    """The smaller of each pair."""
    return builder.select(builder.fcmp_ordered("<", first, second), first, second)


@_instruction(_lanes, _lanes, _lanes, _int)
def larger_where(builder: Any, first: Any, second: Any, mask: Any) -> Any:
    """`larger` in the lanes that the low byte of `mask` names, and `first` in the others."""
    bits = builder.bitcast(builder.trunc(mask, ir.IntType(8)), ir.VectorType(ir.IntType(1), LANES))
    return builder.select(bits, _larger(builder, first, second), first)


@_instruction(_float, _lanes)
def total(builder: Any, lanes: Any) -> Any:
    """The sum of the lanes."""
    return _fold(builder, lanes, builder.fadd)


@_instruction(_float, _lanes)
def largest(builder: Any, lanes: Any) -> Any:
    """The largest lane."""
    return _fold(builder, lanes, lambda first, second: _larger(builder, first, second))


@_instruction(types.void, _grid, _int, _int, _int, _int)
def turn_tile(builder: Any, grid: Any, source: Any, width: Any, to: Any, to_width: Any) -> None:
    """Copy 8 by 8 edges as the other player sees them: transposed, and with the other sign."""

    def row(start: Any, stride: Any, index: int) -> Any:
        return _address(builder, grid, builder.add(start, builder.mul(stride, stride.type(index))))

    rows = [builder.load(row(source, width, index), align=8) for index in range(LANES)]
    for step in (1, 2, 4):
        for index in (index for index in range(LANES) if not index & step):
            pair = rows[index], rows[index + step]
            low = [LANES + k - step if k & step else k for k in range(LANES)]
            rows[index] = _shuffle(builder, *pair, low)
            rows[index + step] = _shuffle(builder, *pair, [k + step for k in low])
    for index, lanes in enumerate(rows):
        builder.store(builder.fneg(lanes), row(to, to_width, index), align=8)
