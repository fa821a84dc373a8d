import pytest

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.formats import NO_COLUMN, pasted_source
from tests.formats.helpers import ROWS, Reading, lines, read_file

CLEAN = "label,text\n" + lines("{label},{text}")
FORMS = {
    "clean": CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "full-width commas": CLEAN.replace(",", "，"),
    "empty rows": CLEAN.replace("\n", "\n\n ,\n"),
    "title": "语体样本\n\n" + CLEAN,
    "export details": "Source,library\nDate,2024-01-01\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "Markdown": "| label | text |\n|---|:---|\n" + lines("| {label} | {text} |"),
    "capitals and spaces": " LABEL , Text \n" + lines("{label}\u3000, {text} "),
    "quoted and padded": '"label", "text"\n' + lines('"{label}", "{text}"'),
    "Chinese names": "备注,评论内容,情感标签\n" + lines("无,{text},{label}"),
    "unknown names": "kind,words\n" + lines("{label},{text}"),
    "pandas numbers": "0,1\n" + lines("{label},{text}"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "no header": lines("{label},{text}"),
    "no header, text first": lines("{text}\t{label}"),
    "no header, under a title": "语体样本\n" + lines("{text}\t{label}"),
    "two files joined": "label,text\n"
    + lines("{label},{text}", ROWS[:2])
    + "\ufefflabel,text\n"
    + lines("{label},{text}", ROWS[2:]),
}


@pytest.mark.parametrize("name", ["a.csv", "a.TXT"])
@pytest.mark.parametrize("form", FORMS)
def test_a_table_as_people_save_it_reads_like_a_clean_one(form, name):
    assert read_file(name, FORMS[form]).rows == ROWS


def test_records_carry_title_source_and_the_line_that_they_start_on():
    reading = read_file("a.csv", '出处,标题,正文,类别\n论语,学而,"学而时习之\n不亦说乎",文言\n,,你好,\n')
    assert reading.records == [
        ("学而时习之\n不亦说乎", "文言", "学而", "论语", "a.csv", 2, {}, None, False, None),
        ("你好", "", "", "", "a.csv", 4, {}, None, False, None),
    ]


def test_the_layout_says_what_was_assumed_in_words_that_options_accept():
    content = "序号;句子;标签\n1;学而时习之;文言\n"
    [layout] = read_file("a.csv", content).layouts
    assert (layout.format, layout.encoding, layout.separator, layout.header) == ("csv", "utf-8", ";", True)
    assert (layout.columns, layout.text_column, layout.label_column) == (
        ("序号", "句子", "标签"),
        "句子",
        "标签",
    )
    assert read_file("a.csv", content, label_column=layout.columns[0]).rows == [("1", "学而时习之")]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("文言\t学而时习之", [("文言", "学而时习之")]),
        ("positive\t好吃\nnegative\t难吃", [("positive", "好吃"), ("negative", "难吃")]),
        ("spam\tWin now\nham\tSee you", [("spam", "Win now"), ("ham", "See you")]),
        ("review\tA fine film\nreview\tToo long", [("review", "A fine film"), ("review", "Too long")]),
        ("review\tA fine film\nnews\tRain today", [("review", "A fine film"), ("news", "Rain today")]),
        ("spam\tWin" + "\nham\tSee you tonight" * 3, [("spam", "Win")] + [("ham", "See you tonight")] * 3),
        ("甲\t天\n乙\t地\n丙\t人", [("甲", "天"), ("乙", "地"), ("丙", "人")]),
    ],
)
def test_a_few_pasted_lines_of_label_and_text_need_no_header(text, rows):
    assert Reading([pasted_source(text, "pasted")]).rows == rows


def test_quotation_marks_in_tsv_are_text_unless_the_whole_file_quotes_cells():
    assert read_file("a.tsv", 'a\t"Hi there"\nb\tsay "no\n').rows == [("a", '"Hi there"'), ("b", 'say "no')]
    assert read_file("a.tsv", 'a\t"one\ntwo"\nb\t"say ""no"""\n').rows == [
        ("a", "one\ntwo"),
        ("b", 'say "no"'),
    ]


def test_two_stray_quotation_marks_in_tsv_do_not_swallow_the_rows_between():
    assert read_file("a.tsv", 'a\t"so it\nb\tgoes on\na\tand ends"\n').rows == [
        ("a", '"so it'),
        ("b", "goes on"),
        ("a", 'and ends"'),
    ]


def test_an_unclosed_quotation_mark_in_csv_names_its_line():
    with pytest.raises(InputError, match=r"a\.csv, line 3: a cell opens with a quotation mark"):
        read_file("a.csv", 'label,text\na,fine\nb,"never closed\na,more\n')


def test_unquoted_commas_in_a_last_column_of_texts_are_kept_and_reported():
    reading = read_file("a.csv", "label,text\nham,Well, yes, I do\n")
    assert reading.rows == [("ham", "Well, yes, I do")]
    assert "inside the text: 1, the first on line 2" in reading.notices[0]


def test_a_row_whose_extra_cells_hide_its_label_is_skipped():
    reading = read_file("a.csv", "text,label\nWell, yes,ham\nWin,spam\n,ham\n")
    assert reading.rows == [("spam", "Win")]
    assert [line for line, _ in reading.skipped] == [2, 4]


def test_a_column_of_row_numbers_is_not_the_label():
    content = "".join(f"{number}\t第{number}句话。\n" for number in range(1, 7))
    assert read_file("a.tsv", content).rows == [("", f"第{number}句话。") for number in range(1, 7)]


def test_a_table_of_headlines_takes_its_titles_as_texts():
    assert read_file("a.csv", "title,label\n锌价难续去年辉煌,财经\n").records[0][:3] == (
        "锌价难续去年辉煌",
        "财经",
        "",
    )


def test_two_possible_label_columns_are_refused_until_one_is_chosen():
    content = lines("{label}\t{text}\t某书")
    with pytest.raises(InputError, match="could hold the labels: 1, 3"):
        read_file("a.tsv", content)
    assert read_file("a.tsv", content, label_column="1", source_column="3").records[0].source == "某书"
    assert read_file("a.tsv", content, label_column=NO_COLUMN).rows == [("", text) for _, text in ROWS]


def test_the_user_can_overrule_the_header_the_separator_and_the_label():
    assert read_file("a.csv", CLEAN, header=False).rows == [("label", "text"), *ROWS]
    assert read_file("a.csv", lines("{label},{text}"), header=True).rows == ROWS[1:]
    assert read_file("a.txt", lines("{label} {text}"), separator="space").rows == ROWS
    assert read_file("a.csv", CLEAN, label="甲").rows == [("甲", text) for _, text in ROWS]
    assert read_file("a.csv", CLEAN, label_from="file").rows == [("a", text) for _, text in ROWS]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (CLEAN, {"text_column": "body"}, "no column “body”. Choose one of: label, text"),
        (CLEAN, {"text_column": "3"}, "no column “3”"),
        (CLEAN, {"text_column": "1", "label_column": "1"}, "a column of its own"),
        (CLEAN, {"separator": '"'}, "cannot separate columns"),
        (CLEAN, {"limits": Limits(text_characters=12)}, "line 3: the text is longer than the limit of 12"),
        ("text\n你好\n", {"label_from": "column"}, "has no label column"),
        ("label,text\n", {}, "holds no texts"),
        pytest.param("a," * 20_000, {}, "more than 16,384 cells", id="too wide"),
        ("", {}, "holds no texts"),
        ("<html><table>", {}, "is a web page"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(content, options, message):
    with pytest.raises(InputError, match=message):
        read_file("a.csv", content, **options)


@pytest.mark.parametrize("labels", [("spam", "Spam"), ("1", "1.0"), ("A", "Ａ"), ("文言", "文言。")])
def test_labels_that_look_alike_stay_apart_and_are_reported(labels):
    reading = read_file("a.csv", "label,text\n{},one\n{},two\n".format(*labels))
    assert tuple(label for label, _ in reading.rows) == labels
    assert "(line 3) look alike" in reading.notices[0]
