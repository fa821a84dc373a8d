// What happens when a request in the background is slow, is refused or fails.
const alerts = document.getElementById("alerts");
const copyOf = (id) => document.getElementById(id).content.cloneNode(true);
const isSignIn = (address) => new URL(address, location).pathname === document.body.dataset.signIn;

export const warn = (id) => alerts.replaceChildren(copyOf(id));

// Signing in again in another tab changes the token, and a form with the old one would be refused.
export function renewToken(form) {
  const token = /(?:^|; )csrftoken=(\w+)/.exec(document.cookie)?.[1];
  if (token && form.elements.csrfmiddlewaretoken) form.elements.csrfmiddlewaretoken.value = token;
}

// Fills `place` with the answer to a form. Only the newest request for a place counts.
const newest = new WeakMap();
export async function loadInto(place, address, form, submitter) {
  newest.get(place)?.abort();
  const request = new AbortController();
  newest.set(place, request);
  delete place.dataset.loaded;
  place.replaceChildren(copyOf("loading"));
  renewToken(form);
  const options = { method: "POST", body: new FormData(form, submitter), headers: { "HX-Request": "true" } };
  try {
    const answer = await fetch(address, { ...options, signal: request.signal });
    if (!answer.ok && !answer.headers.has("HX-Retarget")) return place.replaceChildren(copyOf("no-answer"));
    place.innerHTML = await answer.text();
    if (answer.ok) place.dataset.loaded = "";
  } catch {
    if (!request.signal.aborted) place.replaceChildren(copyOf("offline"));
  }
}

document.addEventListener("submit", ({ target }) => renewToken(target), true);
document.addEventListener("click", ({ target }) => target.closest(".dismiss")?.parentElement.remove());

// A field inside a result may be typed in while the next result is on its way, which would replace it.
const typedIn = new Set();
const waiting = new Set();
document.addEventListener("input", ({ target }) => {
  if (target.closest("#result")) typedIn.add(target);
}, true);
document.addEventListener("focusout", ({ target }) => {
  if (waiting.has(target.form)) target.form.requestSubmit();
});

document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  alerts.querySelector("[role=alert]")?.remove();
  typedIn.clear();
  waiting.clear();
});

document.addEventListener("htmx:sendError", ({ detail }) => {
  warn("offline");
  if (detail.target.id === "result") detail.target.classList.add("outdated");
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { xhr, requestConfig } = detail;
  const result = requestConfig.target?.id === "result" ? requestConfig.target : null;
  const isRefusal = xhr.getResponseHeader("HX-Retarget");
  if (isRefusal && xhr.status === 404) result?.replaceChildren(); // Its model has gone.
  result?.classList.toggle("outdated", xhr.status >= 400 || typedIn.size > 0);
  if (isRefusal) return;
  if (xhr.status >= 400 || isSignIn(xhr.responseURL)) {
    // Not Wenbai's answer to this form: a proxy's error page, or the sign-in page.
    detail.shouldSwap = false;
    warn(xhr.status >= 400 ? "no-answer" : "signed-out");
  } else if (result && typedIn.size) {
    detail.shouldSwap = false;
    for (const field of typedIn) waiting.add(field.form);
  }
});
