"""Names and titles, which stay as they are in 文言 and so are never marked."""

import re
from collections.abc import Container, Iterator

from classifier.engine.text.sentences import Span

_NAME_TAGS = {"nr", "nrt", "nrfg", "ns", "nt", "nz"}  # jieba's, for people, places, bodies and brands
# Everyday words that jieba's dictionary takes for names.
_NO_NAMES = frozenset(
    """
    东西 明白 智慧 太阳 钱财 令人 孝顺 才智 普通 长大 荣耀 英明 赞美 明智 哥哥 安逸 慈爱 孙子 诚信 美丽
    安静 益处 老虎 天亮 崇高 太多 宝贵 田野 光辉 敬爱 祝贺 辛劳 飞翔 城市 奇特 美味 高超 兴旺 城堡 城镇
    黎明 师傅 荣誉 宁静 汇报 张开 才华 辛勤 光荣 天黑 山丘 呼唤 池塘 深奥 阳光 雷声 原谅 奥妙 朴素 英勇
    英俊 海洋 许可 卫星 巴士 文明 雷达 谢谢 都市 湖泊 古老 台风 幼儿园 青少年 大街 望远镜 论文 康复 美术馆
    胡同 山区 崇拜 通知书 玉米 荣获 大城市 保安 恐龙 小镇 明星 叶子 嘉宾 马路 高楼 朋友 小朋友 周末 高中
    青春 甜美 温柔 阿姨 宝宝 白菜 小学 大楼 海滩 沙滩 黄瓜 香蕉 高考 京城 侍奉 安抚 回国 祖先 河水 安宁
    归顺 家族 恩惠 崇尚 都城 公正 美德 宫殿 端正 吉祥 兴盛 马匹 华丽 慈善 大海 和睦 吉利 泉水 长寿 长度
    和平 高明 仁慈 嘉奖 珍宝 护卫 晋升 敬畏 弘扬 桑树 施舍 修正 昌盛 容纳 齐备 权威 申报 矫正 孤儿 周密
    边远 上路 新建 威信 麦子 耿直 小儿子 小女儿 神圣 中断 卓越 普及 深度 多达 封锁 爱戴 高雅 恩赐 护城河
    老太太 老先生 老天爷 关联 乌龟 星星 查明 查清 山脉 端庄 松树 柏树 布满 凯旋 家里人 宝贝 山峰 山岭 齐全
    波浪 敬仰 富豪 珠宝 老鹰 抗争 白白 太大 太久 太晚 太少 高高的 山坡 小姐 关怀 山洞 顾忌 任凭 新鲜 新奇
    巴结 云彩 灵敏 饶恕 河里 空旷 友谊 山崖 祝福 甘甜 天鹅 岳父 诺言 安顿 美貌 彩虹 苏醒 道谢 奥秘 敬佩
    花白 贝壳 丛林 小河 管教 宁肯 宝石 马虎 鲁莽 乌云 爱慕 温顺 盖子 上门 夸赞 高高兴兴 努力学习 荣幸
    盖房子 聊天 熊猫 吉他 摩托车 公共汽车 巧克力 蓝天 顾客 麦克风 显微镜 维生素 大桥 抗议 爱国 天晴 莫非
    小狗 高喊 香甜
    """.split()  # noqa: SIM905
)

# Common surnames that are seldom words of their own, and the kinds of word that given names are made of.
_SURNAMES = set(
    "王李张刘陈杨赵黄吴徐孙胡朱郭罗郑梁宋唐韩冯邓曹彭萧肖董袁潘蒋蔡杜魏吕沈姚卢姜崔谭范汪廖贾韦邹孟邱薛"
)
_GIVEN_NAME_TAGS = {"a", "ad", "an", "n", "vn", *_NAME_TAGS}
_NAMING = "名曰", "名为", "号曰", "字曰", "题曰", "题为"
_TITLE = re.compile("《[^《》\n]{1,40}》|〈[^〈〉\n]{1,40}〉")
_STOP = re.compile(r"[。！？!?]")
_HEADING = re.compile(r"(?:\s*+[^\n\r。！？!?，,]{1,30}+[\r\n]){1,3}")


def is_name(word: str, tag: str) -> bool:
    return tag in _NAME_TAGS and word not in _NO_NAMES


def heading_end(text: str) -> int:
    """Return where a composition's heading ends, or 0 if it has none.

    A heading is up to three short lines that are no sentences, such as a title and the writer's name.
    """
    heading = _HEADING.match(text)
    return heading.end() if heading and _STOP.search(text, heading.end()) else 0


def title_spans(text: str) -> Iterator[Span]:
    return (title.span() for title in _TITLE.finditer(text))


def name_spans(tagged: list[tuple[str, str]], text: str, everyday: Container[str]) -> Iterator[Span]:
    """Yield the spans of names. `tagged` is the whole of the folded text, as jieba's words and their tags.

    An `everyday` word is a name only by its place, as 美丽 is in 王美丽.
    """
    start = 0
    previous = ""
    for word, tag in tagged:
        is_listed = len(word) > 1 and is_name(word, tag) and word not in everyday
        is_given = previous in _SURNAMES and len(word) == 2 and tag in _GIVEN_NAME_TAGS
        if is_listed or is_given or text.endswith(_NAMING, 0, start):
            yield start, start + len(word)
        start += len(word)
        previous = word
