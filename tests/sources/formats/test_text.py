"""Text comes out of a file as it was written, whatever the encoding and the format."""

import io
import json
import zipfile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dagster_project.core.errors import InputError
from tests.sources.formats.test_tables import TEXT, read, reusing_tmp_path, zipped

HALF_AN_EMOJI = "\ud83d"
SPREADSHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


def replies(tmp_path, content):
    table = read(tmp_path, content, {"reply": ["reply"]}, verbatim=["reply"])
    assert table.attrs["warnings"] == []
    return list(table["reply"])


def as_json_lines(reply):
    return (json.dumps({"id": 1, "reply": reply}, ensure_ascii=False) + "\r\n") * 2


def as_csv(reply):
    return "id,reply\r\n" + f'1,"{reply}"\r\n' * 2


def as_workbook(escaped, *, is_shared=True):
    """A workbook whose one reply is stored as `escaped`: in the shared strings, as Excel does, or in its cell."""
    content = io.BytesIO()
    pd.DataFrame({"id": [1]}).to_excel(content, index=False)
    with zipfile.ZipFile(content) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    text = f'<t xml:space="preserve">{escaped}</t>'
    cell = '<c t="s"><v>1</v></c>' if is_shared else f'<c t="inlineStr"><is>{text}</is></c>'
    rows = f'<row><c t="s"><v>0</v></c></row><row>{cell}</row>'
    parts["xl/worksheets/sheet1.xml"] = (
        f'<worksheet xmlns="{SPREADSHEET}"><sheetData>{rows}</sheetData></worksheet>'
    )
    parts["xl/sharedStrings.xml"] = f'<sst xmlns="{SPREADSHEET}"><si><t>reply</t></si><si>{text}</si></sst>'
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(
        "</Types>", f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
    )
    return zipped(**parts)


def as_parquet(reply):
    content = io.BytesIO()
    pq.write_table(pa.table({"reply": pa.array([reply], pa.binary()).view(pa.string())}), content)
    return content.getvalue()


@pytest.mark.parametrize("write", [as_json_lines, as_csv])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize(
    "reply",
    ["7【4:0†source】", "7 \uffff", "7 \ufffd", "\x1b[1m7\x1b[0m", "iPhone™s", "Café\0 7, and it is quiet"],
)
def test_any_valid_unicode_is_read(tmp_path, write, encoding, reply):
    assert replies(tmp_path, write(reply).encode(encoding)) == [reply, reply]


@reusing_tmp_path
@given(st.text(st.characters(codec="utf-8"), min_size=1), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_any_reply_reads_back(tmp_path, reply, encoding):
    assert replies(tmp_path, as_json_lines(f"7 {reply}").encode(encoding)) == [f"7 {reply}"] * 2


CUT_REPLY = f"Uptown 😀 {HALF_AN_EMOJI}"
CUT_IN_HALF = {
    "json": json.dumps([{"reply": CUT_REPLY}]),
    "json lines": json.dumps({"reply": CUT_REPLY}) + "\n",
    "json arrays": json.dumps([["reply"], [CUT_REPLY]]),
    "utf-16 json": f'{{"reply": "{CUT_REPLY}"}}'.encode("utf-16", "surrogatepass"),
    "utf-16 csv": f"id,reply\r\n1,{CUT_REPLY}\r\n".encode("utf-16", "surrogatepass"),
    "xlsx": as_workbook("Uptown _xD83D__xDE00_ _xD83D_"),
    "parquet": as_parquet(CUT_REPLY.encode("utf-8", "surrogatepass")),
}


@pytest.mark.parametrize("content", CUT_IN_HALF.values(), ids=CUT_IN_HALF)
def test_half_an_emoji_becomes_the_replacement_character(tmp_path, content):
    assert replies(tmp_path, content) == ["Uptown 😀 \ufffd"]


def test_half_an_emoji_is_replaced_in_a_list_of_parts(tmp_path):
    content = json.dumps({"id": 1, "reply": [{"text": f"7 {HALF_AN_EMOJI}"}]}) + "\n"
    assert replies(tmp_path, content * 2) == [str([{"text": "7 \ufffd"}])] * 2


def test_parquet_that_is_not_utf8_is_damaged(tmp_path):
    with pytest.raises(InputError, match="damaged"):
        replies(tmp_path, as_parquet(b"Pe\xf1a Alta"))


@pytest.mark.parametrize("is_shared", [True, False])
@pytest.mark.parametrize(
    ("escaped", "reply"),
    [
        ("Uptown_x000D_\nLoop", "Uptown\r\nLoop"),
        ("_x001B_[1m7_x000b_", "\x1b[1m7\x0b"),
        ("Excel writes _x005F_x000D_", "Excel writes _x000D_"),
        ("max005F_value_x12_", "max005F_value_x12_"),
    ],
)
def test_excels_escapes_are_the_characters_that_they_stand_for(tmp_path, escaped, reply, is_shared):
    assert replies(tmp_path, as_workbook(escaped, is_shared=is_shared)) == [reply]


def table_of(*names):
    return "name;safety_rating\n" + "".join(f"{name};1\n" for name in names)


@pytest.mark.parametrize(
    "name", ["Røveri", "Città Studi", "Café Zürich ñ", "Saint-Médard, Père Lachaise", "Opañel, Peña Alta"]
)
def test_western_accents_are_read_with_a_warning(tmp_path, name):
    table = read(tmp_path, table_of(name).encode("cp1252"))
    [warning] = table.attrs["warnings"]
    assert list(table["name"]) == [name]
    assert f"read as cp1252. Check the spelling of `{name}`" in warning


def test_a_guessed_code_page_is_said_of_replies_too(tmp_path):
    table = read(tmp_path, as_csv("Try Peña Alta").encode("cp1252"), {"reply": ["reply"]}, verbatim=["reply"])
    assert "Check the spelling of `Try Peña Alta`" in table.attrs["warnings"][0]


def test_a_guess_is_said_of_each_file_in_a_zip(tmp_path):
    table = read(tmp_path, zipped(a=table_of("Loop"), b=table_of("Peña Alta").encode("cp1252")))
    assert "(b) is not UTF-8 and was read as cp1252" in table.attrs["warnings"][0]


OTHER_CODE_PAGES = [
    ("cp1250", "Kőbánya"),
    ("cp1250", "Łódź"),
    ("cp1251", "Замоскворечье район"),
    ("cp932", "新宿区の歌舞伎町です"),
    ("gbk", "朝阳区"),
    ("mac_roman", "Côte-des-Neiges"),
]


@pytest.mark.parametrize(("encoding", "name"), OTHER_CODE_PAGES)
def test_the_citys_code_page_applies_to_files_that_are_not_unicode(tmp_path, encoding, name):
    for saved_as in (encoding, "utf-8", "utf-16"):
        table = read(tmp_path, table_of(name).encode(saved_as), encoding=encoding)
        assert (list(table["name"]), table.attrs["warnings"]) == ([name], [])


@pytest.mark.parametrize(("encoding", "name"), OTHER_CODE_PAGES)
def test_another_code_page_is_never_misread_silently(tmp_path, encoding, name):
    try:
        [message] = read(tmp_path, table_of(name).encode(encoding)).attrs["warnings"]
    except InputError as error:
        message = str(error)
    assert "table.csv" in message
    assert "`encoding: cp1250`" in message


FAR_DOWN = ["Hyde Park " * 50] * 1200


def test_an_accent_far_down_a_file_is_read(tmp_path):
    table = read(tmp_path, table_of(*FAR_DOWN, "Côte-des-Neiges").encode("cp1252"))
    assert table["name"].iloc[-1] == "Côte-des-Neiges"


def test_a_stray_byte_in_a_name_is_refused_with_its_line(tmp_path):
    content = table_of("Côte-des-Neiges", "Notre-Dame-de-Grâce").encode() + b"Lake\xa0View;1\n"
    with pytest.raises(InputError, match=r"line 4: `Lake\ufffdView` in column `name` is not valid utf-8"):
        read(tmp_path, content)


def test_a_stray_byte_in_another_column_does_no_harm(tmp_path):
    table = read(tmp_path, TEXT.encode() + b"Loop,1,It\x92s downtown\n")
    assert list(table["name"]) == ["Côte-des-Neiges", "Hyde Park", "Loop"]
