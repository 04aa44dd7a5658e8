"""The page of `synie serve`, in a real browser."""

import csv
import json
import shlex
from contextlib import contextmanager

import httpx
import pytest

import synie
from synie.data.corpora.rolesets import prepare_rolesets
from synie.data.records import from_record
from synie.serving.plain_frames import read_frames
from tests.browser import MARKUP, check_it_fits, opened
from tests.serving.server import served


@contextmanager
def demo(predictor):
    with served(predictor) as url, opened(url) as page:
        yield page


def ask(page, text=None):
    if text is not None:
        page.fill("#input", text)
    page.press("#input", "Enter")
    page.wait_for_selector("#predict:enabled")


def lines(card):
    return list(zip(*(card.locator(tag).all_text_contents() for tag in ("dt", "dd")), strict=True))


def test_a_paragraph_is_read_out_sentence_by_sentence(en, tmp_path):
    (tmp_path / "sell.xml").write_text(
        '<frameset><roleset id="sell.01" name="trade"><role n="0" descr="Vendor"/></roleset></frameset>'
    )
    prepare_rolesets(tmp_path)
    text = (
        "Ada sold the engine in Leeds. Oh. " + "The court will not hear the witness, and " * 6 + "it rained."
    )
    with demo(en) as page:
        assert "my_model" in page.inner_text("#model") and "semantic role labelling" in page.inner_text(
            "#model"
        )
        ask(page, text)
        first, second, _ = page.locator("section").all()
        assert lines(first.locator("dl")) == [
            ("who", "Ada vendor (ARG0)"),
            ("did what", "sold trade (sell.01)"),
            ("whom or what", "the engine ARG1"),
            ("where", "in Leeds ARGM-LOC"),
        ]
        assert "Frames: none found." in second.inner_text() and page.locator(".arc").count() == 0
        page.check("#tree")
        assert page.locator(".arc").count() == page.locator(".word").count()
        check_it_fits(page)
        assert ("ARGM-TMP", "time") in lines(page.locator("#roles"))

        page.click("#json summary")
        for kind in ("json", "table"):
            page.click(f"#copy-{kind}")
            page.wait_for_selector(f"#{kind} :text('Copied.')")
            with page.expect_download() as download:
                page.click(f"#save-{kind}")
            copied = page.evaluate("navigator.clipboard.readText()")
            saved = download.value.path().read_text("utf-8-sig")
            if kind == "json":
                assert json.loads(copied) == json.loads(saved) and json.loads(saved)["text"] == text
            else:
                rows = list(csv.DictReader(saved.splitlines()))
                assert rows == list(csv.DictReader(copied.splitlines(), delimiter="\t"))
                assert (rows[0]["ARG0"], len(rows)) == ("Ada", page.locator("#table tr").count() - 1)


@pytest.mark.parametrize(
    ("words", "roles", "said"),
    [
        ("Nobody has ever signed", {"ARG0": 0}, ["Nobody", "negated", "signed"]),
        ("Ada wo n't sign", {"ARG0": 0, "ARGM-MOD": 1, "ARGM-NEG": 2}, ["Ada", "will", "negated", "sign"]),
        ("Ada not only signed", {"ARG0": 0, "ARGM-NEG": 1}, ["Ada", "signed"]),
    ],
)
def test_the_reading_says_what_is_negated(words, roles, said):
    arguments = [{"role": role, "start": start, "end": start + 1} for role, start in roles.items()]
    record = from_record({"words": words.split(), "frames": [{"predicate": 3, "arguments": arguments}]})
    assert [line["text"] for line in read_frames(record)[0]["lines"]] == said


def test_it_says_what_is_happening(trained):
    with demo(synie.load(trained("srl_baseline"))) as page:
        ask(page, "{name} didn't go.")
        assert page.locator(".word").all_text_contents() == ["{", "name", "}", "did", "n't", "go", "."]
        ask(page, "Results\nSales rose in all of the shops.\n- Ada hired Ben")
        assert page.locator(".sentence").count() == 3
        ask(page, json.dumps({"words": [MARKUP, "ran"], "frames": [{"predicate": 1}]}))
        assert page.locator(".word").first.text_content() == MARKUP and page.locator("img").count() == 0
        for typed, cause in (
            ('{"words": 3}', "expected a list"),
            ('{"text": ', "not valid JSON"),
            (" ", "is empty"),
        ):
            ask(page, "Ada left.")
            ask(page, typed)
            assert cause in page.inner_text("#problem") and page.locator(".word").count() == 0

        ask(page, "Ada left.")
        held = []
        page.route("**/draw*", lambda route: held.append(route))
        with page.expect_request("**/draw*"):
            page.click("#predict")
        page.wait_for_selector("#status:text('Working')")
        held[0].abort()
        page.wait_for_selector("#problem:has-text('did not answer')")
        assert page.locator("#answer").is_hidden() and page.inner_text("#status") == ""

        page.goto(f"{page.url}docs")
        assert page.locator("#curl").is_visible()


@pytest.mark.parametrize(
    ("config", "warning", "shown"),
    [
        ("ner_baseline", None, "Leeds"),
        ("parser_biaffine", None, "root"),
        ("glue_baseline", None, "Label: "),
        ("re_baseline", None, "Ada → the old engine: "),
        ("srl_late_gold", "--parser en", "Leeds"),
        ("re_late", "--parser en", "Ada → Leeds: "),
        ("glue_semantic", '"graph"', "Label: "),
    ],
)
def test_every_kind_of_model_has_an_example_that_works(trained, caplog, config, warning, shown):
    predictor = synie.load(trained(config))
    with demo(predictor) as page:
        ask(page)
        assert page.locator("#problem").is_hidden() and shown in page.text_content("#answer")
        *_, body, url = shlex.split(page.text_content("#curl"))
        assert httpx.post(url, content=body, trust_env=False).status_code == 200
        assert page.locator("#warning").is_visible() == bool(warning)
        assert not warning or (warning in page.inner_text("#warning") and warning in caplog.text)


def test_the_user_selects_a_relations_two_spans(trained):
    with demo(synie.load(trained("re_baseline"))) as page:
        ask(page, "🙂 Ben Ray met Ben in York.")
        assert "Select the subject's words" in page.inner_text("#problem")
        for end, start, stop in (("subject", 15, 18), ("object", 4, 9)):
            page.evaluate(f"document.getElementById('input').setSelectionRange({start}, {stop})")
            page.click(f"#mark-{end}")
        ask(page)
        [relation] = json.loads(page.text_content("#json pre"))["relations"]
        assert (relation["subject"]["start"], relation["object"]["text"]) == (4, "Ben Ray")
