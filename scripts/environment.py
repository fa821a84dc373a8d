"""Makes .venv and installs requirement files into it, when they have changed. Standard library only."""

import hashlib
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def install(requirements: Path) -> None:
    stamp = VENV / f"installed-{hashlib.sha256(requirements.read_bytes()).hexdigest()[:16]}"
    if stamp.exists():
        return
    print(
        f"Installing {requirements.relative_to(ROOT)}. This takes a minute the first time.", file=sys.stderr
    )
    pip = [
        str(PYTHON),
        "-m",
        "pip",
        "install",
        "--quiet",
        "--prefer-binary",  # The newest release of a package may have no wheel for an older macOS.
        "--disable-pip-version-check",
        "-r",
        str(requirements),
    ]
    if subprocess.run(pip, stdout=sys.stderr).returncode:
        sys.exit("The installation failed. Check the messages above and the network, then run this again.")
    stamp.touch()


def is_usable() -> bool:
    """Say whether .venv works. It stops when the Python that it was made from is upgraded or removed."""
    try:
        return subprocess.run([PYTHON, "-I", "-c", "import pip"], capture_output=True).returncode == 0
    except OSError:
        return False


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Wenbai needs Python 3.11 or later. Set PYTHON to the command that runs it.")
    if not is_usable():
        venv.create(VENV, clear=True, with_pip=True, symlinks=sys.platform != "win32")
    for name in sys.argv[1:]:
        install(ROOT / name)


if __name__ == "__main__":
    main()
