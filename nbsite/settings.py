"""Settings come from the environment: see docs/settings.md."""

import os
import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.utils.functional import lazy
from platformdirs import user_data_dir

from classifier.common.limits import DEFAULT_LIMITS, Limits
from nbsite.redis_url import verified
from nbsite.secret import secret_key

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DATA_DIR = Path(os.environ.get("NBSITE_DATA_DIR") or user_data_dir("wenbai", appauthor=False)).resolve()

# Lazy, so that commands on files never need a data folder.
SECRET_KEY = os.environ.get("NBSITE_SECRET_KEY") or lazy(secret_key, str)(DATA_DIR)
DEBUG = os.environ.get("NBSITE_DEBUG") == "1"
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += os.environ.get("NBSITE_ALLOWED_HOSTS", "").replace(",", " ").split()
# A web server that listens on every address moves that list here: see classifier/management/web_server.py.
HOSTS_BESIDES_OWN: list[str] | None = None

# Behind a reverse proxy: see docs/deployment.md.
PUBLIC_URL = os.environ.get("NBSITE_URL", "").rstrip("/")
TRUSTED_PROXY = os.environ.get("NBSITE_TRUSTED_PROXY")
if PUBLIC_URL:
    if not re.fullmatch(r"https?://[^/\s]+", PUBLIC_URL):
        sys.exit("NBSITE_URL must be an address with no path, such as https://wenbai.example.edu")
    ALLOWED_HOSTS.append(re.sub(r":\d+$", "", urlsplit(PUBLIC_URL).netloc))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True


def _whole_number(variable: str, default: int) -> int:
    given = os.environ.get(variable) or str(default)
    if not given.isdecimal() or int(given) == 0:
        sys.exit(f"{variable} must be a whole number above zero, and is “{given}”.")
    return int(given)


LIMITS = Limits(
    **{
        name: _whole_number(f"NBSITE_MAX_{name.upper()}", default)
        for name, default in asdict(DEFAULT_LIMITS).items()
    }
)
MODEL_CACHE_BYTES = _whole_number("NBSITE_MODEL_CACHE_MB", 600) * 2**20
SHARD_CHARACTERS = _whole_number("NBSITE_SHARD_CHARACTERS", 2_000_000)
# A form sends a character as up to twelve bytes.
DATA_UPLOAD_MAX_MEMORY_SIZE = max(LIMITS.api_bytes, 12 * LIMITS.text_characters) + 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = LIMITS.classes + 1000
DATA_UPLOAD_MAX_NUMBER_FILES = 900
FILE_UPLOAD_HANDLERS = ["classifier.requests.uploads.SpoolingUploadHandler"]

INSTALLED_APPS = [
    "classifier",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "ninja",  # for the API page's own scripts and styles
]
MIDDLEWARE = [
    "django_htmx.middleware.HtmxMiddleware",  # First, because any later one may refuse the request.
    "django.middleware.security.SecurityMiddleware",
    "classifier.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "classifier.middleware.refuse_foreign_hosts",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "classifier.middleware.by_api_token",
    "classifier.middleware.limit_requests",
    "classifier.middleware.AdmitByCost",
    "classifier.middleware.RefuseUnusableModels",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "nbsite.urls"
CSRF_FAILURE_VIEW = "classifier.views.errors.stale_form"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.i18n", "classifier.templatetags.figures"],
        },
    }
]

DATABASES: dict[str, Any] = {
    "default": dj_database_url.parse(os.environ["DATABASE_URL"])
    if os.environ.get("DATABASE_URL")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "wenbai.sqlite3"}
}
# A kept connection is tried before each request, so a database that restarts is found again.
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Together these make a writer wait its turn instead of failing on a lock.
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA journal_size_limit=67108864",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
BROKER_URL = verified(os.environ.get("CELERY_BROKER_URL", ""))
# The shared cache holds only whole numbers, which neither backend pickles. It is not the main database,
# so that a visitor never waits for a job's write.
CACHES: dict[str, Any] = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
if BROKER_URL.startswith(("redis:", "rediss:")):
    CACHES["shared"] = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": BROKER_URL,
        "KEY_PREFIX": "wenbai",
        "OPTIONS": {"socket_timeout": 0.25, "socket_connect_timeout": 0.25},
    }
else:
    CACHES["shared"] = {"BACKEND": "diskcache.DjangoCache", "LOCATION": str(DATA_DIR / "cache"), "SHARDS": 1}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

STORAGES = {
    "default": {"BACKEND": "classifier.services.db.storage.DatabaseStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

OPEN_SIGN_UP = os.environ.get("NBSITE_OPEN_SIGN_UP") == "1"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "projects"
LOGOUT_REDIRECT_URL = "classify"
SESSION_COOKIE_NAME = "wenbai_session"  # Other sites on localhost share its cookies.
PASSWORD_RESET_TIMEOUT = 24 * 3600
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]

LANGUAGE_CODE = "en"
LANGUAGES = [("zh-hans", "中文"), ("en", "English")]
LOCALE_PATHS = [_PACKAGE.parent / "classifier" / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
