import bz2
import csv
import gzip
import io
import json
import lzma
import re
import subprocess
import sys
import zipfile

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dagster_project.core.errors import InputError
from dagster_project.sources.formats import tables, unpack
from dagster_project.sources.formats.tables import parse_numbers, read_table

COLUMNS = {"name": ["name", "place"], "rating": ["safety_rating"]}
TEXT = 'Name,Safety Rating,note\nCôte-des-Neiges,7.5,"a, b"\nHyde Park,3,\n'
FRAME = pd.read_csv(io.StringIO(TEXT))
reusing_tmp_path = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def workbook():
    content = io.BytesIO()
    with pd.ExcelWriter(content) as writer:
        pd.DataFrame({"About": ["An export"]}).to_excel(writer, sheet_name="Notes", index=False)
        FRAME.to_excel(writer, sheet_name="Data", index=False, startrow=2)
    return content.getvalue()


def read(tmp_path, content, columns=COLUMNS, **options):
    path = tmp_path / "table.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(path, columns, list(columns), **options)


SAVED = {
    **{encoding: TEXT.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
    "decomposed accents": TEXT.replace("ô", "o\u0302"),
    "semicolons and decimal commas": FRAME.to_csv(sep=";", decimal=",", index=False),
    "tabs": FRAME.to_csv(sep="\t", index=False),
    "pipes": FRAME.to_csv(sep="|", index=False),
    "old Mac line ends": TEXT.replace("\n", "\r"),
    "spaces after commas": 'name , safety_rating, note\nCôte-des-Neiges, 7.5, "a, b"\nHyde\xa0Park , 3,',
    "titles": "sep=,\nRatings, as of May\n\n" + TEXT,
    "units": TEXT.replace("note\n", "note\n,(points),-\n"),
    "blank rows, totals and notes": TEXT.replace("Hyde", ",,\n\nHyde") + "Total,10.5,\nSource: our survey\n",
    "header repeated": TEXT.replace("Hyde", "Name,Safety Rating,note\nHyde"),
    "gzip": gzip.compress(TEXT.encode()),
    "bzip2 -5": bz2.compress(TEXT.encode(), 5),
    "xz": lzma.compress(TEXT.encode()),
    "gzipped xlsx": gzip.compress(workbook()),
    "zip": zipped(**{"README.txt": "An export.", "__MACOSX/._a.csv": "x", "data/a.csv": TEXT}),
    "xlsx": workbook(),
    "parquet": FRAME.to_parquet(),
    "json": FRAME.to_json(orient="records"),
    "json lines": FRAME.to_json(orient="records", lines=True),
    "json arrays": json.dumps(list(csv.reader(io.StringIO(TEXT)))),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    table = read(tmp_path, content)
    assert list(table["name"]) == ["Côte-des-Neiges", "Hyde Park"]
    assert list(parse_numbers(table, "rating")) == [7.5, 3]


PEOPLE = "name,population,pct\nAsh,4000,10\nElm,4500,22\n"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (PEOPLE + "Total,5000,32\n", ["Ash", "Elm", "Total"]),
        (PEOPLE.replace("Ash", "Sum"), ["Sum", "Elm"]),
        ("name,population,model\nSum,7,Total\n", ["Sum"]),
        ("model,name,population\nSum,Ash,3\nSum,Elm,4\nSum,Oak,7\n", ["Ash", "Elm", "Oak"]),
        (PEOPLE + "Total,8500,16.4\n", ["Ash", "Elm"]),
        (PEOPLE + "Total,9000,\n", ["Ash", "Elm"]),
        (PEOPLE + "Grand total,9000,16\n", ["Ash", "Elm"]),
        (PEOPLE.replace("Ash", "TOTAL,8500,16\nAsh"), ["Ash", "Elm"]),
    ],
)
def test_a_row_of_totals_is_told_from_a_place_or_model_so_named(tmp_path, text, names):
    assert list(read(tmp_path, text, {"name": ["name"]})["name"]) == names


@reusing_tmp_path
@given(st.lists(st.text('ab7,;|" \n\r\t\ufffd'), min_size=1, max_size=6), st.sampled_from(",;\t|"))
def test_verbatim_text_comes_untouched_and_does_not_sway_the_separator(tmp_path, replies, separator):
    frame = pd.DataFrame({"name": [f"{reply}\n|a|b|\n|1|2|" for reply in replies], "safety_rating": 1})
    table = read(tmp_path, frame.to_csv(sep=separator, index=False), verbatim=["name"])
    assert list(table["name"]) == list(frame["name"])


BROKEN = {
    "is empty": "",
    "line 1: missing column `safety_rating` .rating; is it `safty rating`": "name,safty rating\na,1\n",
    "line 3 has 2 fields, the header 3. The file was cut short": TEXT[:-2],
    "line 2 has 4 fields": TEXT.replace('"', ""),
    "line 2: a quote is never closed": TEXT.replace('b"', "b"),
    "line 2: two columns are named": "name,safety_rating,Safety Rating\na,1,2\n",
    r"cut short or damaged \(Compressed": gzip.compress(TEXT.encode())[:-12],
    r"cut short or damaged \(File is not a zip": workbook()[:-100],
    r"cut short or damaged \(.*[Pp]arquet": FRAME.to_parquet()[:-20],
    "not valid JSON": FRAME.to_json(orient="records")[:-5],
    "begins with ```json, which JSON does not allow": '```json\n[{"name": "a", "safety_rating": 1}]\n```\n',
    "begins with // May, which JSON does not allow": '// May\r\n{"name": "a", "safety_rating": 1}\r\n',
    "a service's error": '{"error": true, "message": "no such dataset"}',
    "is a web page": "<html>\n<title>Invalid Key</title>",
    "not a table that can be read": b"\xd0\xcf\x11\xe0 an old Excel file",
    r"\(b.csv\), line 1: missing column": zipped(**{"a.csv": TEXT, "b.csv": "name,x\na,1\n"}),
}


@pytest.mark.parametrize(("message", "content"), BROKEN.items(), ids=BROKEN)
def test_a_broken_table_names_file_place_and_cause(tmp_path, message, content):
    with pytest.raises(InputError, match=f"table.csv.*{message}"):
        read(tmp_path, content)


def test_limits_refuse_before_reading(tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(tables.MAX_TABLE_BYTES + 1)
    with pytest.raises(InputError, match=r"more than 0\.5 GB"):
        read_table(tmp_path / "huge.csv", COLUMNS, [])
    monkeypatch.setattr(unpack, "MIN_BYTES_OF_A_BOMB", 1000)
    for bomb in (gzip.compress(bytes(10**6)), zipped(a=bytes(10**6))):
        with pytest.raises(InputError, match="times its size"):
            read(tmp_path, bomb)
    monkeypatch.setattr(tables, "MAX_TABLE_ROWS", 1)
    with pytest.raises(InputError, match="more than 1 rows"):
        read(tmp_path, TEXT)


READ_UNDER_A_CAP = """
import resource, sys
from pathlib import Path
from dagster_project.core.errors import InputError
from dagster_project.sources.formats.tables import read_table

path = Path(sys.argv[1])
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
for start, unit, count, end in [
    (b'{"name": "', b"x", 200, b'"}\\n'),
    (b"name,a\\n", b",", 200, b"\\n"),
    (b"name,a\\n", b",", 10, b"\\n"),
    (b"name,a\\n", b"\\n", 200, b""),
    (b"[", b"[],", 40, b"[]]"),
    (b"", b"[", 1, b""),
]:
    with path.open("wb") as file:
        file.writelines([start, *[unit * 10**6] * count, end])
    try:
        read_table(path, {"name": ["name"]}, ["name"])
    except InputError as error:
        print(error)
path.unlink()
"""


@pytest.mark.slow
def test_outsize_files_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    command = [sys.executable, "-c", READ_UNDER_A_CAP, tmp_path / "outsize"]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    limits = ["characters", "characters in one row", "columns", "blank rows", "values", "levels"]
    for message, limit in zip(said, limits, strict=True):
        assert re.match(rf".*outsize.* has more than [\d,]+ {limit}.*, the limit", message)


def test_json_may_nest_as_deep_as_the_limit(tmp_path):
    def nested(depth):
        return '{"name": "a", "safety_rating": 1, "more": {"a": %s}}' % (
            "[" * (depth - 2) + "]" * (depth - 2)
        )

    assert len(read(tmp_path, nested(100))) == 1
    with pytest.raises(InputError, match="more than 100 levels"):
        read(tmp_path, nested(101))


def numbers(tmp_path, *texts, **options):
    table = read(tmp_path, "name;safety_rating\n" + "".join(f"place;{text}\n" for text in texts))
    return parse_numbers(table, "rating", **options).fillna(-1).tolist()


@pytest.mark.parametrize(
    ("texts", "options", "expected"),
    [
        (["1,234", "7,5"], {}, [1.234, 7.5]),
        (["1,234", "1,234.5"], {}, [1234, 1234.5]),
        (["1.234", "12"], {"whole": True}, [1234, 12]),
        (["1.234"], {"decimal": ","}, [1234]),
        (["1\u202f234,5", "−2", "(3)", "4-", "$5", "6 %", "n/a", ""], {}, [1234.5, -2, -3, -4, 5, 6, -1, -1]),
    ],
)
def test_numbers_as_people_write_them(tmp_path, texts, options, expected):
    assert numbers(tmp_path, *texts, **options) == expected


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (["12", "1.234"], {}, "line 3: `1.234` in column `safety_rating` is ambiguous"),
        (["1.5", "2.5", "3,5"], {}, "line 4: `3,5` .* another decimal mark"),
        (["about 7"], {}, "is not a number"),
        (["1e999"], {}, "is not a number"),
        (["7.5"], {"whole": True}, "not a whole number"),
        (["11"], {"high": 10}, "is above 10"),
    ],
)
def test_a_doubtful_number_is_refused(tmp_path, texts, options, message):
    with pytest.raises(InputError, match=message):
        numbers(tmp_path, *texts, **options)


@reusing_tmp_path
@given(st.lists(st.integers(0, 10**11), min_size=1, max_size=5), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_amount_reads_back_in_any_locale(tmp_path, cents, marks):
    texts = [f"{amount / 100:,.2f}".translate(str.maketrans(",.", marks)) for amount in cents]
    assert numbers(tmp_path, *texts) == [amount / 100 for amount in cents]


@reusing_tmp_path
@given(st.lists(st.text('ab,;|" é'), min_size=1, max_size=6), st.sampled_from(",;\t|"))
def test_any_quoted_text_reads_back(tmp_path, names, separator):
    frame = pd.DataFrame({"name": [f"x{name}x" for name in names], "safety_rating": 1})
    table = read(tmp_path, frame.to_csv(sep=separator, index=False))
    assert list(table["name"]) == [" ".join(name.split()) for name in frame["name"]]


@reusing_tmp_path
@given(
    st.sampled_from([b"", b"\x1f\x8b", b"PK\x03\x04", b"PAR1", b"[", b"{", b"name,"]), st.binary(max_size=60)
)
def test_junk_is_an_input_error(tmp_path, start, junk):
    with pytest.raises(InputError):
        read(tmp_path, start + junk)
