"""What people call their columns, and what a label or a text looks like."""

import re
import unicodedata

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
# Columns that are never guessed to be the text or the label.
BOOKKEEPING = re.compile(
    r"(.*[ _.])?(id|no|index|idx|date|time|url|author|user|notes?|split|chapter|file)|unnamed.*|#"
    r"|.*(序号|序號|编号|編號|日期|时间|時間|链接|作者|用户|用户名|备注|備註|章节|章節)"
    r"|.*(_at|_by|_hash)|annotator|annotations|predictions"  # as labelling tools add them
    r"|(labelled[ _]by|was[ _]picked)(_\d+)?"  # an export's marks
)
SPLIT_NAMES = set("train test dev val valid validation 训练 测试 训练集 测试集 验证集".split())  # noqa: SIM905
# Side by side, a column of each kind gives two classes.
_ORIGINAL = re.compile(
    r"原文|原句|古文|文言文?|古代?[汉漢][语語]|classical|ancient|original|wenyan|source|src"
)
_TRANSLATION = re.compile(
    r"[译譯]文|[翻今语語][译譯]|白[话話](文|[译譯]文)?|[现現]代(文|[汉漢][语語])|"
    r"modern|vernacular|translation|baihua|target|tgt"
)
_STRUCTURE = re.compile(rf'{NESTED}?(\[*\{{"|\[+-?[\d.e-]+, ?)')  # objects or numbers, as JSON
_PATH = re.compile(r"\w+(\.\w+)+")
SENTENCE_MARK = re.compile(r"[。，！？；…!?]|[.,;]\s|\.$")
NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")

_RANKS = {name: (role, rank) for role, names in NAMES.items() for rank, name in enumerate(names.split())}
_ENDINGS = {
    "text": re.compile(
        r".*([ _]text|[ _]content|[ _]comments?|[ _]feedback|"
        r"文本|内容|內容|正文|留言|评论|評論|评语|評語|反馈|反饋|意见|意見|句子)"
    ),
    "label": re.compile(r".*([ _]label|[ _]class|标签|標籤|类别|類別|分类|分類)"),
}


def fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).replace("\ufeff", "").strip().casefold()


def role_of(cell: str, *, loosely: bool = False) -> tuple[str, int] | None:
    """The role that a column name stands for, and its rank. Loosely, `评论内容` and `review_text` count."""
    if len(cell) > 60:
        return None
    name = re.sub(r"\s*\(.*\)$", "", fold(cell)).strip("#*: ")
    if known := _RANKS.get(name) or _RANKS.get(name.removesuffix("s")):
        return known
    if loosely and _PATH.fullmatch(name) and (inner := role_of(name.rpartition(".")[2], loosely=True)):
        return inner[0], inner[1] + (len(_RANKS) + 1) * name.count(".")
    if loosely and is_short_phrase(name):
        return next(((role, len(_RANKS)) for role, end in _ENDINGS.items() if end.fullmatch(name)), None)
    return None


def is_register_name(name: str) -> bool:
    return bool(_ORIGINAL.fullmatch(fold(name)) or _TRANSLATION.fullmatch(fold(name)))


def parallel_pair(names: list[str]) -> list[int]:
    """The places of an original and its translation, or nothing."""
    folded = [fold(name).rpartition(".")[2] if len(name) < 30 else "" for name in names]
    found = [
        [n for n, name in enumerate(folded) if kind.fullmatch(name)] for kind in (_ORIGINAL, _TRANSLATION)
    ]
    # `source` may also name the book, so another name comes first.
    return sorted(min(places, key=lambda n: folded[n] == "source") for places in found) if all(found) else []


def is_short_phrase(cell: str) -> bool:
    """Whether a cell could be a label or a column's name, rather than a sentence."""
    is_short = len(cell) <= (40 if cell.isascii() else 16)
    return is_short and not SENTENCE_MARK.search(cell) and not _STRUCTURE.match(cell)


def text_weight(cell: str) -> int:
    """How much a cell looks like running text. Numbers, codes and addresses do not."""
    if NUMBER.fullmatch(cell) or _STRUCTURE.match(cell):
        return 0
    return 1 if cell.isascii() and " " not in cell else 1 + len(cell)
