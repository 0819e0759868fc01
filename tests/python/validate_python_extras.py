"""xarray, scikit-rf, SciPy, notebooks, and a build that lacks its libraries."""

import os
import subprocess
from pathlib import Path

import nbclient
import nbformat
import numpy
import pytest
import wavemote
from small_cases import ROOT, box, follow_page


pytestmark = pytest.mark.filterwarnings("ignore::wavemote.CaseWarning")


def test_xarray_has_each_value_at_its_place():
    fields = {"fields": {"x": [0.1, 0.5], "y": [0.1, 0.3]}, "field": "Ez", "frequency": ["300 MHz", "400 MHz"]}
    result = wavemote.run(box(), set={"probes.map": fields})
    table, snapshot = result.probes["map"], result.snapshots[-1]
    data = table.to_xarray()
    assert data["Ez"].dims == ("frequency", "y", "x") and data["Ez"].attrs["units"] == table.units["Ez_real"]
    for row in (0, 7, 300):
        assert data["Ez"].sel({axis: table[axis][row] for axis in table.axes}) == table["Ez"][row]
    at_probe = snapshot.to_xarray()["Ez"].sel(x=0.62, y=0.3, method="nearest")
    assert at_probe == pytest.approx(result.probes["inside"]["Ez"][-1], rel=1e-5)


def test_scikit_rf_gets_the_matrix_and_the_impedances():
    end = {"lumped": {"x": "4 mm", "y": "2 mm", "z": [0, "1 mm"]}, "impedance": 75}
    result = wavemote.run(ROOT / "tests/io/kept/network.yaml", set={"fdtd.ports.end": end, "fdtd.sources.drive.port": "all"})
    (table,) = (probe for probe in result.probes.values() if probe.kind == "s_parameters")
    network = table.to_network()
    assert numpy.allclose(network.f, table["frequency"]) and numpy.allclose(network.s[:, 1, 0], table["S21"])
    assert numpy.allclose(network.z0, [50, 75])


def test_a_notebook_shows_a_bar_and_the_report():
    cell = f"import wavemote\nwavemote.run({box()!r}, set={{'time.end': '5 us', 'snapshots': 'none'}})"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell)])
    nbclient.NotebookClient(notebook, timeout=300).execute()
    bar, report = (output["data"]["text/html"] for output in notebook.cells[0].outputs)
    assert bar.startswith('<progress value="1.000"></progress> Finished at step')
    assert report.startswith("<iframe") and "inside" in report


def test_a_build_names_all_missing_packages():
    Path("none").mkdir()
    settings = {"PKG_CONFIG_LIBDIR": os.path.abspath("none"), "PKG_CONFIG_PATH": ""}
    command = ["cmake", "-S", ROOT, "-B", "build", "-DCMAKE_DISABLE_FIND_PACKAGE_GIF=ON"]
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert done.returncode == 1
    assert "sudo apt-get install libyaml-dev libutf8proc-dev" in done.stderr and "libgif-dev" in done.stderr


def test_the_readme():
    Path("cases").symlink_to(ROOT / "cases")
    front = follow_page("README.md")["front"]
    assert front[0] == pytest.approx(0.05715, rel=0.03) and front.max() == pytest.approx(5 * 0.05715, rel=0.03)


def test_orders_and_points_are_drawn():
    orders = wavemote.run(ROOT / "cases/deflector.yaml").probes["T"]
    curves = {line.get_label(): line.get_ydata() for line in orders.plot().lines}
    assert len(curves) == 3 and numpy.array_equal(curves["order_x = 1"], orders.select(order_x=1)["power"])
    assert list(orders.select(wavelength=850e-9).plot().lines[0].get_xdata()) == [-1, 0, 1]
    points = wavemote.run(ROOT / "cases/dipole_mirror.yaml").probes["above"]
    assert numpy.array_equal(points.plot().lines[1].get_ydata(), abs(points.select(point=2)["Ex"]))


def test_a_dipoles_pattern_is_drawn():
    result = wavemote.run(ROOT / "cases/short_dipole.yaml")
    (pattern,) = (probe for probe in result.probes.values() if probe.kind == "pattern")
    assert pattern.plot().collections[0].get_array().max() == pytest.approx(1.5, rel=0.02)
    theta, decibels = pattern.select(phi=0).plot().lines[0].get_data()
    assert 10 ** (decibels / 10) == pytest.approx(1.5 * numpy.sin(theta) ** 2, abs=0.03)


def test_scipy_finds_the_coating_of_the_manual():
    print(follow_page("docs/inverse-design.md")["best"])
