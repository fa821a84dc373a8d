// Saves a chart as the browser draws it, with its own fonts. A chart's attributes give its look on white paper.
const PNG_WIDTH = 2400; // 300 dots an inch across a page

function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function asPng(source, { width, height }) {
  const scale = Math.min(PNG_WIDTH / width, 16_000 / height); // Browsers refuse a taller canvas.
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(source)}` });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((done) => canvas.toBlob(done));
}

function showCaption(svg) {
  const caption = svg.querySelector("[data-file-height]");
  const { width } = svg.viewBox.baseVal;
  const height = Number(caption.dataset.fileHeight);
  caption.removeAttribute("display");
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.setAttribute("height", (height * svg.getAttribute("width")) / width);
}

document.addEventListener("click", async ({ target }) => {
  const kind = target.closest("[data-save-chart]")?.dataset.saveChart;
  if (!kind) return;
  const chart = target.closest(".chart");
  const svg = chart.querySelector("svg").cloneNode(true);
  for (const link of svg.querySelectorAll("[href]")) link.removeAttribute("href");
  svg.querySelector(".ring")?.remove();
  showCaption(svg);
  const source = new XMLSerializer().serializeToString(svg);
  const blob = kind === "png" ? await asPng(source, svg.viewBox.baseVal) : new Blob([source], { type: "image/svg+xml" });
  save(blob, `${chart.querySelector("h2").textContent}.${kind}`);
});
