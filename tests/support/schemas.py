import json
from importlib.resources import files

from jsonschema import Draft202012Validator


def assert_valid_report(report, name="report"):
    """Stricter than the shipped schema: a field that it does not describe fails too."""
    text = (files("replay") / "schemas" / f"{name}.schema.json").read_text()
    schema = json.loads(
        text, object_hook=lambda node: node | {"additionalProperties": False} if "required" in node else node
    )
    Draft202012Validator.check_schema(schema)
    Draft202012Validator(schema).validate(report)
    return report
