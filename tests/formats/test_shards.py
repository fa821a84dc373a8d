"""Shards as other programs write them, through the command and through the general reader."""

import io
import json
from decimal import Decimal
from multiprocessing.reduction import ForkingPickler

import pyarrow as pa
import pytest
from django.core.management import call_command
from pyarrow import parquet

from classifier.common.errors import InputError
from classifier.formats import path_sources
from classifier.formats.files.compression import zstd
from classifier.formats.shards import json_lines
from classifier.formats.shards.json_lines import LineBlock
from classifier.formats.shards.parquet import batch_blocks
from classifier.formats.shards.parquet_writer import parquet_writer
from classifier.formats.shards.reading import ShardReader
from classifier.formats.shards.writing import rows_writer
from classifier.formats.types.objects.paths import cut_paragraphs
from tests.formats.helpers import Reading, read_file
from tests.samples import CLASSICAL, VERNACULAR

KEEP = "--keep", "文言", "--bare"
TEXTS = [VERNACULAR, CLASSICAL]
NAMES = ["secret", "shown"]
CATEGORY = pa.dictionary(pa.int8(), pa.string())
ORDERED = pa.dictionary(pa.int8(), pa.string(), ordered=True)
# Each column has a value for a rejected row and for a kept one, and the kept one as JSON.
COLUMNS = {
    "string_view": (NAMES, pa.string_view(), "shown"),
    "binary_view": (NAMES, pa.binary_view(), "shown"),
    "binary": (NAMES, pa.binary(), "shown"),
    "fixed_binary": ([b"secret", b"public"], pa.binary(6), "public"),
    "list_view": ([["secret"], ["shown"]], pa.list_view(pa.string()), ["shown"]),
    "views_in_a_list": ([["secret"], ["shown"]], pa.large_list(pa.string_view()), ["shown"]),
    "views_in_a_struct": (
        [{"a": name} for name in NAMES],
        pa.struct({"a": pa.string_view()}),
        {"a": "shown"},
    ),
    "deep_views": (
        [[{"a": name}] for name in NAMES],
        pa.list_(pa.struct({"a": pa.string_view()})),
        [{"a": "shown"}],
    ),
    "category": (NAMES, CATEGORY, "shown"),
    "ordered": (NAMES, ORDERED, "shown"),
    "no_category": (["secret", None], CATEGORY, None),
    "deep": ([[{"a": name}] for name in NAMES], pa.list_(pa.struct({"a": CATEGORY})), [{"a": "shown"}]),
    "mapped": ([[("k", name)] for name in NAMES], pa.map_(pa.string(), CATEGORY), [["k", "shown"]]),
    "fixed_list": ([["secret"], ["shown"]], pa.list_(CATEGORY, 1), ["shown"]),
    "nanoseconds": ([0, 1], pa.timestamp("ns", "UTC"), "1970-01-01T00:00:00.000000001Z"),
    "far_off": ([0, 253402300800000], pa.timestamp("ms"), "10000-01-01T00:00:00.000"),
    "far_date": ([0, 2932897], pa.date32(), "10000-01-01"),
    "duration": ([0, -1], pa.duration("ns"), "-PT0.000000001S"),
    "clock": ([0, 1], pa.time64("ns"), "00:00:00.000000001"),
    "deep_duration": (
        [None, [{"a": 1}, None]],
        pa.list_(pa.struct({"a": pa.duration("ns")})),
        [{"a": "PT0.000000001S"}, None],
    ),
    "mapped_clock": (
        [None, [("k", 1)]],
        pa.map_(pa.string(), pa.time64("ns")),
        [["k", "00:00:00.000000001"]],
    ),
    "unsigned": ([0, 2**64 - 1], pa.uint64(), 2**64 - 1),
    "half": ([0.0, 1.5], pa.float16(), 1.5),
    "decimal": ([None, Decimal("1.10")], pa.decimal256(40, 2), "1.10"),
    "uuid": ([None, bytes(16)], pa.uuid(), "00000000-0000-0000-0000-000000000000"),
    "json": (['"secret"', "{}"], pa.json_(), "{}"),
    "nothing": ([None, None], pa.null(), None),
}
if int(pa.__version__.partition(".")[0]) < 27:
    del COLUMNS["list_view"]  # The oldest supported pyarrow cannot write one.


@pytest.fixture
def classify(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        call_command("classify", *arguments, stderr=(said := io.StringIO()))
        return said.getvalue()

    return run


def as_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def rows_in(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def unpacked(path):
    """Return a Parquet file's bytes, followed by those of each zstd page in it."""
    data = path.read_bytes()
    magic = b"\x28\xb5\x2f\xfd"
    return data + b"".join(zstd.ZstdDecompressor().decompress(magic + page) for page in data.split(magic)[1:])


@pytest.mark.parametrize("repeats", [1, 1_100])  # Arrow writes 1,024 values at a time.
def test_every_arrow_type_is_kept_with_no_trace_of_rejected_rows(classify, tmp_path, repeats):
    columns = {name: pa.array(values * repeats, kind) for name, (values, kind, _) in COLUMNS.items()}
    given = pa.table({"text": pa.array(TEXTS * repeats, pa.string_view())} | columns)
    with parquet_writer("a.parquet", given.schema) as writer:  # Arrow's own cannot write all these views.
        writer.write_table(given.cast(writer.schema))
    classify("a.parquet", *KEEP, "--out", "b.parquet")
    assert b"shown" in unpacked(tmp_path / "b.parquet")
    assert b"secret" not in unpacked(tmp_path / "b.parquet")
    kept = parquet.read_table("b.parquet")
    assert kept["deep_views"].type == given["deep_views"].type
    assert kept.schema == parquet.read_schema("a.parquet")
    expected = [{"text": CLASSICAL} | {name: value for name, (_, _, value) in COLUMNS.items()}] * repeats
    for name in ("a.parquet", "b.parquet"):
        classify(name, *KEEP, "--out", "c.jsonl")
        assert rows_in(tmp_path / "c.jsonl") == expected
    reading = read_file("a.parquet", (tmp_path / "a.parquet").read_bytes(), label_column="-")
    assert [text for _, text in reading.rows] == TEXTS * repeats


def test_ordered_categories_keep_their_order_and_an_enum_loses_its_list(classify, tmp_path):
    grades = pa.DictionaryArray.from_arrays(
        pa.array([2, 1, 0], pa.int8()), ["low", "secret", "high"], ordered=True
    )
    enum = pa.field("grade", ORDERED, metadata={"_PL_ENUM_VALUES2": "3;low6;secret4;high"})
    table = pa.table([[CLASSICAL, VERNACULAR, CLASSICAL], grades], pa.schema([("text", pa.string()), enum]))
    parquet.write_table(table, "a.parquet", row_group_size=1)
    assert "“grade” is a plain category" in classify("a.parquet", *KEEP, "--out", "b.parquet")
    kept = parquet.read_table("b.parquet")["grade"].combine_chunks()
    assert (kept.to_pylist(), kept.dictionary.to_pylist()) == (["high", "low"], ["low", "high"])
    assert not parquet.read_schema("b.parquet").field("grade").metadata
    assert b"secret" not in unpacked(tmp_path / "b.parquet")


@pytest.mark.parametrize(
    "options", [{}, {"use_dictionary": False, "column_encoding": {"text": "DELTA_BYTE_ARRAY"}}]
)
def test_a_repeated_long_value_comes_in_small_batches(options):
    file = io.BytesIO()
    parquet.write_table(
        pa.table({"text": [None] * 100 + ["a"] * 100 + ["b" * 50_000] * 1_500}), file, **options
    )
    sizes = [(len(block.batch), block.batch.nbytes) for block in batch_blocks(file, "a.parquet")]
    assert sum(rows for rows, _ in sizes) == 1_700
    assert max(size for _, size in sizes) < 20e6


def test_what_json_cannot_hold_is_told(classify, tmp_path):
    columns = {"text": [text.encode() for text in TEXTS], "x": [[0.0], [float("nan")]], "raw": [b"", b"\xff"]}
    parquet.write_table(pa.table(columns), "a.parquet")
    said = classify("a.parquet", *KEEP, "--out", "b.jsonl")
    assert rows_in(tmp_path / "b.jsonl") == [{"text": CLASSICAL, "x": [None], "raw": "/w=="}]
    assert "those in “x” are null" in said
    assert "“raw” that are not UTF-8 text are in base64" in said


@pytest.mark.parametrize(
    ("values", "stored"),
    [
        ([1, 2**64 - 1], None),
        ([1, 0.5], None),
        ([[], [{"a": 2**63}]], None),
        ([{}, {}], ["{}", "{}"]),
        ([{"a": {}, "b": 1}, None], [{"a": "{}", "b": 1}, None]),
        ([-1, 2**63], ["-1", str(2**63)]),
        ([0.5, 2**53 + 1], ["0.5", str(2**53 + 1)]),
        ([1, "x"], ["1", "x"]),
        ([True, 1], ["true", "1"]),
        (["\ud800", "x"], ["\\ud800", "x"]),
    ],
)
def test_json_goes_to_parquet_exactly_or_with_a_notice(values, stored):
    out = io.BytesIO()
    notices = []
    with rows_writer(out, "a.parquet", from_parquet=False, on_notice=notices.append) as write:
        write("".join(json.dumps({"x": value}) + "\n" for value in values).encode())
    assert parquet.read_table(out)["x"].to_pylist() == (stored or values)
    assert [notice.values["column"] for notice in notices] == (["x"] if stored else [])


@pytest.mark.parametrize(
    "field", [b'"url": "\xff"', b'"new": ["\xe4\xb8"]', b'"\xff": 1', b'"meta": {"\xff": 1}']
)
def test_bad_bytes_in_a_field_that_is_not_read_make_a_bad_line(field):
    rows = LineBlock(b'{"text": "a", "url": "", "meta": {}}\n{"text": "b", %b}\n' % field, 1).parsed(
        [("text",)]
    )
    assert rows.values(("text",)) == ["a"]
    assert [line.number for line in rows.bad_lines] == [2]


def test_a_parquet_string_that_is_not_utf8_is_refused_by_its_column():
    file = io.BytesIO()
    parquet.write_table(pa.table({"text": ["a"], "url": pa.array([b"\xff"]).view(pa.string())}), file)
    with pytest.raises(InputError, match="“url” that are not UTF-8"):
        list(batch_blocks(file, "a.parquet"))


def test_a_long_zstd_window_is_read_from_disk_and_named_in_an_upload(classify, tmp_path):
    with zstd.open(file := io.BytesIO(), "wb") as stream:
        stream.write(as_lines({"text": text} for text in TEXTS))
    packed = bytearray(file.getvalue())
    packed[5] = (31 - 10) << 3  # the frame's window, as --long=31 writes it
    (tmp_path / "a.jsonl.zst").write_bytes(packed)
    classify("a.jsonl.zst", *KEEP, "--out", "b.jsonl")
    assert rows_in(tmp_path / "b.jsonl") == [{"text": CLASSICAL}]
    assert len(Reading(path_sources([tmp_path / "a.jsonl.zst"])).rows) == 2
    with pytest.raises(InputError, match="without --long"):
        read_file("a.jsonl.zst", bytes(packed))


def document(*paragraphs):
    return {
        "文件名": "a.txt",
        "段落": [{"行号": len(text), "内容": text} for text in paragraphs],
        "时间": "2024",
    }


@pytest.mark.parametrize("column", [None, "段落.内容", "段落[].内容"])
def test_paragraphs_in_a_list_are_imported_as_one_text(column):
    content = as_lines([document(*TEXTS), document(), document(CLASSICAL)])
    reading = read_file("a.jsonl", content, text_column=column)
    assert reading.rows == [("", "\n".join(TEXTS)), ("", CLASSICAL)]
    assert [line for line, _ in reading.skipped] == [2]


def test_a_list_of_marked_names_is_not_taken_for_the_text():
    rows = [{"诗": text, "entities": [{"text": text[:2], "kind": "人名"}]} for text in TEXTS]
    assert [text for _, text in read_file("a.jsonl", as_lines(rows)).rows] == TEXTS
    assert read_file("a.jsonl", as_lines(rows), label_column="entities.kind").rows[0] == ("人名", VERNACULAR)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.parquet", "one.jsonl"])
def test_paragraphs_keep_their_shape_when_cut_to_passages(classify, tmp_path, name):
    rows = [document(VERNACULAR, CLASSICAL, VERNACULAR), document(VERNACULAR)]
    if name == "a.parquet":
        parquet.write_table(pa.Table.from_pylist(rows), name)
    else:
        contents = {"a.jsonl": as_lines(rows), "a.json": as_lines([rows]), "one.jsonl": as_lines(rows[:1])}
        (tmp_path / name).write_bytes(contents[name])
    classify(name, *KEEP, "--passages", "--out", "b.jsonl")
    assert rows_in(tmp_path / "b.jsonl") == [document(CLASSICAL)]


def test_a_passage_may_cross_paragraphs_and_lists():
    chapters = [{"p": ["甲乙", None, "丙丁"]}, {"p": ["戊"]}, {}, {"p": ["己庚辛"]}]
    cut = cut_paragraphs(chapters, ("p",), [(1, 4), (8, 9), (10, 11)])
    assert cut == [{"p": ["乙", "丙"]}, {"p": ["己\n辛"]}]


def test_blocks_reach_another_process_by_their_place_in_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(json_lines, "BLOCK_BYTES", 4_000)
    monkeypatch.setattr(json_lines, "MAX_LINE_BYTES", 9_000)
    texts = [f"{CLASSICAL}{number}" for number in range(900)]
    lines = [json.dumps({"text": text}, ensure_ascii=False) for text in texts]
    lines.insert(700, json.dumps({"text": "too long" * 3_000}))
    path = tmp_path / "rows.jsonl"
    path.write_text("\r\n".join(lines), "utf-8-sig", newline="")
    with path.open("rb") as stream:
        sent = [ForkingPickler.dumps(block) for block in ShardReader(path.name, stream, path).blocks()]
    assert len(sent[1]) < 1_000
    parsed = [ForkingPickler.loads(block).parsed([("text",)]) for block in sent]
    assert [text for rows in parsed for text in rows.values(("text",))] == texts
    assert [line.number for rows in parsed for line in rows.bad_lines] == [701]

    path.write_bytes(b"")
    with pytest.raises(InputError, match="damaged or incomplete"):
        ForkingPickler.loads(sent[1]).parsed([("text",)])
