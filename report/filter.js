// Filters the list of cases. Only one page of matches is shown at a time, since layout is what takes a browser long.
const form = document.getElementById("filter");
const pageSize = Number(form.dataset.pageSize);
const rows = Array.from(document.querySelectorAll("#cases tbody tr"), (element) => ({
  element,
  text: Array.from(element.cells, (cell) => cell.textContent).join(" ").toLowerCase(),
  statuses: element.dataset.statuses.split(" "),
  folded: element.classList.contains("folded"),
}));
let limit = pageSize;

function applyFilter() {
  const words = form.elements.text.value.toLowerCase().split(" ");
  const status = form.elements.status.value;
  const unfolded = form.elements.unfold?.checked;
  let matches = 0;
  let folded = 0;
  for (const row of rows) {
    const wanted = (status === "" || row.statuses.includes(status)) && words.every((word) => row.text.includes(word));
    // Whoever searches wants every match, even where the devices agree.
    const foldedAway = row.folded && !unfolded && status === "" && words.join("") === "";
    if (foldedAway) {
      folded++;
    } else if (wanted) {
      matches++;
    }
    row.element.hidden = !wanted || foldedAway || matches > limit;
  }
  const agreement = folded > 0 ? `; the devices agree on ${folded}` : "";
  form.elements.count.value = `${Math.min(matches, limit)} of ${matches} shown${agreement}`;
  form.elements.more.hidden = matches <= limit;
}

form.addEventListener("input", () => {
  limit = pageSize;
  applyFilter();
});
form.elements.more.addEventListener("click", () => {
  limit += pageSize;
  applyFilter();
});
form.addEventListener("submit", (event) => event.preventDefault());
// A link can bring a filter along, as in report.html?status=crash&text=fill.
const query = new URLSearchParams(location.search);
form.elements.text.value = query.get("text") ?? "";
form.elements.status.value = query.get("status") ?? "";
form.hidden = false;
applyFilter();
