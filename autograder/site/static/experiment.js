import { Editor } from "./editor.js";
import { byId, note } from "./page.js";
import { runner, settings } from "./python.js";

export function setUpExperiment(work) {
  const [start, stop, status, output] = ["run-experiment", "stop-experiment", "experiment-status", "experiment-output"].map(byId);
  const display = (html) => (output.innerHTML = html);
  const tell = (text) => (status.textContent = start.disabled ? text.replace("Python is ready.", "Running…") : "");
  Object.assign(runner, { tell, progress: display });
  const script = new Editor(byId("experiment-editor"), { file: "experiment.py", original: settings.experiment, changed() {}, run });

  async function run() {
    if (start.disabled) return;
    [start.disabled, stop.disabled] = [true, false];
    tell("Running…");
    display("");
    try {
      display((await runner.ask("run_experiment", { source: work.text, script: script.text })).html);
    } catch (error) {
      output.append(note(error));
    }
    [start.disabled, stop.disabled, status.textContent] = [false, true, "Finished."];
  }

  start.onclick = run;
  stop.onclick = () => runner.stop("You stopped the experiment. If it never ends, the self-check may find the loop.");
  byId("reset-experiment").onclick = () => (script.text = settings.experiment);
}
