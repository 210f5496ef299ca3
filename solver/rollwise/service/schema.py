"""The OpenAPI description of a route, made from its parameters and its answer's dataclass."""

import dataclasses
import types
import typing
from collections.abc import Sequence
from typing import Any

from rollwise.service.parameters import Parameter

Schema = dict[str, Any]

_PLAIN = ((bool, "boolean"), (int, "integer"), (float, "number"), (str, "string"))
_ERROR = {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}


def operation(parameters: Sequence[Parameter], answer: type, record: str | None = None) -> Schema:
    """A question's parameters and replies. `record` is an example of its body, if it has one."""
    retry = {"description": "Seconds to wait.", "required": True, "schema": {"type": "integer"}}
    described: Schema = {
        "parameters": [
            {
                "name": each.name,
                "in": "query",
                "description": each.about,
                "required": each.required,
                "schema": dict(each.schema),
                "example": each.example,
            }
            for each in parameters
        ],
        "responses": {
            "200": json_reply("The object that the command prints with --json.", schema_of(answer)),
            "400": json_reply("Bad input, or a question past a limit.", _ERROR),
            "503": json_reply("The queue is full, or a first build goes on.", _ERROR)
            | {"headers": {"Retry-After": retry}},
        },
    }
    if record is not None:
        described["requestBody"] = {
            "description": "The record, a throw a line, of up to 1 MB.",
            "content": {"text/plain": {"schema": {"type": "string"}, "example": record}},
        }
    return described


def json_reply(about: str, schema: Schema) -> Schema:
    """One status of an operation."""
    return {"description": about, "content": {"application/json": {"schema": schema}}}


def schema_of(kind: Any) -> Schema:
    """The JSON that `Answer.to_dict` makes of a value of this type."""
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if kind is types.NoneType:
        return {"type": "null"}
    if origin in (types.UnionType, typing.Union):
        return {"anyOf": [schema_of(part) for part in parts]}
    if origin is tuple:
        length = {} if ... in parts else {"minItems": len(parts), "maxItems": len(parts)}
        return {"type": "array", "items": schema_of(parts[0]), **length}
    if dataclasses.is_dataclass(kind):
        return _object(kind)
    return {"type": next(name for plain, name in _PLAIN if issubclass(kind, plain))}


def _object(kind: Any) -> Schema:
    hints, properties, required = typing.get_type_hints(kind), {}, []
    for field in dataclasses.fields(kind):
        schema = schema_of(hints[field.name])
        if "optional" in field.metadata:  # left out, and never null
            schema = schema["anyOf"][0]
        else:
            required.append(field.name)
        properties[field.name] = schema
    return {
        "title": kind.__name__,
        "description": kind.__doc__,
        "type": "object",
        "properties": properties,
        "required": required,
    }
