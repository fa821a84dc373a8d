// Conveniences only: every form also works without them.
document.documentElement.classList.add("scripted");

const alerts = document.getElementById("alerts");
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

document.addEventListener("htmx:beforeRequest", () => alerts.querySelector("[role=alert]")?.remove());

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (reveal && target.matches(reveal) && target.getBoundingClientRect().top > innerHeight * 0.6) {
    target.scrollIntoView();
  }
});

function warn(template) {
  alerts.replaceChildren(template.content.cloneNode(true));
  alerts.scrollIntoView();
}

document.addEventListener("htmx:sendError", () => warn(document.getElementById("offline")));

// The server hangs up on an upload that is far too large, and a browser cannot show why.
document.addEventListener("input", ({ target }) => {
  const limit = document.getElementById("too-large");
  if ([...(target.files ?? [])].reduce((bytes, file) => bytes + file.size, 0) <= limit.dataset.bytes) return;
  target.value = "";
  warn(limit);
});

// A listed text loads its evidence when it is first opened. `toggle` does not bubble, so it is captured.
document.addEventListener("toggle", ({ target }) => {
  const place = target.dataset?.evidence && target.querySelector(".case-evidence:empty");
  if (!place || !target.open) return;
  const button = target.querySelector("button");
  const values = Object.fromEntries(new FormData(button.form, button));
  // Sent from the button's own form, so that the page's uploads do not travel with it.
  htmx.ajax("POST", target.dataset.evidence, { source: button.form, target: place, values });
}, true);

// Switching the language loads the page again, so the text goes along.
const textBox = document.querySelector("form[hx-post] textarea");
document.getElementById("language").addEventListener("submit", () => {
  if (textBox?.value) sessionStorage.setItem("text", textBox.value);
});
addEventListener("load", () => {
  const text = sessionStorage.getItem("text");
  sessionStorage.removeItem("text");
  if (!text || !textBox) return;
  textBox.value = text;
  textBox.form.requestSubmit();
});
