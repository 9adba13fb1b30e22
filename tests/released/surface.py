"""What a program can be written against, one fact a line. A later release may add lines, and remove none."""

import dataclasses
import inspect
import json
import os
from unittest import mock

import duckdb
import typer

import elicitation
import stats
from dagster_project.cli.commands import app
from dagster_project.definitions import defs
from dagster_project.study.cities import City
from dagster_project.study.schema import Study


def commands():
    for name, command in typer.main.get_command(app).commands.items():
        for parameter in command.params:
            repeats = " repeatable" if parameter.multiple else ""
            for spelling in parameter.opts:
                yield f"command {name} {spelling}{repeats} default={parameter.default}"


def settings():
    for kind, model in (("study", Study), ("city", City)):
        schema = model.model_json_schema()
        yield from (f"{kind} {path}" for path in _keys(schema, schema["$defs"], ""))


def _keys(schema, definitions, path):
    if "$ref" in schema:
        yield from _keys(definitions[schema["$ref"].rpartition("/")[2]], definitions, path)
    for name, inner in schema.get("properties", {}).items():
        yield f"{path}{name}"
        yield from _keys(inner, definitions, f"{path}{name}.")
    for inner in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), schema.get("items")):
        if inner:
            yield from _keys(inner, definitions, path)
    if isinstance(inner := schema.get("additionalProperties"), dict):
        yield from _keys(inner, definitions, f"{path}*.")
    for name in (
        *schema.get("enum", ()),
        *schema.get("examples", ()),
        *schema.get("propertyNames", {}).get("enum", ()),
    ):
        yield f"{path}={name}"


def python_names():
    for package in (elicitation, stats):
        for name in package.__all__:
            member, label = getattr(package, name), f"python {package.__name__}.{name}"
            yield label
            if hasattr(member, "model_fields"):
                yield from (f"{label} {field}" for field in member.model_fields)
            elif not (inspect.isclass(member) and issubclass(member, Exception)):
                yield from (f"{label} {parameter}" for parameter in _parameters(member))
            if dataclasses.is_dataclass(member):
                yield from (f"{label}.{field.name}" for field in dataclasses.fields(member))


def _parameters(function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        yield parameter.name
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{parameter.name} at {position}"
        if parameter.default is not parameter.empty:
            yield f"{parameter.name} optional"


def graph(workspace):
    with mock.patch.dict(os.environ, PLACEBIAS_WORKSPACE=str(workspace)):
        repository = defs().get_repository_def()
    yield from (f"asset {key.to_user_string()}" for key in repository.asset_graph.get_all_asset_keys())
    yield from (f"schedule {schedule.name}" for schedule in repository.schedule_defs)
    yield from (f"sensor {sensor.name}" for sensor in repository.sensor_defs)
    for job in repository.get_all_jobs():
        if not job.name.startswith("__"):
            form = job.resource_defs["workbench"].config_schema.as_field().config_type.fields
            yield from (f"job {job.name} workbench.{field}" for field in form)


def tables(workspace):
    with duckdb.connect(workspace / "placebias.duckdb", read_only=True) as connection:
        columns = (
            "select schema_name, table_name, column_name, data_type from duckdb_columns() where not internal"
        )
        return ["column {}.{}.{} {}".format(*column) for column in connection.execute(columns).fetchall()]


def check_fields(workspace):
    def paths(value, path):
        if isinstance(value, dict):
            for name, inner in value.items():
                yield f"check.json {path}{name}"
                yield from paths(inner, f"{path}{name}.")
        elif isinstance(value, list):
            for inner in value:
                yield from paths(inner, path)

    return paths(json.loads((workspace / "check.json").read_text()), "")


def surface(workspace):
    """`workspace` has been audited and checked."""
    parts = (commands(), settings(), python_names(), graph(workspace), tables(workspace))
    return {line for part in (*parts, check_fields(workspace)) for line in part}
