"""`synie serve` with a model that gives frames: its route for events, and its page in a real browser."""

import json

import httpx
import pytest
from playwright.sync_api import expect

import synie
from synie.events import COLUMNS
from tests.browser import PHONE, check_it_fits, one_browser, opened  # noqa: F401
from tests.serving.server import served

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture(scope="module")
def url():
    with served(synie.load("en-fast", device="cpu")) as url:
        yield url


def ask(page, text, verbs):
    page.fill("#input", text)
    page.press("#input", "Enter")
    expect(page.locator("td.verb")).to_have_text(verbs, timeout=60_000)


def test_the_route_gives_rows(url):
    records = [{"text": "Yes."}, {"id": "b", "text": "Ada sold the engine."}]
    [row] = httpx.post(f"{url}/events", json=records, trust_env=False, timeout=120).json()
    assert [*row] == ["record", "id", *COLUMNS]
    assert [*row.values()][:5] == [2, "b", "Ada", "sell", "the engine"]
    texts = [{"text": f"Yesterday {name} left."} for name in ("Ada Byrne", "Ada Byrne", "Ada M. Byrne")]
    assert [row["who"] for row in httpx.post(f"{url}/events", json=texts, trust_env=False).json()] == [
        "Ada Byrne"
    ] * 3


def test_a_phone_opens_on_results_and_a_reload_keeps_them(url):
    with opened(url, PHONE) as page:
        expect(page.locator("td.verb span").first).to_be_in_viewport(timeout=60_000)
        ask(page, "The king died.", ["die"])
        page.click("#tabs [value=text]")
        page.get_by_label("Roles").check()
        assert "sterben" not in page.content() and "ARG1" in page.inner_text("#analysis dl")
        check_it_fits(page)

        held = []
        page.route("**/draw*", lambda route: held.append(route))
        page.locator("#input").press_sequentially("!")
        page.reload()
        assert "The king died." in page.input_value("#input") and page.inner_text("td.verb") == "die"
        assert page.locator("#answer.stale").count() == 1 and not held
        page.click("#predict")
        with page.expect_event("requestfailed"):
            page.click("#cancel")
        page.unroute("**/draw*")

        ask(page, json.dumps({"id": 1234567890123456789, "text": "Ben left."}), ["leave"])
        with page.expect_download() as download:
            page.click("#save-json")
        assert json.loads(download.value.path().read_text())["id"] == 1234567890123456789
        assert page.locator("#stale").is_hidden()


def test_it_takes_dropped_files(url):
    with opened(url) as page:
        page.evaluate(DROP, ["Zoë's: notes.md", "Ada **sold** the engine.\n\n```\nBen left.\n```\n"])
        expect(page.locator("td.verb")).to_have_text(["sell"], timeout=60_000)
        page.reload()
        assert page.inner_text("#text h3") == page.inner_text("#files b") == "Zoë's: notes.md"
        assert page.inner_text(".current") == "Ada sold the engine."
        files = {"a.txt": "Ada paid Ben.".encode("utf-16"), "b.csv": b"id,text\n7,Ben wrote a letter.\n"}
        page.set_input_files(
            "#picker", [{"name": name, "mimeType": "text/plain", "buffer": files[name]} for name in files]
        )
        expect(page.locator("#text h3")).to_have_text(["a.txt", "7"])
        assert page.locator("td.verb").all_text_contents() == ["pay", "write"]
        for name, text, cause in (
            ("a.png", "x", "a.png: this kind of file is not read"),
            ("a.docx", "x", "a.docx: this file is damaged"),
            ("a.csv", "day,body\n1,Ada left.\n2,Ben came.\n", "call that column text"),
            ("a.txt", "", "a.txt: this file holds no text"),
            ("a.txt", "x" * 1_100_000, "--max-body"),
        ):
            page.evaluate(DROP, [name, text])
            expect(page.locator("#problem")).to_contain_text(cause)
        page.get_by_text("Back to the text box").click()
        ask(page, "Ben left.", ["leave"])
