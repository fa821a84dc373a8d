"""CBETA's editions, as TEI and as text."""

from tests.formats.helpers import counts, outlined, read_file


def test_a_rare_character_becomes_its_mapping_or_a_box():
    reading = read_file(
        "a.xml",
        """<TEI><teiHeader><charDecl>
        <char xml:id="A"><charProp><value>峰</value></charProp>
        <mapping type="unicode">U+5CEF</mapping></char>
        <char xml:id="B"><charProp><value>水</value></charProp><mapping type="PUA">U+F0001</mapping></char>
        </charDecl></teiHeader><text><body>
        <p><g ref="#A"/>高<g ref="#B">\U000f0001</g>长<g ref="#C"/>，
        <unclear/><unclear>远</unclear><gap/>。</p>
        </body><back><div type="apparatus"><head>校注</head><p><app from="#a"><lem>高</lem></app></p></div>
        <div type="taisho-notes"><head>大正校注</head><p><note>高＝髙</note></p></div></back></text></TEI>""",
    )
    assert reading.rows == [("", "峯高水长□，□远□。")]
    assert counts(reading) == {"Characters": 3, "Variant": 1, "Footnotes": 1}


def test_a_divisions_head_is_a_heading_and_a_lists_is_not():
    things = "<list><head>行李</head><item>杖</item></list>"
    body = f"<div><head>上编</head><div><head>入山</head>{things}</div></div>"
    assert outlined("a.xml", f"<TEI><text>{body}</text></TEI>") == ["#上编", "##入山", "行李", "杖"]


def test_printed_lines_join_without_their_numbers_and_marks():
    printed = [
        "山居經",
        "一時客在[01]山中，與[口*爾]眾俱，日",
        "暮而[大>太]息，乃問於主人曰：可以",
        "歸乎？",
        "主人笑而不答。",
    ]
    text = "".join(f"T99n9002_p0001a{n:02}║{line}\r\n" for n, line in enumerate(printed, 1))
    reading = read_file("a.txt", text)
    assert [text for _, text in reading.rows] == [
        "山居經",
        "一時客在山中，與□眾俱，日暮而太息，乃問於主人曰：可以歸乎？",
        "主人笑而不答。",
    ]
    assert counts(reading) == {"Line": 5, "Variant": 2, "Characters": 1}


def test_paragraphs_lose_their_numbers_and_the_apparatus():
    text = "#----\n#【經文資訊】CBETA 山居經\n#----\n[0001a02] 客在[1]山中。\n\n    [1] 山【大】，林【宋】\n"
    reading = read_file("a.txt", text)
    assert reading.rows == [("", "客在山中。")]
    assert counts(reading) == {"Line": 1, "Variant": 1, "Footnotes": 1}
