"""Turns a file into Markdown-like lines, each with its number. In a docx file a line is a paragraph or a table row."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from claimcheck.documents.text.layout import Line, check_length
from claimcheck.documents.text.layout import Unreadable as Unreadable
from claimcheck.files.encoding import encoding_of

MAX_BYTES = 100_000_000
"""Of a file, and of what a docx file unpacks to."""
MAX_XML_BYTES = 20_000_000
"""Of a docx file's text with its markup, which takes about 13 times as much memory."""
_RESTRUCTURED = (".rst", ".rest", ".rst.txt")
_HTML = (".html", ".htm", ".xhtml")
_CONVERT = "Save it as Markdown, text, reStructuredText, HTML, docx or PDF."
_LIKE_MARKDOWN = re.compile(r"~(?![\w $])|(?<=[^\s(])~|(?<=<)(?:!|/(?=\w+>))")
"""Outside Markdown these hide nothing, so they are escaped."""


def lines_of(file: Path) -> tuple[list[Line], str]:
    """The lines, and for a markup language the text as it was typed. Raises Unreadable."""
    raw, suffix, typed = _bytes(file), file.suffix.lower(), ""
    if raw.startswith(b"%PDF") or suffix == ".pdf":
        from claimcheck.documents.text import pdf

        lines = _converted(lambda: pdf.lines(raw), "PDF")
        if not any(text.strip() for _, text in lines):
            raise Unreadable("has no text: it may be a scan. Run it through OCR, or use its source.")
    elif raw.startswith(b"PK\x03\x04") or suffix == ".docx":
        lines = _converted(lambda: enumerate("\n".join(_docx_lines(raw)).split("\n"), 1), "docx")
    elif file.name.lower().endswith(_RESTRUCTURED):
        from claimcheck.documents.text import restructured

        typed = _decoded(raw)
        lines = _converted(lambda: restructured.lines(typed), "reStructuredText")
    elif suffix in _HTML:
        from claimcheck.documents.text import web_page

        typed = _decoded(raw)
        lines = _converted(lambda: web_page.lines(typed), "HTML")
    else:
        text = _decoded(raw)
        check_length(len(text))
        return list(enumerate(text.split("\n"), 1)), ""
    check_length(sum(len(text) + 1 for _, text in lines) - 1)
    return lines, typed


def _bytes(file: Path) -> bytes:
    try:
        if not file.is_file():
            raise Unreadable("is not a file.")
        if file.stat().st_size > MAX_BYTES:
            raise Unreadable(f"is too large: the limit is {MAX_BYTES:,} bytes.")
        return file.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}.") from None


def _decoded(raw: bytes) -> str:
    text = raw.decode(encoding_of(raw, "cp1252"), errors="replace")
    if "\0" in text or text.startswith("{\\rtf"):
        raise Unreadable(f"is not text. {_CONVERT}")
    return re.sub(r"\r\n?", "\n", text)


def _converted(read: Callable[[], Iterable[Line]], name: str) -> list[Line]:
    try:
        return [(number, _LIKE_MARKDOWN.sub(r"\\\g<0>", text)) for number, text in read()]
    except Unreadable:
        raise
    except Exception as error:  # the libraries raise whatever a damaged file leads them to
        raise Unreadable(f"cannot be read as {name}: it is damaged, locked or in another format. {_CONVERT}") from error


def _docx_lines(raw: bytes) -> Iterator[str]:
    from claimcheck.documents.text import word

    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise Unreadable(f"is too large: the limit is {MAX_BYTES:,} bytes, unpacked.")
        if sum(member.file_size for member in archive.infolist() if ".xml" in member.filename) > MAX_XML_BYTES:
            raise Unreadable(f"is too large: the limit is {MAX_XML_BYTES:,} bytes of text and markup, unpacked.")
    return word.lines(raw)
