// A sheet that would run over one page, of A4 or of Letter, gives up room and then type size.
// All sheets are measured before any is changed, so a class costs a few layouts in all.
addEventListener("load", () => {
  let sheets = [...document.querySelectorAll(".fitted")];
  const page = 252 * 96 / 25.4;
  for (let percent = 100; percent > 50 && sheets.length; percent -= 3) {
    sheets = sheets.filter(sheet => sheet.offsetHeight > page);
    for (const sheet of sheets) {
      sheet.classList.add("crowded");
      sheet.style.fontSize = `${percent}%`;
    }
  }
});
