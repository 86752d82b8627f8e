"""A worker that optimizes nothing, and keeps each graph with its inputs.

Usage: recorder.py FILE FORMAT
"""

import pickle
import sys

from misfold_worker import Reply, Request, serve_requests


def main() -> None:
    greeting = {"executes": "", "batch": "128", "format": sys.argv[2]}
    with open(sys.argv[1], "ab", buffering=0) as file:

        def handle(request: Request, reply: Reply) -> None:
            file.write(pickle.dumps((request.model or request.graph.encode(), request.inputs)))
            reply.add("stage", "record")
            reply.add("unchanged")

        serve_requests(lambda: handle, greeting.items())


if __name__ == "__main__":
    main()
