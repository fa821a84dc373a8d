// The Proofread page: applying suggestions, and sending a class's files no oftener than it must.
const form = document.getElementById("proofread");
const { text, uploads, allowed } = form.elements;
const byId = (id) => document.getElementById(id);

// The text and the files are alternatives, so whichever was given last clears the other.
text.addEventListener("input", () => { uploads.value = ""; });
uploads.addEventListener("input", () => { text.value = ""; });

// Once the files have been read, the result carries their texts.
let reading = 0;
let read = -1;
form.addEventListener("input", ({ target }) => {
  if (/^(uploads|encoding|\w+_column)$/.test(target.name)) reading += 1;
});
form.addEventListener("htmx:configRequest", ({ detail }) => {
  if (read === reading && form.elements.carried) detail.formData.delete("uploads");
  detail.reading = reading;
});

const edits = [];
function rewrite(value) {
  document.querySelector(":popover-open")?.hidePopover();
  text.value = value;
  text.dispatchEvent(new Event("input", { bubbles: true }));
  form.requestSubmit();
}

function apply(button) {
  const shown = byId("composition").dataset.text;
  // If the text has been typed in since, the mark may have moved. It is checked again instead.
  if (text.value.trim() && text.value !== shown) return rewrite(text.value);
  const [start, end] = button.dataset.apply.split("-").map(Number);
  const characters = [...shown]; // Offsets count code points.
  const word = characters.splice(start, end - start, button.textContent).join("");
  edits.push({ before: shown, after: characters.join(""), title: `${word} → ${button.textContent}` });
  rewrite(edits.at(-1).after);
}

function offerUndo() {
  if (!byId("undo")) return;
  byId("undo").hidden = edits.at(-1)?.after !== text.value; // It would otherwise undo what was typed since.
  byId("undo").querySelector("span").textContent = edits.at(-1)?.title ?? "";
}
text.addEventListener("input", offerUndo);

form.addEventListener("click", ({ target }) => {
  if (target.dataset.apply) apply(target);
  else if (target.closest("#undo")) rewrite(edits.pop().before);
  else if (target.dataset.allow) {
    allowed.value = `${allowed.value} ${target.dataset.allow}`.trim();
    allowed.closest("details").open = true;
    document.querySelector(":popover-open")?.hidePopover();
    form.requestSubmit();
  }
});

// Back leads from a pupil's composition to the class.
const isPupilOpen = () => Boolean(byId("composition")) && !("text" in byId("composition").dataset);
addEventListener("popstate", () => {
  if (isPupilOpen() && !history.state?.isPupil) form.querySelector("[name=open][value='-1']").click();
});

form.addEventListener("htmx:afterSwap", ({ target, detail }) => {
  if (target.id !== "result") return;
  if (!target.querySelector(".problem")) read = detail.requestConfig.reading;
  if (isPupilOpen() && !history.state?.isPupil) history.pushState({ ...history.state, isPupil: true }, "");
  else if (byId("class") && history.state?.isPupil) history.back();
  offerUndo();
});
