// The code pane: editing, checking, running, and taking the file in and out.

import { setUpDrill } from "./drill.js";
import { Editor } from "./editor.js";
import { setUpExperiment } from "./experiment.js";
import { byId, note, show } from "./page.js";
import { setUpPictures } from "./pictures.js";
import { checker, runner, settings } from "./python.js";

const UNSAVED = "This browser is not saving your work. Download it before you close the page.";
const LARGEST_FILE = 1e6;
const editor = new Editor(byId("editor"), { file: settings.file, original: settings.stub, changed, run: check });

function complain(text) {
  Object.assign(byId("problem"), { textContent: text, hidden: !text });
}

function changed() {
  complain(editor.isUnsaved ? UNSAVED : "");
  byId("saved").textContent = editor.isUnsaved ? " is not saved." : " is saved in this browser.";
  dispatchEvent(new Event("codechange"));
}

async function check() {
  const [results, source] = [byId("results"), editor.text];
  if (results.getAttribute("aria-busy") === "true") return;
  results.setAttribute("aria-busy", true);
  byId("check").textContent = "Checking…";
  const found = await checker.ask("check", { source, task: byId("task").value })
    .catch((error) => ({ verdicts: note(error).outerHTML, slips: "", lines: [] }));
  byId("verdicts").innerHTML = found.verdicts;
  // The lines are not known in a file that has changed meanwhile.
  editor.blame(source === editor.text ? found.lines : []);
  report("What went wrong", found.slips);
  results.setAttribute("aria-busy", false);
  byId("check").textContent = "Check";
}

async function run({ target }) {
  if (target.textContent !== "Run") return;
  target.textContent = "Running…";
  const { html } = await runner.ask("run_file", { source: editor.text }).catch((error) => ({ html: note(error).outerHTML }));
  target.textContent = "Run";
  report("Output", html, true);
}

function report(title, html, insist = false) {
  const [tab, pane, view] = [byId("report-tab"), byId("report-pane"), document.body.dataset.view];
  byId("report").innerHTML = html;
  tab.textContent = pane.ariaLabel = title;
  tab.hidden = pane.hidden = !html;
  // A picture that is being watched stays.
  if (tab.offsetParent && (insist || view !== "pictures")) show("report");
  if (!html && view === "report") show(byId("code-tab").offsetParent ? "code" : "handout");
  pane.scrollTop = 0;
}

function goToLast(pattern) {
  const found = [...editor.text.matchAll(pattern)].pop();
  if (found) editor.goTo(found.index + found[0].length);
  return found;
}

function replaceWork(text, question) {
  const losesNothing = [settings.stub, text].includes(editor.text);
  if (losesNothing || confirm(`${question} What is in the editor now will be replaced.`)) editor.text = text;
}

function download() {
  const href = URL.createObjectURL(new Blob([editor.text], { type: "text/x-python" }));
  Object.assign(document.createElement("a"), { href, download: settings.file }).click();
}

async function open({ target }) {
  const [file] = target.files;
  try {
    if (file.size > LARGEST_FILE) throw new Error(`${file.name} was not opened: it is too large.`);
    const content = [...new Uint8Array(await file.arrayBuffer())];
    replaceWork((await checker.ask("read_file", { name: file.name, content })).text, `Open ${file.name}?`);
  } catch (error) {
    complain(error.message);
  }
  target.value = "";
}

byId("check").onclick = check;
byId("run").onclick = run;
byId("download").onclick = download;
byId("open").onclick = () => byId("file").click();
byId("file").onchange = open;
byId("start-again").onclick = () => replaceWork(settings.stub, "Start the lab again?");
byId("task").onchange = ({ target }) => goToLast(new RegExp(`^(?=def ${target.value}\\()`, "gm"));
byId("to-answer")?.addEventListener("click", () => {
  const assignment = /^WRITTEN_ANSWER *= *["']*/gm;
  if (!goToLast(assignment)) {
    editor.text += '\nWRITTEN_ANSWER = """\n"""\n';
    goToLast(assignment);
  }
  editor.view.focus();
});
addEventListener("click", ({ target }) => {
  if (target.matches("nav button")) show(target.dataset.view);
  if (!target.dataset?.line) return;
  if (!byId("editor").offsetParent) show("code");
  editor.goTo(editor.startOf(+target.dataset.line));
  editor.view.focus();
});
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  download();
});

if (byId("pictures-pane")) setUpPictures(editor);
if (byId("experiment-pane")) setUpExperiment(editor);
if (byId("viva-pane")) setUpDrill();
