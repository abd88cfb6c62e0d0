from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference():
    """Data and answers made outside this project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("the reference data is not beside this checkout")
    return folder
