"""Zip archives and the XML in them, which most office formats are made of."""

import posixpath
import zipfile
from io import BytesIO

from lxml import etree

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading import limits

Element = etree._Element


def archive_of(data: bytes) -> zipfile.ZipFile:
    """Opens a zip archive, and refuses one that is damaged, too large or encrypted.

    Python reads no more of a member than its stated size, so checking the stated sizes bounds the memory.
    """
    try:
        archive = zipfile.ZipFile(BytesIO(data))
    except zipfile.BadZipFile as error:
        raise UnreadableFileError(say("files.damaged")) from error
    members = archive.infolist()
    limits.check(len(members), limits.MOST_MEMBERS, "parts")
    limits.check(sum(member.file_size for member in members) // 2**20, limits.MOST_UNPACKED_MB, "megabytes")
    manifest = archive.read("META-INF/manifest.xml") if "META-INF/manifest.xml" in archive.namelist() else b""
    if any(member.flag_bits & 1 for member in members) or b"encryption-data" in manifest:
        raise UnreadableFileError(limits.ENCRYPTED)
    return archive


def xml_of(data: bytes) -> Element:
    """Parses XML without expanding entities or fetching anything."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    return etree.fromstring(data, parser)


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """Returns the value of the attribute with this name, whatever its namespace."""
    pairs = () if element is None else element.items()
    return next((str(value) for key, value in pairs if str(key).rpartition("}")[2] == name), default)


def path_from(part: str, target: str) -> str:
    """Returns the path in the archive of `target`, which is a link relative to `part`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), target))


def related(archive: zipfile.ZipFile, part: str) -> dict[str, str]:
    """Maps ids to the paths of the parts that one part of an Office file refers to. External links are left out."""
    folder, name = posixpath.split(part)
    names, listing = set(archive.namelist()), posixpath.join(folder, "_rels", f"{name}.rels")
    paths = {
        attribute(element, "Id"): path_from(part, attribute(element, "Target")).lstrip("/")
        for element in (xml_of(archive.read(listing)) if listing in names else ())
    }
    return {key: path for key, path in paths.items() if path in names}


def claims_in(archive: zipfile.ZipFile, part: str) -> dict[str, str]:
    """Returns the title and author in an office file's properties."""
    if part not in archive.namelist():
        return {}
    properties = xml_of(archive.read(part))
    return {"title": properties.findtext(".//{*}title") or "", "author": properties.findtext(".//{*}creator") or ""}
