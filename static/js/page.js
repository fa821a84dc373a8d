// Conveniences only: every form also works without them.
import { loadInto, warn } from "./requests.js";

document.documentElement.classList.add("scripted");

let reveal = null;

document.addEventListener("click", (event) => {
  const example = event.target.closest("[data-example]");
  if (!example) return;
  event.preventDefault();
  const form = example.closest("form");
  form.querySelector("textarea").value = example.dataset.example;
  if (example.dataset.unit) form.elements.unit.value = example.dataset.unit;
  form.querySelector("textarea").dispatchEvent(new Event("input", { bubbles: true }));
  form.requestSubmit(form.querySelector(".primary"));
});

// A changed setting takes effect at once, as long as there is a result to change.
document.addEventListener("change", ({ target }) => {
  const result = document.getElementById("result");
  if (target.closest("[data-resubmit]") && (!result || result.childElementCount)) target.form.requestSubmit();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.matches("textarea")) {
    event.target.form.requestSubmit(event.target.form.querySelector(".primary"));
  }
});

document.addEventListener("submit", (event) => { reveal = event.submitter?.dataset.reveal; }, true);

// A download or a new tab sends the form itself, which must not go through htmx.
document.addEventListener("submit", (event) => {
  if (event.target.matches("[hx-post]") && event.submitter?.hasAttribute("formaction")) event.stopPropagation();
}, true);

// A wrong or missed heading is put among the corrections, and the book is read again.
document.addEventListener("click", ({ target }) => {
  const { addHeading, dropHeading } = target.dataset;
  if (!addHeading && !dropHeading) return;
  const field = document.getElementById(addHeading ? "id_add_headings" : "id_drop_headings");
  field.value = `${field.value}\n${addHeading ?? dropHeading}`.trim();
  field.closest("details").open = true;
  field.form.requestSubmit();
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (!reveal || !target.matches(reveal)) return;
  const { top } = target.getBoundingClientRect();
  if (top < 0 || top > innerHeight * 0.6) target.scrollIntoView();
});

// The server hangs up on an upload that is far too large, and a browser cannot show why.
document.addEventListener("input", ({ target }) => {
  const limit = document.getElementById("too-large");
  const bytes = [...(target.files ?? [])].reduce((total, file) => total + file.size, 0);
  if (bytes <= limit.dataset.bytes) return;
  target.value = "";
  warn("too-large");
});

// A listed text loads its evidence when it is opened. `toggle` does not bubble, so it is captured.
document.addEventListener("toggle", ({ target }) => {
  const place = target.dataset?.evidence && target.querySelector(".case-evidence:not([data-loaded])");
  if (!place || !target.open) return;
  // Sent from the button's own form, so that the page's uploads do not travel with it.
  const button = target.querySelector("button[form]");
  loadInto(place, target.dataset.evidence, button.form, button);
}, true);

// A button that sends the text on takes it as it is now. It may have been edited since the result was made.
document.addEventListener("submit", ({ target: form }) => {
  for (const field of form.elements) {
    if (field.dataset.copyOf) field.value = document.getElementById(field.dataset.copyOf).value;
  }
}, true);

// The server sends this once, and stops the polling. A second reload would abandon a first that is slow.
document.addEventListener("jobEnded", () => location.reload(), { once: true });
