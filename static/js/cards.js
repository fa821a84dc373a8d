// Each key presses the control that names it in aria-keyshortcuts.
function keyName({ key, code }) {
  if (/^[a-z\d]$/i.test(key)) return key.toUpperCase();
  // An input method reports "Process" or a full-width letter, but still says which key it was.
  return /^(?:Key|Digit)(\w)$/.exec(code)?.[1] ?? (key === "Process" && /^Numpad(\d)$/.exec(code)?.[1]);
}

const deck = () => document.getElementById("deck");

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, textarea, select")) {
    if (event.key === "Escape" && !event.isComposing) deck().focus({ preventScroll: true });
    return;
  }
  // A key that is held down decides one row, not twenty.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = deck().querySelector(`[aria-keyshortcuts="${keyName(event)}"]`);
  if (!control) return;
  event.preventDefault();
  if (control.matches("button")) control.click();
  else control.focus();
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
