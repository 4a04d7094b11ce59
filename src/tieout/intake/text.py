"""Bytes to text, however the file was saved."""

import codecs

from tieout.core.problems import InputError, error

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DOS_END_OF_FILE = "\x1a"


def decode(name: str, data: bytes) -> str:
    """Decode by byte-order mark, else as UTF-8, else as cp1252. Every line ends in a bare newline."""
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            text = text.removesuffix(_DOS_END_OF_FILE)
            return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    raise InputError(error("this is not a text file, or it is damaged; save it again as UTF-8", name))


def _encodings(data: bytes) -> tuple[str, ...]:
    if data.isascii() and 0 not in data:
        return ("ascii",)
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    # Without its mark, UTF-16 shows as a zero in every other byte of Latin text.
    for encoding, high_bytes in (("utf-16-le", data[1:400:2]), ("utf-16-be", data[0:400:2])):
        if high_bytes.count(0) > len(high_bytes) * 0.8:
            return (encoding,)
    return "utf-8", "cp1252"
