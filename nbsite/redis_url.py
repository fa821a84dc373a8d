from urllib.parse import parse_qsl, urlencode, urlsplit


def verified(url: str) -> str:
    """Make rediss:// check the server's certificate, in words that Celery and redis-py both take."""
    parts = urlsplit(url)
    if parts.scheme != "rediss":
        return url
    query = dict(parse_qsl(parts.query))
    query["ssl_cert_reqs"] = query.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if query["ssl_cert_reqs"] != "none":
        query.setdefault("ssl_check_hostname", "true")
    return parts._replace(query=urlencode(query)).geturl()
