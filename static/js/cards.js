// Each key presses the control that names it in aria-keyshortcuts.
import "./label_ticks.js";

function keyName({ key, code }) {
  if (/^[a-z\d]$/i.test(key)) return key.toUpperCase();
  if (key === "Enter" || key === "-") return key;
  // An input method reports "Process" or a full-width letter, but still says which key it was.
  if (code === "Minus") return "-";
  return /^(?:Key|Digit)(\w)$/.exec(code)?.[1] ?? (key === "Process" && /^Numpad(\d)$/.exec(code)?.[1]);
}

const deck = () => document.getElementById("deck");

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input:not([type=checkbox]), textarea, select")) {
    if (event.key === "Escape" && !event.isComposing) deck().focus({ preventScroll: true });
    return;
  }
  if (event.key === "Enter" && event.target.matches("a, button, summary")) return;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const control = deck().querySelector(`[aria-keyshortcuts="${keyName(event)}"]`);
  if (!control) return;
  event.preventDefault();
  // A key that is held down decides one row, not twenty.
  if (event.repeat) return;
  // A checkbox takes the focus too, so that a screen reader says whether it is ticked.
  if (control.matches("input")) control.focus({ preventScroll: control.type === "checkbox" });
  if (control.matches("button, [type=checkbox]")) control.click();
});

// Without the deck, the answer is a refusal, which htmx must not cut down to the deck.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.getResponseHeader("HX-Retarget")) detail.selectOverride = ".notice";
});

document.addEventListener("htmx:afterSwap", () => {
  deck().focus({ preventScroll: true }); // Out of the label box, so that keys are commands again.
  const news = document.querySelector("#alerts > *") ?? deck();
  if (news.getBoundingClientRect().top < 0) news.scrollIntoView();
});
