// The server renders every view. This adds the keyboard, dragging, changes by POST, and following a job.
"use strict";
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

// An address for the page's project.
function inProject(path) {
  const {project} = document.body.dataset;
  return project ? `${path}?${new URLSearchParams({project})}` : path;
}

function complain(message) {
  Object.assign(one("#alert"), {textContent: message, hidden: false}).scrollIntoView({block: "nearest"});
}

// The answer, or nothing after showing the error.
async function call(address, options) {
  try {
    const response = await fetch(address, options);
    const answer = await response.json();
    if (response.ok) return answer;
    complain(answer.error + (response.status === 409 ? ". Nothing was changed; reload to see how it stands." : ""));
  } catch {
    complain("The server does not answer. Is glossbase serve still running?");
  }
}

for (const form of all("form[data-post]")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const button = form.querySelector("button");
    button.disabled = true;
    const answer = await call(inProject(form.dataset.post), {method: "POST", body: new FormData(form)});
    button.disabled = Boolean(answer && form.dataset.done);
    if (!answer) return;
    if (form.dataset.done) button.textContent = form.dataset.done;
    else if (answer.id) location.assign(inProject(`/jobs/${answer.id}`));
    else location.reload();
  });
}
for (const select of all("form[data-live] select")) select.addEventListener("change", () => select.form.requestSubmit());

for (const zone of all(".drop")) {
  for (const type of ["dragover", "dragleave", "drop"]) {
    zone.addEventListener(type, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") zone.querySelector("input").files = event.dataTransfer.files;
    });
  }
}

for (const place of all("[data-count]")) {
  fetch(place.dataset.count).then((response) => response.json()).then(({rows}) => {
    if (rows) place.textContent = `${rows[0].count.toLocaleString("en")} ${rows[0].count === 1 ? "match" : "matches"}`;
  }, () => {});
}

async function follow(address) {
  const job = await call(address);
  if (!job) return;
  if (job.state !== "running") return location.reload();
  one("#step").textContent = job.step || "Working";
  one("#log").textContent = job.notes.join("\n");
  if (job.done === null) one("progress").removeAttribute("value");
  else one("progress").value = job.done;
  setTimeout(follow, 300, address);
}
if (one("[data-job]")) follow(one("[data-job]").dataset.job);

// Translate

one("textarea")?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});

const words = all("#words button");
let pressed;
function choose(...ends) {
  const places = ends.flatMap((word) => word.value.split("-").map(Number));
  const query = new URLSearchParams(new FormData(one("#words")));
  query.set("at", `${Math.min(...places)}-${Math.max(...places)}`);
  location.assign(`?${query}`);
}
words.forEach((word, index) => {
  word.tabIndex = word.autofocus || (!index && !one("#words [autofocus]")) ? 0 : -1;
  word.addEventListener("pointerdown", () => { pressed = word; });
  word.addEventListener("pointerup", () => { if (pressed && pressed !== word) choose(pressed, word); });
  word.addEventListener("click", (event) => {
    if (!event.shiftKey) return;
    event.preventDefault();
    choose(word, ...all("#words [aria-pressed=true]"));
  });
  word.addEventListener("keydown", ({key, altKey}) => {
    if (!altKey) words[index + {ArrowLeft: -1, ArrowRight: 1}[key]]?.focus();
  });
});

// Review

function review(panel) {
  const rows = all("#review li[data-target]");
  const terms = all("#review nav a");
  const here = terms.findIndex((link) => link.hasAttribute("aria-current"));
  const undoKey = `undo ${panel.dataset.name}`;
  const undoable = JSON.parse(sessionStorage.getItem(undoKey) ?? "[]");
  const address = terms[here]?.href ?? location.href;
  let current, waiting, correcting;

  function select(row) {
    if (!row) return;
    current?.classList.remove("current");
    current = row;
    row.classList.add("current");
    row.focus({preventScroll: true});
  }

  // The page moves on only when the server has stored the decisions.
  async function send(source, decisions, remember, next) {
    if (waiting) return;
    waiting = true;
    const body = JSON.stringify({name: panel.dataset.name, source, decisions});
    waiting = await call(inProject("/api/lexicon/review"), {method: "POST", headers: {"Content-Type": "application/json"}, body});
    if (!waiting) return;
    sessionStorage.setItem(undoKey, JSON.stringify(remember.slice(-200)));
    location.assign(next);
  }

  // A correction takes the place of the proposal that it began from.
  function decide(target, status, replaced) {
    const decision = (target, status) => (
      {target, status, expected: rows.find((row) => row.dataset.target === target)?.dataset.status ?? "proposed"});
    const replaces = replaced && replaced.toLowerCase() !== target.toLowerCase();
    const decisions = [...replaces ? [decision(replaced, "rejected")] : [], decision(target, status)];
    const undoing = decisions.map(({target, status, expected}) => ({target, status: expected, expected: status}));
    const back = {source: panel.dataset.term, address, decisions: undoing};
    const next = (status === "accepted" && terms[here + 1]?.href) || address;
    send(panel.dataset.term, decisions, [...undoable, back], next);
  }

  function undo() {
    const last = undoable.at(-1);
    if (last) send(last.source, last.decisions, undoable.slice(0, -1), last.address);
  }

  const field = one("#correct input");
  const keys = {
    a: () => current && decide(current.dataset.target, "accepted"),
    r: () => current && decide(current.dataset.target, "rejected"),
    c: () => { field.value = correcting = current?.dataset.target ?? ""; field.focus(); field.select(); },
    u: undo,
    j: () => terms[here + 1]?.click(),
    k: () => terms[here - 1]?.click(),
    arrowdown: () => select(rows[rows.indexOf(current) + 1]),
    arrowup: () => select(rows[rows.indexOf(current) - 1]),
  };
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") return select(current);
    const action = keys[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
    event.preventDefault();
    action();
  });
  for (const row of rows) {
    row.addEventListener("click", ({target}) => {
      if (target.dataset.decide) decide(row.dataset.target, target.dataset.decide);
      else select(row);
    });
  }
  one("#correct").addEventListener("submit", (event) => { event.preventDefault(); decide(field.value.trim(), "accepted", correcting); });
  one("#undo").addEventListener("click", undo);
  one("#undo").disabled = !undoable.length;
  if (terms[here]) terms[here].parentNode.scrollTop = terms[here].offsetTop - terms[0].offsetTop - 120;
  select(rows.find((row) => row.dataset.status !== "rejected") ?? rows[0]);
}
if (one("#review")) review(one("#review"));
addEventListener("pageshow", ({persisted}) => { if (persisted && one("#review")) location.reload(); });
