"""gdsfactory's components, against theory and against Meep on the same coarse grid."""

import json
import subprocess
from pathlib import Path

import gdsfactory
import numpy
import pytest
import wavemote
from klayout import db
from wavemote.gdsfactory import make_case, write_sparameters

pytestmark = pytest.mark.filterwarnings("ignore:.*spans only")
gdsfactory.gpdk.PDK.activate()
CORE, CLADDING, RESOLUTION = 3.47, 1.44, 15
COARSE = {"resolution": RESOLUTION, "wavelength_points": 3, "materials": {"si": CORE, "sio2": CLADDING}}


def upright_stack():
    stack = gdsfactory.get_active_pdk().get_layer_stack().model_copy(deep=True)
    stack.layers["core"].sidewall_angle = 0
    return stack


def micrometres(lengths):
    return [float(length.split()[0]) for length in lengths]


def meep_sizes(component, wavelengths, is_even_in_z):
    """Its geometry comes from the layout, and only its domain from Wavemote's case."""
    if subprocess.run(["/usr/bin/python3", "-c", "import meep"], capture_output=True).returncode != 0:
        pytest.skip("python3-meep is not installed")
    domain = numpy.array([micrometres(corner) for corner in make_case(component, upright_stack(), **COARSE)["domain"].values()])
    domain[:, 2] -= 0.11
    core, slab = (gdsfactory.technology.LogicalLayer(layer=layer).get_shapes(component) for layer in ("WG", "SLAB150"))
    ports = []
    for port in sorted(component.ports, key=lambda port: port.name):
        axis, sign = round(port.orientation / 90) % 2, 1 if port.orientation < 180 else -1
        core.insert(db.Box(0, -250, 3000, 250).transformed(port.trans))
        # A port off the axis has a neighbour, which its plane leaves out.
        aside = numpy.sign(port.center[1 - axis])
        shape = {"span": 2.14 if aside else 2.5, "offset": 0.18 * aside}
        ports.append({"name": port.name, "center": port.center, "axis": axis, "sign": sign, **shape})
    prisms = [
        ([(at.x / 1000, at.y / 1000) for at in shape.each_point_hull()], -0.11, top)
        for region, top in ((slab, 0.04), (core, 0.11))
        for shape in region.merged().smoothed(1).each()
    ]
    job = {"resolution": RESOLUTION, "core": CORE, "cladding": CLADDING, "domain": domain.tolist(), "prisms": prisms}
    job |= {"ports": ports, "wavelengths": wavelengths.tolist(), "is_even_in_z": is_even_in_z}
    job["path"] = 4 * component.xsize + 80
    script = Path(__file__).with_name("meep_sparameters.py")
    done = subprocess.run(["/usr/bin/python3", script], input=json.dumps(job), text=True, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout.partition("result:")[2].splitlines()[0])


def test_a_straight_guide_transmits_all_with_the_phase_of_its_length():
    guide = gdsfactory.Component()
    turned = guide.add_ref(gdsfactory.components.straight()).rotate(90).move((0.37, -1.013))
    guide.add_ports(turned.ports)
    for component in (gdsfactory.components.straight(), guide):
        s = write_sparameters(component, resolution=RESOLUTION, wavelength_points=5, port_source_names=["o1"])
        assert list(s) == ["o1@0,o1@0", "o1@0,o2@0", "wavelengths"]
        assert s["wavelengths"] == pytest.approx([1.5, 1.525, 1.55, 1.575, 1.6])
        print("transmitted", abs(s["o1@0,o2@0"]) ** 2, "reflected", abs(s["o1@0,o1@0"]) ** 2)
        assert (abs(s["o1@0,o2@0"]) ** 2 > 0.995).all() and (abs(s["o1@0,o2@0"]) ** 2 < 1.001).all()
        # A silicon strip of this size has a group index of about 4.2, which the coarse grid raises.
        group_index = numpy.diff(numpy.unwrap(numpy.angle(s["o1@0,o2@0"]) - 2 * numpy.pi * 42 / s["wavelengths"]))
        group_index = 4.2 + group_index / numpy.diff(2 * numpy.pi * 10 / s["wavelengths"])
        assert group_index == pytest.approx(4.2, rel=0.1)


@pytest.mark.parametrize("name", ["mmi1x2", "crossing"])
def test_it_is_reciprocal_passive_and_as_in_meep(name):
    component, is_even_in_z = gdsfactory.get_component(name), name == "mmi1x2"
    s = write_sparameters(component, upright_stack(), set={"fdtd.mirrors.z": "pmc"} if is_even_in_z else {}, **COARSE)
    ports = sorted(port.name for port in component.ports)
    matrix = numpy.array([[s[f"{source}@0,{port}@0"] for source in ports] for port in ports]).transpose(2, 0, 1)
    asymmetry, gain = abs(matrix - matrix.transpose(0, 2, 1)).max(), numpy.linalg.svd(matrix)[1].max()
    print(f"{name}: |S - S^T| up to {asymmetry:.2g}, singular values up to {gain:.4f}\n{abs(matrix[:, :, 0])}", flush=True)
    assert asymmetry < 0.005 and gain < 1.001
    theirs = numpy.array(list(meep_sizes(component, s["wavelengths"], is_even_in_z).values())).T
    difference = abs(matrix[:, :, 0]) - theirs
    powers = abs(matrix[:, :, 0]) ** 2 - theirs**2
    print(f"Meep:\n{theirs}\n|S| differs by up to {abs(difference).max():.4f}, and |S|^2 by {abs(powers).max():.4f}")
    assert abs(difference).max() < 0.02


def test_what_cannot_be_run_is_refused():
    with pytest.raises(wavemote.CaseError, match="must point along x or y"):
        write_sparameters(gdsfactory.components.bend_circular(angle=30))
    with pytest.raises(wavemote.CaseError, match="no optical port 'o3'; there is 'o1', 'o2'"):
        write_sparameters("straight", port_source_names=["o3"])
    with pytest.raises(wavemote.CaseError, match="unobtainium"):
        write_sparameters("straight", materials={"si": "unobtainium"})
