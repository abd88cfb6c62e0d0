import { byId, note } from "./page.js";
import { checker } from "./python.js";

export function setUpDrill() {
  const [start, form, transcript] = ["drill-start", "drill-answer", "drill"].map(byId);
  let sitting;

  async function advance() {
    try {
      const { html, prompt } = await checker.ask("drill", sitting);
      const read = sitting.answers.length && transcript.textContent.length;
      transcript.innerHTML = html;
      byId("drill-news").textContent = transcript.textContent.slice(read);
      byId("drill-prompt").textContent = prompt;
      form.hidden = !prompt;
      form.answer.focus();
      (prompt ? form : transcript).scrollIntoView({ block: "end" });
    } catch (error) {
      transcript.append(note(error));
    }
  }

  start.onsubmit = (event) => {
    event.preventDefault();
    sitting = { topic: start.topic.value, count: +start.count.value, seed: Date.now(), answers: [] };
    advance();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    sitting.answers.push(form.answer.value);
    form.reset();
    advance();
  };
}
