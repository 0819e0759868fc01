"""Draws tables and snapshots with matplotlib."""

import os
import tempfile
from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection
from matplotlib.ticker import EngFormatter, MaxNLocator
from numpy.typing import NDArray

from . import _program
from ._errors import CaseError, RunError, warn
from ._snapshots import Snapshot
from ._tables import Table

Style = dict[str, Any]

_PREFIXED_UNITS = ("s", "m", "Hz")
_MOST_CURVES = 12
_DECIBEL_RANGE = 40


def _new_axes(ax: Axes | None, projection: str | None = None, size: tuple[float, float] | None = None) -> Any:
    return ax or pyplot.figure(figsize=size, layout="constrained").add_subplot(projection=projection)


def _label(name: str, unit: str) -> str:
    return name if unit in ("", "1") else f"{name} ({unit})"


def _value_text(name: str, value: Any, unit: str) -> str:
    if isinstance(value, str):
        return f"{name} = {value}"
    if unit == "rad":
        return f"{name} = {numpy.degrees(value):.4g}°"
    rounded = float(f"{value:.4g}")
    return f"{name} = " + (
        str(EngFormatter(unit)(rounded)) if unit in _PREFIXED_UNITS else f"{rounded:g} {unit}".removesuffix(" 1")
    )


def _name_axis(axis: Any, name: str, unit: str, values: NDArray[Any]) -> None:
    """The data stay in SI. Only the ticks are in a unit with a prefix."""
    largest = numpy.nanmax(numpy.abs(values), initial=0) if unit in _PREFIXED_UNITS else 0
    power = int(numpy.clip(3 * numpy.floor(numpy.log10(largest * 2) / 3), -18, 15)) if 0 < largest < numpy.inf else 0
    if power:
        axis.set_major_formatter(lambda value, _: f"{round(value / 10.0**power, 9) + 0.0:.8g}".replace("-", "−"))
        unit = EngFormatter.ENG_PREFIXES[power] + unit
    axis.set_label_text(_label(name, unit))


def _colours(values: NDArray[Any], style: Style) -> Style:
    """A scale that leaves out narrow peaks, such as a source's, and is even about 0 for a wave."""
    finite = values[numpy.isfinite(values)]
    if "norm" in style or not finite.size:
        return style
    low, high = numpy.percentile(finite, [0.2, 99.8])
    if low == high:
        low, high = finite.min(), finite.max()
    if low < -0.2 * high and high > -0.2 * low:
        return {"cmap": "RdBu_r", "vmin": -max(high, -low), "vmax": max(high, -low), **style}
    return {"vmin": low, "vmax": high, **style}


def _add_colour_bar(ax: Any, drawn: Any, values: NDArray[Any], label: str) -> None:
    low, high = drawn.get_clim() if values.size else (0, 0)
    ends = ["neither", "min", "max", "both"][bool((values < low).any()) + 2 * bool((values > high).any())]
    # An inset keeps the height of axes whose lengths are true.
    place = {"ax": ax, "shrink": 0.6, "pad": 0.1} if ax.name == "3d" else {"cax": ax.inset_axes([1.03, 0, 0.035, 1])}
    ax.figure.colorbar(drawn, label=label, extend=ends, **place)


def _frame(ax: Any, places: dict[str, NDArray[Any]]) -> None:
    for axis, name in zip((ax.xaxis, ax.yaxis), places):
        _name_axis(axis, name, "m", numpy.concatenate(list(places.values())))
    width, height = (numpy.ptp(values) for values in places.values())
    ax.set_aspect("equal" if max(width, height) <= 10 * min(width, height) else "auto")


def _draw_map(ax: Any, places: dict[str, NDArray[Any]], values: NDArray[Any], label: str, style: Style) -> None:
    """`places` has the horizontal axis first, and `values` has it last."""
    drawn = ax.pcolormesh(*places.values(), values, **{"shading": "nearest", "rasterized": True, **_colours(values, style)})
    _frame(ax, places)
    _add_colour_bar(ax, drawn, values, label)


def show_picture(command: Callable[[str], list[str]], ax: Axes | None, restate: Callable[[str], str] = str) -> Axes:
    """`command` gives the program's arguments for drawing into a PNG file."""
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "picture.png")
        try:
            _program.call(command(path), restate=restate)
        except (CaseError, RunError) as error:
            # A preview may show why the model refuses its case.
            if not os.path.exists(path):
                raise
            warn(str(error))
        pixels = pyplot.imread(path)
    axes = _new_axes(ax, size=(9, 9 * pixels.shape[0] / pixels.shape[1]))
    axes.imshow(pixels)
    axes.set_axis_off()
    return cast(Axes, axes)


def _default_columns(table: Table) -> list[str]:
    names = [name for name in table.quantities() if table[name].dtype.kind in "fc"]
    if not names:
        raise CaseError(f"error: '{table.name}' has no values to plot")
    if table.kind == "s_parameters":
        return [name for name in names if name.endswith("_dB")]
    if table.kind == "points":
        return [name for name in names if table[name].dtype.kind == "c"][:1]
    if table.kind == "orders":
        return ["power"]
    if table.kind not in ("series", "spectrum", "impedance"):
        return names[:1]
    # A mode's powers share the unit 1 with its indices.
    alike = [name for name in names if table.unit(name) == table.unit(names[0])]
    return [name for name in alike if name.endswith("_power")] if names[0].endswith("_power") else alike


def _real_parts(table: Table, name: str) -> dict[str, NDArray[Any]]:
    values = table[name]
    if values.dtype.kind != "c":
        return {name: values}
    return {f"Re {name}": values.real, f"Im {name}": values.imag} if table.kind == "impedance" else {f"|{name}|": abs(values)}


def _varying(table: Table) -> list[str]:
    return [axis for axis in table.axes if (table[axis] != table[axis][:1]).any()]


def _cut(table: Table, kept: Sequence[str]) -> Table:
    """At the last time, and in the middle of each other axis that is not kept."""
    for axis in table.axes:
        if axis not in kept and len(levels := numpy.unique(table[axis])):
            table = table.select(**{axis: levels[-1 if axis == "time" else len(levels) // 2]})
    return table


def _title(table: Table, drawn: Sequence[str]) -> str:
    fixed = [axis for axis in table.axes if axis not in (*drawn, *_varying(table)) and len(table[axis])]
    return ", ".join([table.name, *(_value_text(axis, table[axis][0], table.unit(axis)) for axis in fixed)])


def _draw_curves(table: Table, columns: Sequence[str], along: str, ax: Any, style: Style) -> None:
    """A curve for each column and each value of the other axes, or points if those are many."""
    others = [axis for axis in _varying(table) if axis != along]
    families: dict[tuple[Any, ...], list[int]] = {}
    for row, key in enumerate(zip(*(table[axis].tolist() for axis in others))):
        families.setdefault(key, []).append(row)
    is_scattered = (
        table.kind == "resonances" or table.kind == "sweep" and len(families) > min(len(table[along]) // 2, _MOST_CURVES)
    )
    curves: list[tuple[Any, Any]] = [((), slice(None))] if is_scattered or not families else list(families.items())
    if table.kind == "orders":
        curves = sorted(curves, key=lambda curve: -float(table["power"][curve[1]].max(initial=0)))[:_MOST_CURVES]
    curves = curves[:: -(-len(curves) // _MOST_CURVES)]
    marks = {"marker": "o"} if is_scattered or table.kind == "sweep" or len(table[along]) < 12 * len(curves) else {}
    parts = {label: values for column in columns for label, values in _real_parts(table, column).items()}
    for label, values in parts.items():
        for key, rows in curves:
            words = [label] * (len(parts) > 1 or not key) + [_value_text(a, v, table.unit(a)) for a, v in zip(others, key)]
            look = {"label": ", ".join(words), **marks, **({"linestyle": "none"} if is_scattered else {}), **style}
            ax.plot(table[along][rows], values[rows], **look)
    _name_axis(ax.xaxis, along, table.unit(along), table[along])
    units = ", ".join(dict.fromkeys(table.unit(column) for column in columns))
    if len(parts) == 1 and units in _PREFIXED_UNITS:
        _name_axis(ax.yaxis, next(iter(parts)), units, next(iter(parts.values())))
    else:
        ax.set_ylabel(_label(next(iter(parts)) if len(parts) == 1 else table.name, units))
    if len(ax.lines) > 1:
        ax.legend(fontsize="small")


def _draw_pattern(table: Table, columns: Sequence[str], along: str, ax: Any, style: Style) -> None:
    for column in columns:
        values = table[column]
        with numpy.errstate(divide="ignore"):
            decibels = 10 * numpy.log10(abs(values) ** 2 if values.dtype.kind == "c" else values)
        floor = numpy.nanmax(decibels, initial=-400) - _DECIBEL_RANGE
        ax.plot(table[along], numpy.maximum(decibels, floor), **{"label": f"{column} (dB)", **style})
    ax.set_ylim(floor, floor + _DECIBEL_RANGE + 2)
    ax.yaxis.set_major_locator(MaxNLocator(5))
    if along == "theta" and ax.name == "polar":
        ax.set_theta_zero_location("N")
        ax.set_theta_direction(-1)
    ax.set_xlabel(along)
    ax.legend(fontsize="small", loc="upper left", bbox_to_anchor=(0.95, 1))


def plot_table(table: Table, chosen: Sequence[str], ax: Axes | None, style: Style) -> Axes:
    columns, varying = chosen or _default_columns(table), _varying(table)
    places = [axis for axis in varying if axis in ("x", "y", "z")] if table.kind == "field" else []
    angles = [axis for axis in varying if axis in ("theta", "phi")] if table.kind == "pattern" else []
    if len(places) == 3:
        places.remove(min(places, key=lambda axis: float(numpy.ptp(table[axis]))))
    if places or angles:
        table = _cut(table, places or angles)
    drawn = places or angles or (varying or table.axes)[-1:]
    if table.kind in ("orders", "points"):
        spectral = [axis for axis in varying if axis in ("frequency", "wavelength")]
        drawn = spectral or drawn
        style = style if spectral else {"marker": "o", "linestyle": "none", **style}
    if table.kind == "sweep":
        drawn = [max(table.axes, key=lambda axis: (table[axis].dtype.kind == "f", len(numpy.unique(table[axis]))))]
    axes = _new_axes(ax, "polar" if len(angles) == 1 else None)
    if len(drawn) == 2:
        levels = {axis: numpy.unique(table[axis]) for axis in reversed(drawn)}
        order = numpy.lexsort([table[axis] for axis in levels])
        label, values = next(iter(_real_parts(table, columns[0]).items()))
        values = values[order].reshape(len(levels[drawn[0]]), -1)
        shown = {axis: numpy.degrees(along) for axis, along in levels.items()} if angles else levels
        _draw_map(axes, shown, values, _label(label, table.unit(columns[0])), style)
        if angles:
            axes.set(xlabel="phi (°)", ylabel="theta (°)")
    else:
        (_draw_pattern if angles else _draw_curves)(table, columns, drawn[0], axes, style)
    axes.set_title(_title(table, drawn), fontsize="medium")
    return cast(Axes, axes)


def _field_values(snapshot: Snapshot, field: str | None) -> tuple[str, NDArray[Any]]:
    """A label, and a number for each particle or point."""
    if field is None and snapshot.coordinates:
        names = [name for name in snapshot if name in ("Ex", "Ey", "Ez")] or list(snapshot)
        field = max(names, key=lambda name: float(numpy.abs(snapshot[name]).max()))
    elif field is None:
        field = "velocity" if "velocity" in snapshot else list(snapshot)[-1]
    values, unit = snapshot[field], snapshot.units.get(field) or snapshot.units[field.rpartition("_")[0]]
    if values.ndim > max(len(snapshot.coordinates), 1):
        return _label(f"|{field}|", unit), numpy.linalg.norm(values, axis=-1)
    return _label(field, unit), values


def _draw_particles(ax: Any, points: NDArray[Any], values: NDArray[Any], spacing: float, style: Style) -> Any:
    colours = _colours(values, style)
    limits = colours.pop("vmin", None), colours.pop("vmax", None)
    if points.shape[1] == 3:
        drawn = ax.scatter(*points.T, c=values, **{"s": 6, "linewidths": 0, "depthshade": False, **colours})
    else:
        # Their size is in metres, so that they fill the fluid at any zoom.
        width = 1.2 * spacing
        drawn = EllipseCollection(width, width, 0, units="xy", offsets=points, offset_transform=ax.transData, **colours)
        drawn.set_array(values)
        ax.add_collection(drawn, autolim=False)
    drawn.set_rasterized(len(points) > 5000)
    drawn.set_clim(*limits)
    return drawn


def plot_snapshot(
    snapshot: Snapshot, field: str | None, plane: dict[str, float], spacing: float, ax: Axes | None, style: Style
) -> Axes:
    label, values = _field_values(snapshot, field)
    box = dict(zip("xyz", snapshot.domain.T))
    if len(plane) > len(box) - 2:
        raise CaseError("error: one of x, y and z chooses a plane, and only in 3-D")
    if snapshot.coordinates and len(box) == 3 and not plane:
        shortest = min(reversed(box), key=lambda axis: float(numpy.ptp(box[axis])))
        plane = {shortest: float(box[shortest].mean())}
    shown = {axis: ends for axis, ends in box.items() if axis not in plane}
    axes = _new_axes(ax, "3d" if len(shown) == 3 else None)
    if snapshot.coordinates:
        for axis, place in plane.items():
            index = int(numpy.abs(snapshot.coordinates[axis] - place).argmin())
            values, plane[axis] = values.take(index, "zyx".index(axis)), snapshot.coordinates[axis][index]
        _draw_map(axes, {axis: snapshot.coordinates[axis] for axis in shown}, values, label, style)
    else:
        points = snapshot["position"]
        for axis, place in plane.items():
            near = numpy.abs(points[:, "xyz".index(axis)] - place) <= 0.6 * spacing
            points, values = numpy.delete(points[near], "xyz".index(axis), 1), values[near]
        _add_colour_bar(axes, _draw_particles(axes, points, values, spacing, style), values, label)
        axes.set(**{f"{side}lim": tuple(ends) for side, ends in zip("xyz", shown.values())})
        if len(shown) == 3:
            axes.set_box_aspect(numpy.ptp(snapshot.domain, axis=0), zoom=0.9)
            for name, ends in shown.items():
                side = getattr(axes, f"{name}axis")
                side.set_major_locator(MaxNLocator(round(2 + 4 * numpy.ptp(ends) / numpy.ptp(snapshot.domain, axis=0).max())))
                side.labelpad = 12
                _name_axis(side, name, "m", snapshot.domain)
        else:
            _frame(axes, shown)
    places = [_value_text(axis, place, "m") for axis, place in plane.items()]
    axes.set_title(", ".join([_value_text("t", snapshot.time, "s"), *places]), fontsize="medium")
    return cast(Axes, axes)
