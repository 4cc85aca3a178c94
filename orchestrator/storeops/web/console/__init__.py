"""The console: pages rendered on the server, with no scripts."""

from fastapi import APIRouter, Depends, Request

from storeops.web.console import (
    approvals,
    audit,
    chat,
    conversations,
    documents,
    importing,
    quality,
    requests,
    signing_in,
)
from storeops.web.console.documents import UPLOAD_PATH
from storeops.web.console.importing import IMPORT_PATH
from storeops.web.console.page import error_page
from storeops.web.identity import refuse_cross_site

__all__ = ["IMPORT_PATH", "UPLOAD_PATH", "error_page", "router"]


async def _refuse_forgery(request: Request) -> None:
    refuse_cross_site(request, browsers_only=True)


router = APIRouter(dependencies=[Depends(_refuse_forgery)])
for _pages in (signing_in, chat, conversations, requests, approvals, audit, quality, documents, importing):
    router.include_router(_pages.router)
