"""The ports and shapes of a gdsfactory component, in micrometres. `unit` is the layout's database unit."""

import math
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy

from ._errors import CaseError


class Port(NamedTuple):
    name: str
    axis: int  # along its guide
    sign: int  # of the way out of the component
    center: tuple[float, float]
    width: float
    z: tuple[float, float]


def level_heights(level: Any) -> tuple[float, float]:
    ends = level.zmin, level.zmin + level.thickness
    return min(ends), max(ends)


def _strip(port: Port, start: float, end: float, half_width: float, unit: float) -> Any:
    """A box along the port's guide, between two distances outwards."""
    from klayout import db

    along, across = port.center[port.axis], port.center[1 - port.axis]
    corners = [(along + port.sign * way, across + side) for way, side in ((start, -half_width), (end, half_width))]
    return db.DBox(*(db.DPoint(*(corner[::-1] if port.axis else corner)) for corner in corners)).to_itype(unit)


def find_port(port: Any, shapes: Mapping[str, Any], levels: Mapping[str, Any], unit: float) -> Port:
    from klayout import db

    turns = port.orientation / 90
    if abs(turns - round(turns)) > 1e-6:
        raise CaseError(f"error: the port '{port.name}' points at {port.orientation:g} deg; ports must point along x or y")
    center = port.center[0], port.center[1]
    found = Port(port.name, round(turns) % 2, 1 if round(turns) % 4 < 2 else -1, center, port.width, (0, 0))
    mouth = db.Region(_strip(found, -2 * unit, 0, port.width / 2, unit))
    present = [level for name, level in levels.items() if name in shapes and not (shapes[name] & mouth).is_empty()]
    # A heater or another guide may lie above it.
    own = [level for level in present if port.layer in _layer_indices(level)] or present
    if not own:
        raise CaseError(f"error: no level of the layer stack has a shape at the port '{port.name}'")
    return found._replace(z=(min(level_heights(level)[0] for level in own), max(level_heights(level)[1] for level in own)))


def _layer_indices(level: Any) -> list[int]:
    import gdsfactory

    layers = (getattr(layer, "layer", None) for layer in (level.layer, level.derived_layer))
    return [int(gdsfactory.get_layer(layer)) for layer in layers if layer is not None]


def extend(shape: Any, ports: Sequence[Port], length: float, unit: float) -> Any:
    """Draws the cross-section at each port straight out of the domain."""
    from klayout import db

    extended = shape.dup()
    for port in ports:
        mouth = db.Region(_strip(port, -unit, 0, port.width / 2, unit))
        for piece in (shape & db.Region(_strip(port, -unit, 0, length, unit))).merged().interacting(mouth).each():
            way = port.sign * round(length / unit)
            extended.insert(piece.bbox() + piece.bbox().moved(*((0, way) if port.axis else (way, 0))))
    return extended.merged()


def slices(level: Any, cell: float) -> Iterator[tuple[tuple[float, float], tuple[float, float]]]:
    """The heights of prisms that follow a sloping wall in steps, and how far each is grown along x and y."""
    shares, biases = level.z_to_bias or ([0, 1], [0, 0])
    slope = math.tan(math.radians(level.sidewall_angle or 0)) * level.thickness
    reach = abs(slope) + float(numpy.ptp(biases))
    count = max(min(math.ceil(4 * reach / cell), math.ceil(2 * abs(level.thickness) / cell)), 1)
    bias = numpy.broadcast_to(level.bias or 0, 2)
    for index in range(count):
        middle = (index + 0.5) / count
        grown = float(numpy.interp(middle, shares, biases)) - slope * (middle - (level.width_to_z or 0))
        low, high = sorted(level.zmin + level.thickness * end / count for end in (index, index + 1))
        yield (low, high), (grown + bias[0], grown + bias[1])


def gds_bytes(shapes: Sequence[Any], unit: float) -> bytes:
    """A layer for each shape."""
    from klayout import db

    layout, options = db.Layout(), db.SaveLayoutOptions()
    layout.dbu, options.gds2_write_timestamps = unit, False
    cell = layout.create_cell("component")
    for layer, shape in enumerate(shapes):
        cell.shapes(layout.layer(layer, 0)).insert(shape)
    with tempfile.TemporaryDirectory() as folder:
        layout.write(f"{folder}/layout.gds", options)
        return Path(folder, "layout.gds").read_bytes()
