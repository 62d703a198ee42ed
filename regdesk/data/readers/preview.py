"""The first rows of a file, as they are written and as they would be read."""

from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from regdesk.data.dataset import Dataset
from regdesk.data.readers.dispatch import open_content, sheets_in
from regdesk.data.readers.grid import Grid
from regdesk.data.readers.inference.extraction import find_table
from regdesk.data.source import ReadOptions, Source
from regdesk.errors import InputError
from regdesk.progress import Progress


@dataclass(frozen=True)
class FilePreview:
    """What `options` give. Without `data` there is a `problem`, and `grid` may still show its cause."""

    options: ReadOptions
    source: Source
    grid: Grid | None = None
    data: Dataset | None = None
    problem: InputError | None = None


def preview(
    path: Path, options: ReadOptions, progress: Progress, earlier: FilePreview | None = None
) -> FilePreview:
    """An earlier preview of the same file saves loading it again for another header row or decimal mark."""
    cells_by = attrgetter("sheet", "encoding", "separator")
    content: Grid | Dataset | None
    content = earlier.grid if earlier and cells_by(earlier.options) == cells_by(options) else None
    try:
        content = content or open_content(path, options, progress, head_only=True)
    except InputError as error:
        return FilePreview(options, Source(sheets=sheets_in(path, progress)), problem=error)
    if isinstance(content, Dataset):
        return FilePreview(options, content.source, data=content)
    try:
        data = find_table(content, options, progress)
    except InputError as error:
        return FilePreview(options, content.source, content, problem=error)
    return FilePreview(options, data.source, content, data)
