import pytest

from tests.cli.test_designs import estimates
from tests.gui.test_imputing import GAPPED


def test_the_exported_sets_pool_to_the_same_model(run, answer, tmp_path):
    path, model = tmp_path / "sets.csv", "-y bwt -x lwt race"
    drawn = run("fit", GAPPED, f"{model} --impute 4 --export-imputed {path.as_posix()}")
    read = answer("fit", path, *model.split(), "--imputed", "Imputation_")
    assert estimates(read) == pytest.approx(estimates(drawn))


def test_there_is_nothing_to_export_without_imputation(said, tmp_path):
    assert "imputed" in said("fit", GAPPED, f"-y bwt -x lwt --export-imputed {tmp_path.as_posix()}/a.csv", 2)
