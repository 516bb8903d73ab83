import secrets
import shutil
from importlib.util import find_spec
from types import SimpleNamespace

import pytest

from rag_core import Library, Settings
from tests.storage import backends


@pytest.fixture(scope="session")
def ports(only_in_ci, missing):
    if not (all(map(shutil.which, backends.PROGRAMS)) and find_spec("pg8000")):
        missing("PostgreSQL, SeaweedFS or the cluster extra is not installed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        with backends.postgres() as database, backends.seaweed() as store:
            yield SimpleNamespace(database=database, store=store)


@pytest.fixture
def shared(ports, monkeypatch):
    """Points the environment at an empty database and an empty folder of the bucket. Either can be cut off."""
    name, database, store = f"test_{secrets.token_hex(6)}", backends.Relay(ports.database), backends.Relay(ports.store)
    backends.sql(ports.database, f"CREATE DATABASE {name}")
    for variable, value in {
        "DATABASE_URL": f"postgresql://footnote:{backends.PASSWORD}@127.0.0.1:{database.port}/{name}",
        "STORE_URL": f"s3://{backends.BUCKET}/{name}",
        "STORE_ENDPOINT": f"http://127.0.0.1:{store.port}",
        "STORE_KEY_ID": backends.KEY_ID,
        "STORE_SECRET": backends.SECRET,
    }.items():
        monkeypatch.setenv(f"FOOTNOTE_{variable}", value)
    yield SimpleNamespace(database=database, store=store)
    database.close()
    store.close()


@pytest.fixture(params=["embedded", "shared"])
def replica(request, tmp_path):
    """Opens the test's library once more. A replica of a shared one has a data folder of its own."""
    if request.param == "embedded":
        return lambda: Library(Settings())
    request.getfixturevalue("shared")
    return lambda: Library(Settings(data=tmp_path / secrets.token_hex(4)))
