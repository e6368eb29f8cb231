import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from wine import ENVIRONMENT, TIMEOUT


@pytest.fixture(scope="session", autouse=True)
def wine_server() -> Iterator[None]:
    """Keeps Wine's own processes up throughout. Started by a test, they would hold its pipes open."""
    Path(ENVIRONMENT["WINEPREFIX"]).mkdir(exist_ok=True)
    try:
        subprocess.run(["wineserver", "--persistent"], env=ENVIRONMENT, check=True)
        subprocess.run(["wineboot", "--init"], env=ENVIRONMENT, check=True, timeout=TIMEOUT)
        yield
    finally:
        subprocess.run(["wineserver", "--kill"], env=ENVIRONMENT)
