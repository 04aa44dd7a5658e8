"""The article of a web page, without its menus and comments. trafilatura finds it."""

import logging
import re
import warnings
from functools import partial
from itertools import takewhile
from typing import Any

from synie.data.formats.base import Source
from synie.data.formats.documents.extraction import Extract, iso_date, library, read_bytes
from synie.data.formats.documents.html import visible_text
from synie.data.typography import raised

_NO_PROSE = ["//del", "//s", "//strike", "//nav", "//pre[code]", "//sup[a]", "//a[@class='headerlink']"]
# Pictures' captions in a gallery, and linked headlines with pictures in a list outside the article.
_OTHER_STORIES = [
    "//div[contains(@class, 'gallery') or contains(@class, 'slideshow') or contains(@class, 'carousel')]"
    "[not(.//h1 or .//p[not(ancestor::li)])]//li",
    "//li[.//img][(.//h2 | .//h3)/a[not(contains(@href, '#'))]]"
    "[not(ancestor::article or ancestor::main or ancestor::*[@itemprop='articleBody'])]",
]
# trafilatura's own date may be a guess, from a copyright's year or a picture's address.
_STATED_DATES = (
    "//meta[@*[name() != 'content'][contains(., 'ublished') or contains(., 'pubdate') or "
    "contains(., 'ubli') and (contains(., 'date') or contains(., 'Date'))]]/@content",
    "//meta[@name='date' or @name='dc.date' or @name='DC.date' or @name='dcterms.date']/@content",
    "//*[contains(@itemprop, 'datePublished')]/@*[name() = 'datetime' or name() = 'content']",
    "//time[@pubdate or contains(@class, 'publish')]/@datetime",
    "//article//header//time/@datetime",
)
_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]*)')
_SHORT_ARTICLE = 250
_BLOCKS = ("p", "head", "item", "list", "cell", "row", "table", "quote", "div")
_INLINE = ("a", "b", "em", "i", "span", "strong", "sup")
_SPACE = re.compile(r"[^\S\u2028\u2029]+")


def read_web_page(source: Source) -> Extract:
    with warnings.catch_warnings(action="ignore"):
        trafilatura = library("trafilatura", source)
    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)
    content = source.whole_text() if source.hints.encoding else read_bytes(source)
    if (tree := trafilatura.load_html(content)) is None:
        return visible_text(source.whole_text()), {}
    fields = {"date": _stated_date(tree)}
    for mark in tree.xpath("//sup[not(a)]"):
        mark.text, mark[:] = raised(mark.text_content()), []
    _gather_loose_text(tree)
    find_article = partial(
        trafilatura.bare_extraction,
        tree,
        include_comments=False,
        with_metadata=True,
        date_extraction_params={"extensive_search": False},
        prune_xpath=_NO_PROSE + _OTHER_STORIES,
    )
    page = find_article()
    if page is None or len(page.text) < _SHORT_ARTICLE:
        # It distrusts so short an article, and gives the page's whole text as one paragraph.
        config = trafilatura.settings.use_config()
        config["DEFAULT"]["MIN_EXTRACTED_SIZE"] = "1"
        page = find_article(config=config) or page
    if page is None:
        return visible_text(source.whole_text()), fields
    for element in page.body.iter(*_BLOCKS, "lb"):
        end = "\u2028" if element.tag == "lb" else "\u2029"
        element.text = ("" if element.tag == "lb" else end) + (element.text or "")
        element.tail = end + (element.tail or "")
    blocks = _SPACE.sub(" ", "".join(page.body.itertext())).split("\u2029")
    paragraphs = ["\n".join(map(str.strip, block.strip().splitlines())) for block in blocks if block.strip()]
    # The headline often stands outside the article.
    if (
        page.title
        and paragraphs
        and not any(line in page.title or page.title in line for line in paragraphs[:3])
    ):
        paragraphs.insert(0, page.title)
    return "\n\n".join(paragraphs), fields


def _gather_loose_text(tree: Any) -> None:
    """A picture's box ends its paragraph, and trafilatura would miss the text after it."""
    for box in tree.xpath("//*[p]/*[self::div or self::figure]"):
        if (box.tail or "").strip():
            paragraph = tree.makeelement("p")
            paragraph.text, box.tail = box.tail, None
            paragraph.extend([*takewhile(lambda later: later.tag in _INLINE, box.itersiblings())])
            box.addnext(paragraph)


def _stated_date(tree: Any) -> str | None:
    stamps = _PUBLISHED.findall(" ".join(tree.xpath("//script[@type='application/ld+json']/text()")))
    stamps += (stamp for place in _STATED_DATES for stamp in tree.xpath(place))
    return next(filter(None, map(iso_date, stamps)), None)
