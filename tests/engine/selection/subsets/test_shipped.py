import numba
import pytest

from regdesk.engine.selection.subsets.kernel import compiling, shipped
from tests.engine.selection.subsets.cached import double, is_loaded


@pytest.fixture
def ship(tmp_path, monkeypatch):
    def ship(*features):
        compiled = numba.njit(double, _nrt=False)
        compiled(1)
        shipped.save(compiled, frozenset(features), tmp_path)

    monkeypatch.setattr(shipped, "FOLDER", tmp_path)
    monkeypatch.setattr(compiling._Locator, "get_cache_path", lambda self: str(tmp_path / "builder"))
    return ship


def test_shipped_code_spares_the_compiler(ship, tmp_path, monkeypatch):
    ship()
    assert is_loaded(tmp_path / "user", monkeypatch)


def test_a_processor_that_lacks_a_feature_compiles_for_itself(ship, tmp_path, monkeypatch):
    ship("a feature that no processor has")
    assert not is_loaded(tmp_path / "user", monkeypatch)


def test_damaged_code_is_passed_over(ship, tmp_path, monkeypatch):
    ship()
    (tmp_path / double.__module__).write_bytes(b"cut short")
    assert not is_loaded(tmp_path / "user", monkeypatch)
