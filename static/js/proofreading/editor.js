// The one editor for any stretch of a composition, and the remark on the whole of it.
import { characters, cursorSpan, moveCursor, putCursor, rangeOf, selectedSpan, showCursor, spanOf } from "./selection.js";

const byId = (id) => document.getElementById(id);
const editor = byId("editor");
const NO_NOTE = { kind: "", suggestion: null, remark: "", dismissed: false, isAutomatic: false };
const WHOLE = { start: 0, end: 0 };
const MAX_WORD_LENGTH = 100;
const MAX_LOOK_UP_LENGTH = 4;
const HEADER_HEIGHT = 60; // in pixels; it stays at the top of the window
const TOUCH_PAUSE_MS = 400;

let edits;
let allow;
let place = null; // where the editor is open
let note = NO_NOTE; // what it shows

const openKey = () => Number(byId("composition")?.dataset.key);
const placeOf = ({ start, end }) => ({ composition: openKey(), start, end });
const nameOf = ({ start, end }) => `${start}-${end}`;
const savedNote = (span) => JSON.parse(byId("marks").textContent)[nameOf(span)] ?? NO_NOTE;
const wordsAt = ({ start, end }) => characters().slice(start, end).join("");
const tidy = (text) => text.replaceAll("\0", "").toWellFormed().trim();

function parsed(name) {
  const [start, end] = name.split("-").map(Number);
  return { start, end };
}

function open(span, { takesFocus }) {
  close();
  place = placeOf(span);
  note = { ...savedNote(span), ...edits.at(place) };
  byId("editor-words").textContent = wordsAt({ start: span.start, end: Math.min(span.end, span.start + 14) }) + (span.end - span.start > 14 ? "…" : "");
  const advice = byId(`mark-${nameOf(span)}`)?.querySelector("template");
  byId("editor-advice").replaceChildren(advice?.content.cloneNode(true) ?? "");
  byId("editor-suggestion").value = note.suggestion ?? "";
  byId("editor-remark").value = note.remark;
  showNote();
  editor.showPopover();
  showPlace();
  bringIntoView();
  if (takesFocus) (byId("editor-fields").hidden ? editor : byId("editor-suggestion")).focus({ preventScroll: true });
  showRenderings(advice ? "" : wordsAt(span));
}

function close() {
  if (!place) return;
  const hadFocus = editor.contains(document.activeElement);
  putCursor(place.end - 1);
  place = null;
  editor.hidePopover();
  CSS.highlights?.delete("edited");
  if (hadFocus) byId("words")?.focus({ preventScroll: true });
  edits.save();
}

function showPlace() {
  const range = rangeOf(place);
  CSS.highlights?.set("edited", new Highlight(range));
  const box = range.getBoundingClientRect();
  editor.style.setProperty("--top", `${box.bottom + scrollY + 12}px`);
  editor.style.setProperty("--left", `${box.left + scrollX - 24}px`);
}

function bringIntoView() {
  const box = rangeOf(place).getBoundingClientRect();
  const hiddenBelow = box.bottom + editor.offsetHeight + 24 - innerHeight;
  if (box.top < HEADER_HEIGHT) scrollBy(0, box.top - HEADER_HEIGHT);
  else if (hiddenBelow > 0) scrollBy(0, hiddenBelow);
}

function showNote() {
  for (const radio of editor.querySelectorAll("[name=kind]")) radio.checked = radio.value === note.kind;
  for (const button of editor.querySelectorAll("[data-choose]")) button.ariaPressed = button.dataset.choose === note.suggestion;
  byId("editor-no-kind").hidden = note.isAutomatic;
  byId("editor-delete").checked = note.suggestion === "";
  const words = wordsAt(place);
  const isWord = words.length <= MAX_WORD_LENGTH && !/\s/.test(words);
  const offered = {
    dismiss: note.isAutomatic && !note.dismissed,
    restore: note.dismissed,
    remove: !note.isAutomatic && Boolean(note.kind || note.remark),
    everywhere: isWord,
    allow: isWord && note.isAutomatic && note.kind !== "clause",
  };
  for (const button of editor.querySelectorAll("[data-action]")) button.hidden = !offered[button.dataset.action];
}

function showRenderings(word) {
  const target = byId("renderings");
  htmx.trigger(target, "htmx:abort");
  target.replaceChildren();
  if (!word || [...word].length > MAX_LOOK_UP_LENGTH) return;
  const address = `${byId("words").dataset.renderings}?${new URLSearchParams({ word })}`;
  htmx.ajax("GET", address, { source: target, target }).catch(() => {}); // The next word may abort it.
}

function change(fields) {
  edits.change(place, fields, note);
  note = { ...note, ...fields };
  showNote();
}

// A replacement makes a mark of a plain stretch, and brings back a dismissed one.
function suggest(suggestion) {
  const fields = { suggestion };
  if (suggestion !== null && !note.kind) fields.kind = "word";
  if (suggestion !== null && note.dismissed) fields.dismissed = false;
  change(fields);
}

const ACTIONS = {
  dismiss: () => change({ dismissed: true }),
  restore: () => change({ dismissed: false }),
  remove: () => change({ kind: "", suggestion: null, remark: "" }),
  everywhere: () => change({ everywhere: "mark", kind: note.kind || "word", dismissed: false }),
  allow: () => {
    change({ everywhere: "allow", kind: "", suggestion: null });
    allow?.(wordsAt(place));
  },
};

function listenToEditor() {
  editor.addEventListener("input", ({ target }) => {
    if (target.id === "editor-remark") change({ remark: tidy(target.value) });
    else if (target.id === "editor-suggestion") suggest(tidy(target.value) || null);
    else if (target.id === "editor-delete") {
      byId("editor-suggestion").value = "";
      suggest(target.checked ? "" : null);
    } else if (target.value) change({ kind: target.value, dismissed: false });
    else {
      byId("editor-suggestion").value = "";
      change({ kind: "", suggestion: null });
    }
  });
  editor.addEventListener("click", ({ target }) => {
    const { choose, action, apply } = target.dataset;
    if (choose !== undefined) {
      byId("editor-suggestion").value = choose;
      suggest(choose);
    }
    if (action) ACTIONS[action]();
    if (action || apply || target.id === "editor-done") close();
  });
  editor.addEventListener("keydown", (event) => {
    // An input method uses Enter to pick its characters. Safari reports that with the code 229.
    const isComposing = event.isComposing || event.keyCode === 229;
    if (event.key !== "Enter" || event.shiftKey || isComposing || event.target.matches("button")) return;
    event.preventDefault();
    event.stopPropagation();
    close();
  });
}

function listenToText() {
  let pointer = ""; // the kind that was last used, or none after a key
  let pause;
  document.addEventListener("pointerdown", ({ target, pointerType }) => {
    pointer = pointerType;
    if (!editor.contains(target) && pointerType === "mouse") close();
  });
  document.addEventListener("click", ({ target }) => {
    if (editor.contains(target) || target.id === "save") return;
    const takesFocus = pointer !== "touch";
    const selected = target.closest("button, a, textarea, input") ? null : selectedSpan();
    if (selected) open(selected, { takesFocus });
    else if (target.dataset.mark) open(parsed(target.dataset.mark), { takesFocus });
    else if (target.matches("#words .word")) open(spanOf(target), { takesFocus });
    else close();
  });
  // A finger selects with handles, which send no click. The focus stays, so that they can still be moved.
  document.addEventListener("selectionchange", () => {
    clearTimeout(pause);
    if (pointer === "mouse" || !pointer) return;
    pause = setTimeout(() => {
      const selected = selectedSpan();
      if (selected && (!place || nameOf(selected) !== nameOf(place))) open(selected, { takesFocus: false });
    }, TOUCH_PAUSE_MS);
  });
  document.addEventListener("keydown", (event) => {
    pointer = "";
    if (event.key === "Escape" && !event.isComposing) close();
    if (event.target.id !== "words" || event.altKey || event.ctrlKey || event.metaKey) return;
    if (moveCursor(event)) event.preventDefault();
    const span = event.key === "Enter" && (selectedSpan() ?? cursorSpan());
    if (!span) return;
    event.preventDefault();
    const mark = span.end - span.start === 1 && rangeOf(span).startContainer.parentElement.dataset.mark;
    open(mark ? parsed(mark) : span, { takesFocus: true });
  });
}

function listenToResult() {
  const result = byId("result");
  let before = {};
  result.addEventListener("input", ({ target }) => {
    if (target.id === "remark-whole") edits.change(placeOf(WHOLE), { remark: tidy(target.value) }, { remark: target.defaultValue });
  });
  result.addEventListener("focusout", ({ target }) => target.id === "remark-whole" && edits.save());
  result.addEventListener("click", (event) => {
    const { name, value } = event.target;
    if (name !== "dismiss" && name !== "restore") return;
    event.preventDefault();
    edits.change(placeOf(parsed(value)), { dismissed: name === "dismiss" }, NO_NOTE);
    edits.save();
  });
  result.addEventListener("htmx:beforeSwap", () => {
    before = { key: openKey(), text: byId("words")?.textContent, scrolled: byId("mark-list")?.scrollTop, hadSelection: Boolean(selectedSpan()) };
  });
  result.addEventListener("htmx:afterSwap", () => setTimeout(showUnsavedRemark));
  result.addEventListener("htmx:afterSwap", () => {
    if (before.key !== openKey() || before.text !== byId("words")?.textContent) {
      close();
      putCursor(-1);
      return;
    }
    byId("mark-list")?.scrollTo(0, before.scrolled);
    if (place) showPlace();
    else if (before.hadSelection && document.activeElement.id === "words") showCursor();
  });
}

function showUnsavedRemark() {
  const remark = byId("remark-whole") && edits.at(placeOf(WHOLE))?.remark;
  if (typeof remark === "string" && tidy(byId("remark-whole").value) !== remark) byId("remark-whole").value = remark;
}

// `onAllow` is told each word that is never to be marked.
export function startEditor(pageEdits, onAllow) {
  edits = pageEdits;
  allow = onAllow;
  listenToEditor();
  listenToText();
  listenToResult();
  showUnsavedRemark();
}
