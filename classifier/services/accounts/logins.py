"""Slows the guessing of passwords. Counts live in the database, so every web server sees them."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from classifier.models import FailedLogin

WINDOW = timedelta(minutes=10)
# One address cannot lock a user out everywhere, and a classroom behind one address has room for typos.
MAX_FAILURES_PER_USER_AND_ADDRESS = 5
MAX_FAILURES_PER_USER = 30
MAX_FAILURES_PER_ADDRESS = 100


@transaction.atomic
def begin_attempt(*, username: str, address: str) -> bool:
    """Return whether the attempt may go ahead. It counts as failed at once, so parallel guesses count too."""
    FailedLogin.objects.filter(at__lt=timezone.now() - WINDOW).delete()
    by_user = FailedLogin.objects.filter(username=username)
    if (
        by_user.filter(address=address).count() >= MAX_FAILURES_PER_USER_AND_ADDRESS
        or by_user.count() >= MAX_FAILURES_PER_USER
        or FailedLogin.objects.filter(address=address).count() >= MAX_FAILURES_PER_ADDRESS
    ):
        return False
    FailedLogin.objects.create(username=username, address=address)
    return True


def forget_failures(*, username: str) -> None:
    FailedLogin.objects.filter(username=username).delete()
