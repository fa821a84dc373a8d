"""Why a place in a composition is marked, in words that a pupil can learn from."""

from classifier.common.messages.template import Template, gettext_noop


class ExplanationMessage(Template):
    """A stored flag's `cause` is one of these names in lower case, so none may be renamed or removed."""

    WORD = gettext_noop("“%(word)s” is a 白话 word. 文言 says it another way, often in one character.")
    MODERN_THING = gettext_noop(
        "“%(word)s” names a modern thing, for which 文言 has no settled word. You may keep it, "
        "or describe the thing."
    )
    CLAUSE = gettext_noop("This whole clause reads as 白话. Recast it, rather than word by word.")
    DE = gettext_noop(
        "文言 has no 的, 地 or 得 to join words. Use 之 before a noun, as in 吾之书, or 者 for “the one"
        " who”, or leave it out."
    )
    LE = gettext_noop(
        "文言 does not put 了, 着 or 过 after a verb. The verb stands alone. To say that something"
        " is done, put 已 or 既 before it, or end with 矣."
    )
    MODERN_ENDING = gettext_noop(
        "“%(word)s” is a 白话 particle. 文言 asks with 乎 or 耶, and exclaims with 哉."
    )
    PARTICLE = gettext_noop(
        "“%(word)s” does not seem to do its job here. A particle needs a reason: read the "
        "sentence without it."
    )
    HU = gettext_noop(
        "乎 ends a question or an exclamation, as in 不亦乐乎. A statement ends with 也, 矣 or no particle."
    )
    ZAI = gettext_noop(
        "哉 ends an exclamation or a rhetorical question, as in 善哉 or 岂有他哉. A plain statement "
        "does not take it."
    )
    YE = gettext_noop(
        "也 ends a judgement or an explanation, as in 此吾师也. It does not end an account of what"
        " happened, or stand inside a phrase."
    )
    ALSO = gettext_noop("For “also”, 文言 uses 亦. Its 也 only ends a clause.")
    YI = gettext_noop(
        "矣 ends a clause to say that things have changed, as in 吾老矣. It is not 了: it cannot "
        "stand before an object, or end a judgement."
    )
    YAN = gettext_noop(
        "焉 at the end means “there” or “in it”, as in 必有我师焉. It needs something to point back to."
    )
    ZHE = gettext_noop(
        "者 makes “the one who”, as in 学者, or sets up a definition, as in 师者. It does not end "
        "a statement, or stand for 的 before a noun."
    )
    XI = gettext_noop("兮 marks a pause in verse, as in 风萧萧兮易水寒. Prose does without it.")
    ZHI = gettext_noop(
        "之 joins a noun to what describes it, as in 吾之书, or is a verb's object, as in 爱之. It "
        "cannot follow a word that takes no object, or just fill a gap."
    )
    ZHI_AS_SUBJECT = gettext_noop(
        "之 means “him”, “her” or “it” only as an object, as in 爱之. For a subject, use 彼 or "
        "the name, or leave it out."
    )
    QI_AS_OBJECT = gettext_noop("其 means “his”, “her” or “its”, as in 其书. As a verb's object, use 之.")
    STACKED_PARTICLES = gettext_noop(
        "Each final particle has its own job: 也 judges, 矣 reports a change, 乎 asks and 哉 "
        "exclaims. Choose the one that you mean."
    )
    PATTERN = gettext_noop(
        "These are 文言 words in a 白话 pattern. Changing word for word is not enough: say it more briefly."
    )
    PLURAL = gettext_noop(
        "文言 has no 们. A noun can be plural as it stands. Otherwise add 等 or 辈, as in 吾等, or "
        "put 诸 or 众 before it."
    )
    WHEN = gettext_noop(
        "当…之时 round a whole clause copies 当……的时候. Begin with 及, 既 or 方, as in 及至山顶, or just "
        "tell the events in order."
    )
    COPULA = gettext_noop(
        "In 文言, 是 means “this”. To say what something is, use 乃 or 为, or end with 也, as in 此吾师也."
    )
    MEASURE_WORD = gettext_noop(
        "文言 seldom puts a measure word between a number and its noun: 一人, not 一个人."
    )
    DISPOSAL = gettext_noop(
        "Moving the object forward with 把 or 将 is a 白话 pattern. Put it after the verb, as in "
        "置书于案, or use 以."
    )
    PAIRED_WORDS = gettext_noop(
        "“%(word)s” copies a 白话 way of linking clauses. 文言 needs only a short word, such as "
        "虽, 而, 故 or 且."
    )
    COMPARISON = gettext_noop(
        "Comparing with 比 before the quality is a 白话 pattern. 文言 puts 于 after it, as in 青于蓝."
    )
    COMPLEMENT = gettext_noop(
        "“%(word)s” adds a result or a direction to a verb, as 白话 does. In 文言 the verb alone is enough."
    )
    DOUBLED_VERB = gettext_noop(
        "Doubling a verb, as in 看一看, is a 白话 pattern. Use it once, or put 试 or 略 before it."
    )
    ADVERB_WITH_ZHI = gettext_noop(
        "之 cannot stand for 地 or 得. Put the manner straight before the verb, or join them "
        "with 而 or 然, as in 欣然而往."
    )
