"""Saves a page's cases in the working directory, and runs its commands there.

usage: follow_tutorial.py PAGE PROGRAM
"""

import os
import subprocess
import sys
from pathlib import Path

from pages import Page


def main(path: str, program: str) -> None:
    page = Page(Path(path).resolve())
    assert list(page.save_cases(Path.cwd()))
    environment = {**os.environ, "PATH": f"{Path(program).parent}:{os.environ['PATH']}"}
    for line in page.shell_lines():
        subprocess.run(line.text, shell=True, check=True, env=environment)


if __name__ == "__main__":
    main(*sys.argv[1:])
