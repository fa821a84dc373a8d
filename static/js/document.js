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

// The nearest piece in that direction which passes the test, going round at the ends.
function step(direction, test = () => true) {
  const pieces = [...byId("pieces").getElementsByTagName("mark")];
  const place = pieces.indexOf(current());
  const others = [...pieces.slice(place + 1), ...pieces.slice(0, Math.max(place, 0))];
  open(direction > 0 ? others.find(test) : others.findLast(test));
}

document.addEventListener("click", ({ target }) => {
  const next = target.closest("[data-next]")?.dataset.next;
  if (next) step(1, (piece) => piece.dataset.class === next);
  else if (target.matches("[data-close]")) close();
  else if (target.matches("#pieces mark") && getSelection().isCollapsed) open(target);
});

document.addEventListener("keydown", (event) => {
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (event.key === "Escape" && byId("sheet")?.hidden === false) close();
  if (!direction || event.altKey || event.target.id !== "pieces") return;
  event.preventDefault();
  step(direction);
});
