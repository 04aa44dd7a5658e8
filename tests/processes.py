"""Real processes that start at once, since each is forked from a server that has imported torch and synie.

A test of what happens at start-up, such as what is imported, needs `subprocess` instead.
"""

import multiprocessing
import os
import runpy
import sys
from contextlib import contextmanager
from tempfile import NamedTemporaryFile
from types import SimpleNamespace

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    ["pytest", "synie.training.run", "synie.runtimes.export", "transformers.models.bert.modeling_bert"]
)


def _run(arguments, environment, folder, out, err):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    os.dup2(os.open(out, os.O_WRONLY), 1)
    os.dup2(err.fileno(), 2)
    # The server's own streams remember what kind of file they had.
    sys.stdout = os.fdopen(1, "w", encoding="utf-8", closefd=False)
    sys.stderr = os.fdopen(2, "w", encoding="utf-8", closefd=False, buffering=1)
    flag, program, *rest = arguments
    sys.argv = [flag, *rest]
    if flag == "-m":
        runpy.run_module(program, run_name="__main__", alter_sys=True)
    else:
        exec(program, {"__name__": "__main__"})


@contextmanager
def started(*arguments, env=None, cwd="."):
    """As `python -m MODULE ...` or `python -c CODE ...`. `env` adds to the environment.

    `stderr` is a pipe. `finish()` waits for the end, and gives the `status`, `out` and the rest of `err`.
    """
    reading, writing = FORKS.Pipe(duplex=False)
    with NamedTemporaryFile("r", encoding="utf-8") as out, reading:
        environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
        process = FORKS.Process(
            target=_run, args=([*map(str, arguments)], environment, cwd, out.name, writing)
        )
        with writing:
            process.start()

        def finish():
            err = process.stderr.read()
            process.join()
            return SimpleNamespace(status=process.exitcode, out=out.read(), err=err)

        with os.fdopen(reading.fileno(), encoding="utf-8", closefd=False) as process.stderr:
            process.finish = finish
            try:
                yield process
            finally:
                process.terminate()
                process.join(60)
                process.kill()


def python(*arguments, status=0, **options):
    """What such a process printed. It must end with this status."""
    with started(*arguments, **options) as process:
        outcome = process.finish()
    assert outcome.status == status, outcome.err
    return outcome
