"""Reads the numbers in headings: Chinese, Arabic and Roman."""

from itertools import zip_longest

_FORMS = "零〇○O", "一壹", "二两兩贰貳", "三叁參", "四肆", "五伍", "六陆陸", "七柒", "八捌", "九玖"
_DIGITS = {form: digit for digit, forms in enumerate(_FORMS) for form in forms}
_POWERS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "廿": 20, "卅": 30}
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
CHINESE_NUMERALS = "".join([*_DIGITS, *_POWERS])
NUMBER = rf"(?P<number>\d{{1,5}}|[{CHINESE_NUMERALS}]{{1,8}})"


def number_of(numeral: str) -> int | None:
    """Return the numeral's value. 一百一, 一百零一, 一〇一, CI and 101 are all 101."""
    if not numeral:
        return None
    if numeral.isdecimal():
        return int(numeral)
    if set(numeral.lower()) <= _ROMAN.keys():
        values = [_ROMAN[letter] for letter in numeral.lower()]
        pairs = zip_longest(values, values[1:], fillvalue=0)
        return sum(-value if value < following else value for value, following in pairs)
    total = digits = 0
    for character in numeral:
        if character in _DIGITS:
            digits = 10 * digits + _DIGITS[character]
        elif character in _POWERS:
            total += (digits or 1) * _POWERS[character]
            digits = 0
        else:
            return None
    return total + digits
