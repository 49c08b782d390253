"""Numbers, times of day and amounts with a currency or unit, compared by value in any spelling."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

import regex

_BELOW_TWENTY = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_SMALL = {name: value for value, name in enumerate(_BELOW_TWENTY.split())}
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
_TENS |= {"sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9, "bn": 10**9}

# For each base unit, the names of its multiples. A name under several, such as "pound", may mean any of them.
_CURRENCIES = {
    "USD": {"usd us$ $ dollar buck": "1", "cent ¢": "0.01"},
    "CAD": {"cad ca$ c$ $ dollar": "1"},
    "AUD": {"aud au$ a$ $ dollar": "1"},
    "NZD": {"nzd nz$ $ dollar": "1"},
    "EUR": {"eur € euro": "1", "cent": "0.01"},
    "GBP": {"gbp £ pound quid": "1", "pence": "0.01"},
    "JPY": {"jpy ¥ yen": "1"},
    "CNY": {"cny rmb ¥ yuan": "1"},
    "INR": {"inr ₹ rs rupee": "1"},
    "CHF": {"chf franc": "1"},
    "MXN": {"mxn mx$ $ peso": "1"},
    "BRL": {"brl r$ reais": "1"},
    "KRW": {"krw ₩": "1"},
    "PLN": {"pln zł zloty": "1"},
    "SEK": {"sek kr kronor": "1"},
    "NOK": {"nok kr kroner": "1"},
    "DKK": {"dkk kr kroner": "1"},
}
_MEASURES = {
    "second": {"ms millisecond": "0.001", "sec second": "1", "min minute": "60", "h hr hour": "3600"}
    | {"day": "86400", "wk week": "604800"},
    "month": {"mo month": "1", "yr year": "12"},
    "gram": {"mcg μg microgram": "1e-6", "mg milligram": "0.001", "g gram": "1", "kg kilo kilogram": "1000"},
    "ounce": {"oz ounce": "1", "lb pound": "16"},
    "metre": {"mm millimetre millimeter": "0.001", "cm centimetre centimeter": "0.01", "m metre meter": "1"}
    | {"km kilometre kilometer": "1000"},
    "inch": {"inch inches": "1", "ft foot feet": "12", "mi mile": "63360"},
    "litre": {"ml millilitre milliliter": "0.001", "l litre liter": "1"},
    "teaspoon": {"tsp teaspoon": "1", "tbsp tablespoon": "3", "cup": "48", "gal gallon": "768"},
    "byte": {"kb kilobyte": "1e3", "mb megabyte": "1e6", "gb gigabyte": "1e9", "tb terabyte": "1e12"},
    "bit rate": {"kbps": "1e3", "mbps": "1e6", "gbps": "1e9"},
    "watt": {"w watt": "1", "kw kilowatt": "1000"},
    "km/h": {"km/h kph": "1"},
    "mph": {"mph": "1"},
    "celsius": {"°c celsius": "1"},
    "fahrenheit": {"°f fahrenheit": "1"},
    "percent": {"% percent": "1"},
}
_UNITS: dict[str, list[tuple[str, Decimal]]] = defaultdict(list)
for _base, _multiples in (_CURRENCIES | _MEASURES).items():
    for _names, _size in _multiples.items():
        for _name in _names.split():
            _UNITS[_name].append((_base, Decimal(_size)))


def _any_of(names: Iterable[str]) -> str:
    return "(?:" + "|".join(map(regex.escape, sorted(names, key=len, reverse=True))) + ")"


_SIGN = _any_of(
    name
    for name, [(base, _), *_] in _UNITS.items()
    if base in _CURRENCIES and len(name) <= 3 and name != "yen"
)
_UNDER_100 = rf"(?:{_any_of(_TENS)}(?:[- ]{_any_of(list(_SMALL)[1:10])}\b)?|{_any_of(_SMALL)})\b"
_SCALE = rf"{_any_of(_SCALES)}\b"
NUMBER = rf"""
    (?P<hour>[0-9]{{1,2}})(?:(?:[:.](?P<minute>[0-9]{{2}}))?\s?(?P<half>[ap])(?:m\b|\.m\b)|:(?P<minute>[0-9]{{1,2}})\b)
  | (?: (?P<european>[0-9]{{1,3}}(?:(?:[.\ ][0-9]{{3}})+,[0-9]{{2}}|,[0-9]{{2}}(?=\s?€))(?![0-9]))
      | (?P<digits>[0-9]+(?:[,'\u202f][0-9]{{3}}(?![0-9]))*(?:\.[0-9]+)?)(?:(?:st|nd|rd|th)\b)?
    )(?:\s(?P<scale>{_SCALE})|(?P<scale>k|bn)\b|(?<=\p{{Sc}}[0-9.,]+)(?P<scale>[mb])\b)?
  | \b(?P<spelled>(?:{_UNDER_100}|a(?=\s{_SCALE}))(?:\s{_SCALE}(?:(?:\sand)?\s{_UNDER_100})?)*)
"""
_AMOUNT = regex.compile(
    rf"""(?:(?<!\p{{L}})(?P<unit>{_SIGN})\s?|(?<![\p{{L}}0-9]))
         (?:{NUMBER}|(?<=\b(?:within|in|for|after|than|under|about|takes?|lasts?|is)\s)(?P<spelled>an?)(?=\s))
         (?:[\s-]?(?:(?:degrees?|US)\s)?(?P<unit>per\scent|°\s[cf]|{_any_of(_UNITS)})(?:(?<=\p{{L}}{{2}})s)?
            (?![\p{{L}}0-9]))?""",
    regex.VERBOSE | regex.IGNORECASE,
)


class Amount(NamedTuple):
    text: str
    number: str  # as `number_value` gives it
    meanings: frozenset[tuple[str, Decimal]]  # in base units; empty for a bare number


class Amounts:
    """The amounts in a source text, for another text to be compared with."""

    def __init__(self, source: str) -> None:
        self._by_number: dict[str, dict[frozenset[tuple[str, Decimal]], Amount]] = defaultdict(dict)
        self._by_meaning: dict[tuple[str, Decimal], Amount] = {}
        for amount in amounts(source):
            self._by_number[amount.number].setdefault(amount.meanings, amount)
            for meaning in amount.meanings:
                self._by_meaning.setdefault(meaning, amount)

    def respell(self, text: str) -> str:
        """Write each amount as the source writes it, since the model cannot convert between spellings."""

        def spelling(match: regex.Match[str]) -> str:
            amount = _amount(match)
            equal = amount and match[0].lower() != "one" and self._equal(amount)
            return equal.text if equal else match[0]

        return _AMOUNT.sub(spelling, text)

    def has_other_unit(self, text: str) -> bool:
        """Whether the text has a number that the source gives only in another currency or unit."""
        return any(
            amount.meanings and any(self._by_number.get(amount.number, ())) and not self._equal(amount)
            for amount in amounts(text)
        )

    def _equal(self, amount: Amount) -> Amount | None:
        for other in self._by_number.get(amount.number, {}).values():
            if other.meanings == amount.meanings or other.meanings & amount.meanings:
                return other
        return next((self._by_meaning[m] for m in sorted(amount.meanings) if m in self._by_meaning), None)


def amounts(text: str) -> Iterator[Amount]:
    return filter(None, map(_amount, _AMOUNT.finditer(text)))


def number_value(match: regex.Match[str]) -> str:
    """One spelling for a match of `NUMBER`, so that `9 pm` equals `21:00` and `two` equals `2.0`."""
    if match["hour"]:
        hour = int(match["hour"])
        if match["half"]:
            hour = hour % 12 + (12 if match["half"].lower() == "p" else 0)
        return f"{hour}:{int(match['minute'] or 0):02}"
    if match["spelled"]:
        return str(_spelled_value(match["spelled"].casefold()))
    if match["european"]:
        digits = regex.sub(r"[. ]", "", match["european"]).replace(",", ".")
    else:
        digits = regex.sub(r"[^0-9.]", "", match["digits"])
    scale = (_SCALES | _SHORT_SCALES).get((match["scale"] or "").casefold(), 1)
    return f"{(Decimal(digits) * scale).normalize():f}"


def _spelled_value(text: str) -> int:
    total = group = 0
    for word in regex.findall(r"\w+", text):
        if word == "hundred":
            group *= 100
        elif word in _SCALES:
            total, group = total + group * _SCALES[word], 0
        else:
            group += (_SMALL | _TENS | {"a": 1, "an": 1}).get(word, 0)
    return total + group


def _amount(match: regex.Match[str]) -> Amount | None:
    number = number_value(match)
    name = "".join((match["unit"] or "").casefold().split())
    units = () if match["hour"] else _UNITS.get(name, ())
    if not units and match[0].lower() in ("a", "an"):
        return None
    return Amount(match[0], number, frozenset((base, Decimal(number) * size) for base, size in units))
