"""What people call their columns, and what a label or a text looks like."""

import re
import unicodedata

# Where a table has two names for one role, the earlier wins.
NAMES = {
    "text": """text 文本 正文 内容 內容 句子 语句 語句 content sentence body review comment message
        评论 評論 评价 評價 短信 语料 語料 原文 例句 文章 段落 tweet document sms email utterance
        留言 反馈 反饋 评语 評語 feedback""",
    "label": """label 标签 標籤 类别 類別 分类 分類 class category 语体 語體 文体 文體 类型 類型 标注 標註
        sentiment 情感 情绪 polarity target tag topic 主题 genre type cat y star rating 星级 评分""",
    "title": "title 标题 標題 题目 題目 subject headline 篇名",
    "source": "source 来源 來源 出处 出處 book 书名 書名",
}
# Columns that are never guessed to be the text or the label.
BOOKKEEPING = re.compile(
    r"(.*[ _])?(id|no|index|idx|date|time|url|author|user|notes?|split)|unnamed.*|#"
    r"|.*(序号|序號|编号|編號|日期|时间|時間|链接|作者|用户|用户名|备注|備註)"
)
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
    if loosely and is_short_phrase(name):
        return next(((role, len(_RANKS)) for role, end in _ENDINGS.items() if end.fullmatch(name)), None)
    return None


def is_short_phrase(cell: str) -> bool:
    """Whether a cell could be a label or a column's name, rather than a sentence."""
    return len(cell) <= (40 if cell.isascii() else 16) and not SENTENCE_MARK.search(cell)


def text_weight(cell: str) -> int:
    """How much a cell looks like running text. Numbers, codes and addresses do not."""
    if NUMBER.fullmatch(cell):
        return 0
    return 1 if cell.isascii() and " " not in cell else 1 + len(cell)
