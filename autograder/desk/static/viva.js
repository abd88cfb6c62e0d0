// A viva: which question is being asked, and for how long it has run. It builds on desk.js.
let at = -1;
let since = null;

function moveTo(place) {
  const form = marking();
  const items = all(".item");
  at = Math.max(0, Math.min(place, items.length));
  since = at < items.length ? (since ?? Date.now() - 1000 * form.elements.seconds.value) : null;
  items.forEach((item, its) => item.classList.toggle("current", its === at));
  form.elements.at.value = at;
  form.dataset.underWay = at < items.length ? "yes" : "";
  one("#step span").textContent = at < items.length ? "Next question" : "Save, and next student";
  (items[at] ?? one("#closing")).scrollIntoView({ block: "center" });
  changed(form, { keep: 1 });
}

function tickClock() {
  const clock = one("#clock");
  if (!clock) return;
  const seconds = marking().elements.seconds;
  if (since) seconds.value = Math.floor((Date.now() - since) / 1000);
  clock.textContent = `${Math.floor(seconds.value / 60)}:${String(seconds.value % 60).padStart(2, "0")}`;
  clock.classList.toggle("muted", !since);
}

function follow(event) {
  const items = all(".item");
  const move = event.target.closest("[data-move]")?.dataset.move;
  const box = event.target.closest(".item input");
  if (move === "pause") since = since ? null : Date.now() - 1000 * marking().elements.seconds.value;
  else if (move === "ask" && at === items.length) marking().requestSubmit();
  // A viva that is taken up again goes on, or Enter would count its skipped questions as asked.
  else if (move === "ask" && at < 0) moveTo(items.findLastIndex((item) => one("[name=asked]", item).checked) + 1);
  else if (move) {
    if (items[at] && move === "ask") one("[name=asked]", items[at]).checked = true;
    if (items[at] && move === "skip") all("input", items[at]).forEach((each) => (each.checked = false));
    moveTo({ back: at - 1, end: items.length }[move] ?? at + 1);
  } else if (event.target.closest(".item")) {
    const item = event.target.closest(".item");
    if (box?.name === "tick") one("[name=asked]", item).checked = true;
    if (box?.name === "asked" && !box.checked) all("input", item).forEach((each) => (each.checked = false));
    if (item !== items[at]) moveTo(items.indexOf(item));
  }
}

addEventListener("click", follow);
document.addEventListener("shown", () => {
  [at, since] = [-1, null];
  if (!one("#clock")) return;
  marking().elements.at.value = at;
  consult(marking());
  tickClock();
});
setInterval(tickClock, 500);
