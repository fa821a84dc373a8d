// What the browser keeps for the marking pages. When its storage is full or turned off, memory stands in.
const unkept = new Set();
export const isAllKept = () => unkept.size === 0;

function report(name, isKept) {
  if (isKept) unkept.delete(name);
  else unkept.add(name);
  document.dispatchEvent(new Event("keepingChanged"));
}

// Returns one JSON value's place in "localStorage" or "sessionStorage". Writing null empties it.
export function storedValue(storage, name) {
  let inMemory = null;
  return {
    read() {
      try {
        return unkept.has(name) ? inMemory : JSON.parse(window[storage].getItem(name));
      } catch {
        return inMemory;
      }
    },
    write(value) {
      inMemory = value;
      try {
        if (value === null) window[storage].removeItem(name);
        else window[storage].setItem(name, JSON.stringify(value));
        report(name, true);
      } catch {
        report(name, value === null);
      }
    },
  };
}

// Files do not fit in localStorage, so they are in IndexedDB.
function withFiles(use) {
  return new Promise((done, fail) => {
    const opening = indexedDB.open("wenbai class");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onerror = fail;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", "readwrite");
      const request = use(transaction.objectStore("files"));
      transaction.oncomplete = () => done(request?.result);
      transaction.onabort = fail;
    };
  });
}

// The pupils' own files, which are sent again to have comments put into them.
export const originals = new Map();
const nameOf = (file) => `${file.name} ${file.size} ${file.lastModified}`;

export async function loadOriginals() {
  const files = await withFiles((store) => store.getAll()).catch(() => []);
  for (const file of files) originals.set(nameOf(file), file);
}

export async function keepOriginals(files) {
  for (const file of files) originals.set(nameOf(file), file);
  try {
    for (const file of files) {
      // A copy stays readable when the file on the disk is moved or changed.
      const copy = new File([await file.arrayBuffer()], file.name, { lastModified: file.lastModified });
      originals.set(nameOf(copy), copy);
      await withFiles((store) => store.put(copy, nameOf(copy)));
    }
  } catch {
    report("originals", false);
  }
}

export async function clearOriginals() {
  originals.clear();
  await withFiles((store) => store.clear()).catch(() => {});
  report("originals", true);
}
