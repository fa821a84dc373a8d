"""What people call their columns, and what a label or a text looks like."""

import re
import unicodedata
from typing import NamedTuple

from classifier.formats.tables.cells import NESTED

# Where a table has two names for one role, the earlier wins.
NAMES = {
    "text": """text 文本 正文 内容 內容 句子 语句 語句 content sentence body review comment message
        评论 評論 评价 評價 短信 语料 語料 原文 例句 文章 段落 tweet document sms email utterance
        留言 反馈 反饋 评语 評語 feedback paragraph 摘句""",
    "label": """label 标签 標籤 类别 類別 分类 分類 class category 语体 語體 文体 文體 类型 類型 标注 標註
        sentiment 情感 情绪 polarity target tag topic 主题 genre type cat y star rating 星级 评分 文白""",
    "title": "title 标题 標題 题目 題目 subject headline 篇名",
    "source": "source 来源 來源 出处 出處 book 书名 書名",
}
# Matches the name of a column that Classify files adds beside the labels, such as wenbai_has_内容.
ADDED_COLUMN = re.compile(r"wenbai\d*_(decided|evidence|(has|probability)_.*)")
# Matches the folded name of a column that is never guessed to be the text or the label, such as user_id.
BOOKKEEPING = re.compile(
    r"(.*[ _.])?(id|no|index|idx|date|time|url|author|user|notes?|split|chapter|file)|unnamed.*|#"
    r"|.*(序号|序號|编号|編號|日期|时间|時間|链接|作者|用户|用户名|备注|備註|章节|章節)"
    r"|.*(_at|_by|_hash)|annotator|annotations|predictions"  # as labelling tools add them
    r"|文件名|文件大小|是否(待查|重复)文件|(去重|低质量)?段落数|最长段落长度|simhash|扩展字段"  # MNBVC's
    r"|(labelled[ _]by|was[ _]picked)(_\d+)?"  # an export's marks
    rf"|{ADDED_COLUMN.pattern}"
)
# Matches the folded name of a column that says when, where or by whom a document was made, such as pub_year.
# It is kept beside the text, and is the label only if the user says so.
_PROVENANCE = re.compile(
    r"(.*[ _.])?(year|month|day|decade|century|dynasty|reign|era|period|published|journal|newspaper|magazine"
    r"|periodical|publication|publisher|volume|vol|page|edition|author|writer|translator|editor|place)s?"
    r"|.*(年份|年度|年代|年月|年号|年號|月份|世纪|世紀|朝代|时代|時代|时期|時期|期刊|刊物|刊名|报刊|報刊"
    r"|报纸|報紙|报名|報名|杂志|雜誌|出版社|出版者|出版地|卷次|卷号|卷號|期号|期號|页码|頁碼|版次|版本"
    r"|著者|译者|譯者|编者|編者|地点|地點|籍贯|籍貫)|年|月|日|卷|期"
)
# Matches a cell that opens with a year, such as 1917, 1917年 or 1917-01-02.
_DATE = re.compile(r"(1[3-9]|20)\d\d(年.*|[-/.]\d.*)?")
SPLIT_NAMES = set("train test dev val valid validation 训练 测试 训练集 测试集 验证集".split())  # noqa: SIM905
# These two match the name of a column of originals, such as 原文, and of translations, such as 译文.
# Side by side, a column of each kind gives two classes.
_ORIGINAL = re.compile(
    r"原文|原句|古文|文言文?|古代?[汉漢][语語]|classical|ancient|original|wenyan|source|src"
)
_TRANSLATION = re.compile(
    r"[译譯]文|[翻今语語][译譯]|白[话話](文|[译譯]文)?|[现現]代(文|[汉漢][语語])|"
    r"modern|vernacular|translation|baihua|target|tgt"
)
# Matches the start of JSON that holds objects or numbers, such as [{"start": 0}] or [0.1, 0.9].
_STRUCTURE = re.compile(rf'{NESTED}?(\[*\{{"|\[+-?[\d.e-]+, ?)')
# Matches the dotted name of a nested field, such as data.text.
_PATH = re.compile(r"\w+(\.\w+)+")
# Matches punctuation that a sentence has and a label lacks, such as ， or a closing full stop.
SENTENCE_MARK = re.compile(r"[。，！？；…!?]|[.,;]\s|\.$")
# Matches a plain number, such as -1 or 4.5.
NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")

# Matches a remark in brackets at the end of a name, as in "label (0/1)".
_REMARK = re.compile(r"\s*\(.*\)$")


class KnownName(NamedTuple):
    """Says what a column's name stands for."""

    role: str
    rank: int  # Of two names for one role, the lower wins.


_KNOWN_NAMES = {
    name: KnownName(role, rank) for role, names in NAMES.items() for rank, name in enumerate(names.split())
}
# Each matches a longer name that ends in a word for its role, such as review_text or 情感标签.
_ENDINGS = {
    "text": re.compile(
        r".*([ _]text|[ _]content|[ _]comments?|[ _]feedback|"
        r"文本|内容|內容|正文|留言|评论|評論|评语|評語|反馈|反饋|意见|意見|句子)"
    ),
    "label": re.compile(r".*([ _]label|[ _]class|标签|標籤|类别|類別|分类|分類)|wenbai\d*_labels"),
}


def fold(name: str) -> str:
    """Return the form in which names are compared: trimmed, and without case or full-width forms."""
    return unicodedata.normalize("NFKC", name).replace("\ufeff", "").strip().casefold()


def fold_path(name: str) -> str:
    """Return a column's folded name, in which `段落[].内容` is another way to write `段落.内容`."""
    return fold(name).replace("[].", ".")


def role_of(cell: str, *, loosely: bool = False) -> KnownName | None:
    """Return the role that a column's name stands for. Loosely, `评论内容` and `data.text` count too."""
    if len(cell) > 60 or ADDED_COLUMN.fullmatch(cell):
        return None
    name = _REMARK.sub("", fold(cell)).strip("#*: ")
    known = _KNOWN_NAMES.get(name) or _KNOWN_NAMES.get(name.removesuffix("s"))
    if known or not loosely:
        return known
    last_rank = len(_KNOWN_NAMES)
    if _PATH.fullmatch(name):
        inner = role_of(last_part(name), loosely=True)
        if inner:  # A nested field ranks after every name that is less deep.
            return KnownName(inner.role, inner.rank + (last_rank + 1) * name.count("."))
    if is_short_phrase(name):
        for role, ending in _ENDINGS.items():
            if ending.fullmatch(name):
                return KnownName(role, last_rank)
    return None


def last_part(name: str) -> str:
    """Return a nested field's own name: `text` for `data.text`."""
    return name.rpartition(".")[2]


def is_provenance(name: str, cells: list[str]) -> bool:
    """Say whether a column tells where documents come from, by its name or because it holds dates."""
    if _PROVENANCE.fullmatch(_REMARK.sub("", fold(name))):
        return True
    return bool(name) and 2 * sum(bool(_DATE.fullmatch(fold(cell))) for cell in cells) > len(cells)


def is_register_name(name: str) -> bool:
    """Say whether a name means originals or translations, as 文言 and 白话 do."""
    return bool(_ORIGINAL.fullmatch(fold(name)) or _TRANSLATION.fullmatch(fold(name)))


def parallel_pair(names: list[str]) -> list[int]:
    """Return the places of an original and its translation, or an empty list unless both are there."""
    folded = [last_part(fold(name)) if len(name) < 30 else "" for name in names]
    pair = []
    for pattern in (_ORIGINAL, _TRANSLATION):
        places = [place for place, name in enumerate(folded) if pattern.fullmatch(name)]
        if not places:
            return []
        # `source` may also name the book, so another name comes first.
        preferred = [place for place in places if folded[place] != "source"] or places
        pair.append(preferred[0])
    return sorted(pair)


def is_short_phrase(cell: str) -> bool:
    """Say whether a cell could be a label or a column's name, rather than a sentence."""
    is_short = len(cell) <= (40 if cell.isascii() else 16)
    return is_short and not SENTENCE_MARK.search(cell) and not _STRUCTURE.match(cell)


def are_numbers(cells: list[str]) -> bool:
    return all(map(NUMBER.fullmatch, cells))


def text_weight(cell: str) -> int:
    """Return how much a cell looks like running text. Numbers, codes and addresses do not."""
    if NUMBER.fullmatch(cell) or _STRUCTURE.match(cell):
        return 0
    return 1 if cell.isascii() and " " not in cell else 1 + len(cell)
