"""Keeps users' text from acting as anything but text."""

import re

# Control characters, and those that reorder or hide the text around them.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def printable(text: str) -> str:
    return text if text.isprintable() else _CONTROLS.sub("\ufffd", text)


def spreadsheet_text(text: str) -> str:
    """A CSV cell that a spreadsheet will not run as a formula."""
    text = printable(text)
    runs = text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text)
    return f"'{text}" if runs else text
