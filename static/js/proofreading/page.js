// The Proofread page: the class that this browser keeps, and applying suggestions to a pasted text.
import { startEditor } from "./editor.js";
import { Edits } from "./edits.js";
import { clearOriginals, isAllKept, keepOriginals, loadOriginals, originals, storedValue } from "./storage.js";

const form = document.getElementById("proofread");
const { text, uploads, allowed, strictness } = form.elements;
const byId = (id) => document.getElementById(id);
const refresh = () => byId("save").click();
const CLASS = "wenbai class";
const PLAIN_FILE = /\.(txt|md|csv|tsv|xlsx?)$/i;
const storedClass = storedValue("localStorage", CLASS);
const storedEdits = storedValue("localStorage", "wenbai edits");

// Moves the class from the result into storage, which all tabs share. Returns whether the result had one.
function keepClass() {
  const field = form.querySelector("[name=carried]");
  if (!field) return false;
  field.remove();
  const isEmpty = JSON.parse(field.value).entries.length === 0;
  storedClass.write(isEmpty ? null : { carried: field.value, allowed: allowed.value, strictness: strictness.value });
  return true;
}

function allow(word) {
  allowed.value = `${allowed.value} ${word}`.trim();
  allowed.closest("details").open = true;
}

const edits = new Edits(form, storedEdits, keepClass);
startEditor(edits, allow);

function showKeeping() {
  byId("kept").hidden = !storedClass.read();
  byId("kept-promise").hidden = !isAllKept();
  byId("not-kept").hidden = isAllKept();
}
document.addEventListener("keepingChanged", showKeeping);
addEventListener("beforeunload", (event) => {
  if (!isAllKept() && !isHandingBack) event.preventDefault();
  isHandingBack = false;
});

// The text and the files are alternatives, so whichever was given last clears the other.
text.addEventListener("input", () => { uploads.value = ""; });
uploads.addEventListener("input", () => { text.value = ""; });

// Replacing the whole text starts another pupil's composition, however alike the two are.
let isNewText = false;
text.addEventListener("beforeinput", () => {
  isNewText ||= text.selectionEnd - text.selectionStart === text.value.length;
});

// Once the files have been read, the class has their texts, and they need not be sent again.
let reading = 0;
let read = -1;
form.addEventListener("input", ({ target }) => {
  if (/^(uploads|encoding|\w+_column)$/.test(target.name)) reading += 1;
});

function addClassTo(data) {
  data.set("carried", storedClass.read()?.carried ?? "");
  data.set("is_new_text", isNewText);
  if (read === reading) data.delete("uploads");
}

form.addEventListener("htmx:configRequest", ({ detail }) => {
  addClassTo(detail.formData);
  detail.reading = reading;
  detail.files = read === reading ? [] : [...uploads.files];
});

// A hand-back button sends the form itself, with the edits and the pupils' own files.
let isHandingBack = false;
let hasPressedHandBack = false;
document.addEventListener("submit", ({ submitter }) => {
  hasPressedHandBack = Boolean(submitter?.hasAttribute("formaction"));
  isHandingBack = hasPressedHandBack && !submitter.formTarget;
}, true);
form.addEventListener("formdata", ({ formData }) => {
  if (!hasPressedHandBack) return;
  addClassTo(formData);
  edits.addTo(formData);
  if (isHandingBack) for (const file of originals.values()) formData.append("originals", file);
});

const rewrites = [];
function rewrite(value) {
  text.value = value;
  text.dispatchEvent(new Event("input", { bubbles: true }));
  refresh();
}

function apply({ apply: place, word }) {
  const shown = byId("composition").dataset.text;
  // If the text has been typed in since, the mark may have moved. It is checked again instead.
  if (text.value.trim() && text.value !== shown && text.value !== checkedText) return rewrite(text.value);
  const [start, end] = place.split("-").map(Number);
  const characters = [...shown]; // Offsets count code points.
  const replaced = characters.splice(start, end - start, word).join("");
  rewrites.push({ before: shown, after: characters.join(""), title: `${replaced} → ${word || "∅"}` });
  isNewText = false;
  rewrite(rewrites.at(-1).after);
}

function offerUndo() {
  if (!byId("undo")) return;
  byId("undo").hidden = rewrites.at(-1)?.after !== text.value; // It would otherwise undo what was typed since.
  byId("undo").querySelector("span").textContent = rewrites.at(-1)?.title ?? "";
}
text.addEventListener("input", offerUndo);

function empty() {
  text.value = "";
  uploads.value = "";
  allowed.value = "";
  byId("result").replaceChildren();
  storedEdits.write(null);
  storedClass.write(null);
  return clearOriginals();
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.dataset.question && !confirm(target.dataset.question)) event.preventDefault();
  else if (target.id === "clear") {
    htmx.trigger(form, "htmx:abort");
    empty();
  } else if (target.name === "remove") {
    text.value = ""; // It would be added again.
    uploads.value = "";
  } else if (target.dataset.apply) apply(target.dataset);
  else if (target.closest("#undo")) rewrite(rewrites.pop().before);
  else if (target.dataset.allow) {
    allow(target.dataset.allow);
    refresh();
  }
});

// Another tab has cleared the class, or added files to it.
addEventListener("storage", ({ key, newValue }) => key === CLASS && newValue === null && empty());
addEventListener("focus", loadOriginals);

// Back leads from a pupil's composition to the class.
const isPupilOpen = () => Boolean(document.querySelector("#composition[data-in-class]"));
addEventListener("popstate", () => {
  if (isPupilOpen() && !history.state?.isPupil) form.querySelector("[name=open][value='-1']").click();
});

let checkedText = text.value;
form.addEventListener("htmx:afterSwap", ({ target, detail }) => {
  if (target.id !== "result") return;
  // Files that were refused are not sent again either, or they would stop the class from being handed back.
  if (target.querySelector("#class, #composition")) read = detail.requestConfig.reading;
  if (!target.querySelector(".problem")) {
    checkedText = detail.requestConfig.formData.get("text");
    if (checkedText === text.value) isNewText = false;
    keepOriginals(detail.requestConfig.files.filter((file) => !PLAIN_FILE.test(file.name)));
  }
  if (isPupilOpen() && !history.state?.isPupil) history.pushState({ ...history.state, isPupil: true }, "");
  else if (byId("class") && history.state?.isPupil) history.back();
  offerUndo();
});

// A page that came with a result, as from Classify, knew nothing of the kept class. Its text is added to it.
addEventListener("pageshow", ({ persisted }) => {
  const kept = storedClass.read();
  if (kept) {
    form.querySelector("[name=carried]")?.remove();
    allowed.value = kept.allowed;
    strictness.value = kept.strictness;
    if (kept.allowed) allowed.closest("details").open = true;
    refresh();
  } else if (!keepClass() && persisted) empty();
  loadOriginals();
  showKeeping();
});
