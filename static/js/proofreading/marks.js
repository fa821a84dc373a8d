// A marked composition: remarks that save themselves, and any word's renderings.
const byId = (id) => document.getElementById(id);
let isSending = false;
let afterSending = null;

// A long text has too many remarks to send them all, so only one that was typed in gets its name.
document.addEventListener("input", ({ target }) => {
  if (target.dataset.name) target.name = target.dataset.name;
}, true);

// Saving redraws the text, which must wait for the click that took the focus away.
let isPressed = false;
const unsavedRemark = () => document.querySelector("[data-name][name]");
function save() {
  if (!isSending) unsavedRemark()?.form.requestSubmit();
}
document.addEventListener("pointerdown", () => { isPressed = true; }, true);
for (const end of ["pointerup", "pointercancel"]) document.addEventListener(end, () => { isPressed = false; }, true);
document.addEventListener("change", ({ target }) => {
  if (!target.dataset.name) return;
  if (isPressed) addEventListener("pointerup", () => setTimeout(save), { once: true });
  else save();
});

// A link waits until what was typed has been saved.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([target])");
  if (!link || event.ctrlKey || event.metaKey) return;
  if (!isSending && !unsavedRemark()) return;
  event.preventDefault();
  save();
  afterSending = () => location.assign(link.href);
});

let before = {};
document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (detail.target.id !== "result") return;
  isSending = true;
  detail.xhr.addEventListener("loadend", () => {
    isSending = false;
    if (detail.xhr.status === 200) afterSending?.();
    afterSending = null;
  });
});

// What was open stays open, unless it was its own button that was pressed.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "result") return;
  const open = document.querySelector(".advice[id^=mark-]:popover-open");
  const wasPressed = open?.contains(detail.requestConfig.triggeringEvent?.submitter ?? null);
  before = { key: byId("composition")?.dataset.key, mark: open?.id, wasPressed };
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id !== "result" || before.key !== byId("composition")?.dataset.key || !before.mark) return;
  const sign = document.querySelector(`#words [popovertarget="${before.mark}"]`);
  (sign ?? byId("words")).focus({ preventScroll: true });
  if (!before.wasPressed) sign?.click();
});

function lookUp(word) {
  if (!word) return;
  document.querySelector("#words .current")?.classList.remove("current");
  word.classList.add("current");
  word.scrollIntoView({ block: "nearest" });
  const place = byId("renderings");
  place.replaceChildren(byId("loading").content.cloneNode(true));
  place.togglePopover(false);
  place.showPopover({ source: word });
  const address = `${byId("words").dataset.renderings}?${new URLSearchParams({ word: word.textContent })}`;
  place.setAttribute("hx-sync", "this:replace");
  htmx.ajax("GET", address, { source: place, target: place });
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("#words .word") && getSelection().isCollapsed) lookUp(target);
});

document.addEventListener("keydown", (event) => {
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!direction || event.altKey || event.target.id !== "words") return;
  event.preventDefault();
  const words = [...event.target.querySelectorAll(".word")];
  const place = words.findIndex((word) => word.matches(".current"));
  if (place < 0) lookUp(words.at(direction < 0 ? -1 : 0));
  else lookUp(words.at((place + direction) % words.length));
});
