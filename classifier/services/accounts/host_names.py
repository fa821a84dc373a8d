"""The names that a site on every address answers to.

With DNS rebinding, a stranger's page reaches the site under the stranger's own name. It cannot do so under an
IP address or a name of this machine.
"""

import ipaddress
import socket
from contextlib import suppress
from functools import cache

from django.http.request import split_domain_port, validate_host


def is_own(host: str, configured: list[str]) -> bool:
    """Return whether a Host header is an IP address, a configured name or a name of this machine."""
    domain, _port = split_domain_port(host)
    if _is_address(domain) or validate_host(domain, configured):
        return True
    name = _as_sent(socket.gethostname())
    short = name.partition(".")[0]
    return domain in (name, short, f"{short}.local") or domain == _full_name()


def _is_address(domain: str) -> bool:
    try:
        ipaddress.ip_address(domain.strip("[]"))
    except ValueError:
        return False
    return True


@cache
def _full_name() -> str | None:
    """Return the machine's name in DNS. Finding it can take seconds, so it is tried last and once."""
    with suppress(UnicodeError):  # Windows fails on some names that are not ASCII.
        return _as_sent(socket.getfqdn())
    return None


def _as_sent(name: str) -> str:
    """Return the name as a browser sends it: in lower case, and in Punycode if it is not ASCII."""
    with suppress(UnicodeError):
        name = name.encode("idna").decode()
    return name.lower()
