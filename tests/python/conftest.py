import os

import pytest
from small_cases import BOX, TANK, program

os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    """The folder of the command line's tank.out and box.out."""
    folder = tmp_path_factory.mktemp("runs")
    for name, text in (("tank", TANK), ("box", BOX)):
        (folder / f"{name}.yaml").write_text(text)
        assert program("run", folder / f"{name}.yaml", "-o", folder / f"{name}.out").returncode == 0
    return folder
