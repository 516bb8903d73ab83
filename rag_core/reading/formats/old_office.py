"""Word and PowerPoint 97–2003, which LibreOffice turns into today's formats with their looks intact."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading.blocks import Reading
from rag_core.reading.file_types import has_stream
from rag_core.reading.readers import read_flat

_SECONDS = 300
_NO_LINKS_OR_MACROS = """<items xmlns="http://openoffice.org/2001/registry" xmlns:oor="http://openoffice.org/2001/registry">
<item xmlns="" oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
<prop oor:name="DisableMacrosExecution"><value>true</value></prop></item></items>"""


def program() -> str | None:
    """Finds LibreOffice. Its installers for Windows and macOS do not add it to PATH, so their folders are tried too."""
    usual_folders = ["/Applications/LibreOffice.app/Contents/MacOS"]
    if program_files := os.environ.get("PROGRAMFILES"):
        usual_folders.append(str(Path(program_files, "LibreOffice", "program")))
    return shutil.which("soffice", path=os.pathsep.join([*os.get_exec_path(), *usual_folders]))


def read(data: bytes, depth: int) -> Reading:
    old, new = ("doc", "docx") if has_stream(data, "WordDocument") else ("ppt", "pptx")
    if not (office := program()):
        raise UnreadableFileError(say("files.needs_libreoffice", old=old, new=new))
    with TemporaryDirectory() as folder:
        original = Path(folder, f"file.{old}")
        converted = Path(folder, f"file.{new}")
        profile = Path(folder, "profile")
        original.write_bytes(data)
        # A profile of its own also keeps the conversion apart from a LibreOffice that the user has open.
        (profile / "user").mkdir(parents=True)
        (profile / "user" / "registrymodifications.xcu").write_text(_NO_LINKS_OR_MACROS, "utf-8")
        options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", new, "--outdir", folder]
        with suppress(subprocess.TimeoutExpired):
            quiet = subprocess.DEVNULL
            subprocess.run([office, *options, original], stdin=quiet, stdout=quiet, stderr=quiet, timeout=_SECONDS)
        if not converted.exists():
            raise UnreadableFileError(say("files.not_converted", new=new))
        return read_flat(converted.name, converted.read_bytes(), depth=depth)
