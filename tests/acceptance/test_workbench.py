"""The workbench as a process of its own: its guard and API over HTTP, and each page's job in Chromium."""

import io
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

from glossbase import api
from tests.integration.test_jobs import MANUAL, WORDS, xliff

BANK = "We sat on the [bank] of the river and watched the boats."
HOSTILE = "<img src=x onerror=alert(1)>"


class Served:
    def __init__(self, process):
        self.process, self.link = process, process.stdout.readline().strip()
        self.address, self.token = re.fullmatch(r"(http://127\.0\.0\.1:\d+)/\?token=(.+)", self.link).groups()
        self.http = httpx.Client(
            base_url=self.address, headers={"Authorization": f"Bearer {self.token}"}, trust_env=False, timeout=60
        )

    def upload(self, text, **fields):
        return self.http.post("/api/upload", data=fields, files={"files": ("../../a.txt", text)}).json()["id"]

    def wait(self, job, test=lambda job: job["state"] != "running"):
        return until(lambda: test(found := self.http.get(f"/api/jobs/{job}").json()) and found)


def until(test):
    for _ in range(1200):
        if found := test():
            return found
        time.sleep(0.05)
    pytest.fail("it never happened")


@contextmanager
def serving(**environment):
    command = [sys.executable, "-m", "glossbase", "serve", "--port", "0", *["--no-browser"] * (not environment)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        try:
            yield (served := Served(process))
        finally:
            process.terminate()
        served.http.close()
        assert process.communicate() == ("", "")  # so no token is logged either


@pytest.fixture
def served(sample):
    with serving() as found:
        yield found


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        expect.set_options(timeout=60_000)
        yield page
        assert not faults


def upload(page, label, name, text):
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def test_the_api_answers_as_the_command_does(served, cli):
    assert served.http.get("/api/translate", params={"sentence": BANK}).json()["rows"] == cli.json("translate", BANK)
    for status, path, command in (
        (400, "translate?sentence=no+mark", ("translate", "no mark")),
        (404, "kwic?query=a&corpus=b", ("kwic", "a", "--corpus", "b")),
    ):
        answer = served.http.get(f"/api/{path}")
        assert answer.status_code == status
        assert cli.fails(*command).startswith(f"Error: {answer.json()['error']}")
    assert served.http.get("/api/kwic?query=a&limit=x").status_code == 400
    assert "unknown parameter 'projet'" in served.http.get("/api/kwic?query=a&projet=x").json()["error"]
    assert "unknown parameter 'projet'" in served.http.post("/api/use", data={"projet": "x"}).json()["error"]
    assert served.http.get("/api/kwic?query=a%00").status_code == 400


def test_a_posted_pair_counts_whatever_its_language_tags(served):
    def post(source, target):
        pair = {"term": "bank", "translation": "Gestade", "source": source, "target": target}
        return served.http.post("/api/glossary", data=pair).status_code

    assert (post("en", "en"), post("en-US", "de-DE")) == (400, 200)
    assert served.http.get("/api/translate", params={"sentence": BANK}).json()["rows"][0]["translation"] == "Gestade"
    assert "/api/translate" in served.http.get("/api/openapi.json").json()["paths"]


def test_the_guard(served):
    with httpx.Client(base_url=served.address, trust_env=False) as client:
        for path in ("/", "/static/script.js", "/api/store", "/?token=wrong", f"/api/store?token={served.token}"):
            assert client.get(path).status_code == 401
        welcome = client.get(served.link)
        assert (welcome.status_code, welcome.headers["location"]) == (303, "/")
        assert re.search("httponly.*samesite=strict", welcome.headers["set-cookie"].lower())
        assert served.token not in welcome.headers["set-cookie"]
        assert "default-src 'none'" in client.get("/store").headers["content-security-policy"]
        for headers in ({"Host": "other.test"}, {"Origin": "http://127.0.0.1:1"}, {"Sec-Fetch-Site": "same-site"}):
            assert client.get("/api/store", headers=headers).status_code == 403
        assert client.post("/api/use", data={"role": "corpus"}).status_code == 403
        assert client.post("/api/use", data={"role": "corpus"}, headers={"Origin": served.address}).status_code == 200
    assert served.http.post("/api/lexicon/review", content=b"x" * 1_000_001).status_code == 413


def test_the_browser_gets_the_token_through_a_private_file(sample, write, tmp_path, page):
    script = write("browser", f'#!/bin/sh\necho "$@" > {tmp_path}/next; mv {tmp_path}/next {tmp_path}/asked\n')
    script.chmod(0o700)
    with serving(BROWSER=str(script)) as served:
        asked = until(lambda: (tmp_path / "asked").exists() and (tmp_path / "asked").read_text().strip())
        assert served.token not in asked
        page.goto(asked)
        expect(page).to_have_url(f"{served.address}/translate")
        assert page.evaluate("document.cookie") == ""


def test_an_abandoned_query_is_cancelled(served, sample):
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
    with sample.transaction():
        sample.execute("LOCK TABLE word")
        with pytest.raises(httpx.ReadTimeout):
            served.http.get("/api/freq", timeout=2)
        assert until(lambda: not sample.value(waiting))


@pytest.mark.parametrize("killed", [False, True])
def test_an_upload_that_is_cut_short_leaves_nothing(served, sample, killed):
    job = served.upload("Der Hund bellt im Garten.\n" * 400_000, kind="corpus", name="big", source="de")
    served.wait(job, lambda job: job["step"])
    if killed:
        served.process.kill()
    else:
        served.http.post(f"/api/jobs/{job}/cancel")
        assert served.wait(job)["state"] == "cancelled"
    assert [row["name"] for row in api.list_objects(sample, "corpus")] == ["demo"]


def test_translating(served, page, sample):
    page.goto(served.link)
    page.get_by_label("Text").fill(f"The central bank raised rates. We sat on the bank of the river. {HOSTILE}")
    page.get_by_label("Text").press("Enter")
    first = page.locator(".answers li b").first
    page.get_by_role("button", name="bank", exact=True).nth(1).click()
    expect(first).to_have_text("Ufer")
    expect(page.locator(".answers li").first.locator("mark").first).to_have_text("river")
    page.get_by_role("button", name="central").drag_to(page.get_by_role("button", name="bank", exact=True).first)
    expect(first).to_have_text("Zentralbank")
    page.go_back()
    page.reload()
    expect(first).to_have_text("Ufer")
    page.get_by_role("button", name="Add Ufer to my glossary").click()
    expect(page.get_by_text("Saved")).to_be_visible()
    assert [api.translate(sample, "a [bank] loan")[0][key] for key in ("translation", "origin")] == ["Ufer", "glossary"]
    page.locator("a.example").first.click()
    expect(page.locator("td.match").first).to_contain_text("Ufer")
    page.goto(f"{served.address}/translate?text=coaches")
    expect(page.get_by_label("Dictionary entry")).to_contain_text("Kutsche")


def test_the_concordance(served, page, sample):
    page.goto(served.link)
    page.get_by_role("link", name="Concordance").click()
    query = page.get_by_label("Words or CQL")
    query.fill('[pos="ADJ" lemma]')
    query.press("Enter")
    expect(page.locator("pre.error")).to_contain_text("^")
    query.fill("[]")
    query.press("Enter")
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_label("Paging")).to_contain_text("51 to 100")
    query.fill("Kutsche")
    query.press("Enter")
    page.get_by_label("Sort by").select_option("left")
    lines = api.kwic(sample, "Kutsche", sort="left", width=12)
    expect(page.locator("td.left")).to_have_text([line["left"] for line in lines])
    expect(page.locator("[data-count]")).to_have_text(f"{len(lines)} matches")
    with page.expect_download() as download:
        page.get_by_role("link", name="XLSX").click()
    assert openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes())).active.max_row == len(lines) + 1
    for view in ("Frequencies", "Collocates"):
        page.get_by_role("link", name=view).click()
        page.locator(".chart a").first.click()
        expect(page.locator("td.match").first).to_contain_text("Kutsche")
        page.go_back()
    page.goto(f"{served.address}/concordance?view=sketch&query=Ufer")
    page.locator(".cards a").first.click()
    expect(page.locator("td.match").first).to_contain_text("Ufer")


def test_terms_review_and_check(store, add_dictionary, page):
    add_dictionary(store, "words", WORDS)

    def status(word):
        return {row["target"]: row["status"] for row in api.show_lexicon(store, "job", word)}

    with serving() as served:
        page.goto(served.link)
        page.get_by_role("link", name="Terms").click()
        upload(page, "Documents", f"{HOSTILE}.txt", MANUAL)
        for label, value in (("Language", "en"), ("Translate into", "de"), ("Save for review", "job")):
            page.get_by_label(label).fill(value)
        page.get_by_role("button", name="Find terms").click()
        expect(page.locator("table")).to_contain_text("Sicherheitsventil")
        page.get_by_role("link", name="Review job").click()
        expect(page.locator(".headword")).to_have_text("boiler")
        other = page.context.new_page()
        other.goto(page.url)
        for key, after in (("a", "accepted"), ("u", "proposed"), ("r", "rejected")):
            with page.expect_navigation():
                page.keyboard.press(key)
            assert status("boiler") == {"Kessel": after}
        other.keyboard.press("a")
        expect(other.get_by_role("alert")).to_contain_text("rejected elsewhere")
        page.keyboard.press("c")
        page.keyboard.type("Heizkessel")
        with page.expect_navigation():
            page.keyboard.press("Enter")
        with page.expect_download() as download:
            page.get_by_role("link", name="TBX").click()
        assert "Heizkessel" in download.value.path().read_text()
        page.get_by_role("link", name="Terms", exact=True).click()
        upload(page, "Translated files", "a.xlf", xliff([("The gaskets leak.", "Die Ringe tropfen."), ("5", "6")]))
        page.get_by_label("Glossary").select_option("words")
        page.get_by_role("button", name="Check").click()
        expect(page.locator(".findings mark")).to_have_text(["gaskets", "5", "6"])
        page.get_by_role("button", name="segment 2 as fine").click()
        expect(page.get_by_text("✓ Fine")).to_be_visible()
        assert [row["term"] for row in api.list_accepted(store)] == ["5"]
        with page.expect_download() as download:
            page.get_by_role("link", name="workbook").click()
        book = openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes()))
        assert [row[3] for row in book.active.values] == ["problem", "missing"]
        served.process.kill()
    assert status("boiler") == {"Kessel": "rejected", "Heizkessel": "accepted"}


def test_an_empty_store_is_filled(store, page):
    with serving() as served:
        page.goto(served.link)
        page.get_by_role("button", name="Try the demo").click()
        page.get_by_role("link", name="Translate a sentence").click()
        expect(page.locator(".answers li b").first).to_have_text("Ufer")
        page.get_by_role("link", name="Store").click()
        upload(page, "Files", "client.csv", f"English;German\nbank;{HOSTILE}\n")
        page.get_by_label("Kind").select_option("glossary")
        for label, value in (("Name", "client"), ("Language", "en"), ("Other language", "de")):
            page.get_by_label(label, exact=True).fill(value)
        page.get_by_role("button", name="Upload").click()
        expect(page.locator("#log")).to_contain_text(f"en: bank  →  de: {HOSTILE}")
        page.get_by_role("link", name="Back to the store").click()
        expect(page.get_by_role("row", name="client")).to_contain_text("glossary")
