// A multi-label card: its checkboxes, and the box that finds a label among them.
const finder = () => document.getElementById("finder");
const choices = () => [...document.querySelectorAll(".ticks [data-name]")];
const folded = (text) => text.normalize("NFKC").trim().toLowerCase();

function showMatches() {
  const typed = folded(finder().value);
  for (const choice of choices()) choice.hidden = !folded(choice.dataset.name).includes(typed);
}

function clearFinder() {
  finder().value = "";
  showMatches();
}

function listTicks() {
  const tags = [...document.querySelectorAll(".ticks :checked")].map(({ parentElement: choice }) => {
    const textContent = choice.dataset.name ?? choice.lastElementChild.textContent;
    return Object.assign(document.createElement("span"), { className: "label-tag", textContent });
  });
  document.getElementById("ticked")?.replaceChildren(...tags);
}

document.addEventListener("input", ({ target }) => {
  if (target === finder()) showMatches();
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches(".ticks input")) return;
  // "None of these" and the labels exclude each other.
  for (const other of target.closest(".ticks").querySelectorAll(":checked")) {
    if (other.name !== target.name) other.checked = false;
  }
  document.getElementById("tick-first").hidden = true;
  listTicks();
  clearFinder();
});

// Enter ticks the one label that matches, or adds the typed label if none does.
document.addEventListener("keydown", (event) => {
  if (event.target !== finder() || event.isComposing) return;
  if (event.key === "Escape") clearFinder();
  if (event.key !== "Enter") return;
  event.preventDefault();
  const typed = finder().value.trim();
  if (!typed) return;
  const matches = choices().filter((choice) => folded(choice.dataset.name).includes(folded(typed)));
  const meant = matches.length === 1 ? matches[0] : matches.find((choice) => choice.dataset.name === typed);
  if (meant) {
    meant.control.click();
    meant.control.focus({ preventScroll: true });
  } else if (!matches.length) {
    finder().form.elements.add.click();
  }
});

// The server refuses an answer without a tick too, but keys that were pressed meanwhile would be lost.
document.addEventListener("click", (event) => {
  if (!event.target.closest("[aria-keyshortcuts=Enter]") || document.querySelector(".ticks :checked")) return;
  event.preventDefault();
  document.getElementById("tick-first").hidden = false;
});
