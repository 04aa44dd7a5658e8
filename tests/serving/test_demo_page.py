"""The page of `synie serve` for models that give no events, in a real browser."""

import csv
import json
import shlex
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect

import synie
from tests.browser import MARKUP, check_it_fits, one_browser, opened  # noqa: F401
from tests.serving.server import served


@contextmanager
def demo(predictor):
    with served(predictor) as url, opened(url) as page:
        yield page


def ask(page, text=None):
    if text is not None:
        page.fill("#input", text)
    page.press("#input", "Enter")
    page.wait_for_selector("#cancel", state="hidden")


def test_a_graph_has_a_key_and_a_table_and_a_long_id_stays_whole(trained):
    record = {"id": 1234567890123456789, "text": "The old engine ran in the mill."}
    with demo(synie.load(trained("parser_semantic"))) as page:
        assert "my_model, which does semantic parsing" in page.inner_text("body")
        ask(page, json.dumps(record))
        assert "its ARG1 is not the ARG1 of the model en" in page.inner_text("#key")
        check_it_fits(page)
        page.click("#json summary")
        for kind in ("json", "table"):
            page.click(f"#copy-{kind}")
            page.wait_for_selector(f"#{kind} :text('Copied.')")
            with page.expect_download() as download:
                page.click(f"#save-{kind}")
            copied = page.evaluate("navigator.clipboard.readText()")
            saved = download.value.path().read_text("utf-8-sig")
            assert str(record["id"]) in page.inner_text(f"#{kind}")
            if kind == "json":
                labelled = json.loads(copied)
                assert labelled == json.loads(saved) == labelled | record
        rows = list(csv.DictReader(saved.splitlines()))
        assert rows == list(csv.DictReader(copied.splitlines(), delimiter="\t"))
        nodes, edges = labelled["graph"]["nodes"], labelled["graph"]["edges"]
        words = [record["text"][node["start_char"] : node["end_char"]] for node in nodes]
        assert [(row["id"], row["source"], row["label"], row["target"]) for row in rows] == [
            (str(record["id"]), words[edge["source"]], edge["label"], words[edge["target"]]) for edge in edges
        ]


def test_it_says_what_is_happening(trained):
    with demo(synie.load(trained("ner_baseline"))) as page:
        refusal = httpx.post(f"{page.url}events", json={"text": "Go."}, trust_env=False)
        assert refusal.status_code == 422 and "events need frames" in refusal.text
        ask(page, "{name} didn't go.")
        assert page.locator(".word").all_text_contents() == ["{", "name", "}", "did", "n't", "go", "."]
        ask(page, "Results\nSales rose in all of the shops.\n- Ada hired Ben")
        assert page.locator(".sentence").count() == 3
        ask(page, json.dumps({"words": [MARKUP, "ran"]}))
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
        page.locator("#input").press_sequentially("!")
        assert page.locator("#stale").is_visible() and page.locator("#answer.stale").count() == 1
        page.press("#input", "Backspace")
        assert page.locator("#stale").is_hidden()

        held = []
        page.route("**/draw*", lambda route: held.append(route))
        with page.expect_request("**/draw*"):
            page.click("#predict")
        with page.expect_event("requestfailed"):
            page.click("#cancel")
        expect(page.locator("#status")).to_have_text("Cancelled.")
        assert page.locator("#problem").is_hidden() and page.locator(".word").count() == 3
        with page.expect_request("**/draw*"):
            page.click("#predict")
        page.wait_for_selector("#status:text('Working')")
        held[-1].abort()
        page.wait_for_selector("#problem:has-text('did not answer')")
        assert page.locator("#answer").is_hidden() and page.inner_text("#status") == ""

        page.goto(f"{page.url}docs")
        assert page.locator("#curl").is_visible() and page.input_value("#input") == "Ada left."


@pytest.mark.parametrize(
    ("config", "warning", "shown"),
    [
        ("parser_biaffine", None, "root"),
        ("glue_baseline", None, "Label: "),
        ("re_baseline", None, "Ada → Leeds: "),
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


def test_a_relations_spans_stay_on_their_words(trained):
    def select(start, stop):
        page.focus("#input")
        page.evaluate(f"document.getElementById('input').setSelectionRange({start}, {stop})")

    with demo(synie.load(trained("re_baseline", "dataset_reader.entities=mask"))) as page:
        assert (page.input_value("#subject-type"), page.input_value("#object-type")) == ("PER", "LOC")
        ask(page, "🙂 The cook said he met Ben Ray.")
        assert "Select the subject's words" in page.inner_text("#problem")
        for end, start, stop in (("subject", 17, 19), ("object", 25, 30)):
            select(start, stop)
            page.click(f"#mark-{end}")
        ask(page)
        assert "Choose the subject's type" in page.inner_text("#problem")
        for end in ("subject", "object"):
            page.select_option(f"#{end}-type", "PER")
        select(17, 17)
        page.keyboard.type("t")
        assert page.inner_text("#subject") == "the"
        page.keyboard.type("hat ")
        assert (page.inner_text("#subject"), page.inner_text("#object")) == ("he", "Ben Ray")
        ask(page)
        [relation] = json.loads(page.text_content("#json pre"))["relations"]
        assert (relation["subject"]["start"], relation["object"]["text"]) == (5, "Ben Ray")
        select(23, 24)
        page.keyboard.press("Backspace")
        assert page.inner_text("#subject") == "nothing selected yet" and page.locator("#stale").is_visible()
