"""Keeps text from being run as a spreadsheet formula, in a way that can be undone.

Such text gets a leading apostrophe. So does text that would look as if it had been given one.
"""

import re

# These are for Arrow's RE2. Python's `re` reads the first alike.
RISKY = r"^'*(?:[\t\r]|[ \n]*[-=+@])"
# A sign before a word or a number, as in +cue or -45°, calls nothing and computes nothing...
INERT = r"^[-+@](?:\pL[\pL\pM\pN _.-]*|[0-9]+(?:\.[0-9]+)?[\pL%°]*)?$"
# ...unless the word is a cell's address.
CELL_ADDRESS = r"\b[A-Za-z]{1,3}[0-9]+\b"

_is_risky = re.compile(RISKY).match


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _is_risky(text) else text
