"""The CPU time and the memory that reading a document takes, at a usual size and at ten times that.

    python -m benchmarks.documents ANY.pdf

The PDF is repeated, and the other kinds are made from its sentences. Memory is Python's own, at its peak.
"""

import html
import io
import sys
import textwrap
import time
import tracemalloc
import zipfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2

from synie.data import formats

_WORD = '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'


def documents(path: str, times: int) -> Iterator[tuple[str, bytes]]:
    repeated, stored = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(times):
        repeated.import_pages(pypdfium2.PdfDocument(path))
    repeated.save(stored)
    yield ".pdf", stored.getvalue()
    [record] = formats.read(path)
    sentences = [" ".join(record.words[span.start : span.end]) for span in record.sentences or ()]
    # Each is numbered, since a page's repeated paragraphs are left out.
    texts = [f"Part {number} says this: {text}" for number, text in enumerate(sentences * times)]
    escaped, plain = [*map(html.escape, texts)], "\n\n".join(map(textwrap.fill, texts))
    yield ".txt", plain.encode()
    yield ".eml", f"Subject: Parts\n\n{plain}".encode()
    yield ".srt", "".join(f"1\n00:00:01,000 --> 00:00:02,000\n{text}\n\n" for text in texts).encode()
    yield ".html", f"<html><body><article><p>{'</p><p>'.join(escaped)}</p></article></body></html>".encode()
    with zipfile.ZipFile(stored := io.BytesIO(), "w") as parts:
        body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in escaped)
        parts.writestr("word/document.xml", f"{_WORD}<w:body>{body}</w:body></w:document>")
    yield ".docx", stored.getvalue()


def main() -> None:
    with TemporaryDirectory() as folder:
        for times in (1, 10):
            for ending, content in documents(sys.argv[1], times):
                (path := Path(folder, f"document{ending}")).write_bytes(content)
                list(formats.read(path, "document"))  # This loads the library.
                tracemalloc.start()
                [record] = formats.read(path, "document")
                _, peak = tracemalloc.get_traced_memory()
                tracemalloc.stop()
                start = time.process_time()
                list(formats.read(path, "document"))
                seconds = time.process_time() - start
                print(f"{ending:6}{len(record.words):8,} words {seconds:6.2f} s {peak / 1e6:6.1f} MB")


if __name__ == "__main__":
    main()
