"""Reading and drawing what a run has stored."""

import shutil

import numpy
import pandas
import pytest
import wavemote
from matplotlib import pyplot
from small_cases import ROOT, program, tank


@pytest.fixture(autouse=True)
def without_figures():
    yield
    pyplot.close("all")


def test_a_probe_is_its_csv_file(runs):
    probe = wavemote.open(runs / "tank.out").probes["bottom"]
    assert probe.to_pandas().equals(pandas.read_csv(runs / "tank.out/probes/bottom.csv", float_precision="round_trip"))
    assert probe.units == {"time": "s", "pressure": "Pa"}
    assert probe["pressure"][0] == pytest.approx(9810 * 0.15, rel=0.02)
    with pytest.raises(KeyError, match="there is 'time', 'pressure'"):
        probe["presure"]


@pytest.mark.parametrize("name", ["tank", "box"])
def test_a_snapshot_is_what_the_program_exports(runs, name):
    assert program("export", runs / f"{name}.out", "-o", "last.csv").returncode == 0
    exported, snapshot = pandas.read_csv("last.csv"), wavemote.open(runs / f"{name}.out").snapshots[-1]
    assert snapshot.time == pytest.approx(exported.pop("time")[0])
    assert numpy.allclose(snapshot.to_pandas()[list(exported)], exported, rtol=1e-6, atol=1e-12)


def test_a_snapshot_of_a_later_run_is_not_taken_for_an_earlier_one(runs):
    earlier = wavemote.open(shutil.copytree(runs / "tank.out", "out"))
    wavemote.run(tank(), "out", overwrite=True, steps=1, set={"report": "none"})
    with pytest.raises(wavemote.CaseError, match="replaced or removed"):
        earlier.snapshots[0]["pressure"]


def test_a_wrong_folder_is_refused(runs):
    with pytest.raises(wavemote.CaseError, match="not the folder of a run"):
        wavemote.open(".")
    (shutil.copytree(runs / "box.out", runs / "damaged") / "results.h5").write_text("no")
    with pytest.raises(wavemote.CaseError, match="cannot read .*results.h5"):
        wavemote.open(runs / "damaged")


def test_curves_particles_and_fields_are_drawn_where_they_are(runs):
    water, light = wavemote.open(runs / "tank.out"), wavemote.open(runs / "box.out")
    assert numpy.array_equal(light.probes["inside"].plot().lines[0].get_ydata(), light.probes["inside"]["Ez"])
    (drawn,) = water.snapshots[-1].plot("pressure").collections
    assert numpy.array_equal(drawn.get_offsets(), water.snapshots[-1]["position"])
    assert numpy.array_equal(drawn.get_array(), water.snapshots[-1]["pressure"])
    axes = light.snapshots[-1].plot()
    assert axes.get_xlim() == pytest.approx((-0.01, 1.01)) and axes.get_ylabel() == "y (m)"
    axes.figure.savefig("field.png")
    assert wavemote.preview(tank(), width=400).images[0].get_array().shape[1] <= 400
    assert "Wavemote" in water._repr_html_()


def test_runs_of_the_first_release_open_and_plot():
    stored = ROOT / "tests/io/kept/version_1"
    probes = [probe for name in ("network", "spectra", "sweep") for probe in wavemote.open(stored / name).probes.values()]
    assert {"s_parameters", "field", "spectrum"} <= {probe.kind for probe in probes}
    for probe in {probe.kind: probe for probe in probes}.values():
        assert probe.plot().has_data()
