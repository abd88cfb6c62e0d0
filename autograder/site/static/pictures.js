// Passes what the student does to playground.py, and shows what it draws.

import { byId, note } from "./page.js";
import { checker } from "./python.js";

const KEYS = {
  arrowleft: "left", arrowright: "right", arrowup: "up", arrowdown: "down",
  n: "next", p: "previous", a: "add", delete: "remove", backspace: "remove",
};
// Half-typed code is not worth running.
const TYPING_PAUSE_MS = 900;

export function setUpPictures(work) {
  const [pane, choice, controls, board] = ["pictures-pane", "playground", "controls", "board"].map(byId);
  const states = [];
  let events = [], isDrawing = false, shape, pause;

  // What happens during one drawing is sent together, so a drag never falls behind.
  async function send(event = {}) {
    if (!pane.offsetParent) return;
    events.push(event);
    if (isDrawing) return;
    pane.setAttribute("aria-busy", (isDrawing = true));
    while (events.length) {
      const number = choice.selectedIndex;
      try {
        const drawn = await checker.ask("draw", { number, source: work.text, state: states[number] ?? {}, events: events.splice(0) });
        states[number] = drawn.state;
        display(drawn);
      } catch (error) {
        byId("picture-words").replaceChildren(note(error));
        events = [];
      }
    }
    pane.setAttribute("aria-busy", (isDrawing = false));
  }

  function display(drawn) {
    // A slider that is replaced slips from the hand that drags it.
    const newShape = choice.selectedIndex + drawn.controls.replace(/ value="[^"]*"| selected|"value">[^<]*/g, "");
    if (newShape !== shape) {
      const focused = [...controls.querySelectorAll("*")].indexOf(document.activeElement);
      [shape, controls.innerHTML] = [newShape, drawn.controls];
      controls.querySelectorAll("*")[focused]?.focus();
    }
    board.innerHTML = drawn.board;
    byId("board-frame").hidden = byId("board-tools").hidden = !drawn.board;
    byId("chosen-point").textContent = drawn.chosen;
    byId("drawn").innerHTML = drawn.pictures;
    byId("picture-words").innerHTML = drawn.words;
  }

  function set(control) {
    const shown = control.closest(".slider")?.querySelector(".value");
    if (shown) shown.textContent = control.value;
    send({ control: control.name, value: control.value });
  }

  function spot({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(board.firstChild.getScreenCTM().inverse());
    return [x, y];
  }

  choice.onchange = () => {
    pane.querySelectorAll(".about").forEach((about, number) => (about.hidden = number !== choice.selectedIndex));
    events = [];
    send();
  };
  controls.oninput = ({ target }) => set(target);
  pane.onclick = ({ target }) => {
    if (target.dataset.do) send({ do: target.dataset.do });
    if (!target.dataset.step) return;
    const slider = target.parentNode.querySelector("input");
    slider.stepUp(+target.dataset.step);
    set(slider);
  };
  board.onpointerdown = (event) => {
    if (event.button || !event.isPrimary) return;
    board.setPointerCapture(event.pointerId);
    send({ press: spot(event) });
  };
  board.onpointermove = (event) => event.isPrimary && board.hasPointerCapture(event.pointerId) && send({ drag: spot(event) });
  board.onkeydown = (event) => {
    const action = KEYS[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    send({ do: action });
  };
  addEventListener("viewchange", () => send());
  addEventListener("codechange", () => {
    clearTimeout(pause);
    pause = setTimeout(send, TYPING_PAUSE_MS);
  });
}
