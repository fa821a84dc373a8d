"""Small texts for tests. All are model-written but 桃花源记, which is in the public domain."""

import io
import random
import zipfile

PEACH_BLOSSOM = (
    "晋太元中，武陵人捕鱼为业。缘溪行，忘路之远近。忽逢桃花林，夹岸数百步，中无杂树，芳草鲜美，落英缤纷。"
)
CLASSICAL = "客自远方来，余设酒以待之，相与论古今，不觉夜之将半。"
VERNACULAR = "我们约好了星期六早上在图书馆门口见面。"
EARLY_VERNACULAR = "那汉子听了，便唱个喏，说道：小人这就去也，哥哥休要焦躁。"
CANTONESE = "佢哋今日唔得闲，听日先至过嚟搵你食饭。"
ONE_MODERN_SENTENCE = "我觉得这个故事很有意思。"
MOSTLY_CLASSICAL = PEACH_BLOSSOM + ONE_MODERN_SENTENCE
SCRAMBLED = "啊说从嗄有分或吧"
GARBLED = VERNACULAR.encode().decode("gbk", "ignore")
JAPANESE = "明日は朝から図書館で勉強するつもりです。"

REGISTERS = [
    ("文言", CLASSICAL),
    ("文言", "山中无历日，惟见草木荣枯，乃知岁之易也。"),
    ("文言", "其人少孤贫，好读书，乡人皆称之。"),
    ("白话", VERNACULAR),
    ("白话", "这道菜看起来简单，做起来可一点儿也不容易。"),
    ("白话", "他把钥匙忘在家里了，只好再跑一趟。"),
]

_TOPIC_CHARACTERS = {
    "sea": "海浪船鱼盐潮",
    "hill": "山石松云峰岭",
    "town": "街楼车店桥灯",
    "farm": "田麦牛井谷犁",
}


def topics(rows, *, classes=3, purity=0.45, seed=0):
    """Texts that draw a share of their characters from their class's own, and the rest from all."""
    chance = random.Random(seed)
    everything = "".join(_TOPIC_CHARACTERS.values())
    examples = []
    for _ in range(rows):
        label = chance.choice(list(_TOPIC_CHARACTERS)[:classes])
        pools = (_TOPIC_CHARACTERS[label] if chance.random() < purity else everything for _ in range(99))
        examples.append((label, "".join(chance.choice(next(pools)) for _ in range(chance.randint(4, 14)))))
    return examples


def rambling(characters):
    """Everyday words in a random order: 白话 of any length that does not repeat itself."""
    words = "我们 约好了 星期六 早上 在 图书馆 门口 见面 这道菜 看起来 一点儿 也不 容易 钥匙 忘了 家里 ，"
    return "".join(random.Random(0).choices(words.split(), k=characters))[:characters]


def as_tsv(examples):
    return "".join(f"{label}\t{text}\n" for label, text in examples)


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def docx(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": document})
