"""How much input Wenbai takes. Each field is also a setting: see docs/settings.md."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Limits:
    text_characters: int = 1_000_000
    api_texts: int = 10_000
    api_bytes: int = 10 * 2**20
    upload_bytes: int = 500 * 2**20
    visitor_upload_bytes: int = 25 * 2**20
    unpacked_bytes: int = 2 * 2**30
    unpacked_files: int = 200_000
    classes: int = 1_000
    visitor_requests_per_minute: int = 600

    def for_user(self, *, is_signed_in: bool) -> "Limits":
        """Return these limits for a member, and lower ones on uploads for a visitor."""
        if is_signed_in:
            return self
        upload_bytes = min(self.upload_bytes, self.visitor_upload_bytes)
        unpacked_bytes = min(self.unpacked_bytes, 10 * self.visitor_upload_bytes)
        return replace(self, upload_bytes=upload_bytes, unpacked_bytes=unpacked_bytes)


DEFAULT_LIMITS = Limits()
