// Sorts, filters and folds the tables. Without it they show in full.
const FOLDED_ROWS = 15;
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

for (const box of document.querySelectorAll(".table")) {
  const body = box.querySelector("tbody");
  const titles = [...box.querySelectorAll("th")];
  const [filter, unfold] = box.querySelectorAll(".controls > *");
  const count = box.querySelector(".count");
  const rows = [...body.rows].map((element) => ({
    element,
    words: [...element.querySelectorAll(".text")].map((cell) => cell.textContent).join("\n").toLowerCase(),
  }));
  let isFolded = Boolean(filter);

  const show = () => {
    const wanted = filter ? filter.value.trim().toLowerCase() : "";
    const found = rows.filter((row) => (row.words || row.element.textContent).includes(wanted));
    const shown = isFolded ? found.slice(0, FOLDED_ROWS) : found;
    body.replaceChildren(...shown.map((row) => row.element));
    count.hidden = shown.length === rows.length;
    count.textContent = `${shown.length} of ${rows.length.toLocaleString("en")} rows shown.`;
    if (unfold) {
      unfold.hidden = found.length <= FOLDED_ROWS;
      unfold.textContent = isFolded ? `Show all ${found.length.toLocaleString("en")}` : "Show fewer";
    }
  };

  titles.forEach((title, column) => {
    const isText = title.classList.contains("text");
    title.addEventListener("click", () => {
      const before = title.getAttribute("aria-sort");
      const rises = before ? before === "descending" : isText;
      const sign = rises ? 1 : -1;
      // A cell with no figure goes last either way.
      const value = (cell) => Number(cell.dataset.v ?? sign * Number.MAX_VALUE);
      rows.sort((...pair) => {
        const [one, other] = pair.map((row) => row.element.cells[column]);
        return sign * (isText ? byName(one.textContent, other.textContent) : value(one) - value(other));
      });
      titles.forEach((each) => each.removeAttribute("aria-sort"));
      title.setAttribute("aria-sort", rises ? "ascending" : "descending");
      show();
    });
  });

  if (filter) {
    filter.parentElement.hidden = false;
    filter.addEventListener("input", show);
    unfold.addEventListener("click", () => {
      isFolded = !isFolded;
      show();
    });
  }
  show();
}
