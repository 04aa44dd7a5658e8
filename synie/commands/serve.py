"""`synie serve`"""

import argparse
import importlib.util
import ipaddress
import logging
import re
import socket

from synie.commands.options import add_model_options, load_model
from synie.errors import ConfigError

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser, required=False)
    parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, this machine alone")
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        type=str.lower,
        metavar="NAME",
        help="a name that clients reach the server by, as through a reverse proxy; may be repeated",
    )
    parser.add_argument(
        "--port", type=int, default=8000, metavar="N", help="default: 8000; 0 takes a free one"
    )
    parser.add_argument(
        "--max-queue", type=int, default=256, metavar="N", help="requests that may wait (default: 256)"
    )
    parser.add_argument("--max-body", type=int, default=1 << 20, metavar="BYTES", help="default: 1048576")
    parser.add_argument(
        "--max-seconds", type=int, default=300, metavar="N", help="how long a request may take (default: 300)"
    )


def run(options: argparse.Namespace) -> None:
    if not all(map(importlib.util.find_spec, ("fastapi", "uvicorn"))):
        raise ConfigError(
            "serving needs two more packages; run `pip install fastapi uvicorn` (in a clone, use "
            ".venv/bin/pip)"
        )
    from synie.serving.app import make_app
    from synie.serving.server import make_server

    for flag in ("batch_size", "max_queue", "max_body", "max_seconds"):
        if getattr(options, flag) < 1:
            raise ConfigError(f"--{flag.replace('_', '-')} {getattr(options, flag)}: give 1 or more")
    for name in options.allow_host:
        if not re.fullmatch(r"[\w.-]+|\[[\da-f:]+\]", name):
            raise ConfigError(f"--allow-host {name}: give one name alone, such as nlp.example.org")
    predictor = load_model(options)
    try:
        family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
        listener = socket.create_server((options.host, options.port), family=family)
    except (OSError, OverflowError) as error:
        raise ConfigError(
            f"cannot listen on {options.host}:{options.port} ({error}); choose another --port"
        ) from None
    with listener, predictor.runtime.tuned():
        # Accepted connections inherit this. Without it, each answer's body waits 40 ms behind its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        host = f"[{options.host}]" if family == socket.AF_INET6 else options.host
        is_loopback = ipaddress.ip_address(listener.getsockname()[0]).is_loopback
        app = make_app(
            predictor,
            batch_size=options.batch_size,
            most_waiting=options.max_queue,
            most_bytes=options.max_body,
            most_seconds=options.max_seconds,
            name=options.model,
            address=host if is_loopback or options.allow_host else None,
            allowed_hosts=options.allow_host,
        )
        logger.info("serving on http://%s:%d", host, listener.getsockname()[1])
        make_server(app).run([listener])
