"""The installation's secret key, made on first use."""

import secrets
import tempfile
from functools import cache
from pathlib import Path


@cache
def secret_key(data_dir: Path) -> str:
    path = data_dir / "secret-key"
    if not path.exists():
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Written aside and then moved, so that a full disk never leaves an empty key.
        with tempfile.NamedTemporaryFile("w", dir=data_dir, delete=False) as draft:
            draft.write(secrets.token_urlsafe(50))
        Path(draft.name).replace(path)
    return path.read_text().strip()
