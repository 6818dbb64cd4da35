"""Where a folder's studio listens, and its key. Both outlast a restart, so that links do."""

import errno
import hashlib
import json
import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from ipaddress import IPv4Address
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout
from platformdirs import user_state_path

from ruleplay.diagnostics.record import error
from ruleplay.sources.writing import write_atomically

LOOPBACK = "127.0.0.1"


class Premises(NamedTuple):
    """The first listener is on the loopback."""

    key: str
    listeners: list[socket.socket]
    lost_port: int | None
    """The one that earlier links have, if another program has taken it."""

    def origin(self, listener: int = 0) -> str:
        """How the addresses at a listener begin."""
        return "http://{}:{}".format(*self.listeners[listener].getsockname())


def network_address() -> str:
    """This computer's, in the local network."""
    import ifaddr

    found = [ip.ip for card in ifaddr.get_adapters() for ip in card.ips if isinstance(ip.ip, str)]
    near = [ip for ip in map(IPv4Address, found) if ip.is_private]
    near = [ip for ip in near if not (ip.is_loopback or ip.is_link_local or ip.is_unspecified)]
    if not near:
        raise error("bad-request.studio-no-network", None)
    # Homes mostly use 192.168, and containers on the same computer 172.
    return str(min(near, key=lambda ip: (ip.packed[0] != 192, ip.packed[0] != 10)))


@contextmanager
def premises_of(root: Path, port: int | None, shared_on: str | None) -> Iterator[Premises]:
    """The key lies among the user's own files, since people pass folders and traces on."""
    home = user_state_path("ruleplay") / "studios"
    home.mkdir(0o700, parents=True, exist_ok=True)
    file = home / f"{hashlib.sha256(os.fsencode(root.resolve())).hexdigest()[:32]}.json"
    key, earlier = secrets.token_urlsafe(24), 0
    with ExitStack() as stack:
        with suppress(FileNotFoundError, ValueError, TypeError):
            key, earlier = json.loads(file.read_bytes())
        try:
            stack.enter_context(FileLock(file.with_suffix(".lock"), timeout=1))
        except Timeout:
            address = f"http://{LOOPBACK}:{earlier}/?key={key}"
            raise error("bad-request.studio-running", None, address=address) from None
        hosts = [*dict.fromkeys([LOOPBACK, shared_on or LOOPBACK])]
        wanted = [earlier, 0] if port is None else [port]
        listeners = [stack.enter_context(one) for one in _listening(hosts, wanted)]
        port = listeners[0].getsockname()[1]
        write_atomically(file, json.dumps([key, port]))
        file.chmod(0o600)
        yield Premises(key, listeners, earlier if wanted[1:] and earlier not in (0, port) else None)


def _listening(hosts: list[str], ports: list[int]) -> list[socket.socket]:
    """On the first of the ports that is free."""
    port, listeners = ports[0], []
    for host in hosts:
        try:
            listeners.append(socket.create_server((host, port)))
        except OSError as problem:
            for listener in listeners:
                listener.close()
            if ports[1:]:
                return _listening(hosts, ports[1:])
            key = "taken" if problem.errno == errno.EADDRINUSE else "port"
            facts = {"host": host, "port": str(port), "cause": os.strerror(problem.errno or 0)}
            raise error(f"bad-request.studio-{key}", None, "", **facts) from None
        # Those that it accepts inherit this. A move would otherwise wait 40 ms between two frames.
        listeners[-1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        port = listeners[0].getsockname()[1]
    return listeners
