"""The rows that a sheet hides or filters out, of which calamine says nothing."""

import io
import re
import zipfile
from contextlib import suppress
from xml.etree import ElementTree

_HIDDEN_IN_EXCEL = re.compile(rb"""<(?:\w+:)?row ([^>]*\bhidden=["'](?:1|true)[^>]*)>""")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def hidden_rows(content: bytes, sheet: str, height: int) -> list[int]:
    """Indices of the hidden rows among the first `height`. Only .xlsx, .xlsm and .ods give them."""
    with (
        suppress(zipfile.BadZipFile, KeyError, ValueError, ElementTree.ParseError),
        zipfile.ZipFile(io.BytesIO(content)) as book,
    ):
        if "content.xml" in book.namelist():
            return _in_opendocument(book.read("content.xml"), sheet, height)
        return [row for row in _in_excel(book, sheet) if row < height]
    return []


def _in_excel(book: zipfile.ZipFile, sheet: str) -> list[int]:
    sheets = ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    attributes = {each.get("name"): each.attrib for each in sheets}[sheet]
    link = next(value for name, value in attributes.items() if name.endswith("}id"))
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    target = {each.get("Id"): each.attrib["Target"] for each in links}[link]
    xml = book.read(target[1:] if target.startswith("/") else f"xl/{target}")
    rows = _HIDDEN_IN_EXCEL.findall(xml) if b"hidden" in xml else []
    return [int(place) - 1 for row in rows for place in re.findall(rb"""\br=["'](\d+)""", row)]


def _in_opendocument(xml: bytes, sheet: str, height: int) -> list[int]:
    if not re.search(rb'visibility="(collapse|filter)', xml):
        return []
    tables = ElementTree.fromstring(xml).iter(f"{_TABLE}table")
    hidden, start = list[int](), 0
    for row in {each.get(f"{_TABLE}name"): each for each in tables}[sheet].iter(
        f"{_TABLE}table-row"
    ):
        end = start + int(row.get(f"{_TABLE}number-rows-repeated", 1))
        if row.get(f"{_TABLE}visibility", "visible") != "visible":
            hidden += range(start, min(end, height))
        start = end
    return hidden
