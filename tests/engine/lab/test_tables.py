import csv
import io

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from sklearn.naive_bayes import CategoricalNB

from classifier.common.errors import InputError
from classifier.common.limits import DEFAULT_LIMITS
from classifier.engine.lab.tables import DataColumn, TableModel
from classifier.formats import pasted_source
from classifier.formats.data_table import read_data_table
from classifier.formats.tables.numbers import as_number
from tests.needs import shared_data
from tests.pages import soup, table_rows, texts

FRUIT = "id,colour,weight,kind\n"
FRUIT += "1,red,1.5,apple\n2,Red,2.5,apple\n3,green,,apple\n4,green,7.5,melon\n5,,8.5,melon\n"


def read(text):
    return read_data_table(pasted_source(text, "fruit.csv"), encoding=None, limits=DEFAULT_LIMITS)


def sent_again(client, page, **changes):
    """The table's form, as a browser would send it."""
    form = page.select_one("#table")
    fields = {
        each["name"]: each.get("value", "") for each in form.select("input:not([type=checkbox], [type=file])")
    }
    fields |= {each["name"]: each.select_one("[selected]")["value"] for each in form.select("select")}
    return client.post("/lab/", fields | changes)


def working(response):
    return {row[0]: row[1:] for row in table_rows(soup(response), "#working")}


@pytest.mark.parametrize("file", ["watermelon/watermelon_3.0.csv", "user-files/watermelon-gbk.csv"])
def test_the_watermelon_files_give_the_worked_numbers(client, file):
    page = soup(
        client.post("/lab/", {"file": SimpleUploadedFile("melons.csv", shared_data(file).read_bytes())})
    )
    lines = working(sent_again(client, page, smoothing=0))
    assert lines["Product"] == ["0.0523787", "6.85842 × 10−5"]
    assert [cell.split()[0] for cell in lines["密度 = 0.697"]] == ["1.95901", "1.2033"]
    assert [cell.split()[0] for cell in lines["含糖率 = 0.46"]] == ["0.788052", "0.0662212"]
    assert len(lines) == 1 + 8 + 2  # so 编号 is no feature
    assert len(page.select(".chart svg")) == 2


def test_the_spam_example_gives_the_worked_numbers_and_can_be_edited(client):
    lines = working(client.get("/lab/counts/"))
    assert (lines["Product"], lines["Posterior"][0]) == (["0.177778", "0.01875"], "0.904594")
    fields = {
        each["name"]: each.get("value", "on")
        for each in soup(client.get("/lab/counts/")).select("input[value], input[checked]")
    }
    assert working(client.post("/lab/counts/", fields | {"smoothing": 0}))["Product"] == ["0.225", "0"]
    assert (
        working(client.post("/lab/counts/", fields | {"present1": ""}))["lacks “中奖”"][0]
        == "0.333333 (1 + 1) / (4 + 2×1)"
    )
    assert "cannot be in 9 messages" in client.post("/lab/counts/", fields | {"count0_0": 9}).text


def test_categorical_columns_give_scikit_learns_probabilities():
    cells = np.random.default_rng(0).integers(3, size=(4, 90)).astype(float)
    target, *columns = (DataColumn(str(n), column, "abc") for n, column in enumerate(cells))
    expected = CategoricalNB(alpha=0.5).fit(cells[1:].T, cells[0]).predict_proba(cells[1:].T)
    assert TableModel(target, columns, 0.5).classify(columns).probabilities == pytest.approx(expected)


def test_cross_validation_never_sees_the_row_that_it_judges():
    rows = np.arange(40.0)
    model = TableModel(
        DataColumn("class", rows % 2, "ab"), [DataColumn("name", rows, list(map(str, rows)))], 0.01
    )
    assert (model.classify(model.columns).favoured == rows % 2).all()
    assert model.cross_validated().mean() == 0.5


def test_a_constant_column_changes_nothing_however_far_the_number_is():
    target, telling = (
        DataColumn("class", np.array([0.0, 0, 1, 1]), "ab"),
        DataColumn("x", np.array([1.0, 2, 2, 3])),
    )
    alone = TableModel(target, [telling], 1).classify([telling]).probabilities
    model = TableModel(target, [telling, DataColumn("same", np.full(4, 0.1))], 1)
    assert model.classify([telling, DataColumn("same", np.full(4, 1e20))]).probabilities == pytest.approx(
        alone
    )


def test_empty_cells_and_unseen_values_are_left_out(client):
    page = soup(client.post("/lab/", {"pasted": FRUIT}))
    assert working(sent_again(client, page))["colour = red"] == [
        "0.6 (2 + 1) / (3 + 2×1)",
        "0.333333 (0 + 1) / (1 + 2×1)",
    ]
    lines = working(sent_again(client, page, cell1="blue", cell2=""))
    assert lines["Product"] == ["0.6", "0.4"]
    assert "never has this value" in lines["colour = blue"][0]


def test_a_second_table_comes_back_with_its_verdicts(client):
    page = soup(client.post("/lab/", {"pasted": FRUIT}))

    def classified(text):
        return sent_again(client, page, classify_table="", second=SimpleUploadedFile("b.csv", text.encode()))

    content = b"".join(classified("Weight;note;Colour\n8,2;=1+1;green\n1,9;;blue\n").streaming_content)
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    assert [row[1:4] for row in rows[1:]] == [["'=1+1", "green", "melon"], ["", "blue", "apple"]]
    assert "lacks these columns of the first table: colour" in classified("weight,b\n1,x\n").text


@pytest.mark.parametrize(
    ("units", "end", "notice", "words"),
    [
        ("", "Total,,20,\n", "#totals", "keep them: 7"),
        ("", ",合 计：,20,—\n平均值,,5,\n", "#totals", "keep them: 7, 8"),
        (",,kg,\n", "```\n", "#units", "Line 2 seems to hold units"),
        ("单位,-,（克）,-\n", "", "#units", "Line 2 seems to hold units"),
    ],
)
def test_totals_and_units_are_left_out_and_named(client, units, end, notice, words):
    header, body = FRUIT.split("\n", 1)
    page = soup(client.post("/lab/", {"pasted": f"{header}\n{units}{body}{end}"}))
    again = sent_again(client, page)
    assert working(again) == working(client.post("/lab/", {"pasted": FRUIT}))
    assert words in texts(soup(again), notice)[0]


@pytest.mark.parametrize(
    ("rows", "totals", "unproven"),
    [
        ("a;3;1|subtotal;9;0|b;4;1", [], [3]),
        ("a;3;1|b;4;0|total;12;1", [], [4]),
        ("a;3;1|b;4;0|mean;7;1", [], [4]),  # a sum, but no mean
        ("a;3;1|b;4;0|total;7;9", [], [4]),
        ("a;3;1|mean;3;1|b;8;0", [], [3]),
        ("a;3;1|b;4;0|total;7;1|c;2;1|total;5;0", [], []),
        ("a;3;1|b;4;0|Total;7;0.5|c;2;1", [4], []),
        ("a;3;1|b;4;0|小计;7;1|平均;3.5;0.5|c;2;1|小计;2;1|总计;9;2", [4, 5, 7, 8], []),
        ("合计;9;2|小计;7;1|a;3;1|b;4;0|小计;2;1|c;2;1", [2, 3, 6], []),
        ("good;3;1|average;9;0|average;1;1|Total;13;2", [5], []),
        ("a;1;33.3%|b;1;33.3%|c;2;33.3%|Total;4;100.0%|Mean;1.33;|Median;1;", [5, 6, 7], []),
        ("a;1,5;￥1,200|b;2,25;￥900|Sum;3,75;￥2,100", [4], []),
    ],
)
def test_only_a_row_that_adds_up_is_a_total(rows, totals, unproven):
    table = read("name;size;sold\n" + rows.replace("|", "\n"))
    assert list(table.side_rows) == table.side_lines.totals == totals
    assert table.side_lines.unproven_totals == unproven
    assert len(table.rows) == len(rows.split("|")) - len(totals)


@pytest.mark.parametrize(
    ("last_row", "tick", "before", "after"),
    [("total,10,2", "keep_totals", 4, 5), ("total,7,1", "leave_out_unproven", 5, 4)],
)
def test_the_user_decides_whether_a_line_is_a_case(client, last_row, tick, before, after):
    page = soup(
        client.post(
            "/lab/", {"pasted": f"loss,cost,paid\nnone,1,0\nnone,2,0\npart,3,1\npart,4,1\n{last_row}"}
        )
    )
    assert f"of {before} were right" in texts(page, "#accuracy")[0]
    assert page.select(f"[name={tick}]")
    ticked = soup(sent_again(client, page, **{tick: "on"}))
    assert f"of {after} were right" in texts(ticked, "#accuracy")[0]
    assert f"of {before} were right" in texts(soup(sent_again(client, ticked)), "#accuracy")[0]


def test_a_category_that_is_named_like_a_statistic_is_data():
    assert len(read("credit,age,paid\ngood,30,1\naverage,41,0\npoor,25,0\naverage,52,1\n").rows) == 4


def test_a_second_table_keeps_its_total_row_with_no_verdict(client):
    second = SimpleUploadedFile("b.csv", "colour,weight\ngreen,8\n小计,8\nred,2\n".encode())
    reply = sent_again(
        client, soup(client.post("/lab/", {"pasted": FRUIT})), classify_table="", second=second
    )
    rows = list(csv.reader(io.StringIO(b"".join(reply.streaming_content).decode("utf-8-sig"))))
    assert [row[::2] for row in rows[1:]] == [["green", "melon"], ["小计", ""], ["red", "apple"]]


def test_a_cell_that_is_no_number_is_named_with_its_line(client):
    page = soup(client.post("/lab/", {"pasted": "Fruit\n\n" + FRUIT.replace("7.5", "heavy")}))
    assert "line 7: “heavy” in the column “weight” is not a number" in texts(page, "[role=alert]")[0]
    assert "weight = 1.5" in working(sent_again(client, page, kind2="categorical"))


@pytest.mark.parametrize(
    "text",
    [
        FRUIT.replace(",", ";").replace(".", ","),
        FRUIT.replace(",", "\t"),
        "A title\n" + FRUIT.replace("\n", "\r\n,,,\r\n"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    table = read(text)
    assert table.names == ["id", "colour", "weight", "kind"]
    assert table.numbers(2) == pytest.approx([1.5, 2.5, np.nan, 7.5, 8.5], nan_ok=True)


def test_a_table_with_no_header_keeps_its_first_row():
    assert len(read(FRUIT.split("\n", 1)[1]).rows) == 5


def test_a_comma_is_read_only_where_its_meaning_is_clear():
    assert read("a;b\n1,234;x\n2,000.5;y\n45%;z").numbers(0) == [1234, 2000.5, 0.45]
    with pytest.raises(InputError, match=r"line 2: “1,234”.*could be two numbers"):
        read("a;b\n1,234;x\n2;y").numbers(0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a\nb\n", "not a table"),
        ("a,b\n" + "1,x\n" * 30_000, "too large"),
        ("a,b\n1,x\n2,y\n3,4,z", "line 4"),
    ],
    ids=["one column", "long", "ragged"],
)
def test_what_is_no_usable_table_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_rows_of_minus_signs_are_rows():
    assert len(read("a,b,ill\n-,-,-\n+,+,+\n-,-,-\n+,-,+").rows) == 4


def test_only_a_plain_number_is_a_number():
    cells = "１２．５", "1 234", "−3", "45 %", "10²", "1 2", "1e999"
    assert list(map(as_number, cells)) == [12.5, 1234, -3, 0.45, None, None, None]


def test_the_user_can_say_whether_the_first_row_is_data(client):
    rows = "sunny,hot,no\nrain,mild,yes\nrain,cool,yes\ncloud,cool,maybe\n"
    assert (
        len(table_rows(soup(client.post("/lab/", {"pasted": rows, "header": "false"})), ".first-rows")) == 4
    )
    assert read("2021,2022,class\n1,2,a\n3,4,b\n5,6,a\n7,8,b").names == ["2021", "2022", "class"]
