"""A retail backend on the Tryton ERP, over JSON-RPC. Only the names below are public."""

from storeops_tryton.backend import TrytonBackend
from storeops_tryton.settings import TrytonSettings

__all__ = ["TrytonBackend", "TrytonSettings"]
