import pytest

from cgef_model.demo import write_demo
from cgef_model.store.writer import updating


@pytest.fixture(scope="session")
def dump(tmp_path_factory):
    """The demo site as a folder of XML, named after a host."""
    return write_demo(tmp_path_factory.mktemp("dumps") / "baking.stackexchange.com")


@pytest.fixture
def linked_site(demo_site):
    """The trained demo, given a host."""
    with updating(demo_site) as update:
        update.set_meta(host="baking.example.org")
    return demo_site
