"""S-parameters of gdsfactory's components. It needs the extra: pip install 'wavemote[gdsfactory]'.

Lengths are in micrometres here, as in gdsfactory.
"""

import math
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray

from . import _commands
from ._case import FilePath
from ._errors import CaseError, RunError, unknown
from ._layout import Port, extend, find_port, gds_bytes, level_heights, slices
from ._progress import Progress

__all__ = ["make_case", "write_sparameters"]

# The names in gdsfactory's stacks that differ from those of the built-in materials.
_MATERIALS = {
    "si": "silicon",
    "sio2": "silica",
    "sin": "silicon_nitride",
    "si3n4": "silicon_nitride",
    "ge": "germanium",
    "aluminum": "aluminium",
}
# Cells from a port outwards to its probe, and from there to its source.
_PROBE_CELLS, _SOURCE_CELLS = 2, 3
# A run ends when its light has left, or at the latest after so many times the light's way around the domain.
_DECAY, _ROUNDS = 1e-6, 200


def _um(*lengths: float) -> list[str]:
    return [f"{round(length, 12) + 0.0:.15g} um" for length in lengths]


def _probe_place(port: Port, cell: float) -> float:
    """On a node of the grid."""
    return port.sign * (math.ceil(port.sign * port.center[port.axis] / cell - 1e-6) + _PROBE_CELLS) * cell


def _plane(port: Port, ports: Sequence[Port], place: float, margin: float, domain: NDArray[Any]) -> dict[str, Any]:
    """The region for a mode: around the guide, and short of its neighbours."""
    across = 1 - port.axis
    middle, margins = port.center[across], {-1: margin, 1: margin}
    for other in ports:
        offset = other.center[across] - middle
        runs_beside = other.axis == port.axis and other.sign == port.sign and other is not port
        if runs_beside and offset != 0:
            gap, side = abs(offset) - (port.width + other.width) / 2, 1 if offset > 0 else -1
            margins[side] = min(margins[side], 0.85 * gap)
    ends = numpy.clip([middle + side * (port.width / 2 + margins[side]) for side in (-1, 1)], *domain[:, across])
    return {"xy"[port.axis]: _um(place)[0], "xy"[across]: _um(*ends)}


class _Model:
    """A component as a case, which lacks only its source."""

    def __init__(
        self,
        component: Any,
        layer_stack: Any = None,
        *,
        resolution: float = 30,
        wavelength_start: float = 1.5,
        wavelength_stop: float = 1.6,
        wavelength_points: int = 51,
        materials: Mapping[str, Any] | None = None,
        cladding: str = "sio2",
        margin: float = 1.0,
        port_margin: float = 1.0,
        polarization: str = "TE",
    ) -> None:
        try:
            import gdsfactory
        except ImportError as error:
            raise ImportError("this needs gdsfactory: pip install 'wavemote[gdsfactory]'") from error
        if not resolution > 0 or polarization not in ("TE", "TM"):
            raise CaseError("error: the resolution must be positive, and the polarization 'TE' or 'TM'")
        component = gdsfactory.get_component(component)
        stack = layer_stack or gdsfactory.get_active_pdk().get_layer_stack()
        # Later bodies win, as the lower mesh orders do.
        levels = dict(sorted(stack.layers.items(), key=lambda item: -float(item[1].mesh_order)))
        unit, self.cell, self._polarization = component.kcl.dbu, 1 / resolution, polarization
        # The wafer's levels have no shapes in a component, and fill the plane.
        shapes = {
            name: level.layer.get_shapes(component)
            for name, level in levels.items()
            if "WAFER" not in (str(level.layer), getattr(getattr(level.layer, "layer", None), "name", None))
        }
        optical = sorted((port for port in component.ports if port.port_type == "optical"), key=lambda port: str(port.name))
        self.ports = {port.name: find_port(port, shapes, levels, unit) for port in optical}
        if not self.ports or len(self.ports) < len(optical):
            raise CaseError(f"error: {component.name} needs optical ports, each with a name of its own")
        self._port_margin, self._domain = port_margin, self._find_domain(component, margin)
        self._materials = {name.lower(): value for name, value in (materials or {}).items()}
        self._defined: dict[str, Any] = {}
        self.wavelengths = numpy.linspace(wavelength_start, wavelength_stop, wavelength_points)
        middle, half_band = (wavelength_start + wavelength_stop) / 2, abs(wavelength_stop - wavelength_start) / 2
        # A wide band makes a short pulse, and keeps the wanted one away from its weak ends.
        half_band = max(1.1 * half_band, middle / 12)
        self._pulse = {"wavelength": _um(middle - half_band, middle + half_band)}
        background = self._material(cladding)
        bodies = self._bodies(levels, shapes, unit, background)
        self._case: dict[str, Any] = {
            "wavemote": 1,
            "title": component.name,
            "domain": {"min": _um(*self._domain[0]), "max": _um(*self._domain[1])},
            "time": {"end": f"{_um(_ROUNDS * 2 * numpy.ptp(self._domain, axis=0)[:2].sum())[0]} / c0", "decay": _DECAY},
            "materials": self._defined,
            "fdtd": {"spacing": _um(self.cell)[0], "background": background, "bodies": bodies},
            "probes": {
                f"port_{index}": {**self._mode(port, 0, port.sign), "wavelength": _um(*self.wavelengths)}
                for index, port in enumerate(self.ports.values())
            },
        }

    def driven(self, name: str) -> dict[str, Any]:
        if name not in self.ports:
            raise CaseError(f"error: {unknown('optical port', name, self.ports).args[0]}")
        source = {**self._mode(self.ports[name], _SOURCE_CELLS, -self.ports[name].sign), "pulse": self._pulse}
        return {**self._case, "fdtd": {**self._case["fdtd"], "sources": {"feed": source}}}

    def _find_domain(self, component: Any, margin: float) -> NDArray[Any]:
        """Its lowest and highest corner. Nodes lie on x = 0, y = 0 and the guides' middle, which keeps symmetries."""
        box, ports = component.dbbox(), self.ports.values()
        low, high = min(port.z[0] for port in ports), max(port.z[1] for port in ports)
        room = max(margin, (_PROBE_CELLS + _SOURCE_CELLS + 3) * self.cell)
        corners = numpy.array(
            [[box.left - room, box.bottom - room, low - margin], [box.right + room, box.top + room, high + margin]]
        )
        node = numpy.array([0, 0, (low + high) / 2])
        cells = (corners - node) / self.cell
        return numpy.asarray(node + self.cell * numpy.array([numpy.floor(cells[0] + 1e-6), numpy.ceil(cells[1] - 1e-6)]))

    def _material(self, name: str) -> str:
        """The case's name for one of the stack's."""
        given = self._materials.get(name.lower(), _MATERIALS.get(name.lower(), name.lower()))
        if isinstance(given, str):
            return given
        own = "stack_" + "".join(letter if letter.isalnum() else "_" for letter in name.lower())
        self._defined[own] = given if isinstance(given, Mapping) else {"index": given}
        return own

    def _bodies(self, levels: Mapping[str, Any], shapes: Mapping[str, Any], unit: float, background: str) -> dict[str, Any]:
        filled: list[tuple[float, float]] = []
        bodies: dict[str, Any] = {}
        prisms: list[tuple[dict[str, Any], Any]] = []
        length = float(numpy.ptp(self._domain, axis=0).max()) + 5
        for name, level in levels.items():
            low, high = level_heights(level)
            if (
                low == high
                or high <= self._domain[0, 2]
                or low >= self._domain[1, 2]
                or name in shapes
                and shapes[name].is_empty()
            ):
                continue
            if not level.material:
                raise CaseError(f"error: the level '{name}' of the layer stack has no material")
            material, stem = self._material(level.material), "".join(c if c.isalnum() else "_" for c in name)
            # Such a level changes nothing, and its faces would blur those that they touch.
            if material == background and not any(low < top and bottom < high for bottom, top in filled):
                continue
            filled.append((low, high))
            if name not in shapes:
                (left, front), (right, back) = self._domain[:, :2] + [[-1], [1]]
                box = {"min": _um(left, front, low), "max": _um(right, back, high)}
                bodies[f"level_{stem}"] = {"material": material, "box": box}
                continue
            shape = extend(shapes[name], list(self.ports.values()), length, unit)
            for index, (heights, grown) in enumerate(slices(level, self.cell)):
                sized = shape.sized(round(grown[0] / unit), round(grown[1] / unit), 2)
                if not sized.is_empty():
                    prisms.append(({"layer": len(prisms), "z": _um(*heights)}, sized))
                    bodies[f"level_{stem}_{index}"] = {"material": material, "gds": prisms[-1][0]}
        content = gds_bytes([shape for _, shape in prisms], unit)
        for prism, _ in prisms:
            prism["file"] = content
        return bodies

    def _mode(self, port: Port, cells: int, sign: int) -> dict[str, Any]:
        """The fundamental mode, some cells beyond the port's probe."""
        place = _probe_place(port, self.cell) + port.sign * cells * self.cell
        plane = _plane(port, list(self.ports.values()), place, self._port_margin, self._domain)
        direction = ("+" if sign > 0 else "-") + "xy"[port.axis]
        field = "E" + ("yx"[port.axis] if self._polarization == "TE" else "z")
        return {"mode": {**plane, "direction": direction, "number": 1}, "field": field}


def make_case(component: Any, layer_stack: Any = None, *, port: str | None = None, **settings: Any) -> dict[str, Any]:
    """The case that drives one port, by default the first. It takes the settings of `write_sparameters`."""
    model = _Model(component, layer_stack, **settings)
    return model.driven(port or next(iter(model.ports)))


def write_sparameters(
    component: Any,
    layer_stack: Any = None,
    *,
    port_source_names: Sequence[str] | None = None,
    output: FilePath | None = None,
    filepath: FilePath | None = None,
    overwrite: bool = False,
    ranks: int = 1,
    device: _commands.Devices = None,
    set: _commands.Overrides = None,
    progress: Progress = True,
    **settings: Any,
) -> dict[str, NDArray[Any]]:
    """Runs the component once for each port, and gives complex arrays keyed "IN@0,OUT@0", and "wavelengths".

    `output` keeps the runs, so that the same call goes on after a stop. `filepath` saves the result as an .npz file.
    The settings are `resolution` in cells per micrometre, `wavelength_start`, `wavelength_stop`, `wavelength_points`,
    `materials`, `cladding`, `margin`, `port_margin` and `polarization`.
    """
    model = _Model(component, layer_stack, **settings)
    names = list(model.ports)
    cases = {name: model.driven(name) for name in port_source_names or names}
    # Indexed by wavelength, port and run.
    incoming, outgoing = numpy.zeros((2, len(model.wavelengths), len(names), len(cases)), complex)
    with tempfile.TemporaryDirectory() as scratch:
        for run, (name, case) in enumerate(cases.items()):
            place = Path(output or scratch, f"port_{names.index(name)}")
            result = _commands.run(
                case, place, ranks=ranks, set=set, device=device, resume=not overwrite, overwrite=overwrite, progress=progress
            )
            if result.summary["status"] != "finished":
                raise RunError(f"error: the run for the port '{name}' has stopped: {result.summary['reason']}")
            for index, port in enumerate(model.ports.values()):
                probe = result.probes[f"port_{index}"]
                way = abs(_probe_place(port, model.cell) - port.center[port.axis])
                delay = numpy.exp(2j * math.pi * probe["effective_index"] * way / model.wavelengths)
                incoming[:, index, run] = probe["backward_amplitude"] * delay
                outgoing[:, index, run] = probe["forward_amplitude"] / delay
    # What the absorbing layers reflect into the driven ports drops out.
    matrix = outgoing @ numpy.linalg.inv(incoming[:, [names.index(name) for name in cases]])
    found: dict[str, Any] = {
        f"{source}@0,{name}@0": matrix[:, index, run] for run, source in enumerate(cases) for index, name in enumerate(names)
    }
    found["wavelengths"] = model.wavelengths
    if filepath is not None:
        numpy.savez_compressed(filepath, **found)
    return found
