import socket
import threading
from contextlib import contextmanager

from synie.serving.app import make_app
from synie.serving.server import make_server


@contextmanager
def served(predictor, **options):
    """The address of a real server for the model, in a thread of this process."""
    app = make_app(predictor, batch_size=8, most_waiting=8, most_bytes=1 << 20, name="my_model", **options)
    server = make_server(app, log_config=None)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
