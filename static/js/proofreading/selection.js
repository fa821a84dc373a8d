// Stretches of the composition, chosen by mouse, touch or keyboard. Offsets count code points, as the server's do.
const words = () => document.getElementById("words");
const pieces = () => [...words().querySelectorAll("[data-start]")];
const startOf = (piece) => Number(piece.dataset.start);
const lengthOf = (text) => [...text].length;

export function spanOf(piece) {
  return { start: startOf(piece), end: startOf(piece) + lengthOf(piece.textContent) };
}

export function characters() {
  const all = [];
  for (const piece of pieces()) {
    [...piece.textContent].forEach((character, place) => { all[startOf(piece) + place] = character; });
  }
  return all;
}

export function rangeOf({ start, end }) {
  const all = pieces().filter((piece) => piece.firstChild);
  const pointIn = (piece, offset) => [piece.firstChild, [...piece.textContent].slice(0, offset - startOf(piece)).join("").length];
  const range = new Range();
  range.setStart(...pointIn(all.findLast((piece) => startOf(piece) <= start), start));
  range.setEnd(...pointIn(all.findLast((piece) => startOf(piece) < end), end));
  return range;
}

// Returns the selected part of the composition without the white space round it, or null.
export function selectedSpan() {
  const selection = getSelection();
  if (!words() || selection.isCollapsed || !words().contains(selection.anchorNode)) return null;
  const range = selection.getRangeAt(0);
  const touched = pieces().filter((piece) => piece.firstChild && range.intersectsNode(piece.firstChild));
  if (!touched.length) return null;
  const offsetIn = (piece, units) => startOf(piece) + lengthOf(piece.textContent.slice(0, units));
  const [first, last] = [touched[0], touched.at(-1)];
  let start = range.startContainer === first.firstChild ? offsetIn(first, range.startOffset) : startOf(first);
  let end = range.endContainer === last.firstChild ? offsetIn(last, range.endOffset) : spanOf(last).end;
  const text = characters();
  while (start < end && !text[start]?.trim()) start += 1;
  while (start < end && !text[end - 1]?.trim()) end -= 1;
  return start < end ? { start, end } : null;
}

// The keyboard's selection runs from the character at `anchor` to that at `focus`, and includes both.
let anchor = -1;
let focus = -1;
export const cursorSpan = () => (focus < 0 ? null : { start: Math.min(anchor, focus), end: Math.max(anchor, focus) + 1 });

export function putCursor(place) {
  anchor = place;
  focus = place;
}

export function showCursor() {
  if (!cursorSpan() || focus >= characters().length) return;
  const range = rangeOf(cursorSpan());
  getSelection().setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  range.endContainer.parentElement.scrollIntoView({ block: "nearest" });
}

// Moves by a character with ← and →, and by a clause with ↑ and ↓. Returns whether the key was one that moves.
export function moveCursor({ key, shiftKey }) {
  const text = characters();
  const startsClause = (_, place) => /[\p{P}\s]/u.test(text[place - 1] ?? " ");
  const targets = {
    ArrowLeft: () => focus - 1,
    ArrowRight: () => focus + 1,
    ArrowUp: () => text.findLastIndex((character, place) => place < focus && startsClause(character, place)),
    ArrowDown: () => Math.max(focus, text.findIndex((character, place) => place > focus && startsClause(character, place))),
    Home: () => 0,
    End: () => text.length - 1,
  };
  if (!targets[key]) return false;
  focus = Math.max(0, Math.min(targets[key](), text.length - 1));
  if (!shiftKey || anchor < 0) anchor = focus;
  showCursor();
  return true;
}
