import pytest
from fake_registries import FakeRegistries

from refkeeper_nb import Keeper


@pytest.fixture
def project(tmp_path):
    """`project(*records)` is a Keeper whose registries hold those records."""
    return lambda *records: Keeper(tmp_path, transport=FakeRegistries(records))


@pytest.fixture
def mend(tmp_path, project):
    """The text after `fix --write`, and the result. A second run must change nothing."""

    def run(name, text, *records, **options):
        keeper, path = project(*records), tmp_path / name
        path.write_bytes(text.encode())
        result = keeper.fix(name, write=True, **options)
        once = path.read_bytes()
        assert keeper.fix(name, write=True, **options).fixes == []
        assert path.read_bytes() == once
        return once.decode(), result

    return run
