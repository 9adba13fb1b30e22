"""Read the worksheets of an .xlsx workbook as rows of text cells."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import ParseError

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from dagster_project.core.errors import InputError
from dagster_project.sources.formats.rows import Row, cell_text
from dagster_project.sources.formats.unpack import PlainFile


class _ReaderThatKeepsEscapes(ExcelReader):
    """Excel stores a carriage return as `_x000D_`, and those seven characters as `_x005F_x000D_`.

    openpyxl deletes every `x005F_` from the shared strings, after which the two cannot be told apart.
    """

    def read_strings(self) -> None:
        part = self.package.find(SHARED_STRINGS)
        if part is None:
            return
        with self.archive.open(part.PartName.lstrip("/")) as xml:
            for _, element in iterparse(xml):
                if element.tag == f"{{{SHEET_MAIN_NS}}}si":
                    self.shared_strings.append(Text.from_tree(element).content)
                    element.clear()


def worksheet_names(file: PlainFile) -> list[str]:
    with _open_workbook(file) as workbook:
        return [sheet.title for sheet in workbook.worksheets]


def worksheet_rows(file: PlainFile, name: str) -> Iterator[Row]:
    with _open_workbook(file) as workbook:
        sheet = workbook[name]
        sheet.reset_dimensions()  # some writers declare a smaller range than they fill
        for number, cells in enumerate(sheet.iter_rows(), start=1):
            yield number, [_text_of(cell) for cell in cells]


@contextmanager
def _open_workbook(file: PlainFile) -> Iterator[Any]:
    try:
        with file.path.open("rb") as content, warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # about styles and extensions, which are not read
            reader = _ReaderThatKeepsEscapes(content, read_only=True, data_only=True)
            reader.read()
            yield reader.wb
    except (zipfile.BadZipFile, ParseError, KeyError, ValueError, OSError) as error:
        raise InputError(f"{file.label} is a damaged workbook ({error}). Save it again.") from error


def _text_of(cell: Any) -> str:
    if isinstance(cell.value, str):
        return cell_text(unescape(cell.value))
    if isinstance(cell.value, int | float) and "%" in (cell.number_format or ""):
        return f"{cell.value * 100:.12g}%"
    return cell_text(cell.value)
