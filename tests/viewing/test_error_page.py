"""The page of `synie view`, in a real browser."""

import random

import pytest
from playwright.sync_api import expect

from synie import metrics
from synie.data import formats
from tests.browser import MARKUP, check_it_fits, one_browser, opened  # noqa: F401
from tests.viewing.test_view import GOLD, PREDICTED, roles, saved


@pytest.fixture
def page_of(cli, tmp_path):
    def make(predicted, gold=None):
        flags = ["--gold", saved(tmp_path / "gold.jsonl", gold)] if gold else []
        outcome = cli("view", saved(tmp_path / "test.jsonl", predicted), *flags, "-o", tmp_path / "page.html")
        assert outcome.status == 0, outcome.err
        return opened((tmp_path / "page.html").as_uri())

    return make


def menu(page, name):
    return page.locator(f"#{name} option").all_text_contents()[1:]


def test_long_sentences_wrap_and_users_text_stays_text(page_of):
    long = {"id": MARKUP, "words": ["<b>"] + ["word"] * 99, "heads": [0] + [1] * 99}
    long["entities"] = [{"type": "<img/src=x>", "start": 0, "end": 100}]
    with page_of([long, GOLD]) as page:
        check_it_fits(page)
        first = page.locator("section").first
        assert (
            first.locator(".word").all_text_contents() == long["words"]
            and first.locator(".arc").count() == 100
        )
        assert MARKUP in first.inner_text() and page.locator("img").count() == 0
        assert page.locator("#error").is_hidden() and page.locator("#confusion").is_hidden()


def test_the_address_holds_the_filters_and_the_page(page_of):
    with page_of([GOLD] * 1970 + [PREDICTED] * 30, [GOLD] * 2000) as page:
        assert page.inner_text("#count") == "1 to 25 of 2000 records"
        page.select_option("#error", "missed")
        page.select_option("#label", "ARG1")
        assert page.locator(".span:not(.faded) text").all_text_contents() == ["− ARG1"] * 25
        assert page.locator(".mislabelled text").first.text_content() == "ARGM-LOC ≠ ARG2"
        page.click("#next-below")
        page.reload()
        assert (page.inner_text("#count"), page.input_value("#label")) == ("26 to 30 of 30 records", "ARG1")
        page.locator("#text").press_sequentially("absent")
        assert page.inner_text("#count") == "No record matches"
        for count, error in (
            ("26 to 30 of 30", "missed"),
            *[("1 to 25 of 30", "missed")] * 2,
            ("1 to 25 of 2000", ""),
        ):
            page.go_back()
            page.wait_for_selector(f"#count:text-is('{count} records')")
            assert (page.input_value("#error"), page.input_value("#text")) == (error, "")


def test_search_reads_the_text_and_ids_have_their_own_field(page_of):
    records = [
        {"id": "test-1", "text": "We don’t  know.", "words": ["We", "do", "n’t", "know", "."]},
        {"id": "test-2", "words": ["I", "do", "n't", "test", "it"]},
        {"words": ["late", "start"]},
    ]
    with page_of(records) as page:
        for field, typed, count in (
            ("text", "TEST", 1),
            ("text", "don't", 2),
            ("text", "don't know", 1),
            ("id", "test-", 2),
        ):
            page.fill(f"#{field}", typed)
            assert page.locator("section").count() == count, typed
            page.click("#clear")


def test_a_search_marks_its_hits_and_goes_to_them(page_of):
    filler = "Nothing much went on that day. " * 250
    with page_of([{"text": f"{filler}Ben didn’t pay. {filler}" + "Ada didn't go. " * 30}]) as page:
        page.fill("#text", "DIDN'T")
        current, words = page.locator(".hit.current"), page.locator(".word")
        expect(current).to_be_in_viewport()
        box, first, last = (one.bounding_box() for one in (current, words.nth(1), words.nth(2)))
        assert words.all_text_contents()[:3] == ["Ben", "did", "n’t"]
        assert first["x"] - 9 < box["x"] < first["x"] and 0 < right(box) - right(last) < 9
        page.press("#text", "Shift+Enter")
        assert page.inner_text("#hit") == "31 of 31 hits" and page.evaluate("scrollY") > 0
        expect(current).to_be_in_viewport()
        expect(page.locator("#text")).to_be_in_viewport()
        page.get_by_text("Show 250 other sentences").first.click()
        assert page.locator(".sentence").count() == 281


def right(box):
    return box["x"] + box["width"]


def test_a_prediction_with_no_gold_is_neither_right_nor_wrong(page_of):
    words = {"words": GOLD["words"]}
    found = words | {"entities": [GOLD["entities"][0], {"type": "ORG", "start": 6, "end": 7}]}
    only_people = words | {"entities": GOLD["entities"][:1], "judged": {"entities": ["PER"]}}
    with page_of([found] * 3, [words | {"entities": GOLD["entities"]}, words, only_people]) as page:
        assert page.locator(".span text").all_text_contents() == [
            *("PER", "ORG ≠ PER"),
            *("? PER", "? ORG"),
            *("PER", "? ORG"),
        ]
        assert {"any error (1)", "not checked (3)"} < set(menu(page, "error"))
        page.click("#confusion summary")
        assert page.get_by_title("gold PER, predicted PER").inner_text() == "2"
        page.evaluate("document.querySelector('.span:not(.not-checked)').id = 'right'")
        colours = page.eval_on_selector_all(
            "#right, .span.not-checked", "all => all.map(one => getComputedStyle(one).color)"
        )
        assert colours[0] not in colours[1:]


def test_layers_that_were_only_copied_are_toggles(page_of):
    predicted = GOLD | {"frames": [roles(("ARG0", 0, 1))[0] | {"score": 0.5}]}
    with page_of([predicted], [GOLD]) as page:
        assert page.locator(".arc").count() == 0 and page.locator(".title").all_text_contents() == ["sold"]
        assert menu(page, "label") == ["ARG0 (1)", "ARG1 (1)", "ARG2 (1)", "V (1)"]
        page.get_by_label("tree (copied from the gold file)").check()
        page.reload()
        assert page.locator(".arc.copied").count() == 8 and "nsubj (1)" in menu(page, "label")


def test_the_menus_and_the_confusion_table_agree_with_the_scorer(page_of, tmp_path):
    generator, labels = random.Random(0), ["ARG0", "ARG1", "C-ARG1", "ARGM-TMP"]

    def record(text):
        spans = [(generator.choice(labels), start, start + generator.choice([1, 2])) for start in (0, 3, 5)]
        return {"words": [text] * 8, "frames": roles(*spans)}

    predicted, gold = ([record("odd" if n % 2 else "even") for n in range(200)] for _ in range(2))
    with page_of(predicted, gold) as page:
        sides = [list(formats.read(tmp_path / name)) for name in ("gold.jsonl", "test.jsonl")]
        for text, step in (("", 1), ("even", 2)):
            scores = metrics.score("srl", *(side[::step] for side in sides))["labels"]
            page.fill("#text", text)
            for error, key in (("spurious", "excess"), ("missed", "missed")):
                page.select_option("#error", error)
                assert menu(page, "label") == [f"{label} ({own[key]})" for label, own in scores.items()]
        page.select_option("#label", "ARG1")
        assert f"missed ({scores['ARG1']['missed']})" in menu(page, "error")
        assert page.inner_text("#marks") == f", with {scores['ARG1']['missed']} matches"

        page.click("#confusion summary")
        row = [*map(int, page.locator("[title^='gold ARG1,']").all_text_contents())]
        assert sum(row) == scores["ARG1"]["correct"] + scores["ARG1"]["missed"]
        cell = page.get_by_title("gold ARG1, predicted ARG0")
        cell.click()
        shown = page.locator(".span:not(.faded) text").all_text_contents()
        assert shown == ["ARG0 ≠ ARG1"] * int(cell.inner_text()) != []
        check_it_fits(page)


def test_search_on_ewt(cli, real_data, tmp_path):
    path = next(real_data("ud_english_ewt").rglob("en_ewt-ud-test.conllu"))
    texts = [
        line[9:].lower() for line in path.read_text("utf-8").splitlines() if line.startswith("# text = ")
    ]
    cli("view", path, "-o", tmp_path / "page.html")
    assert str(tmp_path) not in (tmp_path / "page.html").read_text("utf-8")
    with opened((tmp_path / "page.html").as_uri()) as page:
        for typed in ("test", "don't"):
            page.fill("#text", typed)
            expected = sum(typed in text.replace("’", "'") for text in texts)
            assert page.inner_text("#count").endswith(f" of {expected} records")
