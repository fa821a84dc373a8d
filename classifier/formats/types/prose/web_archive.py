"""A web archive (MHTML): a page wrapped as a mail. Many sites' "export to Word" gives one, named .doc."""

import codecs
import email
import re
from collections.abc import Iterator
from functools import partial
from io import BytesIO

from classifier.formats import problems
from classifier.formats.base import InputFile
from classifier.formats.files.sources import Source
from classifier.formats.files.text_file import TextFile, with_line_feeds
from classifier.formats.types.prose.html import page_pieces
from classifier.formats.types.prose.plain import DocumentFormat

# Matches a mail's header lines, such as "MIME-Version: 1.0", with their indented continuations.
_HEADERS = re.compile(r"\s*+[\w-]++:.*+\n(?:(?:[\w-]++:|[ \t]).*+\n)*+", re.ASCII)
# Matches the header that announces a page, such as "Content-Type: multipart/related".
_PAGE_TYPE = re.compile(r"(?im)^content-type:\s*(?:multipart/related|text/html)")
# Programs name these by default, whatever the page holds, so the bytes are a better guide.
_DOUBTFUL_CHARSETS = ("ascii", "iso8859-1", "cp1252")


class WebArchive(DocumentFormat):
    suffixes = ".mht", ".mhtml", ".doc"
    is_binary = False

    def matches(self, file: InputFile) -> bool:
        headers = _HEADERS.match(with_line_feeds(file.decoded.head))
        return bool(headers and "mime-version:" in headers[0].lower() and _PAGE_TYPE.search(headers[0]))

    def extract(self, file: InputFile) -> Iterator[str]:
        lines = file.source.whole().removeprefix(codecs.BOM_UTF8).lstrip().splitlines()
        # Spaces after a line would hide a blank one, or change a header's value.
        content = b"\n".join(line.rstrip(b" \t") for line in lines)
        try:
            mail = email.message_from_bytes(content)
            # The first page is the document. Any others are its frames, headers and footers.
            page = next(part for part in mail.walk() if part.get_content_type() == "text/html")
        except (StopIteration, RecursionError) as error:
            raise problems.damaged(file.name) from error
        markup = page.get_payload(decode=True)
        if not isinstance(markup, bytes):
            raise problems.damaged(file.name)
        source = Source(file.name, partial(BytesIO, markup))
        options = file.plan.options
        encoding = options.encoding or _trusted(page.get_content_charset(""))
        text = TextFile(
            source, encoding, file.limits, marks_bad_bytes=options.mark_bad_bytes, may_be_utf8=True
        )
        notice = text.bad_bytes_notice() if options.mark_bad_bytes else None
        if notice:
            file.note(notice)
        return page_pieces(file, text)


def _trusted(charset: str) -> str | None:
    try:
        return None if codecs.lookup(charset).name in _DOUBTFUL_CHARSETS else charset
    except (LookupError, ValueError):
        return None
