"""1,000 requests of 100 ms, 100 at a time, beside a bare client."""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import urllib3

from tests.benchmarks.joins import EACH, flat
from tests.benchmarks.timing import finished, fresh_server, seconds
from tests.support.documents import merge, playbook, task
from tests.support.ports import reserve_port
from tests.support.server import Process

SLOW_SERVICE = """
import asyncio, sys

async def answer(reader, writer):
    while await reader.read(65536):
        await asyncio.sleep(0.1)
        writer.write(b"HTTP/1.1 200 OK\\r\\nContent-Length: 2\\r\\n\\r\\nok")

async def serve():
    server = await asyncio.start_server(answer, "127.0.0.1", sys.argv[1], backlog=1024)
    print("ready", flush=True)
    await server.serve_forever()

asyncio.run(serve())
"""


def main():
    port = reserve_port()
    url = f"http://127.0.0.1:{port}"
    each = task("Each", "unwind", **EACH["config"], concurrency=100)
    document = playbook(
        each, task("Get", "http", url=url + "/{{ $.Each.returnData }}"), merge("All", "$.Get.returnData")
    )
    with (
        tempfile.TemporaryDirectory() as folder,
        fresh_server() as server,
        ThreadPoolExecutor(100) as threads,
    ):
        service = Process([sys.executable, "-c", SLOW_SERVICE, port], Path(folder, "log")).start()
        try:
            service.wait_for_output("ready")
            client, published = urllib3.PoolManager(maxsize=100), server.api.publish(document)
            bare = seconds(
                lambda: list(threads.map(lambda n: client.request("GET", f"{url}/{n}").data, range(1000))),
                5,
            )
            ours = seconds(lambda: finished(server.api, published, flat(1000)), 5)
        finally:
            service.kill()
    print(f"\n1,000 requests, 100 at a time: {ours:.2f} s; a bare client {bare:.2f} s; {ours / bare:.2f}x")
