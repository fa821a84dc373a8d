"""Reads the years, dates and numbers in a kept column, as people type them and as spreadsheets store them."""

import re
import unicodedata
from typing import NamedTuple

MONTHS = 12
_DAYS = 31  # Every month is taken to be this long, which keeps dates in order.
_LAST_YEAR = 2200
_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
# The first year of each reign of the Ming and the Qing, and of the Republic.
_ERAS = {
    "洪武": 1368, "建文": 1399, "永乐|永樂": 1403, "洪熙": 1425, "宣德": 1426, "正统|正統": 1436,
    "景泰": 1450, "天顺|天順": 1457, "成化": 1465, "弘治": 1488, "正德": 1506, "嘉靖": 1522,
    "隆庆|隆慶": 1567, "万历|萬曆|萬歷": 1573, "泰昌": 1620, "天启|天啟": 1621, "崇祯|崇禎": 1628,
    "顺治|順治": 1644, "康熙": 1662, "雍正": 1723, "乾隆": 1736, "嘉庆|嘉慶": 1796, "道光": 1821,
    "咸丰|咸豐": 1851, "同治": 1862, "光绪|光緒": 1875, "宣统|宣統": 1909, "民国|民國": 1912,
}  # fmt: skip
_FIRST_YEARS = {name: year for names, year in _ERAS.items() for name in names.split("|")}
_REPUBLIC = _FIRST_YEARS["民国"]

_NUMERAL = r"[0-9〇○零一二三四五六七八九十廿卅元正]{1,4}"
_MONTH_AND_DAY = rf"(?:(?P<month>{_NUMERAL})月(?:(?P<day>{_NUMERAL})[日号號]?)?|[春夏秋冬初末底])?"
_ROUGHLY = re.compile(r"^(?:大?[约約]|circa|ca?\.?)|(?:左右|前[后後]|\?)$")
_DATE_FORMS = [
    re.compile(form)
    for form in (
        r"(?:公元|西元|ad)?(?P<year>[0-9]{1,4})(?:\.0+|ad|ce)?",
        r"(?P<before>[公西]元前|前|-|bce?)(?P<year>[0-9]{1,4})(?:\.0+|年)?",
        r"(?P<year>[0-9]{1,4})(?P<before>bce?|b\.c\.)",
        rf"(?:公元|西元)?(?P<year>{_NUMERAL})年{_MONTH_AND_DAY}",
        rf"(?:明|清|中[华華])?(?P<era>{'|'.join(_FIRST_YEARS)})(?P<year>{_NUMERAL})年?{_MONTH_AND_DAY}",
        r"(?P<year>[0-9]{3,4})[-/.](?P<month>[0-9]{1,2})(?:[-/.](?P<day>[0-9]{1,2}))?",
        r"(?P<year>[0-9]{4})(?P<month>[0-9]{2})(?P<day>[0-9]{2})(?:\.0+)?",
        # The day or the month may come first, so only the year is sure.
        r"[0-9]{1,2}[-/.][0-9]{1,2}[-/.](?P<year>[0-9]{4})",
    )
]
_TIME_OF_DAY = re.compile(r"[ t][0-9]{1,2}:[0-9]{2}[0-9:.+z -]*(?:[ap]m)?$")
_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,3}(?:,[0-9]{3}){1,4}|[0-9]{1,15})(?:\.[0-9]+)?")
_MAX_LENGTH = 40


class Date(NamedTuple):
    """A year, a month or a day. A part that is not known is 0, and the year 221 BC is -221."""

    year: int
    month: int = 0
    day: int = 0

    @property
    def start(self) -> float:
        """Return when it begins, in years: July 1917 begins at 1917.5."""
        return self.year + (max(self.month - 1, 0) + max(self.day - 1, 0) / _DAYS) / MONTHS

    @property
    def end(self) -> float:
        """Return when the next year, month or day begins."""
        if self.day:
            return self._replace(day=self.day + 1).start
        return self.year + (self.month or MONTHS) / MONTHS

    def __str__(self) -> str:
        year = f"前{-self.year}" if self.year < 0 else str(self.year)
        return "-".join([year, *(f"{part:02}" for part in (self.month, self.day) if part)])


def plain(text: str) -> str:
    """Return the text with ordinary digits and signs for full-width ones, and no space at its ends."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").strip()


def number_of(text: str) -> float | None:
    text = plain(text)
    return float(text.replace(",", "")) if _NUMBER.fullmatch(text) else None


def date_of(text: str) -> Date | None:
    """Return the date that the text gives, such as 1917, 1917/1/1, 民国六年 or 前221, or else None."""
    if len(text) > _MAX_LENGTH:
        return None
    text = _TIME_OF_DAY.sub("", plain(text).lower())
    text = _ROUGHLY.sub("", "".join(text.split()))
    for form in _DATE_FORMS:
        match = form.fullmatch(text)
        if match:
            return _date_from(match.groupdict())
    return None


def _date_from(parts: dict[str, str | None]) -> Date | None:
    year, month, day = (_numeral(parts.get(name) or "0") for name in ("year", "month", "day"))
    # Tables often have the year 0 for "not known".
    if not year or month > MONTHS or day > _DAYS:
        return None
    if parts.get("before"):
        return Date(-year)
    era = parts.get("era")
    if era:
        year += _FIRST_YEARS[era] - 1
        if _FIRST_YEARS[era] != _REPUBLIC:  # A reign's months are lunar.
            month = 0
    return Date(year, month, day if month else 0) if year <= _LAST_YEAR else None


def _numeral(text: str) -> int:
    """Return the value of 1917, 一九一七, 二十四 or 廿四. 元年 and 正月 are the first."""
    text = text.replace("廿", "二十").replace("卅", "三十").replace("元", "一").replace("正", "一")
    tens, has_ten, ones = text.translate(_DIGITS).partition("十")
    if not has_ten:
        return int(tens)
    return 0 if "十" in ones else 10 * int(tens or 1) + int(ones or 0)
