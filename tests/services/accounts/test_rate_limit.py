import time
from concurrent.futures import ThreadPoolExecutor

from django.core.cache import caches

from classifier.services.accounts import rate_limit


def test_requests_at_once_are_all_counted():
    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(rate_limit.count_request, ["at once"] * 40)) == list(range(1, 41))


def test_the_count_starts_again_after_its_window(monkeypatch):
    monkeypatch.setattr(rate_limit, "WINDOW_SECONDS", 1)
    assert [rate_limit.count_request("window") for _ in range(2)] == [1, 2]
    time.sleep(1.1)
    assert rate_limit.count_request("window") == 1


def test_a_process_counts_alone_while_the_shared_cache_is_away(settings, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    unusable = {"BACKEND": "diskcache.DjangoCache", "LOCATION": str(tmp_path / "file" / "cache")}
    settings.CACHES = settings.CACHES | {"shared": unusable}
    monkeypatch.setattr(rate_limit, "_connection", caches.create_connection)
    assert [rate_limit.count_request("alone") for _ in range(2)] == [1, 2]
