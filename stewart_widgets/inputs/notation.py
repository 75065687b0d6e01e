"""How values are written as text: the one list of missing marks and the one number grammar."""

import re

# Missing in any column, as spelt here: "Na" is sodium, and "Nan" a name.
ALWAYS_MISSING = frozenset(
    {"", ".", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>"}
)
# Missing among numbers, in any letter case. Among words, "None" or "*" is a level.
_SPREADSHEET_ERRORS = ("#div/0!", "#value!", "#num!", "#ref!", "#name?")
MISSING = frozenset({*map(str.lower, ALWAYS_MISSING), "..", "*", "?", "none", *_SPREADSHEET_ERRORS})
# A dash among numbers is a gap to some and a zero to accountants.
DASHES = frozenset({"-", "--", "–", "—", "−"})
TRUTHS = {"true": True, "false": False}


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    # Thousands come in threes (or in India's twos, then a three), so "1,5" is never fifteen.
    groups = rf"[1-9][0-9]{{0,2}}(?:[{thousands}'’\s][0-9]{{3}})+"
    lakhs = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if thousands == "," else ""
    return re.compile(
        rf"(?P<sign>[-+−]|(?P<bracket>\()|)(?:[$€£¥]\s?(?P<late_sign>[-−]?))?(?=[{decimal}]?[0-9])"
        rf"(?P<whole>{groups}{lakhs}|[0-9]*)(?:[{decimal}](?P<fraction>[0-9]*))?"
        r"(?:(?P<exponent>[eE][-+]?[0-9]+)|\s?(?P<percent>%)|\s?[$€£¥])?(?(bracket)\))"
    )


NUMBERS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_ordinary = re.compile(r"-?[0-9]+\.?[0-9]*").fullmatch  # most numbers, recognised sooner


def is_number(text: str) -> bool:
    """Under either decimal mark."""
    return bool(_ordinary(text) or NUMBERS["."].fullmatch(text) or NUMBERS[","].fullmatch(text))


def plain(text: str, decimal: str) -> str | None:
    """The number in `text` as Python would write it, or None if it holds no number."""
    number = NUMBERS[decimal].fullmatch(text)
    if not number:
        return None
    sign = "-" if {number["sign"], number["late_sign"]} & {"-", "−", "("} else ""
    whole = "".join(filter(str.isdigit, number["whole"]))
    fraction = f".{number['fraction']}" if number["fraction"] else ""
    return sign + whole + fraction + ("e-2" if number["percent"] else number["exponent"] or "")
