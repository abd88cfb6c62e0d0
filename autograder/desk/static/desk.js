// Keys, and sending forms without leaving the page. What a form means is decided by the server.
const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
const parse = (text) => new DOMParser().parseFromString(text, "text/html");
const marking = () => one("form[data-draft]");
const SILENT = "The desk does not answer. Start it again, and open its new address.";
const TEXT_BOXES = "textarea, input[type=text], input[type=search]";
// Requests go one after another. Keys that are pressed meanwhile are for the page that is coming.
let line = Promise.resolve();
let earlyKeys = null;
let isStuck = false;
let isChanged = false;
let shownAddress = null;

function say(text) {
  one("#alert").textContent = text;
}

function show(page, address) {
  for (const part of ["#top", "#work"]) one(part).replaceWith(one(part, page));
  document.body.className = page.body.className;
  document.title = page.title;
  if (address && address !== location.href) {
    history.pushState(null, "", address);
    scrollTo(0, 0);
  }
  begin();
}

// Gives the way to the page that answers. While a regrade has the folder, it tries again and again.
async function request(address, body) {
  for (;;) {
    const response = await fetch(address, body && { method: "POST", body });
    const page = parse(await response.text());
    if (response.ok) return () => show(page, (response.redirected || !body) && response.url);
    if (response.redirected) return () => location.assign(response.url);
    const why = one("#message", page)?.textContent ?? SILENT;
    if (response.status !== 503) throw new Error(why);
    isStuck = true;
    say(`Not saved yet; trying again. ${why}`);
    await pause(700);
  }
}

function visit(address, form, submitter, more = {}) {
  if (earlyKeys) return;
  earlyKeys = [];
  line = line.then(async () => {
    let keys = [];
    try {
      const body = form && new FormData(form, submitter);
      for (const name in more) body.set(name, more[name]);
      if (form) form.inert = true;
      const arrive = await request(address, body);
      if (form?.dataset.draft) localStorage.removeItem(form.dataset.draft);
      isChanged = false;
      arrive();
      if (!isStuck) keys = earlyKeys;
    } catch (error) {
      say((form ? "Not saved. " : "") + (error instanceof TypeError ? SILENT : error.message));
    }
    if (form) form.inert = false;
    [earlyKeys, isStuck] = [null, false];
    // What follows a key that opens a box was meant as text, and must tick or save nothing.
    keys.some((key) => press(key)?.matches(TEXT_BOXES));
  });
}

// Asks what the form comes to, and puts each answer in the element or the field of its name.
function consult(form, more = {}) {
  line = line.then(async () => {
    if (!form.isConnected) return;
    const body = new FormData(form);
    for (const name in more) body.set(name, more[name]);
    const response = await fetch(form.dataset.consult, { method: "POST", body }).catch(() => null);
    const answers = response?.ok ? await response.json().catch(() => ({})) : { mark: "?" };
    for (const output of all("output[data-answer]", form)) output.value = answers[output.dataset.answer] ?? "";
    for (const field of all("input[data-answer]", form)) field.value = answers[field.name] ?? field.value;
    if (answers.state) one("#state").textContent = `${answers.state}: ${one("#student").textContent}`;
    if (isChanged) keepDraft(form);
  });
}

function changed(form, more) {
  isChanged = true;
  one("#state").textContent = `Not saved yet: ${one("#student").textContent}`;
  keepDraft(form);
  if (form.dataset.consult) consult(form, more);
}

function keepDraft(form) {
  localStorage.setItem(form.dataset.draft, JSON.stringify([...new FormData(form)]));
}

function restoreDraft(form) {
  const draft = new URLSearchParams(JSON.parse(localStorage.getItem(form.dataset.draft)) ?? []);
  if (!draft.size) return;
  const isAlike = ["layout", "edition"].every((name) => draft.get(name) === (form.elements[name]?.value ?? null));
  for (const field of isAlike ? form.elements : [form.elements.comment]) {
    if (field.type === "checkbox") field.checked = draft.getAll(field.name).includes(field.value);
    else if (draft.has(field.name)) field.value = draft.get(field.name);
  }
  say("This is what was entered here and not saved.");
  one("#discard").hidden = false;
  changed(form);
}

function begin() {
  const form = marking();
  [isChanged, shownAddress] = [false, location.pathname + location.search];
  if (form) restoreDraft(form);
  one("[data-focus]")?.focus();
  if (one("[data-refresh]")) pause(500).then(() => visit(location.href));
  const figures = one("#figures");
  if (document.body.classList.contains("with-figures") && !figures.dataset.asked) {
    figures.dataset.asked = true;
    fetch(figures.dataset.source).then((response) => response.text()).then(
      (text) => figures.replaceChildren(...parse(text).body.childNodes),
      () => delete figures.dataset.asked,
    );
  }
  document.dispatchEvent(new Event("shown"));
}

function press(key) {
  if (earlyKeys) return earlyKeys.push(key);
  const wanted = all(`[data-key="${CSS.escape(key)}"]`);
  const target = wanted.find((each) => !each.closest(".item:not(.current), [hidden]"));
  if (target?.matches(TEXT_BOXES)) {
    target.focus();
    if (target.matches("input")) target.select();
    else target.setSelectionRange(target.value.length, target.value.length);
  } else target?.click();
  return target;
}

function toggleLine(box, text) {
  const lines = box.value.split("\n").filter((each) => each.trim());
  box.value = (lines.includes(text) ? lines.filter((each) => each !== text) : [...lines, text]).join("\n");
  changed(box.form);
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target.matches("textarea, select, input:not([type=checkbox])")) {
    if (key === "Escape") target.blur();
    if (key !== "Enter" || event.shiftKey || !target.form?.dataset.consult) return;
    event.preventDefault();
    target.blur();
    if (target.name === "mark" || (target.name && !target.form.dataset.underWay)) target.form.requestSubmit();
  } else if (!(key === "Enter" && target.matches("a, button, summary")) && !event.repeat) {
    // On a French keyboard, the digits' keys give other signs.
    const digit = event.code.match(/^Digit(\d)$/)?.[1];
    if (press(digit ?? (key.length === 1 ? key.toLowerCase() : key))) event.preventDefault();
  }
});

addEventListener("input", ({ target }) => {
  const form = target.form;
  if (!form?.dataset.draft || !target.name) return;
  if (target.name === "none") all("[name=tick]", form).forEach((box) => (box.checked = false));
  if (target.name === "tick" && form.elements.none) form.elements.none.checked = false;
  if (target.name === "tick" || target.name === "none") form.elements.mark.value = "";
  changed(form);
});

addEventListener("change", ({ target }) => {
  if (!target.matches("[data-reuse]") || !target.value) return;
  toggleLine(target.form.elements.comment, target.value);
  target.value = "";
});

addEventListener("click", (event) => {
  const target = event.target.closest("a, button");
  if (!target) return;
  const form = marking();
  if (target.matches("button[type=button]")) target.blur();
  if (target.dataset.line) toggleLine(form.elements.comment, target.dataset.line);
  if ("all" in target.dataset) {
    const boxes = all("[name=tick]", target.closest(".item, form"));
    const empty = boxes.filter((box) => !box.checked);
    (empty.length ? empty : boxes).forEach((box) => box.click());
  }
  if (target.id === "discard") {
    localStorage.removeItem(form.dataset.draft);
    visit(location.href);
  }
  if (target.dataset.go) {
    event.preventDefault();
    if (isChanged) visit(form.action, form, null, { go: target.dataset.go });
    else visit(target.href);
  }
});

addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || "download" in form.dataset) return;
  event.preventDefault();
  visit(form.action, form, event.submitter, form.dataset.draft && !isChanged ? { untouched: 1 } : {});
});

addEventListener("beforeunload", (event) => isChanged && event.preventDefault());
// A link to a line of the same page is a step in the history too.
addEventListener("popstate", () => shownAddress === location.pathname + location.search || location.reload());
addEventListener("DOMContentLoaded", begin);
