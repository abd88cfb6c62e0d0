// Sets smaller type on any sheet that would run over one page, of A4 or of Letter.
// All sheets are measured before any is changed, so a class costs a few layouts in all.
addEventListener("load", () => {
  let sheets = [...document.querySelectorAll(".fitted")];
  const page = 252 * 96 / 25.4;
  for (let scale = 0.96; scale > 0.5 && sheets.length; scale -= 0.04) {
    sheets = sheets.filter(sheet => sheet.offsetHeight > page);
    for (const sheet of sheets) sheet.style.fontSize = `${scale}em`;
  }
});
