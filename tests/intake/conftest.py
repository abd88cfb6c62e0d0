import pytest

from tests.intake.downloads import read, write_folder, write_zip


@pytest.fixture(params=[write_folder, write_zip], ids=["folder", "zip"])
def intake(request, tmp_path):
    """Reads these files as a class, from a folder and from a zip."""
    return lambda files, **options: read(request.param(tmp_path / "Läb 4", files), **options)
