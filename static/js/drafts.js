// Keeps what is in a page's forms through a change of language, Back, a reload and an expired sign-in.
// It all stays in this browser tab.
import { warn } from "./requests.js";

const forms = () => [...document.querySelectorAll("main form")];
const mainForm = document.querySelector("main form[hx-post][hx-target='#result']");
const here = location.pathname;
const isKept = ({ name, type }) => name && name !== "csrfmiddlewaretoken" && !/password|file|submit|button/.test(type);
const isTick = ({ type }) => /checkbox|radio/.test(type);

function valuesOf(form) {
  return [...form.elements].filter(isKept).map((field) => [field.name, field.value, isTick(field) && field.checked]);
}

// Returns the values that found no field, because theirs come only with a result.
function fill(form, values) {
  return values.filter(([name, value, checked]) => {
    const named = [...form.elements].filter((field) => field.name === name && isKept(field));
    const field = named.find((each) => !isTick(each) || each.value === value);
    const before = field && isTick(field) ? field.checked : field?.value;
    if (field && isTick(field)) field.checked = checked;
    else if (field && (!field.options || [...field.options].some((each) => each.value === value))) field.value = value;
    // A setting that acts on the result must not be out of sight.
    if (field && before !== (isTick(field) ? field.checked : field.value)) field.closest("details")?.setAttribute("open", "");
    return !named.length && value !== "";
  });
}

function store(key, draft) {
  try {
    sessionStorage.setItem(key, JSON.stringify(draft));
  } catch {
    sessionStorage.removeItem(key); // Too large. An older draft must not stand in for it.
  }
}

function take(key) {
  const draft = JSON.parse(sessionStorage.getItem(key));
  sessionStorage.removeItem(key);
  return draft;
}

// Files do not fit in sessionStorage, so they wait in IndexedDB for the moment that the page takes to load.
function withFiles(use) {
  return new Promise((done) => {
    const opening = indexedDB.open("wenbai");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onerror = () => done();
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", "readwrite");
      const request = use(transaction.objectStore("files"));
      transaction.oncomplete = transaction.onabort = () => done(request.result);
    };
  });
}

const fileFields = () => [...document.querySelectorAll("main input[type=file]:not([webkitdirectory])")];
const hasFiles = () => fileFields().some((field) => field.files.length);

async function restoreFiles() {
  const kept = await withFiles((files) => {
    const request = files.get(here);
    files.delete(here);
    return request;
  });
  fileFields().forEach((field, place) => {
    const carrier = new DataTransfer();
    for (const file of kept?.[place] ?? []) carrier.items.add(file);
    field.files = carrier.files;
  });
}

const draftOfPage = () => ({
  values: forms().map((form) => (form.closest("#result") || form.hidden ? [] : valuesOf(form))),
  hasResult: document.getElementById("result")?.childElementCount > 0,
  hasFiles: hasFiles(),
});

function restore(draft) {
  for (const [place, form] of forms().entries()) {
    const unplaced = fill(form, draft.values[place] ?? []);
    const lacksFiles = draft.hasFiles && !hasFiles() && !form.matches("[data-carries]"); // Such a form has their texts.
    if (form !== mainForm || !draft.hasResult || lacksFiles) continue;
    const extras = unplaced.map(([name, value]) => Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    document.getElementById("result").append(...extras);
    form.requestSubmit();
  }
  for (const live of document.querySelectorAll("[hx-trigger^=input]")) live.dispatchEvent(new Event("input"));
}

const language = document.getElementById("language");
language.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { name, value } = event.submitter;
  if (hasFiles()) await withFiles((files) => files.put(fileFields().map((field) => [...field.files]), here));
  const draft = draftOfPage();
  draft.hasResult ||= Boolean(mainForm?.elements.text?.value.trim());
  store("language", { ...draft, page: here });
  language.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  language.submit();
});

if (mainForm) {
  // This page may be the answer to a form. Now that its draft can rebuild it, it can be loaded again.
  history.replaceState(history.state, "");
  language.hidden = false;
  addEventListener("pagehide", () => store(`page ${here}`, draftOfPage()));
}

// A form that is sent after the sign-in has expired leads to the sign-in page, and its values would be lost.
document.addEventListener("submit", ({ target: form, defaultPrevented }) => {
  if (defaultPrevented || form.method !== "post" || here === document.body.dataset.signIn) return;
  if (form.closest(".menu")) sessionStorage.clear(); // Signing out leaves nothing for the next person.
  if (!form.closest("main") || !form.querySelector("textarea, select, input:not([type=hidden])")) return;
  store("sent", { page: here + location.search, action: form.getAttribute("action"), values: valuesOf(form) });
});

function afterSignIn() {
  const sent = take("sent");
  if (!sent) return;
  if (here === document.body.dataset.signIn) {
    const next = document.querySelector("[name=next]");
    if (!next.value) return;
    next.value = sent.page; // The form's own address may take nothing but a POST.
    store("sent", { ...sent, wasRefused: true });
  } else if (sent.wasRefused && sent.page.split("?")[0] === here) {
    const form = forms().find((each) => each.getAttribute("action") === sent.action);
    if (!form) return;
    fill(form, sent.values);
    form.querySelectorAll("details").forEach((details) => { details.open = true; });
    warn("not-saved");
  }
}

addEventListener("load", async () => {
  afterSignIn();
  const [switched, left] = [take("language"), take(`page ${here}`)];
  if (switched?.page === here) {
    if (switched.hasFiles) await restoreFiles();
    restore(switched);
  } else if (left && performance.getEntriesByType("navigation")[0]?.type !== "navigate") {
    restore(left);
  }
});
