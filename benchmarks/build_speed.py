"""Time `placebias build` against a bare typed DuckDB read of the same crime files into Parquet.

    python benchmarks/build_speed.py SAMPLE --rows 2200000 --rows 22000000

SAMPLE is a source folder of the built-in cities with CSV crime files. Its rows are repeated with new ids
(0.5% of them duplicates) and moved points, once with US dates and once with ISO dates. Then one file loses
its last row, and the build is timed again, and once more with nothing changed. `--against DIR` times another
checkout on the same files. `--keep DIR` keeps the files for the next call.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import duckdb
import psutil

from dagster_project.core.sql import literal
from dagster_project.sources.formats.layout import header_key
from dagster_project.study.cities import built_in_cities, load_city

DATE_FORMATS = {"us": "%m/%d/%Y %I:%M:%S %p", "iso": "%Y-%m-%dT%H:%M:%S.%g"}
DUPLICATE_EVERY = 200
MOVE_DEGREES = 0.004
HERE = Path(__file__).resolve().parents[1]

# The types are settled beforehand, so that the baseline pays for no sniffing.
BARE_READ = """
import duckdb, json, sys
for statement in json.loads(sys.argv[1]):
    duckdb.execute(statement)
"""


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_gb: float


def measure(command: list[str], checkout: Path = HERE) -> Cost:
    """CPU time of the command and its children, and the peak of their summed resident memory."""
    before, started, peak = os.times(), time.perf_counter(), 0
    path = os.pathsep.join([str(checkout), os.environ.get("PYTHONPATH", "")])
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen(
            command, cwd=checkout, env=os.environ | {"PYTHONPATH": path}, stdout=output, stderr=output
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(
                    peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)])
                )
            time.sleep(0.1)
        if process.returncode:
            output.seek(0)
            sys.exit(f"{command[:2]} failed:\n{output.read().decode()}")
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(cpu, time.perf_counter() - started, peak / 1e9)


def multiply(source: Path, target: Path, roles: dict[str, str], rows: int, first_id: int, dates: str) -> None:
    """Write `rows` rows like those of `source`. `roles` gives the role of each header key."""
    connection = duckdb.connect()
    connection.execute(f"create table sample as from read_csv({literal(source)}, all_varchar = true)")
    sample = connection.table("sample")
    new_id = f"{first_id} + n - (n % {DUPLICATE_EVERY} = {DUPLICATE_EVERY - 1})::int"
    columns = []
    for name in sample.columns:
        column, role = f'"{name}"', roles.get(header_key(name))
        if role == "id":
            column = new_id
        elif role in ("latitude", "longitude"):
            shift = f"(hash(n, '{role}') % 1000001 / 1e6 - 0.5) * {MOVE_DEGREES}"
            decimals = sample.max(f"length(split_part({column}, '.', 2))").fetchall()[0][0]
            column = f"round({column}::double + ({column}::double != 0)::int * {shift}, {decimals})"
        elif role in ("date", "updated") or "date" in name.lower():
            moment = f"coalesce(try_cast({column} as timestamp), strptime({column}, '{DATE_FORMATS['us']}'))"
            column = f"strftime({moment}, '{DATE_FORMATS[dates]}')"
        columns.append(f'{column} as "{name}"')
    id_key = next(key for key, role in roles.items() if role == "id")
    if id_key not in map(header_key, sample.columns):
        columns.insert(0, f"{new_id} as {id_key}")
    connection.execute(
        f"copy (select {', '.join(columns)} from range({rows}) as numbers(n) "
        f"join sample on n % {len(sample)} = sample.rowid) to {literal(target)} (header)"
    )


def write_source(sample: Path, source: Path, rows: int, dates: str, *, is_even: bool) -> None:
    cities = [city for city in built_in_cities() if (sample / city).is_dir()]
    sizes = {
        city: {
            file: len(duckdb.read_csv(file, all_varchar=True))
            for file in sorted(sample.glob(f"{city}/crimes/*"))
        }
        for city in cities
    }
    total, written = sum(sum(files.values()) for files in sizes.values()), 0
    for city in cities:
        shutil.copytree(sample / city, source / city, ignore=shutil.ignore_patterns("crimes"))
        (source / city).chmod(0o755)
        (source / city / "crimes").mkdir()
        columns = load_city(city).feeds[0].columns
        roles: dict[str, str] = {header_key(name): role for role, names in columns.items() for name in names}
        for file, size in sizes[city].items():
            share = size / sum(sizes[city].values()) / len(cities) if is_even else size / total
            target = source / city / "crimes" / f"{file.name.split('.')[0]}.csv"
            multiply(file, target, roles, round(rows * share), 10**8 + written, dates)
            written += round(rows * share)


def bare_read(files: list[Path], folder: Path, dates: str) -> list[str]:
    statements = []
    for number, file in enumerate(files):
        form = f", timestampformat = '{DATE_FORMATS[dates]}'" if dates == "us" else ""
        sniffed = duckdb.sql(f"from read_csv({literal(file)}{form})")
        types = ", ".join(
            f"{literal(name)}: '{kind}'" for name, kind in zip(sniffed.columns, sniffed.types, strict=True)
        )
        scan = f"read_csv({literal(file)}, auto_detect = false, header = true, columns = {{{types}}}{form})"
        statements.append(f"copy (from {scan}) to {literal(folder / f'{number}.parquet')}")
    return [sys.executable, "-c", BARE_READ, json.dumps(statements)]


def check_accounting(workspace: Path, rows: int) -> int:
    with duckdb.connect(workspace / "placebias.duckdb", read_only=True) as warehouse:
        query = "select outcome, sum(incident_count) from marts.incident_accounting group by all"
        outcomes = dict(warehouse.sql(query).fetchall())
    read, duplicates = sum(outcomes.values()), outcomes.get("duplicate", 0)
    if abs(read - rows) > 20 or abs(duplicates - rows / DUPLICATE_EVERY) > 20:
        sys.exit(f"The build is wrong: {outcomes} of {rows:,} rows.")
    return int(read)


@contextmanager
def without_last_row(file: Path) -> Iterator[None]:
    with file.open("r+b") as rows:
        start = rows.seek(-10_000, os.SEEK_END)
        tail = rows.read()
        rows.truncate(start + tail.rindex(b"\n", 0, -1) + 1)
        try:
            yield
        finally:
            rows.seek(start)
            rows.write(tail)


def race(source: Path, scratch: Path, rows: int, dates: str, checkouts: list[Path]) -> Iterator[str]:
    files = sorted(source.glob("*/crimes/*"))
    bare = measure(bare_read(files, scratch, dates))
    for number, checkout in enumerate(checkouts):
        workspace = scratch / f"workspace-{number}"
        command = [sys.executable, "-m", "dagster_project.cli", "build"]
        command += ["--source", str(source), "--workspace", str(workspace)]
        build = measure(command, checkout)
        before = check_accounting(workspace, rows)
        with without_last_row(files[0]):
            refresh, again = measure(command, checkout), measure(command, checkout)
        if check_accounting(workspace, rows) != before - 1:
            sys.exit(f"The refresh of {checkout} missed the change.")
        shutil.rmtree(workspace)
        yield (
            f"| {checkout.name} | {rows:,} | {dates} | {bare.cpu_seconds:.1f} | {build.cpu_seconds:.1f} | "
            f"{build.cpu_seconds / bare.cpu_seconds:.2f} | {build.wall_seconds:.1f} | {build.peak_gb:.2f} | "
            f"{refresh.cpu_seconds:.1f} | {again.cpu_seconds:.1f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sample", type=Path)
    parser.add_argument("--rows", type=int, action="append", help="repeatable; default 22,000,000")
    parser.add_argument(
        "--dates", choices=list(DATE_FORMATS), action="append", help="repeatable; default both"
    )
    parser.add_argument("--even", action="store_true", help="as many rows in each city, not as in the sample")
    parser.add_argument("--against", type=Path, metavar="DIR", help="another checkout of placebias")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where the written files stay")
    parser.add_argument("--write-only", action="store_true", help="with --keep: time nothing yet")
    arguments = parser.parse_args()
    if arguments.keep:
        arguments.keep.mkdir(parents=True, exist_ok=True)
    checkouts = [HERE, arguments.against.resolve()] if arguments.against else [HERE]
    print(
        "| Code | Rows | Dates | Bare CPU s | Build CPU s | Ratio | Wall s | Peak GB "
        f"| One file changed, CPU s | Unchanged, CPU s |\n{'|---' * 10}|"
    )
    for rows, dates in product(arguments.rows or [22_000_000], arguments.dates or DATE_FORMATS):
        with tempfile.TemporaryDirectory(prefix="placebias-benchmark-", dir=arguments.keep) as folder:
            scratch = Path(folder).resolve()
            source = (arguments.keep or scratch).resolve() / f"{rows}-{dates}{'-even' * arguments.even}"
            if not source.exists():
                write_source(arguments.sample, scratch / "draft", rows, dates, is_even=arguments.even)
                (scratch / "draft").rename(source)
            for line in () if arguments.write_only else race(source, scratch, rows, dates, checkouts):
                print(line, flush=True)


if __name__ == "__main__":
    main()
