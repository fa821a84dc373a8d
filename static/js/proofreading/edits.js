// The edits that the server has not yet confirmed. Each keystroke is stored, and every request carries them all.
const VERSIONS = { remark: "seen_remarks", suggestion: "seen_suggestions" };
const nameOf = (edit) => `${edit.composition} ${edit.start}-${edit.end}`;
// Returns an edit without its lists of versions, which grow when it is sent.
const contentOf = (edit) => JSON.stringify({ ...edit, seen_remarks: null, seen_suggestions: null });

export class Edits {
  #form;
  #stored;
  #isSending = false;
  #isPressed = false;
  #isSaveWanted = false;

  // `isConfirmed` says whether the result that has just arrived was made with the edits.
  constructor(form, stored, isConfirmed) {
    this.#form = form;
    this.#stored = stored;
    form.addEventListener("htmx:configRequest", ({ detail }) => {
      // htmx remembers the last button that was pressed, and would go to a download's address.
      detail.path = form.getAttribute("hx-post");
      detail.edits = this.addTo(detail.formData);
    });
    form.addEventListener("htmx:beforeRequest", ({ detail }) => {
      this.#isSending = true;
      this.#isSaveWanted = false;
      detail.xhr.addEventListener("loadend", () => {
        this.#isSending = false;
        this.#saveIfWanted();
      });
    });
    // Redrawing the text in the middle of a click or a drag would cancel it.
    form.addEventListener("htmx:beforeSwap", ({ detail }) => {
      const isSave = detail.requestConfig.triggeringEvent?.submitter?.id === "save";
      if (!isSave || !this.#isPressed || !detail.requestConfig.edits.length) return;
      detail.shouldSwap = false;
      this.#isSaveWanted = true;
    });
    form.addEventListener("htmx:afterSwap", ({ target, detail }) => {
      if (target.id === "result" && isConfirmed()) this.#forget(detail.requestConfig.edits);
    });
    document.addEventListener("pointerdown", () => { this.#isPressed = true; }, true);
    for (const end of ["pointerup", "pointercancel"]) {
      document.addEventListener(end, () => {
        this.#isPressed = false;
        this.#saveIfWanted();
      }, true);
    }
  }

  get #all() { return this.#stored.read() ?? {}; }
  get isEmpty() { return Object.keys(this.#all).length === 0; }
  at(place) { return this.#all[nameOf(place)]; }

  // `shown` is the note that the teacher started from, so that the server can tell a colleague's words.
  change(place, fields, shown) {
    const all = this.#all;
    const edit = { ...all[nameOf(place)], ...place, ...fields };
    for (const [field, versions] of Object.entries(VERSIONS)) {
      if (field in fields) edit[versions] ??= [shown[field]];
    }
    this.#stored.write({ ...all, [nameOf(place)]: edit });
  }

  // Puts the edits into a request's data, and returns them.
  addTo(data) {
    const all = this.#all;
    const sent = Object.values(all);
    data.set("edits", JSON.stringify(sent));
    for (const edit of sent) {
      for (const [field, versions] of Object.entries(VERSIONS)) {
        if (field in edit && !edit[versions].includes(edit[field])) edit[versions].push(edit[field]);
      }
    }
    if (sent.length) this.#stored.write(all);
    return sent;
  }

  save() {
    this.#isSaveWanted = true;
    this.#saveIfWanted();
  }

  // It waits a moment, since the click that ended the typing may send the form itself.
  #saveIfWanted() {
    setTimeout(() => {
      const isTyping = document.activeElement.id === "remark-whole";
      if (!this.#isSaveWanted || this.#isSending || this.#isPressed || isTyping || this.isEmpty) return;
      this.#form.querySelector("#save").click();
    });
  }

  #forget(sent) {
    const all = this.#all;
    for (const edit of sent) {
      if (contentOf(all[nameOf(edit)]) === contentOf(edit)) delete all[nameOf(edit)];
    }
    this.#stored.write(Object.keys(all).length ? all : null);
  }
}
