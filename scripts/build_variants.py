"""Rebuild classifier/engine/study/variant_forms.txt from Unihan and OpenCC.

Run `python -m scripts.build_variants Unihan_Variants.txt`. The stored table was made with Unihan 15.0.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

from opencc import OpenCC

from classifier.engine.study.variant_forms import TABLE_PATH
from classifier.engine.text.normalise import Kind, character_tables, normalise

CREDIT = """\
# Each line is a standard character, and then its variant forms. scripts/build_variants.py writes this file.
# It is computed from Unihan (© Unicode, Inc., Unicode licence) and OpenCC (Apache-2.0), with a short
# model-written list of woodblock forms.
"""
# Forms that are frequent in woodblock editions such as the 四库全书, each before its standard character. The
# sources lack them, or give several standard characters. The list is model-written.
WOODBLOCK_FORMS = (
    "逺远 䝉蒙 㑹会 靣面 冨富 㸔看 㫖旨 旣既 亰京 䕶护 扵于 㡬几 䖏处 䘮丧 𤣥玄 㓜幼 㤙恩 乆久 兾冀 "
    "刋刊 叅参 囘回 圗图 堦阶 夀寿 徃往 愽博 懐怀 曺曹 栁柳 浄净 滛淫 熈熙 畆亩 畱留 "
    "竒奇 聮联 舎舍 蔵藏 虗虚 覩睹 賔宾 輙辄 鄊乡 闗关 隠隐 靑青 頼赖 騐验 髪发 黙默 㓂寇 䧟陷 䟽疏 "
    "㳺游 㕘参 㢘廉 䇿策 寜宁 宼寇 巗岩 廸迪 恱悦 歴历 淸清 爼俎 甞尝 苐第 觧解 逹达 醎咸 鬬斗"
)


def is_standard(character: str) -> bool:
    """Say whether the character, once simplified, is among the 6,763 of GB 2312."""
    return bool(normalise(character).encode("gb2312", "ignore"))


def is_in_common_use(character: str) -> bool:
    """Say whether it is standard, or among Big5's 5,401 frequent characters. These have their own senses."""
    return is_standard(character) or b"\xa4\x40" <= character.encode("big5", "ignore") <= b"\xc6\x7e"


def unihan_pairs(path: Path) -> list[tuple[str, str]]:
    pairs = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if re.match(r"U\+\w+\tk(Semantic|Z)Variant\t", line):
            first, *others = (chr(int(code, 16)) for code in re.findall(r"U\+(\w+)", line))
            pairs += [(first, other) for other in others]
    return pairs


def opencc_pairs() -> list[tuple[str, str]]:
    han = [chr(point) for point in (character_tables().kinds == Kind.HAN).nonzero()[0]]
    pairs = []
    for standard in ("jp2t", "hk2t", "tw2t"):
        converted = OpenCC(standard).convert("\n".join(han)).split("\n")
        pairs += [(old, new) for old, new in zip(han, converted, strict=True) if old != new]
    return pairs


def main() -> None:
    standards = defaultdict(set)
    for form, other in unihan_pairs(Path(sys.argv[1])) + opencc_pairs():
        if is_standard(other) and not is_in_common_use(form):
            standards[normalise(form)].add(normalise(other))
    for form, standard in map(tuple, WOODBLOCK_FORMS.split()):
        if not is_in_common_use(form):
            standards[normalise(form)] = {standard}
    forms: dict[str, str] = defaultdict(str)
    for form, candidates in sorted(standards.items()):
        if len(candidates) == 1:  # A form of two characters would make each find the other.
            forms[candidates.pop()] += form
    lines = [f"{standard}{variants}\n" for standard, variants in sorted(forms.items())]
    TABLE_PATH.write_text(CREDIT + "".join(lines), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
