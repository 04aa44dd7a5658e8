"""The routes of `synie serve`."""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from starlette.requests import ClientDisconnect

from synie import __version__
from synie.data.formats import Hints
from synie.data.formats.json_values import dump_json, parse_json
from synie.data.layers import FRAMES
from synie.data.records import from_record, to_record
from synie.data.sentence import Sentence
from synie.errors import DataError, SynieError
from synie.inference.predictor import Predictor
from synie.serving.batcher import Batcher
from synie.serving.demo import Demo, with_marked_spans
from synie.serving.events import EventsDemo, event_rows
from synie.serving.uploads import read_uploads
from synie.viewing.page import render

_RECORD = {"type": "object", "description": "A record, as `synie predict` reads and writes it."}
_RECORDS = {"application/json": {"schema": {"oneOf": [_RECORD, {"type": "array", "items": _RECORD}]}}}
_EXAMPLE = {"application/json": _RECORDS["application/json"] | {"example": {"text": "Ada sold the engine."}}}
_REQUEST = {"requestBody": {"required": True, "content": _EXAMPLE}}
_Responses = dict[int | str, dict[str, Any]]
_LABELLED: _Responses = {
    200: {"description": "The labelled record, or the list of them.", "content": _RECORDS}
}
_ROWS: _Responses = {200: {"description": "A list of rows, with the columns of `synie events`."}}
_REFUSALS: _Responses = {
    403: {"description": "A web page of another origin sent the request."},
    408: {"description": "The body stopped arriving."},
    413: {"description": "The body is too large."},
    422: {"description": "A record cannot be used. `detail` says why."},
    503: {"description": "Too many requests are waiting, or this one took too long."},
}
_READ_SECONDS = 30
_STOPPING = "the server is stopping; send it again later"
_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


def make_app(
    predictor: Predictor,
    *,
    batch_size: int,
    most_waiting: int,
    most_bytes: int,
    name: str = "",
    most_seconds: float | None = None,
    address: str | None = "127.0.0.1",
    allowed_hosts: Sequence[str] = (),
) -> FastAPI:
    """`name` is what the demo page calls the model. `most_seconds` is how long a request may be worked on.

    address: one more host that requests may name, beside loopback and `allowed_hosts`; None admits any
    """
    batcher, demo = Batcher(predictor, batch_size, most_waiting), Demo(predictor, name)
    has_frames = FRAMES in predictor.reader.layers
    events_demo = EventsDemo(demo.about, most_bytes) if demo.about["gives_events"] else None

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        worker = asyncio.create_task(batcher.work())
        yield
        worker.cancel()

    async def check_origin(request: Request) -> None:
        # A browser posts plain text to any origin without asking first, so CORS alone would stop nothing.
        origin = request.headers.get("origin")
        site = (origin or "").partition("://")[2].lower()
        is_ours = site == request.headers.get("host", "").lower()
        if origin is not None and not is_ours and re.sub(r":\d+$", "", site) not in allowed_hosts:
            detail = f"a page from {origin} may not use this server; to let it, add --allow-host NAME"
            raise HTTPException(403, detail)

    app = FastAPI(
        title="synie",
        version=__version__,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        dependencies=[Depends(check_origin)],
    )
    if address is not None:
        # Else any site could point its own name at this machine, and so count as our origin (DNS rebinding).
        hosts = [*_LOOPBACK, address, *allowed_hosts]
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False)

    @app.exception_handler(SynieError)
    async def refuse(_: Request, error: SynieError) -> Response:
        return _json({"detail": str(error)}, 422)

    @app.exception_handler(ClientDisconnect)
    async def forget(*_: object) -> Response:
        return Response(status_code=400)

    async def label(request: Request, records: list[Sentence]) -> list[Sentence]:
        # Once the body has been read, the only message left is that the client has gone.
        labelling = asyncio.create_task(batcher.label(records))
        leaving = asyncio.ensure_future(request.receive())
        try:
            done, _ = await asyncio.wait(
                [labelling, leaving], timeout=most_seconds, return_when="FIRST_COMPLETED"
            )
            if not done:
                detail = f"this took over {most_seconds:g} seconds; send less at once, or raise --max-seconds"
                raise HTTPException(503, detail)
            if labelling not in done:
                raise ClientDisconnect
            return labelling.result()
        except asyncio.CancelledError:
            raise HTTPException(503, _STOPPING) from None
        except asyncio.QueueFull:
            detail = f"{most_waiting} requests are waiting; try again, or raise --max-queue"
            raise HTTPException(503, detail, {"Retry-After": "1"}) from None
        finally:
            labelling.cancel()
            leaving.cancel()

    async def label_body(request: Request) -> tuple[list[Sentence], bool]:
        """The labelled records, and whether they came as a list."""
        body, url = _parsed(await _body(request, most_bytes)), request.url
        if request.query_params:
            raise DataError(f"?{url.query}: {url.path} takes no options; filter its answer yourself")
        if not isinstance(body, list):
            return await label(request, [from_record(body)]), False
        records = [from_record(record, f"record {number}") for number, record in enumerate(body, 1)]
        return await label(request, records), True

    @app.post("/predict", responses=_LABELLED | _REFUSALS, openapi_extra=_REQUEST)
    async def predict(request: Request) -> Response:
        """Label one record, or a list of them."""
        results, is_list = await label_body(request)
        return await asyncio.to_thread(
            lambda: _json([*map(to_record, results)] if is_list else to_record(results[0]))
        )

    @app.post("/events", responses=_ROWS | _REFUSALS, openapi_extra=_REQUEST, include_in_schema=has_frames)
    async def events(request: Request) -> Response:
        """Find the events of one record, or of a list of them."""
        if not has_frames:
            raise DataError(f"events need frames, but this model gives {predictor.reader.layer}; serve en")
        results, _ = await label_body(request)
        return await asyncio.to_thread(lambda: _json(event_rows(results)))

    @app.head("/health", include_in_schema=False)
    @app.get("/health")
    async def health() -> dict[str, str]:
        """The model is loaded, and fills in the field `predicts`."""
        return {"status": "ok", "predicts": predictor.reader.layer}

    @app.get("/", include_in_schema=False)
    async def page() -> HTMLResponse:
        template, about = (
            ("events_demo.html", events_demo.about) if events_demo else ("demo.html", demo.about)
        )
        return HTMLResponse(render(template, title="synie", data=about))

    @app.get("/docs", include_in_schema=False)
    async def docs() -> RedirectResponse:
        return RedirectResponse("./#api")

    @app.post("/draw", include_in_schema=False)
    async def drawing(request: Request) -> Response:
        body, query = await _body(request, most_bytes), request.query_params
        if events_demo and (files := query.getlist("file")):
            records = await asyncio.to_thread(read_uploads, body, files, predictor.hints(Hints()))
        else:
            records = [with_marked_spans(from_record(_parsed(body, "the input"), "the input"), query)]
        results = await label(request, records)
        return await asyncio.to_thread(
            lambda: _json(events_demo.answer(results) if events_demo else demo.answer(*records, *results))
        )

    return app


async def _body(request: Request, most_bytes: int) -> bytes:
    content = bytearray()
    try:
        async with asyncio.timeout(_READ_SECONDS):
            async for chunk in request.stream():
                content += chunk
                if len(content) > most_bytes:
                    detail = f"the body has over {most_bytes:,} bytes; send less, or raise --max-body"
                    raise HTTPException(413, detail)
    except asyncio.CancelledError:
        raise HTTPException(503, _STOPPING) from None
    except TimeoutError:
        detail = f"the body had not all arrived after {_READ_SECONDS} seconds; send it again"
        raise HTTPException(408, detail, {"Connection": "close"}) from None
    return bytes(content)


def _parsed(content: bytes, place: str = "the body") -> Any:
    try:
        return parse_json(content.decode("utf-8-sig"), place)
    except UnicodeDecodeError as error:
        raise DataError(f"the body: byte {error.start} is not UTF-8; send JSON in UTF-8") from None


def _json(value: Any, status: int = 200) -> Response:
    return Response(dump_json(value), status, media_type="application/json")
