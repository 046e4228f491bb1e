"""Tells the names that a wrongly guessed Windows code page has garbled."""

import re

_SIGNS = re.compile(
    r"[þðýÞÐÝŸ]"  # what Turkish and Mac letters become
    r"|[^\W\d_][¡-¬®¯±-³¶-¹¼-¿ˆ˜†‡‰ƒ÷][^\W\d_]|[£¥¦¯¡][^\W\d_]"  # a symbol in a letter's place
    r"|[a-zß-ÿа-я][À-ÞŠŒŽА-Я]|[A-ZÀ-ÞА-Я][À-ÞŠŒŽА-Я][a-zß-ÿа-я]"  # a capital inside a word
    r"|[a-z][А-я]|[А-я][a-z]|[À-ÿ]{4}"  # two alphabets, or nothing but accents
)


def is_guessed(encoding: str) -> bool:
    """Unicode and ASCII show in the bytes, but a code page does not."""
    return encoding.startswith(("cp", "gb"))


def looks_garbled(name: str) -> bool:
    return bool(_SIGNS.search(name))
