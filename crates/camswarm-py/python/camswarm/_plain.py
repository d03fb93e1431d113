"""Holding settings against their schema, and taking the per-view arrays out of them."""

import dataclasses
import difflib
import functools
import json
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._arrays import Floats, as_array, floats, integers, number
from ._native import Error

Schema: TypeAlias = Mapping[str, Any]
Arrays: TypeAlias = dict[str, Floats]
"""By dotted key, such as `body.radius`: a row for each view."""


@functools.cache
def schemas() -> Mapping[str, Schema]:
    """The schema of each kind of settings, by its name."""
    return dict(json.loads(_native.definitions.schema())["$defs"])


def as_json(kind: str, argument: str, settings: object) -> str:
    """Settings of one kind, given as their class or as a dict, for the engine."""
    return json.dumps(plain(kind, argument, settings))


def plain(kind: str, argument: str, settings: object, arrays: Arrays | None = None) -> Any:
    """Settings as JSON's values. An array is refused, unless it can go into `arrays` and leave its first row."""
    return _checked(settings, schemas()[kind], argument, arrays)


def resolved(schema: Schema) -> Schema:
    """Without its reference, and without its choice of null."""
    if "anyOf" in schema:
        return resolved(schema["anyOf"][0])
    if "$ref" not in schema:
        return schema
    return schemas()[schema["$ref"].rpartition("/")[2]]


def is_optional(schema: Schema) -> bool:
    return "null" in schema.get("type", ()) or {"type": "null"} in schema.get("anyOf", ())


def type_of(schema: Schema) -> str:
    kind = schema.get("type", "")
    return str(kind if isinstance(kind, str) else kind[0])


def variants(schema: Schema) -> dict[str, Schema]:
    """The tables that a `type` chooses among. Plug-ins are compiled code, which Python cannot register."""
    tagged = {it["properties"]["type"]["const"]: it for it in schema.get("oneOf", ()) if "properties" in it}
    return {tag: it for tag, it in tagged.items() if tag != "plugin"}


def _checked(value: object, schema: Schema, key: str, arrays: Arrays | None) -> Any:
    if value is None and is_optional(schema):
        return None
    schema = resolved(schema)
    kind = type_of(schema)
    if kind == "object" or variants(schema):
        return _table(value, schema, key, arrays)
    if "oneOf" in schema:
        return _one_of(value, [it["const"] for it in schema["oneOf"]], key)
    if kind == "number" or kind == "array" and "minItems" in schema:
        return _numbers(value, (schema["minItems"],) if kind == "array" else (), key, arrays)
    if kind == "array":
        if isinstance(value, str | Mapping) or not hasattr(value, "__iter__"):
            raise TypeError(f"`{key}` must be a list, not {type(value).__name__}")
        return [_checked(item, schema["items"], f"{key}[{at}]", None) for at, item in enumerate(value)]
    if kind == "integer":
        return int(integers(key, value, 1, np.uint32 if "minimum" in schema else np.int32)[0])
    if not isinstance(value, str if kind == "string" else bool | np.bool_):
        raise TypeError(f"`{key}` must be {'text' if kind == 'string' else 'True or False'}, not {value!r}")
    return value if isinstance(value, str) else bool(value)


def _one_of(value: object, choices: Sequence[str], key: str) -> str:
    if not isinstance(value, str) or value not in choices:
        raise Error(f"`{key}` must be one of {', '.join(choices)}, not {value!r}")
    return value


def _table(value: object, schema: Schema, key: str, arrays: Arrays | None) -> dict[str, Any]:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        tag = {"type": value.type} if hasattr(value, "type") else {}
        value = tag | {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if not isinstance(value, Mapping):
        raise TypeError(f"`{key}` must be settings or a dict, not {value!r}")
    if choices := variants(schema):
        schema = choices[_one_of(value.get("type"), list(choices), f"{key}.type")]
    keys, prefix = schema.get("properties", {}), f"{key}." if key else ""
    for name in value:
        if name not in keys:
            raise Error(f"`{prefix}{name}` is no setting; {suggestion(str(name), list(keys))}")
    for name in schema.get("required", ()):
        if name not in value:
            raise Error(f"`{prefix}{name}` is missing")
    return {name: _checked(item, keys[name], prefix + name, arrays) for name, item in value.items()}


def suggestion(name: str, known: Sequence[str]) -> str:
    close = difflib.get_close_matches(name, known, 1)
    return f"did you mean `{close[0]}`?" if close else f"there are {', '.join(known) or 'none'}"


def stacked(key: str, value: object) -> object:
    """A vector of which only some parts are arrays, such as `(0, -distances, 2)`, with a row for each view."""
    if not isinstance(value, tuple) or all(np.ndim(part) == 0 for part in value):
        return value
    parts = [as_array(key, part) for part in value]
    if len({part.shape for part in parts} - {()}) > 1:
        raise Error(f"`{key}` has parts of the shapes {', '.join(str(part.shape) for part in parts)}")
    if all(isinstance(part, list | tuple) and len(part) == len(value) for part in value):
        raise Error(f"`{key}` could be a vector for each view or numbers for each axis; give an array of the vectors")
    return np.stack(np.broadcast_arrays(*parts), axis=-1)


def _numbers(value: object, row: tuple[int, ...], key: str, arrays: Arrays | None) -> Any:
    given = as_array(key, stacked(key, value) if row else value)
    if arrays is not None and given.ndim > len(row) and len(given) > 0:
        arrays[key.partition(".")[2]] = floats(key, given, None, *row)
        given = given[0]
    if given.shape != row:
        raise Error(f"`{key}` must have the shape {row}, not {given.shape}")
    if not row:
        return number(key, given)
    return floats(key, given, 1, *row, dtype=np.float64)[0].tolist()
