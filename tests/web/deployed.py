"""The console as a chain runs it: PostgreSQL, two `storeops serve` processes, and nginx in front under a prefix."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime

from storeops.web import Tokens
from storeops_skills.demo import load_demo
from tests.conftest import missing, scratch_database
from tests.stores import DEMO_NOW, open_store

PREFIX = "/shop/assistant"
NGINX = """
daemon off; pid {folder}/pid;
events {{}}
http {{
    log_format worker $upstream_addr; access_log {folder}/workers worker;
    client_body_buffer_size 1m; proxy_max_temp_file_size 0;
    client_body_temp_path {folder}/temp; proxy_temp_path {folder}/temp;
    fastcgi_temp_path {folder}/temp; uwsgi_temp_path {folder}/temp; scgi_temp_path {folder}/temp;
    upstream storeops {{ server {workers[0]}; server {workers[1]}; }}
    server {{
        listen 127.0.0.1:{port};
        location {prefix}/ {{
            proxy_pass http://storeops/;
            proxy_set_header Host $http_host;
            proxy_set_header X-Forwarded-Proto $scheme;
        }}
    }}
}}
"""


class Deployed:
    """What a browser test needs of `Served`."""

    def __init__(self, assistant, url):
        self.assistant, self.url, self.tokens = assistant, url, Tokens(assistant)

    def token(self, user):
        return self.tokens.create(user)[1]


@contextmanager
def _process(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def deployed(folder):
    """nginx gives the workers a request each in turn, so no page can rely on the one that served the last."""
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin") or missing("install nginx")
    with ExitStack() as stack:
        url = stack.enter_context(scratch_database("postgresql"))
        serve = [sys.executable, "-m", "storeops", "--db", url, "serve", "--port", "0", "--root-path", PREFIX]
        assistant = stack.enter_context(open_store(url, clock=lambda: datetime.now(UTC)))
        load_demo(assistant, datetime.now(DEMO_NOW.tzinfo).date())
        processes = [stack.enter_context(_process(*serve, stdout=subprocess.PIPE, text=True)) for _ in range(2)]
        workers = [re.search(r"127\.0\.0\.1:\d+", process.stdout.readline())[0] for process in processes]

        # nginx takes over a socket that already listens, so no port is guessed and nothing waits for its start.
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        listener.setblocking(False)
        port, handed = listener.getsockname()[1], listener.fileno()
        settings = folder / "nginx.conf"
        settings.write_text(NGINX.format(folder=folder, workers=workers, port=port, prefix=PREFIX))
        command = [nginx, "-e", "stderr", "-c", settings]
        stack.enter_context(_process(*command, pass_fds=[handed], env={"NGINX": f"{handed};"}))
        yield Deployed(assistant, f"http://127.0.0.1:{port}{PREFIX}")
        assert set(workers) <= set((folder / "workers").read_text().split())
