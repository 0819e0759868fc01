"""run, check, sweep and resume."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import h5py
import numpy
import pandas
import pytest
import wavemote
import wavemote_native
from small_cases import TANK, assert_same_bits, box, program, run_script, script_command, tank


@pytest.mark.parametrize("name, case", [("tank", tank()), ("box", box())])
def test_a_file_and_a_dict_give_the_bits_of_the_command_line(runs, name, case):
    alone, two = wavemote.run(runs / f"{name}.yaml"), wavemote.run(case, output="-two ranks", ranks=2)
    assert (alone.folder.name, alone.summary["ranks"], two.summary["ranks"]) == (f"{name}.out", 1, 2)
    assert_same_bits(runs / f"{name}.out", alone.folder)
    assert_same_bits(runs / f"{name}.out", two.folder)
    assert sorted(os.listdir()) == ["-two ranks", f"{name}.out"]


def test_the_package_brings_the_command():
    done = subprocess.run([Path(sys.executable).with_name("wavemote"), "--version"], capture_output=True, text=True)
    assert done.stdout == program("--version").stdout and wavemote.__version__ in done.stdout


def test_a_missing_library_names_its_package():
    shutil.copytree(wavemote_native.FOLDER, "wavemote_native")
    copy = Path("wavemote_native/wavemote")
    copy.write_bytes(copy.read_bytes().replace(b"libgif.so", b"libgif.no").replace(b"libyaml-0.so", b"libyaml-0.no"))
    assert "apt-get install libyaml-dev libgif-dev" in run_script("import wavemote").stderr


@pytest.mark.parametrize(
    "old, new, settings, ranks",
    [("spacing", "spaceing", {}, 1), ("[0, 0]", "[0, 0", {}, 1), ("", "", {"time.end": "2 m"}, 1), ("water", "wine", {}, 2)],
)
def test_bad_input_has_the_message_of_the_command_line(old, new, settings, ranks):
    Path("bad.yaml").write_text(TANK.replace(old, new))
    expected = program("run", "bad.yaml", *(f"--set={name}={value}" for name, value in settings.items()))
    assert expected.returncode == 2
    for call in (
        lambda: wavemote.run("bad.yaml", set=settings, ranks=ranks),
        lambda: wavemote.Simulation("bad.yaml", set=settings),
    ):
        with pytest.raises(wavemote.CaseError) as raised:
            call()
        assert f"{raised.value}\n" == expected.stderr
    assert os.listdir() == ["bad.yaml"]


def test_a_fault_in_a_dict_names_its_keys():
    case = tank()
    case["sph"]["bodies"][0]["block"]["box"]["mxa"] = 1
    with pytest.raises(wavemote.CaseError, match=r"^case\['sph'\]\['bodies'\]\[0\]\['block'\]\['box'\]\['mxa'\]: error: unknown"):
        wavemote.run(case)
    with pytest.raises(wavemote.CaseError, match=r"case\['title'\]: error: .* type set"):
        wavemote.run({"title": {1}})
    case["sph"] = case
    with pytest.raises(wavemote.CaseError, match="nested too deeply"):
        wavemote.run(case)
    assert os.listdir() == []


def test_text_stays_text():
    text = "- a: [b] # 'c' \"d\" $(e) *f \\ é 😀 "
    assert wavemote.check({**box(), "title": text}).startswith(text + "\n")
    assert wavemote.check(box(), set={"title": text}).startswith(text + "\n")


def test_a_failure_and_a_warning_are_pythons():
    case = tank()
    with pytest.raises(wavemote.RunError, match="error: "), pytest.warns(wavemote.CaseWarning, match="step") as seen:
        wavemote.run(case, "failed", set={"time.step": "20 ms", "time.end": "10 s", "report": "none"})
    assert seen[0].filename == __file__ and wavemote.open("failed").summary["status"] == "failed"


def test_arrays_give_the_bits_of_their_files():
    voxels = numpy.zeros((10, 5), int)
    voxels[6:, :2] = 1
    with h5py.File("ground.h5", "w") as file:
        file["data"] = voxels
    for name, file in (("named", "ground.h5"), ("array", voxels)):
        bodies = {"ground": {"voxels": {"file": file, "spacing": 0.1, "materials": {0: "none", 1: "sand"}}}}
        case = {**box(), "materials": {"sand": {"permittivity": numpy.float32(2)}}, "report": "none"}
        case["fdtd"]["bodies"] = bodies
        wavemote.run(case, name, steps=300)
    # The same dict is the same case.
    assert wavemote.run(case, "array", steps=400, resume=True).summary["steps"] == 400
    assert wavemote.resume("named", steps=400).summary["steps"] == 400
    assert_same_bits("named", "array")


def test_tables_and_particles_take_many_forms():
    points = numpy.array([[0.01, 0.03], [0.03, 0.03], [0.05, 0.07]])
    record = numpy.rec.fromarrays(1000 * points.T, names=["x (mm)", "y (mm)"])
    frames = pandas.DataFrame(points), pandas.DataFrame(points, columns=["x", "y"])
    labelled = {"label": ["## a", "total", "# c"], "position (cm)": 100 * points}
    for particles in (points, {"position": points}, {"file": record}, labelled, *frames):
        text = wavemote.check(tank(), set={"sph.fluids.pool": {"material": "water", "particles": particles}})
        assert "3 particles\n  bounds x 0.01 to 0.05 m, y 0.03 to 0.07 m" in text


def test_an_array_is_data_even_if_it_adds_up_and_never_loses_its_mask():
    points = numpy.array([[0.01, 0.01], [0.03, 0.02], [0.05, 0.04], [0.09, 0.07]])
    assert "4 particles" in wavemote.check(tank(), set={"sph.fluids.pool": {"material": "water", "particles": points}})
    masked = numpy.ma.masked_greater(points, 0.08)
    for particles in (masked, {"position": masked}):
        with pytest.raises(wavemote.CaseError, match="masked values"):
            wavemote.check(tank(), set={"sph.fluids.pool": {"material": "water", "particles": particles}})


def test_a_table_repeats_a_body_and_moves_one():
    case = tank()
    post = {"repeat": {"place": numpy.array([0.1, 0.2, 0.3])}, "box": {"min": ["place", 0], "max": ["place + 0.04", 0.1]}}
    times = numpy.linspace(0, 1, 5)
    gate = {"box": {"min": [0.1, 0.24], "max": [0.2, 0.28]}, "motion": {"displacement": [numpy.c_[times, 0.01 * times], 0]}}
    case["sph"]["bodies"] = {"post": post, "gate": gate}
    assert "particles: 170 fluid" in wavemote.check(case)


def test_a_table_gives_an_opening_its_level():
    case = tank()
    sea = {"where": "y > 0", "point": [0.15, 0], "direction": [1, 0], "level": {"time (h)": [0, 1], "level": [0.1, 0.2]}}
    case["sph"]["openings"] = {"sea": sea}
    assert "opening sea" in wavemote.check(case)
    assert "opening sea" in wavemote.check(case, set={"sph.openings.sea.level": numpy.array([[0, 0.1], [1, 0.2]])})


def test_a_sweep_gives_a_grid():
    sweep = {"grid": {"gain": numpy.array([1, 2, 4]), "time.end": ["20 ns", "30 ns"]}, "collect": {"peak": "max(inside)"}}
    shares = []
    case = {**box(), "parameters": {"gain": 1}, "sweep": sweep, "snapshots": "none"}
    scan = wavemote.sweep(case, set={"fdtd.sources.feed.amplitude": "gain"}, progress=lambda share, text: shares.append(share))
    assert shares == sorted(shares) and 0.5 in shares and shares[-1] == 1
    peaks = wavemote.open("case.out")["peak"].reshape(scan.shape)
    assert peaks / peaks[0] == pytest.approx(numpy.array([[1, 1], [2, 2], [4, 4]]), rel=1e-5)
    assert list(scan.to_pandas()) == list(pandas.read_csv("case.out/sweep.csv"))
    assert numpy.array_equal(scan.probes["inside"].select(run=5)["Ez"], scan.runs[-1].probes["inside"]["Ez"])
    assert len(scan.plot().lines) == 2


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("ranks, number", [(1, signal.SIGINT), (2, signal.SIGINT), (1, signal.SIGKILL)])
def test_ctrl_c_or_the_end_of_python_stops_with_a_checkpoint(ranks, number):
    text = f"""
import signal, wavemote, small_cases
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    long = {{"time.end": "1 s", "snapshots": "none", "probes": {{}}, "report": "none"}}
    wavemote.run(small_cases.box(), "long", set=long, ranks={ranks}, progress=lambda *news: open("stepping", "w").close())
except KeyboardInterrupt as stop:
    print(stop)
"""
    with subprocess.Popen(script_command(text), stdout=subprocess.PIPE, text=True, start_new_session=True) as script:
        try:
            wait_for(lambda: Path("stepping").exists() or script.poll() is not None)
        finally:
            # To the whole group, as a terminal does.
            os.killpg(script.pid, number)
        assert number == signal.SIGKILL or "Continue with: wavemote resume long" in script.stdout.read()
    wait_for(lambda: not Path("long/.lock").exists())
    stopped = wavemote.open("long").summary
    assert stopped["status"] == "stopped" and Path("long/checkpoint.h5").exists()
    assert wavemote.resume("long", steps=stopped["steps"] + 1).summary["steps"] == stopped["steps"] + 1
