"""Web pages, PDFs, Word files, e-mail and subtitles, and the pages of plain text."""

import csv
import gzip
import io
import socket
import sys
import zipfile

import pytest

from synie.data import formats
from synie.data.offsets import record_offsets, spelled
from synie.data.raw_text import with_words
from synie.data.recovery import with_errors_in_place
from synie.errors import DataError

STORY = (
    "The council sold the old library to a baker from Leeds, who had offered more than anyone else for it. "
    "Nobody in the town objected to the sale, since the roof had leaked for years and no money was left. "
    "The baker will open a shop there in the spring, and has promised to keep the reading room as it is."
)
PAGE = f"""<html><head><meta charset="windows-1252"><title>Library sold</title>{{}}
<link rel="stylesheet" href="http://example.invalid/a.css"><script>var menu = 1;</script></head><body>
<nav><a href="/">Home</a> <a href="/sport">Sport</a></nav><article><h1>Library sold</h1>
<p>{STORY}</p>
<p>Zoë <del>hated</del> <b>liked</b>
it.<sup><a href="#n">1</a></sup></p><ul><li>First loaf</li><li>Second loaf</li></ul></article>
<footer>Copyright 2019</footer></body></html>"""
LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"
REPORT = [
    [
        (16, "Harbour works"),
        (10, "The harbour was too shallow for the large ships that came to it in the summer."),
        (10, "After a long debate on the state of the quays and the roads, the committee ap-"),
        (10, "proved the budget for the works, and so in the spring of that year the city"),
        (7, "1 The minutes are lost."),
        (8, "Annual report 1"),
    ],
    [
        (8, "Port of Leeds"),
        (10, "hired a Dutch firm for the work. The dredging took four years in all."),
        (8, "Annual report 2"),
    ],
    *(
        [(8, "Port of Leeds"), (10, f"{name} paid the bill."), (8, f"Annual report {page}")]
        for page, name in ((3, "Ada"), (4, "Ben"))
    ),
]


def pdf(pages, trailer=""):
    """Each page is lines with their sizes, a stream of its own, or None for a picture."""
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 99 0 R>>",
        "<</CreationDate(D:20240229233000-08'00')>>",
    ]
    for lines in pages:
        shown = lines
        if isinstance(lines, list):
            shown = "".join(f"/F {size} Tf 0 -12 Td ({text}) Tj\n" for size, text in lines)
        stream = f"BT 50 700 Td {shown} ET" if lines else "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
        page = "/Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<<{page}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    unmapped = "1 beginbfchar <01> <0000> endbfchar"
    body += f"99 0 obj\n<</Length {len(unmapped)}>>\nstream\n{unmapped}\nendstream\nendobj\n"
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R/Info 4 0 R{trailer}>>\n%%EOF\n".encode()


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    attempts = []
    for owner, name in ((socket.socket, "connect"), (socket, "getaddrinfo")):
        monkeypatch.setattr(owner, name, lambda *arguments, **options: attempts.append(arguments))
    yield
    assert not attempts


@pytest.fixture
def stored(tmp_path):
    def store(name, content):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return store


def sentences(path, format=None):
    found = []
    for record in map(with_words, formats.read(path, format, fallback="prose")):
        spans = [(span.start, span.end) for span in record.sentences or ()] or [(0, len(record.words))]
        found += [spelled(record, record_offsets(record), *span) for span in spans]
    return found


def fields(path):
    [record] = formats.read(path, fallback="prose")
    return {name: value for name, value in record.extra.items() if name != "word_offsets"}


def test_a_web_page_is_its_article_with_its_stated_date(stored):
    dated = PAGE.format('<meta property="article:published_time" content="2021-05-04T09:00:00Z">')
    path = stored("a.HTML", dated.encode("windows-1252"))
    story = STORY.replace(". ", ".|").split("|")
    assert sentences(path) == ["Library sold", *story, "Zoë liked it.", "First loaf", "Second loaf"]
    assert fields(path) == {"date": "2021-05-04"}
    year = '<meta itemprop="copyrightyear" content="2014">'
    assert fields(stored("b.html.gz", gzip.compress(PAGE.format(year).encode("windows-1252")))) == {}


def test_a_short_web_page_keeps_its_paragraphs_apart(stored):
    path = stored("a.html", "<html><body><h1>Notice</h1><p>Ada left</p><p>Ben came.</p></body></html>")
    assert sentences(path) == ["Notice", "Ada left", "Ben came."]
    assert sentences(stored("b.html", "<p>Ada sold the <b>engine</b>.</p>")) == ["Ada sold the engine."]


@pytest.mark.parametrize("name", ["a.pdf", "download"])
def test_a_pdf_reads_on_past_footnotes_heads_and_page_numbers(stored, name):
    path = stored(name, pdf(REPORT))
    assert sentences(path) == [
        "Harbour works",
        "The harbour was too shallow for the large ships that came to it in the summer.",
        "1 The minutes are lost.",
        "After a long debate on the state of the quays and the roads, the committee approved the budget for "
        "the works, and so in the spring of that year the city hired a Dutch firm for the work.",
        "The dredging took four years in all.",
        "Ada paid the bill.",
        "Ben paid the bill.",
    ]
    assert fields(path)["date"] == "2024-02-29"


def test_rows_have_their_page_and_date_among_several_inputs(cli, stored, tmp_path):
    inputs = [
        stored("a.txt", "The mayor left the town."),
        stored("b.pdf", pdf(REPORT)),
        stored("c.csv", "text\nThe choir sang a song.\n"),
    ]
    printed = cli("predict", "en-fast", *inputs, "--table", "frames")
    assert cli("predict", "en-fast", *inputs, "-o", tmp_path / "out.csv").status == 0
    for table in (printed.out, (tmp_path / "out.csv").read_text("utf-8-sig")):
        rows = {row["predicate"]: row for row in csv.DictReader(io.StringIO(table))}
        assert [rows[word]["page"] for word in ("left", "approved", "hired", "paid")] == ["", "1", "2", "4"]
        assert (rows["hired"]["id"], rows["hired"]["date"]) == (str(inputs[1]), "2024-02-29")
        assert rows["sang"]["file"] == str(inputs[2])
    assert "is also the input" in cli("predict", "en-fast", *inputs, "-o", inputs[2]).err
    assert "no such file" in cli("predict", "en-fast", inputs[0], "missing.pdf").err


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", pdf([None]), "scanned"),
        ("a.pdf", pdf(REPORT, LOCK), "encrypted"),
        ("a.pdf", b"%PDF-1.4 cut", "damaged"),
        ("a.docx", b"PK\x03\x04 cut", "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1", "encrypted"),
        ("a.eml", b"Content-Type: application/pkcs7-mime\n\nAAAA", "encrypted"),
        ("a.eml", b"Subject: Hi\n\n-----BEGIN PGP MESSAGE-----\nAAAA", "encrypted"),
        ("a.srt", b"No cue here.", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_document_says_why_and_loses_no_other(stored, tmp_path, caplog, name, content, message):
    for path in (stored(name, content), tmp_path):
        with pytest.raises(DataError, match=f"{name}: .*{message}"):
            sentences(path)
    stored("z.txt", "Ada left.")
    assert sentences(tmp_path) == ["Ada left."] and message in caplog.text
    error, record = with_errors_in_place(formats.read(tmp_path, fallback="prose"))
    assert message in str(error) and record.id == "z.txt"


def test_scanned_pages_a_missing_package_and_an_old_format_are_named(stored, caplog, monkeypatch):
    path = stored("a.pdf", pdf([[(10, "Ada left.")], None]))
    assert sentences(path) == ["Ada left."] and "1 page(s) from page 2 on are scanned" in caplog.text
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(DataError, match="pip install"):
        sentences(path)
    with pytest.raises(DataError, match=r"save it as \.docx"):
        sentences(stored("a.doc", b"\xd0\xcf\x11\xe0"))


def test_a_word_file_has_its_changes_accepted(tmp_path):
    def run(text, tag="t"):
        return f'<w:r><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'

    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    changed = (
        f"{run('Ada ')}<w:del>{run('kept', 'delText')}</w:del><w:ins>{run('sold')}</w:ins>{run(' R&amp;D.')}"
    )
    note = '<w:r><w:footnoteReference w:id="1"/></w:r>'
    cells = "".join(f"<w:tc><w:p>{run(text)}</w:p></w:tc>" for text in ("Who", "What"))
    body = f"<w:p>{run('Minutes')}</w:p><w:p>{changed}{note}</w:p><w:tbl><w:tr>{cells}</w:tr></w:tbl>"
    footnote = f'<w:footnote w:id="1"><w:p>{run("Ben objected.")}</w:p></w:footnote>'
    with zipfile.ZipFile(path := tmp_path / "a.docx", "w") as parts:
        parts.writestr("word/document.xml", f"<w:document {space}><w:body>{body}</w:body></w:document>")
        parts.writestr("word/footnotes.xml", f"<w:footnotes {space}>{footnote}</w:footnotes>")
        parts.writestr("docProps/core.xml", "<dcterms:created>2020-01-02T03:04:00Z</dcterms:created>")
    assert sentences(path) == ["Minutes", "Ada sold R&D.", "Who", "What", "Ben objected."]
    assert fields(path) == {"date": "2020-01-02"}


def test_an_email_is_its_body(fixtures, stored, caplog):
    path = fixtures / "cases/prose/order.eml"
    assert sentences(path) == [
        "On Friday afternoon, after a long call with the depot, the supplier cancelled the order.",
        "We didn’t pay the deposit.",
    ]
    assert fields(path) == {"date": "2025-03-03", "author": "Ada Byrne <ada@example.org>", "title": "Pumps"}
    for line_end in (b"\r", b"\r\n", b" \n"):
        head, body = path.read_bytes().split(b"\n\n")
        assert sentences(stored("b.eml", head + b"\n\n" + body.replace(b"\n", line_end))) == sentences(path)
    parts = [
        "Date: soon\nContent-Type: multipart/mixed; boundary=B\n",
        "Content-Type: text/html\n\n<style>p {}</style><p>Hi Zoë</p><div>Ada\nleft.</div>",
        'Content-Type: text/plain\nContent-Disposition: attachment; filename="a.txt"\n\nNo.',
    ]
    path = stored("a.eml", "\n--B\n".join(parts) + "\n--B--\n")
    assert (sentences(path), fields(path)) == (["Hi Zoë", "Ada left."], {}) and "attachments" in caplog.text


@pytest.mark.parametrize("format", [None, "document"])
def test_subtitles_run_on_from_cue_to_cue(fixtures, stored, format):
    expected = ["Last winter the council sold the old library.", "A baker bought it."]
    assert sentences(fixtures / "cases/prose/talk.srt", format) == expected
    cues = [
        "WEBVTT",
        "intro\n00:01.000 --> 00:02.000 align:start\n<v Ada>Last winter the <i>council</i>",
        "NOTE checked\nby Ben",
        "second\n00:02.000 --> 00:03.000\nsold the<00:02.500> old library.\n- A baker bought it.\n",
    ]
    assert sentences(stored("a.vtt", "\n\n".join(cues)), format) == expected


@pytest.mark.parametrize("format", [None, "document"])
def test_text_from_a_pdf_is_mended(fixtures, format):
    assert sentences(fixtures / "cases/prose/line_end_hyphen.txt", format) == [
        "After a long debate on the state of the roads, the committee approved the budget.",
        "Two days later the police in the north arrested a clerk who had worked for the council since the "
        "spring.",
    ]
    assert sentences(fixtures / "cases/prose/page_break.txt", format) == [
        "The harbour was too shallow for large ships, and so in the spring the city hired a Dutch firm for "
        "the work.",
        "The dredging took four years.",
    ]


@pytest.mark.parametrize("format", [None, "document"])
@pytest.mark.parametrize("frame", ["*  {:<52}*", "| {:<52} |", "# {}", "> > {}", "  // {}", "%% {}", " * {}"])
def test_text_in_a_box_or_a_comment_is_read_across_its_lines(stored, frame, format):
    lines = [
        "The board that met in Leeds on Monday did not",
        "approve the merger of the two firms with",
        "Acme.",
    ]
    text = "\n".join(map(frame.format, [*lines, "", "Ada left."]))
    path = stored("a.txt", f"/*\n{text}\n */" if frame == " * {}" else text)
    assert sentences(path, format) == [" ".join(lines), "Ada left."]


def test_only_the_margin_that_counts_the_pages_loses_its_line(stored):
    pages = [
        f"{page} ships came\nto the port and sank.\nReport {page}\n"
        if page == 2
        else f"Day {'abcd'[page - 1]}\nIt rained on day {page}.\nReport {page}\n"
        for page in range(1, 5)
    ]
    found = sentences(stored("a.txt", "\f".join(pages)), "document")
    assert "2 ships came" in " ".join(found) and "Report" not in " ".join(found)


def test_an_endless_line_is_refused_before_it_is_split(stored):
    with pytest.raises(DataError, match="no stops has over 5,000 words"):
        sentences(stored("a.txt", "she sold the engine " * 480_000), "document")


def test_markdown_has_the_date_of_its_front_matter(stored):
    assert fields(stored("a.md", "---\ndate: 2022-03-04\n---\nAda left.")) == {"date": "2022-03-04"}


def test_a_job_replaces_its_own_table_in_the_folder_and_counts_what_gave_no_rows(cli, stored, tmp_path):
    stored("a.txt", "Ada sold the engine.")
    stored("b.txt", "Apples")
    for name in ("events.csv", "events.csv", "events.jsonl", "events.jsonl"):
        outcome = cli("predict", "en-fast", tmp_path, "-o", tmp_path / name)
        assert outcome.status == 0 and ("1 of 2 record(s) gave no rows" in outcome.err) == ("csv" in name)
    gold = '{"words": ["Ada", "sold", "the", "engine", "."], "entities": []}'
    for path in (stored("list.csv", "text\nHi\n"), stored("gold.jsonl", gold)):
        assert "is a file of the input" in cli("predict", "en-fast", tmp_path, "-o", path).err


def test_a_pdf_is_what_its_page_shows(stored):
    page = (
        "/F 10 Tf (The clerk who came from Leeds counted all the ships in the port and found 10) Tj "
        "/F 7 Tf 4 Ts (6) Tj /F 10 Tf 0 Ts ( rats,) Tj 700 0 Td (Ben lied.) Tj -1400 -12 Td (Cy hid.) Tj "
        "700 0 Td (which gave the mayor and the whole council of the town great di\\001culty in practice) Tj "
        "/F 7 Tf 4 Ts (2) Tj /F 10 Tf 0 Ts (, so the) Tj 0 1 -1 0 20 300 Tm (Draft copy) Tj "
        "1 0 0 1 50 676 Tm (port closed.) Tj"
    )
    assert sentences(stored("a.pdf", pdf([page]))) == [
        "The clerk who came from Leeds counted all the ships in the port and found 10⁶ rats, which gave the "
        "mayor and the whole council of the town great difficulty in practice, so the port closed."
    ]


@pytest.mark.parametrize("name", ["a.html", "a.eml", "a.md", "a.txt"])
def test_a_superscript_changes_no_number(stored, name):
    text = "<p>On the 4{th} Moreno{3} paid $40{2} for 10{6} or 2{n}.</p>"
    text = text.replace("{", "<sup>").replace("}", "</sup>")
    text = {"a.eml": f"Content-Type: text/html\n\n{text}", "a.md": text[3:-4]}.get(name, text)
    assert sentences(stored(name, text)) == ["On the 4th Moreno paid $40² for 10⁶ or 2^n."]


def test_a_gallery_and_teasers_are_no_part_of_the_article(stored):
    item = (
        '<li><img src="a.jpg"><h3><a href="/b">Other</a></h3><p>A dog bit a man in York on Sunday.</p></li>'
    )
    gallery = f'<div class="full-gallery"><ul>{item * 9}</ul></div>'
    loose = "<p><div><img></div>The mayor, who had <a href='/c'>opposed</a> the sale, left.</p>"
    story = f"<p>{STORY}</p>{gallery}{loose}<ul><li>First loaf</li></ul><ul>{item * 9}</ul>"
    page = f'<html><body><div class="post-content">{story}</div></body></html>'
    kept = [*STORY.replace(". ", ".|").split("|"), "The mayor, who had opposed the sale, left.", "First loaf"]
    assert sentences(stored("a.html", page)) == kept


@pytest.mark.parametrize(
    ("tag", "day"),
    [
        ('<time itemprop="datePublished" content="2017-01-18T23:00:00-0800"></time>', "2017-01-18"),
        ('<meta name="article:publicationdate" content="Fri Mar 13 21:30:09 EST 2015">', "2015-03-13"),
        ('<meta name="citation_publication_date" content="2015/03/13">', "2015-03-13"),
        ('<meta name="pubdate" content="March 13, 2015">', "2015-03-13"),
        ('<meta name="pubdate" content="March 2015">', None),
        ('<meta name="pubdate" content="1501011234">', None),
        ('<meta name="description" content="2015-03-13: results published">', None),
    ],
)
def test_a_page_has_only_the_day_that_it_states(stored, tag, day):
    assert fields(stored("a.html", PAGE.format(tag).encode("windows-1252"))).get("date") == day


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("plain", "Zoë kept it.\n\nOn Tue, 7 Jan 2020, Ada <a@example.org> wrote:\n> I sold\n> it.\n"),
        ("plain", "On 7 Jan 2020 at 9:00, Ada\n<a@example.org> wrote:\n\n> I sold it.\n\nZoë kept it.\n"),
        ("plain", "Zoë kept it.\n\n-----Original Message-----\nI sold it.\n"),
        ("plain", "Zoë kept it.\n\nFrom: Ada\nSent: Tuesday\n\nI sold it.\n"),
        (
            "html",
            '<p>Am 7.1.2020 schrieb Ada:</p><blockquote type="cite">I sold it.</blockquote>Zoë kept it.',
        ),
        ("html", 'Zoë kept it.<div class="gmail_quote"><div>Ada wrote:</div>I sold it.</div>'),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_quoted_mail_is_not_credited_to_the_sender(stored, caplog, kind, body, encoding):
    path = stored(
        "a.eml", f"Date: 2025-07-29T12:42:06Z\nContent-Type: text/{kind}\n\n{body}".encode(encoding)
    )
    assert (sentences(path), fields(path)) == (["Zoë kept it."], {"date": "2025-07-29"})
    assert "quoted and forwarded mail" in caplog.text


def test_a_journey_is_no_quoted_mail(stored):
    path = stored("a.eml", "Subject: Ticket\n\nFrom: Leeds\nDate: Monday\n\nAda paid.")
    assert sentences(path)[-1] == "Ada paid."


def test_subtitles_lose_their_speakers_and_sounds(stored):
    cue = "- DR. LEE: Who sold it\n- [door\nslams] Ada did [coughs] not. (sighs)\n"
    cue += "MAN 2: I (the clerk) left at 9:30."
    path = stored("a.srt", f"1\n00:00:01,000 --> 00:00:02,000\n{cue}\n")
    assert sentences(path) == ["Who sold it", "Ada did not.", "I (the clerk) left at 9:30."]


def test_every_document_that_is_left_out_is_named(cli, stored, tmp_path):
    unread = [stored("a.pdf", pdf([None])), stored("b.pdf", pdf(REPORT, LOCK))]
    printed = cli("predict", "en-fast", *unread).err
    assert all(path.name in printed for path in unread)
    unread += [stored(f"{number}.eml", "Subject: Hi\n\n") for number in range(40)]
    printed = cli("data", "convert", tmp_path).err
    assert all(f"{path}: " in printed for path in unread)


def test_convert_reads_a_folders_documents_and_not_their_table(cli, stored, tmp_path):
    stored("a.html", "<p>Ada left.</p>")
    alone = cli("data", "convert", tmp_path).out
    stored("events.csv", "id,sentence,start_char,end_char\na.html,Ada left.,0,9\n")
    assert '"a.html"' in alone and cli("data", "convert", tmp_path).out == alone
