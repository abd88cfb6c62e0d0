// What the parts of the page share.

// A handout's headings have ids too, and one may be "results".
export const byId = (id) => document.querySelector(`#${id}:not(.handout *)`);

export function show(view) {
  document.body.dataset.view = view;
  for (const tab of document.querySelectorAll("nav button")) {
    tab.setAttribute("aria-pressed", tab.dataset.view === view);
  }
  dispatchEvent(new Event("viewchange"));
}

export function note(error) {
  return Object.assign(document.createElement("p"), { className: "note bad", textContent: error.message });
}
