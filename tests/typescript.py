"""Messages and pydantic models written as TypeScript, so that tsc can hold them against types."""

import json

from playground.charts.wire import TYPED_ARRAYS

# The names of the fields, at any depth, that a Sent has and a Model would ignore.
_UNHEARD = """type Unheard<Sent, Model> = unknown extends Model ? never
  : Sent extends readonly (infer Item)[]
    ? Model extends readonly (infer Known)[] ? Unheard<Item, Known> : never
  : Sent extends object
    ? string extends keyof Model ? never : {
        [Name in keyof Sent]-?: Name extends keyof Model
          ? Unheard<Sent[Name], NonNullable<Model[Name]>> : Name
      }[keyof Sent]
  : never;"""


def _literal(value):
    match value:
        case {"$array": [dtype, _, _]}:
            return f"new {TYPED_ARRAYS[dtype]}()"
        case dict():
            fields = (f"{json.dumps(name)}: {_literal(item)}" for name, item in value.items())
            return "{" + ",\n".join(fields) + "}"
        case list():
            return "[" + ", ".join(map(_literal, value)) + "]"
    return json.dumps(value)


def _type(schema, named):
    """The type of what a JSON Schema accepts, leaving aside its ranges and lengths."""
    match schema:
        case {"$ref": path}:
            return _type(named[path.rpartition("/")[2]], named)
        case {"anyOf": options} | {"oneOf": options}:
            return " | ".join(_type(option, named) for option in options)
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"const": value}:
            return json.dumps(value)
        case {"prefixItems": items}:
            return "readonly [" + ", ".join(_type(item, named) for item in items) + "]"
        case {"items": item}:
            return f"readonly ({_type(item, named)})[]"
        case {"properties": fields}:
            marks = {name: "" if name in schema.get("required", ()) else "?" for name in fields}
            typed = (f"{name}{marks[name]}: {_type(fields[name], named)}" for name in fields)
            return "{" + "; ".join(typed) + "}"
        case {"additionalProperties": item}:
            return f"Record<string, {_type(item, named)}>"
        case {"type": kind}:
            return "number" if kind == "integer" else kind
    return "unknown"


def answers_as(name, packed):
    """A check that each message is a `name`. tsc lets a literal have no field to spare."""
    for i, data in enumerate(packed):
        message = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
        yield f"export const answer{i}: {name} = {_literal(message)};"


def accepted_by(models):
    """A check that whatever has one of these types, the keys, suits its pydantic model."""
    yield _UNHEARD
    for i, (sent, model) in enumerate(models.items()):
        schema = model.model_json_schema()
        yield f"type Model{i} = {_type(schema, schema.get('$defs'))};"
        yield f"export const fits{i} = (sent: {sent}): Model{i} => sent;"
        yield f"export const heard{i} = (name: Unheard<{sent}, Model{i}>): never => name;"
