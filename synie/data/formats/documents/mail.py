"""What the sender of an e-mail wrote in it."""

import email
import email.policy
import json
import re

from synie.data.formats.base import Source
from synie.data.formats.documents.extraction import Extract, UnreadableError, iso_date, read_bytes
from synie.data.formats.documents.html import visible_text

# Spaces may follow the = of a soft line break.
_LINE_END = re.compile(rb"(?<==)[ \t]+\r?\n|\r\n?")
_ENCRYPTED = re.compile(r"multipart/encrypted|application/(?:x-)?pkcs7-mime")
_QUOTING_TAG = re.compile(
    r"""(<(?:blockquote|div)\b(?=[^<>]*(?:type=["']?cite|(?:mail|yahoo)_quote))[^<>]*)>"""
)
# "On 3 March, Ada <ada@example.org> wrote:" may be wrapped, and in any language.
_QUOTED_LINES = re.compile(
    r"^(?:(?:On .{0,200}\n.{0,80}wrote|(?=.*(?:@|\d:\d\d|\d{4})).{0,200}):\s*\n)?(?:[ \t]*>(?!From ).*\n?)+",
    re.MULTILINE,
)
_EARLIER_MAIL = re.compile(
    r"^[ \t]*(?:-{2,} ?(?i:original message|forwarded (?:message|by))|Begin forwarded message:"
    r"|\*?From:.+\n{1,2}(?:.+\n{1,2})?[ \t]*\*?Sent:|\*?From:.*@.*\n{1,2}(?:.+\n{1,2})?[ \t]*\*?Date:"
    r"|On (?=.*(?:@|\d:\d\d)).{0,200}\swrote:[ \t]*$)",
    re.MULTILINE,
)


def read_mail(source: Source) -> Extract:
    stored = read_bytes(source).removeprefix(b"\xef\xbb\xbf")
    if is_wide := (encoding := json.detect_encoding(stored)) != "utf-8":
        stored = stored.decode(encoding).encode()
    message = email.message_from_bytes(_LINE_END.sub(b"\n", stored), policy=email.policy.default)
    texts = []
    if body := message.get_body(("plain", "html")):
        is_as_saved = body.get("content-transfer-encoding", "").lower() not in ("base64", "quoted-printable")
        if not body.get_content_charset() or (is_wide and is_as_saved):
            body.set_param("charset", "utf-8" if is_wide else source.hints.encoding or "utf-8")
        # Some programs put the text between the pictures of a message, in several parts.
        later = [part for part in message.iter_attachments() if part.get_content_type() == "text/plain"]
        for part in (body, *(part for part in later if not part.get_filename())):
            content = part.get_content().replace("\r\n", "\n")
            if part.get_content_subtype() == "html":
                content = visible_text(_QUOTING_TAG.sub(r'<p>&gt;</p>\1 style="display:none">', content))
            texts.append(content)
    whole = "\n".join(texts)
    if _ENCRYPTED.match(message.get_content_type()) or whole.lstrip().startswith("-----BEGIN PGP MESSAGE"):
        raise UnreadableError(
            f"{source.name}: this e-mail is encrypted; open it in your mail program, and save its text"
        )
    if any(part.get_filename() or part.get_content_maintype() == "message" for part in message.walk()):
        source.report.warn(source.name, "an e-mail's attachments are not read; save them as files")
    text = _EARLIER_MAIL.split(_QUOTED_LINES.sub("\n", whole), maxsplit=1)[0]
    if text != whole:
        source.report.warn(source.name, "quoted and forwarded mail is not read; save it as a file of its own")
    sent = message["date"] and message["date"].datetime
    stamp = next((stamp for name, stamp in message.raw_items() if name.lower() == "date"), None)
    return text, {
        "date": sent.date().isoformat() if sent else iso_date(stamp),
        "author": str(message["from"] or ""),
        "title": str(message["subject"] or ""),
    }
