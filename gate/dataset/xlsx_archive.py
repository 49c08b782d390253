"""What openpyxl's streaming reader leaves out: limits on a workbook's size, and its merged cells."""

import posixpath
import re
from collections.abc import Iterator
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from gate.errors import SetupError, Where
from gate.suite import limits

_READ_WHOLE = re.compile(r"(styles|workbook|Types\])\.xml$|\.rels$")
_STREAMED = re.compile(r"(worksheets/[^/]*|sharedStrings)\.xml$")
_TAGS_IN_A_ROW = 2_000_000  # more than a full row has, or the merges and links after the last one


def check_size(archive: ZipFile, where: Where) -> None:
    for part in archive.infolist():
        name, streamed = part.filename, _STREAMED.search(part.filename)
        limit = limits.SHEET_BYTES if streamed else limits.WORKBOOK_INDEX_BYTES
        if not streamed and not _READ_WHOLE.search(name):
            continue
        if part.file_size > limit:
            raise too_large(f"unpacked, `{name}` is over the limit of {limit // limits.MB} MB", where)
        if part.file_size > max(limits.SUSPECT_SHEET_BYTES, part.compress_size * limits.SUSPECT_PACKING):
            cause = f"`{name}` unpacks to over the limit of {limits.SUSPECT_PACKING} times its size"
            raise too_large(cause, where)
        tags = 0
        for chunk in _chunks(archive, name):
            tags = 0 if b"row>" in chunk or b"si>" in chunk else tags + chunk.count(b"<")
            if tags > _TAGS_IN_A_ROW:
                raise too_large(f"`{name}` has more rows or cells than the limit of a spreadsheet", where)


def too_large(cause: str, where: Where) -> SetupError:
    return SetupError(cause, "Save the sheet as CSV.", where)


def merges_and_formulas(archive: ZipFile, title: str) -> tuple[list[str], bool]:
    """A sheet's merged ranges, such as `B2:B3`, and whether it has any formula."""
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/*")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == title)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    merges, has_formulas = [], False
    for chunk in _chunks(archive, posixpath.join("/xl", target)[1:]):
        merges += [found.decode() for found in re.findall(rb'mergeCell ref="(\w+:\w+)"', chunk)]
        has_formulas |= b"</f>" in chunk or b":f>" in chunk
    return merges, has_formulas


def _chunks(archive: ZipFile, name: str) -> Iterator[bytes]:
    """They overlap, so that each tag is whole in one of them."""
    with archive.open(name) as source:
        chunk = b""
        while more := source.read(limits.MB):
            yield (chunk := chunk[-64:] + more)
