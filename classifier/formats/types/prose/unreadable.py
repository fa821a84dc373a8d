"""Documents that cannot be read here, which are recognised so that the user can be told what to do."""

from collections.abc import Iterator

from classifier.formats import problems
from classifier.formats.base import InputFile
from classifier.formats.files.archives import open_member
from classifier.formats.files.packages import OLD_OFFICE_SIGNATURE, has_password, open_package
from classifier.formats.types.prose.plain import DocumentFormat

UNREADABLE_SUFFIXES = {".doc", ".wps", ".odt", ".pdf"}  # which are never files of lines
_OLD_WORD = "Word 97–2003 (.doc)"
_OLD_FORMATS = {".doc": _OLD_WORD, ".dot": _OLD_WORD, ".docx": _OLD_WORD, ".rtf": _OLD_WORD, ".wps": "WPS"}
_ODT_TYPE = b"application/vnd.oasis.opendocument.text"


class UnreadableDocument(DocumentFormat):
    suffixes = ()

    def matches(self, file: InputFile) -> bool:
        return bool(_format_name(file))

    def extract(self, file: InputFile) -> Iterator[str]:
        if has_password(file.source):
            raise problems.locked(file.name)
        raise problems.needs_saving_as_docx(file.name, _format_name(file))


def _format_name(file: InputFile) -> str:
    if file.signature == b"%PDF":
        return "PDF"
    if file.signature == OLD_OFFICE_SIGNATURE:
        return _OLD_FORMATS.get(file.source.suffix, "")
    if "mimetype" in file.zip_members:
        with open_package(file.source, file.limits) as archive, open_member(archive, "mimetype") as stream:
            if stream.read(len(_ODT_TYPE)) == _ODT_TYPE:
                return "OpenDocument (ODT)"
    return ""
