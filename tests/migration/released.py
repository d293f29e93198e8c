"""What a release stored, and what it answered.

From a checkout of a release, `PYTHONPATH=. python PATH/released.py FOLDER` writes that release's store as an SQL
dump, its backup, and its answers to QUESTIONS. The tests ask the same of today's program.
"""

import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.playground import load_everything
from glossbase import api

RIVER = "We sat on the [bank] of the river and watched the boats."
QUESTIONS = {
    **{
        f"translate {method}": f"translate|{RIVER}|--corpus|demo|--dictionary|demo|--method|{method}"
        for method in ("bayes", "prior", "lm", "tfidf", "lsi")
    },
    "translate tuned": f"translate|{RIVER}|--corpus|demo|--dictionary|demo|--ranker|tuned",
    "translate saved": "translate|river|--corpus|de|--dictionary|saved|--method|prior",
    "kwic": 'kwic|[pos="ADJ"] [lemma="Kutsche"]|--corpus|demo',
    "kwic parallel": "kwic|saddle|--corpus|pairs|--limit|3",
    "kwic folded": "kwic|Kühlwasser|--corpus|odd",
    "freq": "freq|--corpus|demo|--ngram|2|--limit|5",
    "collocates": "collocates|Bank|--corpus|demo|--min-count|2",
    "score": "score|bayes|--gold|demo|--metric|all",
    "coverage": "coverage|--dictionary|demo|--gold|demo",
    "perplexity": "lm|perplexity|demo|--corpus|demo",
    "senses": "senses|show|senses|bank",
    "lexicon": "lexicon|show|terms",
    "lexicon term": "lexicon|show|terms|fever",
    "dictionary": "sql|SELECT lang, source, target, pos, probability FROM dictionary_entry WHERE dictionary = 'demo'"
    " ORDER BY 1, 2, 3, 4",
    "tokens": "sql|SELECT sentence, position, form, lemma, tag, pos FROM token WHERE corpus = 'odd' ORDER BY 1, 2",
    "vectors": "sql|SELECT lemma_id, embedding::text FROM word_vector ORDER BY 1",
    "links": "sql|SELECT sentence_id, forward, reverse FROM link ORDER BY 1",
    "objects": "sql|SELECT kind, name, stale, inputs, created_at FROM catalog ORDER BY 1, 2",
}
# What format 0002 added.
JOB_QUESTIONS = {
    "defaults": "use",
    "memory": "memory|valve|--pairs|1",
    "fuzzy": "memory|Close the window before you start.",
    "entry": "lookup|gasket|--dictionary|client",
}
GLOSSARY = """en,de,status,pos,note
gasket,Dichtring {m},preferred,noun,as on the drawings
gasket,Dichtung,forbidden,noun,
valve; tap,Ventil; Hahn,,,
safety valve (SV),Sicherheitsventil,,,
"""
UNITS = [
    ("Close the valve before you start.", "Schließen Sie das Ventil, bevor Sie beginnen."),
    ("A valve!", "Ein Ventil!"),
]


def command(question):
    return [*(QUESTIONS | JOB_QUESTIONS)[question].split("|"), "--format", "json"]


def fill(store, folder):
    load_everything(store, folder)
    # Spellings that only later releases match alike.
    (folder / "odd.txt").write_text("Der O\u2011Ring und der O-Ring\nDas \ufb01lter im Kühlwasser\nİstanbul istanbul\n")
    api.ingest_corpus(store, "odd", folder / "odd.txt", lang="de", input_format="tokenized", spacy_model="none")
    (folder / "odd.tsv").write_text("\ufb01lter\tFilter\nO\u2011ring\tDichtring\nO-ring\tDichtring\n")
    api.ingest_dictionary(store, "odd", folder / "odd.tsv", source="en", target="de")
    api.review(store, "terms", "fever", ["Arzt"], "rejected")
    api.review(store, "terms", "O\u2011ring", ["Dichtring"], "accepted")
    api.save_as_dictionary(store, "terms", "saved")
    api.translate(store, RIVER, api.Settings("demo", ["demo"], method="encoder"))


def fill_job(store, folder):
    (folder / "client.csv").write_text(GLOSSARY)
    api.ingest_dictionary(store, "client", folder / "client.csv", source="en", target="de")
    units = "".join(
        f'<tu changedate="20240301T080000Z"><prop type="x-job">7</prop><tuv xml:lang="en"><seg>{en}</seg></tuv>'
        f'<tuv xml:lang="de"><seg>{de}</seg></tuv></tu>'
        for en, de in UNITS
    )
    (folder / "old.tmx").write_text(f'<tmx version="1.4"><header srclang="en"/><body>{units}</body></tmx>')
    api.ingest_parallel(store, "old", folder / "old.tmx", source="en", target="de")
    (folder / "manual.txt").write_text("The gasket leaks. Replace the gasket of the valve. Clean the valve.\n")
    api.use(store, corpus="demo", dictionaries=["demo"], glossaries=["client"], memories=["old"])
    api.terms(store, folder / "manual.txt", lang="en", target="de", save="manual")
    api.review(store, "manual", "nozzle", ["Düse"], "accepted", note="from the catalogue")
    api.save_as_dictionary(store, "manual", "reviewed", top=0)
    api.use(store, glossaries=["client", "reviewed"])
    for translation in ("Schelle", "Klemme"):
        api.add_to_glossary(store, "my-glossary.de-en", ("en", "de"), "clamp", translation)
    api.add_to_glossary(store, "my-glossary.en-fr", ("en", "fr"), "clamp", "collier")
    api.add_to_glossary(store, "client", ("en", "de"), "nut", "Mutter")
    api.use(store, forget=["glossary"], glossaries=["client", "reviewed", "my-glossary.de-en"])
    api.add_to_glossary(store, "my-glossary.de-DE-en-US", ("en-US", "de-DE"), "shim", "Passscheibe")


def record(destination):
    with tempfile.TemporaryDirectory() as folder:
        program = [sys.executable, "-m", "glossbase", "--home", f"{folder}/home"]
        with api.connect(home=Path(folder, "home")) as store:
            fill(store, Path(folder))
            asked = list(QUESTIONS)
            if store.revision() != "0001":
                fill_job(store, Path(folder))
                asked += JOB_QUESTIONS
            answers = {name: json.loads(subprocess.check_output([*program, *command(name)])) for name in asked}
            api.backup(store, destination / "backup.zip", replace=True)
            pg_dump = Path(store.value("SELECT pg_backend_pid()::text").join(["/proc/", "/exe"])).resolve()
            dump = subprocess.check_output([pg_dump.with_name("pg_dump"), "-O", "-x", "-n", "glossbase", store.url])
        subprocess.run([*program, "db", "stop"], check=True)
    (destination / "store.sql.gz").write_bytes(gzip.compress(dump, mtime=0))
    (destination / "answers.json.gz").write_bytes(gzip.compress(json.dumps(answers).encode(), mtime=0))


if __name__ == "__main__":
    record(Path(sys.argv[1]))
