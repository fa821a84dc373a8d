// Keeps what is in a page's forms through a change of language, Back, a reload and an expired sign-in.
// It all stays in this browser tab.
import { renewToken, warn } from "./requests.js";

const forms = () => [...document.querySelectorAll("main form")];
const mainForm = document.querySelector("main form[hx-post][hx-target='#result']");
// This form holds all that the server needs to make its page again, which may have more fields than a new one.
const wholePageForm = () => document.querySelector("#rebuilt form[data-rebuilds]");
const keepsDrafts = () => Boolean(mainForm || wholePageForm());
const here = location.pathname;
const isNewVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
// One address can be in the history several times, and each visit has its own draft. Their keys sort by age.
const visit = (!isNewVisit && history.state?.visit) || `visit ${Date.now()}`;
let isSigningOut = false;
const isKept = ({ name, type }) => name && name !== "csrfmiddlewaretoken" && !/password|file|submit|button/.test(type);
const isTick = ({ type }) => /checkbox|radio/.test(type);

function valuesOf(form) {
  return [...form.elements].filter(isKept).map((field) => [field.name, field.value, isTick(field) ? field.checked : null]);
}

// Puts a saved value into a field, and returns whether that changed the field.
function put(field, value, checked) {
  if (isTick(field)) {
    const wasChecked = field.checked;
    field.checked = checked;
    return field.checked !== wasChecked;
  }
  if (field.options && ![...field.options].some((option) => option.value === value)) return false;
  const before = field.value;
  field.value = value;
  return field.value !== before;
}

// Fills the form, and returns the values that found no field, because theirs come only with a result.
function fill(form, values) {
  const unplaced = [];
  for (const [name, value, checked] of values) {
    const named = [...form.elements].filter((field) => field.name === name && isKept(field));
    if (!named.length && value !== "") unplaced.push([name, value]);
    const field = named.find((candidate) => !isTick(candidate) || candidate.value === value);
    if (!field) continue;
    const hasChanged = put(field, value, checked);
    // A setting that acts on the result must not be out of sight.
    if (hasChanged) field.closest("details")?.setAttribute("open", "");
  }
  return unplaced;
}

// Returns null in a browser that blocks storage. The pages then work without drafts.
function allowedStorage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}
const storage = allowedStorage();
const read = (key) => JSON.parse(storage?.getItem(key) ?? null);

function store(key, draft) {
  try {
    storage?.setItem(key, JSON.stringify(draft));
  } catch {
    storage.removeItem(key); // Too large. An older draft must not stand in for it.
    const [oldest] = Object.keys(storage).filter((name) => name.startsWith("visit ")).sort();
    if (!oldest) return;
    storage.removeItem(oldest);
    store(key, draft);
  }
}

function take(key) {
  const draft = read(key);
  storage?.removeItem(key);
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
  wholePage: wholePageForm() && { action: wholePageForm().action, values: valuesOf(wholePageForm()) },
});

async function rebuild({ action, values }) {
  renewToken(language);
  const body = new FormData(language); // It has only the token.
  for (const [name, value, checked] of values) if (checked !== false) body.append(name, value);
  const answer = await fetch(action, { method: "POST", body });
  const rebuilt = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("rebuilt");
  if (!rebuilt) throw new Error(`${action} answered ${answer.status}`);
  document.getElementById("rebuilt").replaceWith(rebuilt);
  htmx.process(rebuilt);
  nameVisit();
}

async function restore(draft) {
  if (draft.wholePage) await rebuild(draft.wholePage);
  for (const [place, form] of forms().entries()) {
    const unplaced = fill(form, draft.values[place] ?? []);
    const lacksFiles = draft.hasFiles && !hasFiles() && !form.matches("[data-carries]"); // Such a form has their texts.
    if (form !== mainForm || !draft.hasResult || lacksFiles) continue;
    const extras = unplaced.map(([name, value]) => Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    document.getElementById("result").append(...extras);
    form.requestSubmit();
  }
}

const language = document.getElementById("language");
language.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { name, value } = event.submitter;
  if (storage && hasFiles()) await withFiles((files) => files.put(fileFields().map((field) => [...field.files]), here));
  const draft = draftOfPage();
  draft.hasResult ||= Boolean(mainForm?.elements.text?.value.trim());
  store("language", { ...draft, page: here });
  language.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  language.submit();
});

// This page may be the answer to a form. Once its draft can rebuild it, it can be loaded again.
function nameVisit() {
  if (!keepsDrafts()) return;
  history.replaceState({ ...history.state, visit }, "");
  language.hidden = false;
}
nameVisit();
addEventListener("hashchange", nameVisit);

// Until a draft is back in the page, the page must not be saved over it.
let isRestored = isNewVisit;
addEventListener("pagehide", () => {
  if (keepsDrafts() && isRestored && !isSigningOut) store(visit, draftOfPage());
});

// A form that is sent after the sign-in has expired leads to the sign-in page, and its values would be lost.
document.addEventListener("submit", ({ target: form, defaultPrevented }) => {
  if (defaultPrevented || form.method !== "post" || here === document.body.dataset.signIn) return;
  isSigningOut = Boolean(form.closest(".menu"));
  if (isSigningOut) storage?.clear(); // It leaves nothing for the next person.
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
    const form = forms().find((candidate) => candidate.getAttribute("action") === sent.action);
    if (!form) return;
    fill(form, sent.values);
    form.querySelectorAll("details").forEach((details) => { details.open = true; });
    warn("not-saved");
  }
}

async function restorePage() {
  afterSignIn();
  const switched = take("language");
  const left = read(visit);
  if (switched?.page === here) {
    if (switched.hasFiles) await restoreFiles();
    await restore(switched);
  } else if (left) {
    await restore(left);
  }
}

// A setting that loads another page belongs to that page. This one still shows the result from before.
function resetSentSettings() {
  for (const form of forms()) if (form.method === "get" && form.querySelector("[data-resubmit]")) form.reset();
}

addEventListener("pageshow", async ({ persisted }) => {
  // The browser first puts back its own memory of the fields, which includes chosen files.
  if (!isNewVisit || persisted) {
    await new Promise((done) => setTimeout(done));
    resetSentSettings();
  }
  try {
    if (!persisted) await restorePage();
    else if (wholePageForm()) await restore(draftOfPage()); // A changed column may be newer than the result.
    isRestored = true;
  } catch {
    warn("no-answer");
  }
});
