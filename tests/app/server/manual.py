"""The tables of docs/reference/http.md, from the schemas. Running this writes them there."""

import re
from pathlib import Path

from msgspec import inspect

from foureyes.referee.state import State
from foureyes.server.inputs import INPUTS

MANUAL = Path(__file__).parents[3] / "docs/reference/http.md"
_PLAIN = {inspect.StrType: "text", inspect.BoolType: "true or false", inspect.NoneType: "null"}


def rewritten(manual):
    for name, rows in {"state": _state_rows(inspect.type_info(State)), "inputs": _inputs()}.items():
        table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
        manual, count = re.subn(
            rf"(<!-- {name},.*-->\n\|.*\n\|.*\n)(\|.*\n)*", lambda m, t=table: m[1] + t, manual
        )
        assert count == 1
    return manual


def _state_rows(record, prefix=""):
    order = [*record.cls.__annotations__]
    for field in sorted(record.fields, key=lambda field: order.index(field.name)):
        yield f"`{prefix}{field.name}`", _kind(field.type), _description(field.type)
        for part in _parts(field.type):
            if isinstance(part, inspect.TypedDictType):
                yield from _state_rows(part, f"{field.name}.")


def _inputs():
    for name, kind in INPUTS.items():
        fields = (
            f"`{field.name}`{'' if field.required else ' (optional)'}: "
            f"{_kind(field.type).removesuffix(' or null')}. {_description(field.type)}".strip()
            for field in inspect.type_info(kind).fields
        )
        yield f"`{name}`", " ".join(kind.__doc__.split()), "<br>".join(fields)


def _parts(kind):
    """It, and each type within it."""
    yield kind
    for inner in (getattr(kind, "type", None), getattr(kind, "item_type", None)):
        yield from _parts(inner) if inner else ()
    for inner in getattr(kind, "types", ()):
        yield from _parts(inner)


def _description(kind):
    described = (part for part in _parts(kind) if isinstance(part, inspect.Metadata))
    return next((part.extra_json_schema["description"] for part in described), "")


def _kind(kind):
    match kind:
        case inspect.Metadata():
            return _kind(kind.type)
        case inspect.UnionType():
            return " or ".join(map(_kind, kind.types))
        case inspect.LiteralType():
            return " or ".join(f'`"{value}"`' for value in kind.values)
        case inspect.IntType():
            return "integer" if kind.le is None else f"{kind.ge} to {kind.le}"
        case inspect.ListType() | inspect.VarTupleType():
            most = f"at most {kind.max_length} of: " if kind.max_length else ""
            return f"list ({most}{_kind(kind.item_type)})"
        case inspect.TypedDictType():
            return "object"
    return _PLAIN[type(kind)]


if __name__ == "__main__":
    MANUAL.write_text(rewritten(MANUAL.read_text(encoding="utf-8")), encoding="utf-8")
