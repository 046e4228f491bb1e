"""Keeps text from being run as a spreadsheet formula, in a way that can be undone.

Such text gets a leading apostrophe. So does text that would look as if it had been given one.
"""

import re

# Python's `re` and Arrow's RE2 read both of these alike.
RISKY = r"^'*(?:[\t\r]|[ \n]*[-=+@])"
PLAIN_NUMBER = r"^-[0-9]+(?:\.[0-9]+)?$"

_is_risky = re.compile(RISKY).match


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _is_risky(text) else text
