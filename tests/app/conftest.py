import gc

import pytest

from cgef_tui.app.run import collect_garbage_less_often


@pytest.fixture(autouse=True)
def collector_as_in_the_app():
    before = gc.get_threshold()
    collect_garbage_less_often()
    yield
    gc.set_threshold(*before)
