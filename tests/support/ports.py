"""Loopback ports for servers that must be told theirs."""

import socket


def reserve_port():
    """A port that stays ours until this process ends, so a server can start late, or start again.

    Linux hands a bound port to no other socket. With SO_REUSEADDR on both, a server can still
    listen on it by number, and connections are refused while none does.
    """
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    port = holder.getsockname()[1]
    holder.detach()
    return port
