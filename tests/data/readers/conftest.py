import pytest

from regdesk.data.readers import read
from regdesk.data.source import ReadOptions


@pytest.fixture
def opened(tmp_path):
    """Save a text and read it."""

    def save_and_read(text, saved_as="utf-8", name="data.csv", **options):
        path = tmp_path / name
        path.write_bytes(text.encode(saved_as) if isinstance(text, str) else text)
        return read(path, ReadOptions(**options))

    return save_and_read
