"""How much input Wenbai takes. Each field is also a setting: see docs/settings.md."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    text_characters: int = 1_000_000
    api_texts: int = 10_000
    api_bytes: int = 10 * 2**20
    upload_bytes: int = 500 * 2**20
    unpacked_bytes: int = 2 * 2**30
    unpacked_files: int = 200_000
    classes: int = 1_000
    visitor_requests_per_minute: int = 600


DEFAULT_LIMITS = Limits()
