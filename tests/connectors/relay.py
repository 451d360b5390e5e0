"""A relay on loopback between a client and its server, which can lose or stall their connection."""

import socket
import socketserver
from contextlib import contextmanager, suppress
from threading import Thread


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        with socket.create_connection(("127.0.0.1", self.server.target)) as upstream:
            for end in (upstream, self.request):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            Thread(target=self.pass_answers, args=[upstream], daemon=True).start()
            with suppress(OSError):
                while data := self.request.recv(1 << 16):
                    self.server.sent += data
                    upstream.sendall(data)
                upstream.shutdown(socket.SHUT_RDWR)

    def pass_answers(self, upstream):
        relay = self.server
        with suppress(OSError):
            while data := upstream.recv(1 << 16):
                relay.received += len(data)
                if not relay.fails():
                    self.request.sendall(data)
                elif relay.stalls:
                    return
                else:
                    break
            self.request.shutdown(socket.SHUT_RDWR)


class Relay(socketserver.ThreadingTCPServer):
    """`fails` is asked before each piece of an answer is passed on. The connection is then cut, unless it `stalls`."""

    daemon_threads = True
    request_queue_size = 32

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.target, self.port = target, self.server_address[1]
        self.sent, self.received = bytearray(), 0
        self.fails, self.stalls = lambda: False, False

    def fail_after(self, size, stalls=False):
        """From then on, every answer fails."""
        limit = self.received + size
        self.fails, self.stalls = lambda: self.received > limit, stalls


@contextmanager
def relay_to(port):
    with Relay(port) as relay:
        Thread(target=relay.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()
