"""A PostgreSQL server with pgvector, started for one run from the programs in TEST_PGVECTOR_BIN."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

VARIABLE = "TEST_PGVECTOR_BIN"


@contextmanager
def pgvector_server(**settings):
    """Its URL. It listens only on a socket in its own folder."""
    programs = Path(os.environ[VARIABLE])
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "--pgdata", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        run("initdb", "--username=test", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        settings = {"listen_addresses": "", "unix_socket_directories": folder, "fsync": "off"} | settings
        options = " ".join(f"-c {name}={value}" for name, value in settings.items())
        run("pg_ctl", "start", "--wait", f"--log={folder}/log", f"--options={options}")
        try:
            yield f"postgresql://test@/postgres?host={folder}"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
