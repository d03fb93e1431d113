"""Writes `camswarm/settings.py` from the schema of the engine's own settings, which scenes use too.

Run it after a change to any of them, with the package built: `python tools/generate_settings.py`.
"""

import json
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

import numpy as np
from camswarm._plain import Schema, is_optional, resolved, schemas, type_of, variants

MODULE = Path(__file__).parents[1] / "python" / "camswarm" / "settings.py"
SHARED_BY_ALL_VIEWS = ["Blend", "Zone", "Director", "Impulse", "ShakeLimits", "Link", "Replication", "DelayedCopy"]

HEAD = '''"""The settings classes. Each has the keys of its table in a scene, and is checked when it is used."""

# tools/generate_settings.py writes this file.

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeAlias, TypedDict

from ._arrays import ArrayLike

Number: TypeAlias = float | ArrayLike
"""One number, or an array with one for each view."""
Vector: TypeAlias = ArrayLike | tuple[Number, ...]
"""One vector, an array with a row for each view, or a tuple of which some parts are arrays."""
'''


def docstring(text: str, indent: str) -> list[str]:
    return textwrap.wrap(
        f'"""{" ".join(text.split())}"""', 116, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )


def class_name(union: str, tag: str) -> str:
    name = tag.title().replace("_", "")
    return name + "Aim" if union == "Aim" and tag in variants(schemas()["Body"]) else name


def name_of(schema: Schema) -> str:
    return str(schema.get("anyOf", [schema])[0].get("$ref", "").rpartition("/")[2])


class Module:
    def __init__(self) -> None:
        self.blocks: dict[str, list[str]] = {}

    def define(self, name: str, per_view: bool) -> None:
        schema = schemas()[name]
        if name in self.blocks:
            return
        if choices := variants(schema):
            for tag, variant in choices.items():
                self.define_class(class_name(name, tag), variant, per_view)
            union = " | ".join(class_name(name, tag) for tag in choices)
            self.blocks[name] = [f"{name}: TypeAlias = {union}", *docstring(schema["description"], "")]
        else:
            self.define_class(name, schema, per_view)

    def define_class(self, name: str, schema: Schema, per_view: bool) -> None:
        required = [key for key in schema.get("required", []) if key != "type"]
        lines = [f"@dataclass(frozen=True{'' if required else ', kw_only=True'})", f"class {name}:"]
        lines += [*docstring(schema["description"], "    "), ""]
        # Stages are plug-ins, which Python cannot register.
        keys = [key for key in schema["properties"] if key not in ("type", "stages")]
        if "type" in schema["properties"]:
            lines.append(f"    type: ClassVar[str] = {schema['properties']['type']['const']!r}")
        for key in required + [key for key in keys if key not in required]:
            field = schema["properties"][key]
            default = "" if key in required else f" = {self.literal(field['default'], field)}"
            lines += [
                f"    {key}: {self.annotation(field, per_view)}{default}",
                *docstring(field["description"], "    "),
            ]
        self.blocks[name] = lines

    def define_keys(self, name: str) -> None:
        fields = [f"    {key}: {self.annotation(it, False)}" for key, it in schemas()[name]["properties"].items()]
        head = [f"class {name}Keys(TypedDict, total=False):", f'    """The keys of a `{name}`, as arguments."""', ""]
        self.blocks[f"{name}Keys"] = head + fields

    def annotation(self, field: Schema, per_view: bool) -> str:
        schema = resolved(field)
        if type_of(schema) == "object" or variants(schema):
            self.define(name_of(field), per_view)
            kind = f"{name_of(field)} | Mapping[str, Any]"
        elif "oneOf" in schema:
            kind = f"Literal{[choice['const'] for choice in schema['oneOf']]}"
        elif "minItems" in schema:
            kind = "Vector" if per_view else "ArrayLike"
        elif "items" in schema:
            items = self.annotation(schema["items"], False)
            kind = items if items == "ArrayLike" else f"Sequence[{items}]"
        else:
            number = "Number" if per_view else "float"
            kind = {"number": number, "integer": "int", "string": "str", "boolean": "bool"}[type_of(schema)]
        return f"{kind} | None" if is_optional(field) else kind

    def literal(self, value: Any, field: Schema) -> str:
        if isinstance(value, dict):
            name, schema = name_of(field), resolved(field)
            if "type" in value:
                name, schema = class_name(name, value["type"]), variants(schema)[value["type"]]
            keys = schema["properties"]
            own = [key for key in value if key != "type" and value[key] != keys[key].get("default")]
            return f"{name}({', '.join(f'{key}={self.literal(value[key], keys[key])}' for key in own)})"
        if isinstance(value, list):
            return f"({', '.join(self.literal(item, field) for item in value)})"
        # The shortest spelling of a 32-bit number is the one that was written.
        return repr(float(str(np.float32(value))) if isinstance(value, float) else value)


def source() -> str:
    module = Module()
    module.define("Camera", per_view=True)
    for name in SHARED_BY_ALL_VIEWS:
        module.define(name, per_view=False)
    module.define_keys("Blend")
    blocks = ["\n".join(lines) for lines in module.blocks.values()]
    text = "\n\n".join([HEAD, f"__all__ = {json.dumps(sorted(module.blocks))}", *blocks])
    tidy = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(MODULE)]
    return subprocess.run(tidy, input=text, capture_output=True, check=True, encoding="utf-8").stdout


if __name__ == "__main__":
    MODULE.write_text(source(), encoding="utf-8")
