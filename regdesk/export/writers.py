"""From a file's suffix to its writer."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from regdesk import i18n
from regdesk.export import excel, pdf, web
from regdesk.export.formats import require_report_name
from regdesk.export.rendering import RenderedDocument
from regdesk.files import replacing
from regdesk.progress import Progress, unwatched


def finish(rendered: RenderedDocument, path: Path, progress: Progress = unwatched) -> None:
    """Write the file, on any thread. `progress` may raise to cancel, which leaves an earlier file whole."""
    require_report_name(path)
    writers: dict[str, Callable[[RenderedDocument], bytes]] = {
        ".pdf": pdf.render,
        ".docx": _word,
        ".xlsx": partial(excel.render, target=path, progress=progress),
        ".html": web.render,
    }
    # The file is opened first, so that a place which cannot be written is refused at once.
    with replacing(path) as stream, i18n.language(rendered.document.language):
        stream.write(writers[path.suffix.lower()](rendered))
        progress(1.0)


def _word(rendered: RenderedDocument) -> bytes:
    from regdesk.export import word  # python-docx is slow to import

    return word.render(rendered)
