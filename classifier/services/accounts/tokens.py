"""Personal tokens for the API."""

import hashlib
import secrets
from contextlib import suppress
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import DatabaseError
from django.utils import timezone

from classifier.models import ApiToken

# Noting every call would make each one a write.
_NOTED_EVERY = timedelta(hours=1)


def hashed(token: str) -> str:
    """Return the token's hash. Tokens are long and random, so a quick hash is as safe as a slow one."""
    return hashlib.sha256(token.encode()).hexdigest()


def issue(user: User, *, name: str) -> str:
    """Create a token and return it. Only its hash is stored, so it cannot be shown again."""
    token = f"wb_{secrets.token_urlsafe(32)}"
    user.api_tokens.create(name=name, token_hash=hashed(token))
    return token


def user_of(token: str) -> User | None:
    """Return the active user who owns the token, if any, and note that it was used."""
    matching = ApiToken.objects.filter(token_hash=hashed(token), user__is_active=True)
    api_token = matching.select_related("user").first()
    if not api_token:
        return None
    if not api_token.used or timezone.now() - api_token.used > _NOTED_EVERY:
        with suppress(DatabaseError):  # A full disk should not stop a call that only reads.
            matching.update(used=timezone.now())
    return api_token.user
