"""uvicorn shop.app:create_app --factory"""

import os
from contextlib import asynccontextmanager, closing
from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from sqlalchemy import create_engine

from shop.backend import ErpBackend
from shop.repairs import repairs
from shop.staff import Staff
from storeops import InvalidInput, Orchestrator, Reply, StorageError, web
from storeops.rest import HttpService
from storeops_skills import retail


class Message(BaseModel):
    text: str
    conversation_id: str | None = None
    request_id: str | None = None
    confirmation_id: str | None = None
    last_shown: str | None = None


def create_app() -> FastAPI:
    url = os.environ["DATABASE_URL"]
    erp = HttpService(os.environ["ERP_URL"], headers={"Authorization": f"Bearer {os.environ['ERP_TOKEN']}"})
    staff = Staff(create_engine(url))
    assistant = Orchestrator(url, packs=[retail(ErpBackend(erp)), repairs(erp)], directory=staff)

    @asynccontextmanager
    async def lifespan(_app):
        with closing(erp), assistant, assistant.recovering():
            yield
        staff.engine.dispose()

    app = FastAPI(lifespan=lifespan)
    app.mount("/assistant", web.create_app(assistant, authenticator=staff.signed_in))

    @app.post("/branches/{branch}/chat")
    async def chat(branch: str, message: Message, login: Annotated[str | None, Depends(staff.signed_in)]) -> Reply:
        if login is None:
            raise HTTPException(401)
        return await assistant.ahandle(**dict(message), user_id=login, store_id=branch)

    @app.exception_handler(InvalidInput)
    def refuse(_request, error):
        return JSONResponse({"detail": str(error)}, 400)

    @app.exception_handler(StorageError)
    def apologise(_request, error):
        return JSONResponse({"detail": error.for_staff}, 503)

    return app
