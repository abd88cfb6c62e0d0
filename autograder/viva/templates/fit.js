// A sheet that would run over one page, of A4 or of Letter, gives up room step by step. Its type
// never goes below 8 pt. All sheets are measured before any is changed, so a class costs a few layouts.
addEventListener("load", () => {
  let sheets = [...document.querySelectorAll(".fitted")];
  const page = 252 * 96 / 25.4;
  document.body.classList.add("measuring");
  for (const step of ["crowded", "smaller", "smallest", "packed", "terse", "bare"]) {
    sheets = sheets.filter(sheet => sheet.offsetHeight > page);
    for (const sheet of sheets) sheet.classList.add(step);
  }
  document.body.classList.remove("measuring");
});
