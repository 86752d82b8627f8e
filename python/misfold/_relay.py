"""The process that the command starts as its worker. See _host.py.

It hands its log and its two pipes to the Python process that has the rewrite. It then lives
exactly as long as the fork of that process which answers in its place.
"""

import socket
import sys

if __name__ == "__main__":
    ours, theirs = socket.socketpair()
    host = socket.socket(fileno=int(sys.argv[1]))
    socket.send_fds(host, [b"."], [2, 3, 4, theirs.fileno()])
    theirs.close()
    ours.recv(1)
