"""Runs tiny cases under Oclgrind, which reports data races and accesses out of bounds.

    check_kernels.py PROGRAM [CASE]...

Without cases it runs all in tests/kernels/cases, and also fails if one of the kernels or files under
kernels/ was run by none. A case runs once for each line `# run: WORDS` in it, or else once. Words like
NAME=VALUE in capitals set the environment, and the others are options of `wavemote run`. A line
`# not inlined` spares a case the first attempt, which Oclgrind could not finish.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OCLGRIND = ["oclgrind", "--data-races", "--inst-counts", "--max-errors", "1000000"]
OCLGRIND += ["--num-threads", "1", "--compute-units", "2"]
# Oclgrind cannot run what LLVM leaves when it inlines a function that has a restrict pointer or returns a
# large struct. Without inlining, though, the copy of a record counts as a read of members that are never used.
INLINED = "-Drestrict="
NOT_INLINED = "-Drestrict= -Dalways_inline=unused -fno-inline-functions"


@dataclass
class Run:
    label: str
    command: list[str]
    environment: dict[str, str]
    build_options: str = INLINED


@dataclass
class Outcome:
    faults: list[str]
    files: set[str]  # that went into its programs
    kernels: set[str]  # that it launched


def runs_of(program: str, case: Path) -> list[Run]:
    runs = []
    build_options = NOT_INLINED if "\n# not inlined\n" in case.read_text() else INLINED
    for line in re.findall(r"^# run:(.*)", case.read_text(), re.MULTILINE) or [""]:
        words = shlex.split(line)
        settings = [word for word in words if re.match(r"WAVEMOTE_\w+=", word)]
        options = [word for word in words if word not in settings]
        command = [program, "run", str(case), "--set", "report=none", *options]
        runs.append(Run(case.name + line, command, dict(word.split("=", 1) for word in settings), build_options))
    return runs


def is_harmless(report: str) -> bool:
    """A kernel may look at a running maximum or a mark before it sets one: a stale value only costs an atomic.

    The walls find their rims and screens in place, and a copy of a neighbour's row that is not inlined seems to read those.
    """
    looks_first = "load volatile" in report and ("atomic_max" in report or "atomic_or" in report)
    copies_a_row = "Kernel: pass_find_" in report and "llvm.memcpy" in report
    return "Read-write data race" in report and (looks_first or copies_a_row)


def execute(run: Run) -> Outcome:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        result = subprocess.run(
            [*OCLGRIND, "--build-options", run.build_options, *run.command],
            cwd=folder,
            env={**os.environ, **run.environment, "WAVEMOTE_DUMP_KERNELS": name},
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        sources = "".join(path.read_text() for path in folder.glob("*.cl"))
    if "llvm.experimental.noalias" in result.stderr and run.build_options == INLINED:
        return execute(replace(run, build_options=NOT_INLINED))
    # Oclgrind's reports, unlike the program's own lines, go on with indented lines.
    reports = [text for text in re.split(r"\n(?=\S)", result.stderr) if "\n\t" in text or "OCLGRIND" in text]
    faults = [report for report in reports if not is_harmless(report)]
    if result.returncode != 0:
        faults.append(f"exit status {result.returncode}\n{result.stderr[-2000:]}")
    return Outcome(
        faults,
        set(re.findall(r'^#line \d+ "(kernels/[^"]+)"', sources, re.MULTILINE)),
        set(re.findall(r"Instructions executed for kernel '(\w+)'", result.stdout)),
    )


def kernels_in(source: str) -> list[str]:
    """A name in capitals is a macro, which stands for a kernel that the host names."""
    code = re.sub(r"//.*", "", source)
    return [name for name in re.findall(r"\b(?:__)?kernel\b[^;{]*?\bvoid\s+(\w+)\s*\(", code) if not name.isupper()]


def find_unchecked(outcomes: list[Outcome]) -> list[str]:
    unchecked = []
    for path in sorted((ROOT / "kernels").rglob("*.cl")):
        file = str(path.relative_to(ROOT))
        launched = [outcome.kernels for outcome in outcomes if file in outcome.files]
        if not launched:
            unchecked.append(file)
            continue
        names = kernels_in(path.read_text())
        unchecked += [f"{file}: {name}" for name in names if not any(name in kernels for kernels in launched)]
    return unchecked


def main(program: str, named: list[str]) -> int:
    cases = [Path(name).resolve() for name in named] or sorted((ROOT / "tests/kernels/cases").glob("*.yaml"))
    runs = [run for case in cases for run in runs_of(program, case)]
    if not named:
        primitives = [str(Path(program).parent / "tests/test_tiny_primitives")]
        runs += [Run(f"primitives for a {kind}", primitives, {"WAVEMOTE_PRIMITIVES": kind}) for kind in ("gpu", "cpu")]
        pool = [str(Path(program).parent / "tests/test_pool"), "each_seat_gets_its_own_results"]
        runs.append(Run("a pool", pool, {}))
        resuming = 'cp -r "$1" kept && "$0" resume kept --end 30ms --steps 0'
        kept = str(ROOT / "tests/io/kept/version_1/bodies")
        runs.append(Run("a run of version 1", ["sh", "-c", resuming, program, kept], {}, NOT_INLINED))
    with ThreadPoolExecutor(1 if named else len(os.sched_getaffinity(0))) as pool:
        outcomes = list(pool.map(execute, runs))
    for run, outcome in zip(runs, outcomes):
        print(f"{run.label}: {len(outcome.kernels)} kernels, {len(outcome.faults)} faults")
        for fault in outcome.faults[:2]:
            print(fault)
    unchecked = [] if named else find_unchecked(outcomes)
    for name in unchecked:
        print(f"no case in tests/kernels/cases runs {name}")
    return int(bool(unchecked) or any(outcome.faults or not outcome.kernels for outcome in outcomes))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(main(os.path.abspath(sys.argv[1]), sys.argv[2:]))
