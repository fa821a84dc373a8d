"""Puts slips of the kinds that pupils make into sound sentences, for the tagger to learn from."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from classifier.engine.proofreading.everyday_words import ACCEPTED, EverydayWord, recommended
from classifier.engine.proofreading.lexicon import Entry, Lexicon
from classifier.engine.proofreading.plain_text import STOPS
from scripts.slips.edits import SLIP, SOUND, UNKNOWN, Edit, Labelled, edited, joined, labelled, slip

# A word is modern if it is this many times as common in 白话 as its characters are, side by side, in 文言.
_MIN_RATIO = 4
_MIN_EVERYDAY_RATIO = 1.5
_SOUND_SHARE = 0.25
_TRADITIONAL_SHARE = 0.2  # of sentences, which write 着 as 著. Folding leaves that one alone.
_EDITS = 1, 1, 1, 2, 2, 3, 4  # in a sentence that is not left sound
_EVERYDAY_USES = 2_000  # An everyday word is swapped in as if translators had used it this often.
_MAX_USES = 2_000

_CLAUSE = re.compile(f"[^{STOPS}]+")
_CLAUSE_END = re.compile(f"(?<=[^{STOPS}]{{2}})([也矣焉耳]?)(?=[,。!])")
_FINAL_PARTICLE = re.compile("[也矣焉耳乎哉](?=[,。!?])")
_ASKS = re.compile("[何岂安孰谁焉乎哉耶邪欤宁盍胡奚曷况庸讵恶乌?]|不亦|得无|无乃|其|可|能")
_SUBJECT = re.compile(f"(?:^|(?<=[{STOPS}]))(?:[吾余予我彼其帝上王公]|(?=[曰乃遂不亦常甚笑又每见闻欲]))")
_OBJECT = re.compile("(?<=[^之其])之(?=[,。])")
_PEOPLE = re.compile("[吾余汝尔彼我](?:[等辈曹])?|[人友生师童臣兵士客民](?:[等辈])?")
_COPULA = re.compile(f"(?<=[^{STOPS}以因])[乃为]|(?<=[此彼吾余汝父母兄弟师友])(?=[^{STOPS}]{{2,6}}也)")
_VERB = re.compile(
    "(?<=[见观视望闻听食饮买购卖取持携执得失作为书读学习写问告答言笑哭泣坐立卧行走至到来去归入出登过遇开闭"
    "拾弃寻送给赠助教思忘想待用穿戴带吃看做成死败胜惊醒睡落下起破伤病洗唱画])"
)
# Where a 文言 function word stands, and the 白话 ones that a pupil might write there.
_FUNCTION_WORDS = (
    (re.compile(f"(?<=[^{STOPS}])之(?=[^{STOPS}])"), "的"),
    (re.compile(f"(?<=[^{STOPS}])[之者](?=[^{STOPS}])|者"), "的"),
    (re.compile("矣"), "了了了了啦"),
    (re.compile(r"[乎耶邪欤](?=\?)"), "吗吗呢吧"),
    (re.compile("[哉也](?=[。!])"), "啊呀呢的"),
    (re.compile(f"(?<=[^{STOPS}]{{2}})[而然](?=[^{STOPS}]{{1,2}}[{STOPS}])"), "地"),
    (re.compile("(?<!不)亦"), "也"),
    (re.compile("[皆俱悉]"), "都"),
    (re.compile(f"(?<=[^{STOPS}])[即遂辄便]"), "就"),
)
_NUMBER = re.compile("(?<=[一二三四五六七八九十数几])(?=[人鸟犬马鱼树花书山石舟桥屋事物老小大女童客僧友])")
_NOUN = re.compile("(?<=[于至入游在有以之持观])[园山市学室堂家舟车书物城门庭寺宫果酒]")
_MEASURE_WORDS = "个个个个只位条本座棵朵件张些"
_ADDED_PARTICLES = "乎乎乎乎哉哉之之之也也矣矣焉焉兮者"
_STACKS = (
    "也乎哉",
    "矣也",
    "也矣",
    "乎也",
    "哉也",
    "矣乎",
    "之乎",
    "者也乎",
    "矣哉也",
    "乎矣",
    "焉矣",
    "之乎者也",
    "哉乎",
)
# What a pupil makes of a 白话 word by changing it for a 文言 one, and whether that is then a slip.
_WORD_FOR_WORD = {
    "的": labelled("之", UNKNOWN),
    "地": labelled("之", SLIP),
    "了": labelled("矣", UNKNOWN),
    "我": labelled("吾", SOUND),
    "你": labelled("汝", SOUND),
    "很": labelled("甚", SOUND),
    "这": labelled("此", SOUND),
    "是": labelled("乃", UNKNOWN),
    "吗": labelled("乎", SOUND),
    "我们": Labelled("吾们", UNKNOWN + SLIP),
    "你们": Labelled("汝们", UNKNOWN + SLIP),
}


class Sentence(NamedTuple):
    text: str  # plain
    book: str
    edits: Sequence[Edit] = ()  # from its translation


def modern_words(lexicon: Lexicon, everyday: Mapping[str, EverydayWord]) -> set[str]:
    """Return the words that would be slips in 文言. A word that is common in both, such as 国家, is none."""

    def is_modern(entry: Entry, ratio: float) -> bool:
        return entry.modern + entry.translated >= ratio * entry.classical

    words = {word for word, entry in lexicon.entries.items() if is_modern(entry, _MIN_RATIO)}
    for word, listed in everyday.items():
        entry = lexicon.entries.get(word)
        if listed.cause == ACCEPTED:
            words.discard(word)
        elif len(word) > 1 or (entry and is_modern(entry, _MIN_EVERYDAY_RATIO)):
            words.add(word)
    return words - recommended(everyday)


class _Urn:
    """Words that are drawn by their weights."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._words = list(weights)
        self._totals = list(accumulate(weights.values()))
        self.weight = self._totals[-1]

    def draw(self, chance: random.Random) -> str:
        return chance.choices(self._words, cum_weights=self._totals)[0]


class SlipMaker:
    def __init__(
        self,
        lexicon: Lexicon,
        everyday: Mapping[str, EverydayWord],
        modern_clauses: Sequence[Sequence[str]],
        chance: random.Random,
    ) -> None:
        """`modern_clauses` are clauses of 白话, each cut into words."""
        self._chance = chance
        self._modern_clauses = modern_clauses
        self._modern = modern_words(lexicon, everyday)
        self._accepted = [word for word, listed in everyday.items() if listed.cause == ACCEPTED]
        self._swaps = self._swaps_by_original(lexicon, everyday)
        weights = {word: entry.modern**0.5 for word, entry in lexicon.entries.items()}
        weights |= dict.fromkeys(everyday, _EVERYDAY_USES**0.5)
        self._any_word = _Urn(
            {w: weight for w, weight in weights.items() if len(w) > 1 and w in self._modern}
        )
        shares: dict[Callable[[Sentence], Edit | None], int] = {
            self._from_translation: 28,
            self._swapped_word: 22,
            self._added_word: 6,
            self._modern_clause: 5,
            self._accepted_word: 5,
            self._added_particle: 11,
            self._stacked_particles: 2,
            self._particle_for_modern_one: 5,
            self._wrong_pronoun: 3,
            self._plural: 2,
            self._copula: 5,
            self._function_word: 9,
            self._aspect_marker: 5,
            self._measure_word: 3,
        }
        self._ways = [way for way, share in shares.items() for _ in range(share)]

    def _swaps_by_original(self, lexicon: Lexicon, everyday: Mapping[str, EverydayWord]) -> dict[str, _Urn]:
        """Return, for each 文言 word, the modern words that a pupil might write in its place."""
        weights = defaultdict[str, dict[str, float]](dict)
        for word, entry in lexicon.entries.items():
            for original in entry.suggestions if word in self._modern else ():
                share = original.count / entry.translated
                weights[original.word][word] = share * min(entry.modern + original.count, _MAX_USES)
        for word, listed in everyday.items():
            if word in self._modern and listed.cause == "word":
                for rank, replacement in enumerate(filter(None, listed.replacements), start=1):
                    weights[replacement][word] = _EVERYDAY_USES / rank
        return {original: _Urn(words) for original, words in weights.items()}

    def spoil(self, sentence: Sentence) -> Labelled:
        """Return the sentence with a few slips, or now and then as it is."""
        if self._chance.random() < _SOUND_SHARE:
            return labelled(sentence.text, SOUND)
        edits = (self._chance.choice(self._ways)(sentence) for _ in range(self._chance.choice(_EDITS)))
        spoiled = edited(sentence.text, filter(None, edits))
        if self._chance.random() < _TRADITIONAL_SHARE:
            return spoiled._replace(text=spoiled.text.replace("着", "著"))
        return spoiled

    def _place(self, pattern: re.Pattern[str], sentence: Sentence) -> re.Match[str] | None:
        matches = list(pattern.finditer(sentence.text))
        return self._chance.choice(matches) if matches else None

    def _from_translation(self, sentence: Sentence) -> Edit | None:
        return self._chance.choice(sentence.edits) if sentence.edits else self._swapped_word(sentence)

    def _swapped_word(self, sentence: Sentence) -> Edit | None:
        text = sentence.text
        spans = [
            (start, end)
            for start in range(len(text) - 1)
            for end in (start + 1, start + 2)
            if text[start:end] in self._swaps
        ]
        if not spans:
            return None
        urns = [self._swaps[text[start:end]] for start, end in spans]
        (chosen,) = self._chance.choices(range(len(spans)), [urn.weight**0.5 for urn in urns])
        return slip(*spans[chosen], urns[chosen].draw(self._chance))

    def _added_word(self, sentence: Sentence) -> Edit:
        start = self._chance.randrange(len(sentence.text))
        end = start if sentence.text[start] in STOPS else start + self._chance.randrange(2)
        return slip(start, end, self._any_word.draw(self._chance))

    def _accepted_word(self, sentence: Sentence) -> Edit | None:
        """Bring in a modern subject that is no slip, so that its neighbours are not suspected."""
        noun = self._place(_NOUN, sentence)
        return noun and Edit(*noun.span(), labelled(self._chance.choice(self._accepted), SOUND))

    def _modern_clause(self, sentence: Sentence) -> Edit | None:
        """Replace a clause by one of 白话, which half of the time is turned into 文言 word for word."""
        clause = self._place(_CLAUSE, sentence)
        changes = _WORD_FOR_WORD if self._chance.random() < 0.5 else {}
        words = (
            changes.get(word) or labelled(word, SLIP if word in self._modern else UNKNOWN)
            for word in self._chance.choice(self._modern_clauses)
        )
        return clause and Edit(*clause.span(), joined(words))

    def _added_particle(self, sentence: Sentence) -> Edit | None:
        ending = self._place(_CLAUSE_END, sentence)
        particle = self._chance.choice(_ADDED_PARTICLES)
        if not ending or particle == ending[0] or (particle in "乎哉" and _ASKS.search(sentence.text)):
            return None
        if ending[0] and particle not in "乎哉之":  # 矣 for 也 is too often as good.
            return None
        return slip(*ending.span(), particle)

    def _stacked_particles(self, sentence: Sentence) -> Edit | None:
        ending = self._place(_FINAL_PARTICLE, sentence) or self._place(_CLAUSE_END, sentence)
        return ending and slip(*ending.span(), self._chance.choice(_STACKS))

    def _particle_for_modern_one(self, sentence: Sentence) -> Edit | None:
        """Put 矣, 之 or 乎 inside a clause, where the translation has 了 or 着."""
        for start, end, new in sentence.edits:
            if new.text in ("了", "着") and sentence.text[end] not in STOPS:
                return slip(start, end, self._chance.choice("矣矣矣矣之乎"))
        return None

    def _wrong_pronoun(self, sentence: Sentence) -> Edit | None:
        """Make 之 a subject, or 其 an object."""
        pattern, pronoun = self._chance.choice([(_SUBJECT, "之"), (_SUBJECT, "之"), (_OBJECT, "其")])
        place = self._place(pattern, sentence)
        return place and slip(*place.span(), pronoun)

    def _plural(self, sentence: Sentence) -> Edit | None:
        people = self._place(_PEOPLE, sentence)
        return people and slip(people.start() + 1, people.end(), "们")

    def _copula(self, sentence: Sentence) -> Edit | None:
        place = self._place(_COPULA, sentence)
        return place and slip(*place.span(), "是")

    def _function_word(self, sentence: Sentence) -> Edit | None:
        options = [
            (match, words) for pattern, words in _FUNCTION_WORDS for match in pattern.finditer(sentence.text)
        ]
        if not options:
            return None
        place, words = self._chance.choice(options)
        return slip(*place.span(), self._chance.choice(words))

    def _aspect_marker(self, sentence: Sentence) -> Edit | None:
        place = self._place(_VERB, sentence)
        return place and slip(*place.span(), self._chance.choice("了了了着"))

    def _measure_word(self, sentence: Sentence) -> Edit | None:
        place = self._place(_NUMBER, sentence)
        return place and slip(*place.span(), self._chance.choice(_MEASURE_WORDS))
