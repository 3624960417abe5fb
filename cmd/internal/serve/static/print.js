// Shrinks the sheet until it prints on one page. Smaller print also makes room for more columns.

/** The height in pixels that A4 and Letter both have inside the margins, less room for the title. */
const pageHeight = 900;
/** In twentieths of full size. A sheet that needs less than this takes a second page, and stays legible. */
const smallest = 9;

window.addEventListener("beforeprint", () => {
  const trial = document.getElementById("sheet")?.cloneNode(true);
  if (!(trial instanceof HTMLElement)) return;
  trial.classList.add("trial");
  document.body.append(trial);
  for (let size = 20; size >= smallest; size--) {
    document.body.style.setProperty("--fit", String(size / 20));
    if (trial.getBoundingClientRect().height <= pageHeight) break;
  }
  trial.remove();
});
