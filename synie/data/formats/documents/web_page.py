"""The article of a web page, without its menus and comments. trafilatura finds it."""

import logging
import re
import warnings
from functools import partial
from typing import Any

from synie.data.formats.base import Source
from synie.data.formats.documents.extraction import Extract, iso_date, library, read_bytes
from synie.data.formats.documents.html import visible_text

_NO_PROSE = ["//del", "//s", "//strike", "//nav", "//pre[code]", "//sup[a]", "//a[@class='headerlink']"]
# trafilatura's own date may be a guess, from a copyright's year or a picture's address.
_STATED_DATES = (
    "//meta[@*[contains(., 'ublished') or contains(., 'publish_date') or contains(., 'pubdate')]]/@content",
    "//meta[@name='date' or @name='dc.date' or @name='DC.date' or @name='dcterms.date']/@content",
    "//time[@pubdate or @itemprop='datePublished' or contains(@class, 'publish')]/@datetime",
    "//article//header//time/@datetime",
)
_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]*)')
_SHORT_ARTICLE = 250
_BLOCKS = ("p", "head", "item", "list", "cell", "row", "table", "quote", "div")
_SPACE = re.compile(r"[^\S\u2028\u2029]+")


def read_web_page(source: Source) -> Extract:
    with warnings.catch_warnings(action="ignore"):
        trafilatura = library("trafilatura", source)
    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)
    content = source.whole_text() if source.hints.encoding else read_bytes(source)
    find_article = partial(
        trafilatura.bare_extraction,
        content,
        include_comments=False,
        with_metadata=True,
        date_extraction_params={"extensive_search": False},
        prune_xpath=_NO_PROSE,
    )
    page = find_article()
    if page is None or len(page.text) < _SHORT_ARTICLE:
        # It distrusts so short an article, and gives the page's whole text as one paragraph.
        config = trafilatura.settings.use_config()
        config["DEFAULT"]["MIN_EXTRACTED_SIZE"] = "1"
        page = find_article(config=config) or page
    if page is None:
        return visible_text(source.whole_text()), {}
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
    return "\n\n".join(paragraphs), {"date": _stated_date(trafilatura.load_html(content))}


def _stated_date(tree: Any) -> str | None:
    stamps = _PUBLISHED.findall(" ".join(tree.xpath("//script[@type='application/ld+json']/text()")))
    stamps += (stamp for place in _STATED_DATES for stamp in tree.xpath(place))
    return next(filter(None, map(iso_date, stamps)), None)
