"""The workbench on the German corpus and Ding: in Chromium, and under load."""

import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import cycle
from statistics import median

import httpx
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.common import table
from glossbase import api

TEXT = "We sat on the bank of the river and watched the boats."
SECONDS = 60
_LOADED = "performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd"


def in_the_browser(link, address):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(link)
        page.goto(f"{address}/translate?source=en&text={TEXT}")
        clicks, lines = [], []
        for word in ("bank", "river", "boats") * 4:
            with page.expect_navigation():
                page.get_by_role("button", name=word, exact=True).click()
            clicks.append(page.evaluate(_LOADED))
        for query in ("Bank", "Recht", "Ufer", '[pos="ADJ"] [lemma="Bank"]', "im Jahr"):
            page.goto(f"{address}/concordance?corpus=german&query={query}")
            lines.append(page.evaluate(_LOADED))
    rows = [["a word seen before", median(clicks[3:]), max(clicks[3:])], ["50 lines", median(lines), max(lines)]]
    table("From the click to the page, ms", ["What", "Median", "Slowest"], rows)


def under_load(bench, client, server):
    asked = [
        f"/translate?source=en&text={TEXT}&at=14-18",
        "/concordance?corpus=german&query=Recht",
        "/api/lookup?word=bank",
    ]
    ends = time.monotonic() + SECONDS

    def ask():
        return [
            client.get(path).status_code
            for path, _ in zip(cycle(asked), iter(lambda: time.monotonic() < ends, False), strict=False)
        ]

    def slow():
        with suppress(httpx.ReadTimeout):
            client.get(
                "/api/count",
                params={"corpus": "german", "query": "a:[] []{0,30} b:[] :: a.lemma = b.lemma"},
                timeout=SECONDS,
            )

    with (bench.data / "monolingual/bundestag17-18.de.txt.xz").open("rb") as file:
        job = client.post(
            "/api/upload", data={"kind": "corpus", "name": "upload", "source": "de"}, files={"files": file}
        ).json()
    with ThreadPoolExecutor(9) as pool:
        clients, memory = [pool.submit(ask) for _ in range(8)], []
        pool.submit(slow)
        while time.monotonic() < ends:
            time.sleep(SECONDS / 4)
            memory.append(str(psutil.Process(server.pid).memory_info().rss // 10**6))
    client.post(f"/api/jobs/{job['id']}/cancel")
    statuses = [status for future in clients for status in future.result()]
    row = [len(statuses), sum(status != 200 for status in statuses), ", ".join(memory)]
    table("Eight clients for a minute", ["Requests", "Errors", "The server's MB, every 15 s"], [row])


def main(bench):
    bench.german()
    api.use(bench.store, corpus="german", dictionaries=["ding"])
    api.prepare(bench.store)
    command = [sys.executable, "-m", "glossbase", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = server.stdout.readline().strip()
            address, token = link.split("/?token=")
            in_the_browser(link, address)
            with httpx.Client(
                base_url=address, headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=120
            ) as client:
                under_load(bench, client, server)
        finally:
            server.terminate()
