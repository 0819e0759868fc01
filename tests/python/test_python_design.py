"""gradient and optimize."""

import numpy
import pytest
import wavemote
from small_cases import ROOT

PLANE = ROOT / "tests/design/plane.yaml"
QUICK = {"time.decay": 1e-7, "report": "none"}


def test_a_gradient_is_that_of_its_array():
    pixels = numpy.random.default_rng(1).uniform(0.2, 0.8, (20, 10))
    settings = {**QUICK, "design.spacing": "none"}
    value, slopes = wavemote.gradient(PLANE, design=pixels, set=settings)
    step = 0.004 * slopes / abs(slopes).max()
    moved, later = wavemote.gradient(PLANE, design=pixels + step, set=settings)
    assert moved - value == pytest.approx((step * (slopes + later) / 2).sum(), rel=0.01)
    with pytest.raises(wavemote.CaseError, match="a pixel must lie from 0 to 1"):
        wavemote.gradient(PLANE, design=2 * pixels, set=settings)


def test_an_optimisation_gives_its_design_and_history():
    shares = []
    found = wavemote.optimize(PLANE, set={**QUICK, "optimize.iterations": 3}, progress=lambda share, text: shares.append(share))
    assert shares == sorted(shares) and len(shares) > 2
    assert found.design.shape == (20, 20) and set(found.design.flat) == {0, 1}
    assert found.score == found.probes["output"]["forward_power"].min() == wavemote.open("plane.out").score
    assert list(found.history["iteration"]) == [1, 2, 3]
