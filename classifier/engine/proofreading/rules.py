"""Model-written rules that name the particles and 白话 patterns which pupils are known to misuse.

A rule gives a suspected place its extent, its explanation and its suggestions. One that real 文言 seldom
matches is also evidence. Rules read plain text: see plain_text.py.
"""

import re
from functools import partial
from math import inf, log
from typing import NamedTuple

from classifier.engine.proofreading.marks import FlagKind
from classifier.engine.proofreading.plain_text import FOREIGN, STOPS

_SHARE_OF_SLIPS = 0.01  # One rule is taken to match this share of the characters in slips.


class Rule(NamedTuple):
    kind: FlagKind
    cause: str
    example: str  # a slip that it matches
    pattern: re.Pattern[str]  # Its group `slip`, or else its whole match, is marked.
    suggestions: tuple[str, ...]  # as templates for `re.Match.expand`. With none, the word's are looked up.
    evidence: float  # the least log likelihood ratio of what it matches

    @property
    def is_evidence(self) -> bool:
        return self.evidence > -inf


def _rule(
    kind: FlagKind,
    cause: str,
    example: str,
    pattern: str,
    *suggestions: str,
    per_million: float | None = None,
) -> Rule:
    """Make a rule. `per_million` is its matches in a million characters of the training 文言, rounded up."""
    evidence = -inf if per_million is None else log(_SHARE_OF_SLIPS * 1e6 / per_million)
    return Rule(kind, cause, example, re.compile(pattern), suggestions, evidence)


_word = partial(_rule, "word")
_particle = partial(_rule, "particle")
_pattern = partial(_rule, "pattern")

_START = f"(?<![^{STOPS}])"  # of a clause
_END = f"(?![^{STOPS}])"
_IN = f"[^{STOPS}{FOREIGN}]"  # a Han character in a clause
_SENTENCE_START = "(?<![^。?!:])"
# A character of a sentence that neither asks nor exclaims.
_STATING = "[^。?!:何岂安孰谁焉乎哉宁盍胡奚曷况庸讵恶乌其可能不无非得有欲亦嗟呜宜信甚诚]"
_FINAL = "[也矣乎哉焉]"
_PRONOUN = "[吾余予我汝尔你彼他她]"
_NUMBER = "[一二两三四五六七八九十几数此]"
_QUALITY = "[胖瘦高矮大小长短多少好美丽忙累快慢冷热佳饿渴香甜黑白红绿晴远近早晚]"
_ACTION = "[看观视望听闻想思说言问试尝走行跑跳坐玩写读食吃饮买购拿取做作来去至到见学]"

# Sound 文言 that only looks like a 白话 word: 因为文以记之 is "so I wrote a piece to record it".
LOOKALIKES = re.compile("因为(?=之|[文诗赋歌词序记][以曰,。])")

# Where two rules match one place, the first is taken.
RULES = (
    _word("le", "买了书", f"(?<={_IN})(?<![不未能明甚了罢为除])了(?![无然了悟])", per_million=59),
    _word("de", "吾的书", f"(?<={_IN})(?<![准中目标鹄真别似])的(?!时候|话)", per_million=72),
    _pattern("plural", "吾们", f"({_PRONOUN}(?<![我你他她]))们", r"\1等", r"\1辈", per_million=1),
    _pattern("plural", "同学们", "(?<![我你他她它咱人])们", "", "等", "辈", per_million=1),
    _pattern(
        "when",
        "当吾至山顶之时",
        f"{_START}[当在]({_PRONOUN}们?{_IN}{{1,8}}?)(?:之时|的时候|时){_END}",
        r"及\1",
        r"方\1",
        per_million=1,
    ),
    _pattern(
        "when",
        "当日落西山之时",
        f"{_START}当(?![其是此])({_IN}{{3,9}}?)(?:之时|的时候){_END}",
        r"及\1",
        r"方\1",
        per_million=2,
    ),
    _pattern(
        "paired_words",
        "因为天雨,所以未往",
        f"(?P<slip>因为)(?={_IN}{{2,12}},{_IN}?所以)",
        "以",
        "因",
        "",
        per_million=1,
    ),
    _pattern(
        "paired_words", "虽然未胜,但无憾", f"{_START}(?P<slip>虽然){_IN}{{2,12}},[但可]", "虽", per_million=1
    ),
    _pattern(
        "paired_words",
        "不但读,而且思",
        f"(?P<slip>不[但仅]){_IN}{{1,12}},[而并]且",
        "非但",
        "不独",
        per_million=1,
    ),
    _pattern("paired_words", "一边食,一边观", f"一边(?={_IN}{{1,6}},?一边)", "且", per_million=1),
    _pattern("paired_words", "一边观", "一边", "且"),
    _word("word", "因为贫", "因为", per_million=12),
    _pattern(
        "comparison",
        "吾比弟大。",
        f"比({_IN}{{1,3}}?)[更还]?({_QUALITY})(?=[{STOPS}一二三四五六七八九十甚])",
        r"\2于\1",
        per_million=2,
    ),
    _pattern("measure_word", "一个人", f"({_NUMBER})[个只位座棵朵件块辆](?={_IN})", r"\1", per_million=42),
    _pattern("measure_word", "一条河", f"({_NUMBER})[个只位条本座棵朵件张块辆名]", r"\1"),
    _pattern("doubled_verb", "看一看", rf"({_ACTION})[一了]\1", r"\1", r"试\1", per_million=1),
    _pattern("disposal", "把书置案上", f"把(?={_IN}{{3}})", "以", ""),
    _pattern(
        "disposal",
        "吾将此书还之",
        f"(?<={_PRONOUN})将(?=[此其吾]{_IN}{{1,3}}[放置给交送拿带还])",
        "以",
        "",
        per_million=1,
    ),
    _pattern(
        "copula",
        "此是吾师",
        f"(?<=[吾余汝彼此他她父母师友天])是(?![以故时日岁年])(?={_IN}{{2}})",
        "乃",
        "为",
        "",
        per_million=19,
    ),
    _pattern("copula", "今日是佳节", f"(?<={_IN})(?<![于但可就还总真只要不])是", "乃", "为", ""),
    _pattern("complement", "站起来", f"(?<={_IN})(?:起来|下来|下去|上来|上去|过来)", "", per_million=11),
    _pattern("complement", "读完", f"(?<={_ACTION})完", "毕", "讫", "", per_million=3),
    _pattern(
        "adverb_with_zhi",
        "欢喜之奔出",
        f"(?<=高兴|开心|欢喜|快乐|认真|飞快|慢慢|静静|轻轻|缓缓|悄悄|默默|深深)之(?={_IN})",
        "",
        "而",
        per_million=1,
    ),
    _pattern(
        "pattern", "对母言曰:", f"对({_IN}{{1,3}}?)(?:言曰|说曰|说道|说)(?=[:,])", r"谓\1曰", per_million=1
    ),
    _pattern(
        "pattern",
        "对吾曰:",
        f"(?<![应答奏])对({_PRONOUN}们?|[父母师友])[曰言](?=[:,])",
        r"谓\1曰",
        per_million=1,
    ),
    _pattern("pattern", "愈来愈冷", "[愈越]来[愈越]", "愈", "益", "日益", per_million=1),
    _pattern(
        "pattern",
        "甚之美。",
        f"(?:非常|十分|特别|甚)之(?={_QUALITY}{_END}|高兴|开心|快乐)",
        "甚",
        "极",
        per_million=1,
    ),
    _pattern("pattern", "若雨之话,", "(?:之话|的话)(?=,)", "", per_million=1),
    _pattern(
        "pattern",
        "如玉一般",
        f"[如似像若]{_IN}{{1,5}}?(?P<slip>一般|一样|似的){_END}",
        "",
        "然",
        per_million=1,
    ),
    _pattern("pattern", "最善之友之一", f"最{_IN}{{1,6}}(?P<slip>之一)也?{_END}", "", per_million=1),
    _pattern("pattern", "正在读书", f"(?:正在|(?<={_PRONOUN})在)(?={_ACTION})", "方", "正", per_million=1),
    _particle(
        "stacked_particles",
        "良师也乎哉",
        f"(?:之乎者也|者也乎|[也矣乎哉]之|[矣乎哉焉]也|也矣|[乎哉]矣|哉乎|{_FINAL}{{3,}}){_END}",
        "也",
        "矣",
        "",
        per_million=2,
    ),
    _particle("stacked_particles", "乐矣焉。", f"{_FINAL}{{2}}(?=[,。])", "也", "矣", ""),
    _particle(
        "hu",
        "吾往书肆乎。",
        f"{_SENTENCE_START}(?:{_STATING}|甚){{3,40}}(?P<slip>乎)。",
        "",
        "也",
        "矣",
        per_million=4,
    ),
    _particle(
        "zai",
        "吾往书肆哉。",
        f"{_SENTENCE_START}(?:{_STATING}|甚){{3,40}}(?P<slip>哉)。",
        "",
        "也",
        "矣",
        per_million=4,
    ),
    _particle(
        "zhi_as_subject",
        "之甚好学",
        f"{_START}之(?=[曰乃甚常亦不为是有言名年每好爱喜善教在与也又皆已])",
        "彼",
        "其",
        "",
        per_million=10,
    ),
    _particle("zhi_as_subject", "之归", f"{_START}之", "彼", "其", ""),
    _particle("zhi", "甚胖之", f"(?<=[甚很极颇太最]{_QUALITY})(?<!好)之{_END}", "", "也", per_million=1),
    _particle("yi", "走矣半日", f"(?<={_ACTION})矣(?={_IN}{{2}})", "", per_million=2),
    _particle(
        "qi_as_object", "甚敬其", f"(?<=[爱敬谢助视观见问告责食恶喜思念])其{_END}", "之", per_million=2
    ),
    _particle("qi_as_object", "随其", f"(?<={_IN})其{_END}", "之"),
    _particle("hu", "泪下乎", "乎", "", "也", "矣"),
    _particle("zai", "购书哉", "哉", "", "也", "矣"),
    _particle("ye", "归家也", f"也{_END}", ""),
    _particle("also", "吾也往", "也", "亦"),
    _particle("yi", "吾师矣", "矣", "", "也"),
    _particle("yan", "甚贵焉", "焉", "", "也"),
    _particle("zhe", "不惧者", "者", "", "也"),
    _particle("xi", "让之兮", "兮", ""),
    _particle("zhi", "泪下之", "之", ""),
    _particle("particle", "归家耶", "[耶欤耳]" + _END, ""),
)
