"""Public: tools and backends over a host's own HTTP services. httpx is loaded by the first request."""

from storeops.net.service import HttpService

__all__ = ["HttpService"]
