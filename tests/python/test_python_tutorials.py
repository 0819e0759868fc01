"""Runs the Python of the manual's tutorials, which compare their results with theory."""

import pytest
from small_cases import follow_page


@pytest.mark.filterwarnings("error::wavemote.CaseWarning")
@pytest.mark.parametrize("model", ["sph", "fdtd"])
def test_a_tutorial(model):
    follow_page(f"docs/tutorial-python-{model}.md")
