import { loadInto } from "./requests.js";

// The text and the file are alternatives, so whichever was given last clears the other.
const { elements } = document.getElementById("document");
elements.text.addEventListener("input", () => { elements.file.value = ""; });
elements.file.addEventListener("input", () => { elements.text.value = ""; });

const byId = (id) => document.getElementById(id);
const current = () => document.querySelector("#pieces .current");

function open(piece) {
  if (!piece) return;
  current()?.classList.remove("current");
  piece.classList.add("current");
  const sheet = byId("sheet");
  sheet.hidden = false;
  sheet.elements.text.value = piece.textContent;
  byId("in-context").textContent = piece.title;
  piece.scrollIntoView({ block: "nearest" });
  loadInto(byId("sheet-evidence"), sheet.dataset.source, sheet);
}

function close() {
  byId("sheet").hidden = true;
  byId("pieces").focus({ preventScroll: true });
}

// The page holds one part of a long document. Pieces are numbered through the whole of it.
const marks = () => [...byId("pieces").getElementsByTagName("mark")];
const first = () => Number(byId("pieces").dataset.first);
const scrollTo = (piece) => piece?.scrollIntoView();
let onArrival = null;

function goTo(number, action) {
  const piece = marks()[number - first()];
  if (piece) return action(piece);
  byId("go-to-piece").value = number;
  byId("go-to-piece").click();
  onArrival = () => {
    byId("pieces").focus({ preventScroll: true });
    action(marks()[number - first()]);
  };
}

function step(direction) {
  const count = Number(byId("pieces").dataset.count);
  const placeIfNoneIsOpen = direction < 0 ? -1 : 0;
  const place = current() ? marks().indexOf(current()) + direction : placeIfNoneIsOpen;
  goTo((first() + place + count) % count, open);
}

function findNext({ next, following }) {
  const pieces = marks();
  const found = pieces.slice(pieces.indexOf(current()) + 1).find((piece) => piece.dataset.class === next);
  if (found) open(found);
  else goTo(Number(following), open);
}

document.addEventListener("submit", (event) => {
  if (event.target.id !== "document") return;
  onArrival = event.submitter?.name === "piece" ? () => scrollTo(byId("text")) : null;
}, true);

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id === "result" && byId("pieces")) onArrival?.();
  onArrival = null;
});

document.addEventListener("click", (event) => {
  const { target } = event;
  const chip = target.closest("[data-next]");
  const cell = target.closest("[data-piece]");
  if (chip) findNext(chip.dataset);
  else if (cell) {
    event.preventDefault();
    goTo(Number(cell.dataset.piece), scrollTo);
  } else if (target.matches("[data-close]")) close();
  else if (target.matches("#pieces mark") && getSelection().isCollapsed) open(target);
});

document.addEventListener("keydown", (event) => {
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (event.key === "Escape" && byId("sheet")?.hidden === false) close();
  if (!direction || event.altKey || event.target.id !== "pieces") return;
  event.preventDefault();
  step(direction);
});
