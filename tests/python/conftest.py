import pathlib
import subprocess

import pytest

DATA = pathlib.Path("testdata").resolve()


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def data():
    return DATA


@pytest.fixture
def keras():
    return DATA / "everyday/model"


@pytest.fixture
def command():
    """Runs the command that the wheel has installed."""

    def run(*arguments, status=0):
        words = ["graphlift", *map(str, arguments)]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done

    return run
