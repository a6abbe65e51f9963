"""A web server on the loopback interface, for tests of downloads."""

import contextlib
import http.server
import threading


@contextlib.contextmanager
def serving(files, withheld=0):
    """Gives the server's address and the list of paths asked for. It leaves out the last `withheld` bytes."""
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            if (content := files.get(self.path.lstrip("/").partition("?")[0])) is None:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content[: len(content) - withheld])

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.005])
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
            thread.join()
