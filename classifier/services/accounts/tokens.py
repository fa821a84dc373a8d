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
    """Tokens are long and random, so a quick hash is as safe as a slow one."""
    return hashlib.sha256(token.encode()).hexdigest()


def issue(user: User, *, name: str) -> str:
    token = f"wb_{secrets.token_urlsafe(32)}"
    user.api_tokens.create(name=name, token_hash=hashed(token))
    return token


def user_of(token: str) -> User | None:
    matching = ApiToken.objects.filter(token_hash=hashed(token), user__is_active=True)
    if not (found := matching.select_related("user").first()):
        return None
    if not found.used or timezone.now() - found.used > _NOTED_EVERY:
        with suppress(DatabaseError):  # A full disk should not stop a call that only reads.
            matching.update(used=timezone.now())
    return found.user
