"""An EPUB book's text, in its reading order."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from classifier.common.errors import InputError
from classifier.common.messages import DocumentMessage
from classifier.formats import problems
from classifier.formats.base import InputFile
from classifier.formats.files.archives import open_member
from classifier.formats.files.packages import index_part, open_package, resolved
from classifier.formats.files.sources import Source
from classifier.formats.types.prose.epub_pages import BookText, Contents, Entry
from classifier.formats.types.prose.plain import DocumentFormat

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_MAX_CONTENTS_BYTES = 2**24
_COVER_TITLES = ("封面", "cover")


class Epub(DocumentFormat):
    suffixes = (".epub",)

    def matches(self, file: InputFile) -> bool:
        return _CONTAINER in file.zip_members

    def extract(self, file: InputFile) -> Iterator[str]:
        with open_package(file.source, file.limits) as archive:
            root = index_part(archive, _CONTAINER).find(".//{*}rootfile")
            if root is None:
                raise problems.damaged(file.name)
            package = _Package(archive, resolved(root.attrib["full-path"], beside=""))
            pages, other_pages = package.spine()
            if package.locks_any(pages):
                raise InputError(DocumentMessage.COPY_PROTECTED, file=file.name)
            book = BookText(package.contents(file))
            for part in pages:
                yield from book.page_pieces(part, file.decode(_source(file, archive, part)))
        book.omissions[DocumentMessage.PAGES_LEFT_OUT] += len(other_pages)
        book.omissions.report(file)


def _source(file: InputFile, archive: ZipFile, part: str) -> Source:
    return Source(f"{file.name}/{part}", partial(open_member, archive, part))


class _Package:
    """Reads the part that lists a book's pages."""

    def __init__(self, archive: ZipFile, name: str) -> None:
        self._archive = archive
        self._name = name
        self._root = index_part(archive, name)
        self._items = {item.get("id"): item for item in self._root.iterfind(".//{*}item")}

    def spine(self) -> tuple[list[str], set[str]]:
        """Return the pages in reading order, without the table of contents, and those outside that order."""
        guide = self._root.iterfind(".//{*}reference[@type='notes'][@href]")
        aside = {self._part(reference) for reference in guide}
        pages = []
        for reference in self._root.iterfind(".//{*}itemref"):
            item = self._items[reference.get("idref")]
            if not _is_navigation(item) and not item.get("media-type", "").startswith("image"):
                pages.append(self._part(item))
                if reference.get("linear") == "no":
                    aside.add(pages[-1])
        pages = list(dict.fromkeys(pages))
        # Some makers mark every page as outside the order.
        in_order = [page for page in pages if page not in aside] or pages
        return in_order, set(pages) - set(in_order)

    def locks_any(self, pages: list[str]) -> bool:
        """Say whether any of these is encrypted. Often only fonts are."""
        if _ENCRYPTION not in self._archive.namelist():
            return False
        elements = index_part(self._archive, _ENCRYPTION).iter()
        return not {resolved(element.get("URI", ""), beside="") for element in elements}.isdisjoint(pages)

    def contents(self, file: InputFile) -> Contents:
        """Return the entries of EPUB 3's navigation page, or else of EPUB 2's NCX. One alone says nothing."""
        from lxml import etree

        items = self._items.values()
        lists = [*filter(_is_navigation, items)][:1]
        lists += [item for item in items if item.get("href", "").lower().endswith(".ncx")][:1]
        parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False, no_network=True)
        for part in map(self._part, lists):
            try:
                source = _source(file, self._archive, part)
                if self._archive.getinfo(part).file_size > _MAX_CONTENTS_BYTES:
                    continue
                markup = "".join(block for _, block in file.decode(source).blocks())
                root = etree.fromstring(markup.lstrip().encode(), parser)
            except (KeyError, InputError, etree.XMLSyntaxError):
                continue  # The pages' own headings serve instead.
            links = [] if root is None else list(_links(root))
            if len(links) > 1:
                return _by_target(links, beside=part)
        return {}

    def _part(self, item: Element) -> str:
        return resolved(item.attrib["href"], beside=self._name)


def _is_navigation(item: Element) -> bool:
    return "nav" in item.get("properties", "").split()


def _links(root: Any) -> Iterator[tuple[str, Entry]]:
    """Yield each entry of a table of contents with its link. A part may have none of its own."""
    for point in root.iterfind(".//{*}navPoint"):
        content = point.find("{*}content")
        depth = 1 + len(list(point.iterancestors("{*}navPoint")))
        if content is not None:
            yield content.get("src", ""), Entry(_title(point.find("{*}navLabel")), depth)
    lists = root.findall(".//{*}nav")
    # The other lists are of landmarks and printed pages.
    lists = [nav for nav in lists if {"toc", "doc-toc"} & set(nav.attrib.values())] or lists
    for item in lists[0].iterfind(".//{*}li") if lists else ():
        link = item.find(".//{*}a[@href]")
        depth = 1 + len(list(item.iterancestors("{*}li")))
        if link is not None:
            yield link.get("href"), Entry(_title(item.find("*")), depth)


def _title(label: Any) -> str:
    return "" if label is None else " ".join("".join(label.itertext()).split())


def _by_target(links: list[tuple[str, Entry]], *, beside: str) -> Contents:
    contents = defaultdict(list)
    for link, entry in links:
        page, _, anchor = link.partition("#")
        if entry.title and entry.title.lower() not in _COVER_TITLES:
            contents[resolved(page, beside=beside), unquote(anchor)].append(entry)
    return dict(contents)
