"""The real registries. These run only with `pytest -m live`."""

import pytest

from refkeeper_nb.verify.probe.shapes import SHAPES
from refkeeper_nb.verify.probe.trials import try_shapes, try_verdicts

pytestmark = pytest.mark.live


def faults(trials):
    assert trials
    return {trial.shape: trial.detail for trial in trials if not trial.ok}


@pytest.mark.parametrize("service", dict.fromkeys(shape.service for shape in SHAPES))
def test_each_shape_of_request(service):
    assert faults(try_shapes([service])) == {}


def test_well_known_citations_right_and_wrong():
    assert faults(try_verdicts()) == {}
