"""The body of an e-mail."""

import email
import email.policy
import re

from synie.data.formats.base import Source
from synie.data.formats.documents.extraction import Extract, read_bytes
from synie.data.formats.documents.html import visible_text

# Spaces may follow the = of a soft line break.
_LINE_END = re.compile(rb"(?<==)[ \t]+\r?\n|\r\n?")


def read_mail(source: Source) -> Extract:
    stored = _LINE_END.sub(b"\n", read_bytes(source).removeprefix(b"\xef\xbb\xbf"))
    message = email.message_from_bytes(stored, policy=email.policy.default)
    texts = []
    if body := message.get_body(("plain", "html")):
        if not body.get_content_charset():
            body.set_param("charset", source.hints.encoding or "utf-8")
        # Some programs put the text between the pictures of a message, in several parts.
        later = [part for part in message.iter_attachments() if part.get_content_type() == "text/plain"]
        for part in (body, *(part for part in later if not part.get_filename())):
            content = part.get_content().replace("\r\n", "\n")
            texts.append(visible_text(content) if part.get_content_subtype() == "html" else content)
    if any(part.get_filename() or part.get_content_maintype() == "message" for part in message.walk()):
        source.report.warn(source.name, "an e-mail's attachments are not read; save them as files")
    sent = message["date"] and message["date"].datetime
    fields = {"date": sent and sent.date().isoformat()}
    return "\n".join(texts), fields | {
        "author": str(message["from"] or ""),
        "title": str(message["subject"] or ""),
    }
