from pathlib import Path
from typing import Any

import pytest


@pytest.fixture(autouse=True)  # type: ignore[untyped-decorator, unused-ignore]
def in_own_folder(tmp_path: Path, monkeypatch: Any) -> None:
    monkeypatch.chdir(tmp_path)
