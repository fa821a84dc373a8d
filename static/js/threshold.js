// Turns the list of thresholds into a slider that moves a ring along the coverage chart.
// The list stays in the form, hidden, and is still what is posted.

function ringOn(chart) {
  const frame = chart?.querySelector("[data-ranges]");
  if (!frame) return () => {};
  const [left, right, bottom, top] = JSON.parse(frame.dataset.ranges);
  const ring = document.createElementNS(frame.namespaceURI, "circle");
  ring.classList.add("ring");
  ring.setAttribute("r", 8);
  frame.ownerSVGElement.append(ring);
  return (point) => {
    ring.toggleAttribute("hidden", !point);
    if (!point) return;
    const [x, y] = JSON.parse(point);
    const box = frame.getBBox();
    ring.setAttribute("cx", box.x + (box.width * (x - left)) / (right - left));
    ring.setAttribute("cy", box.y + (box.height * (top - y)) / (top - bottom));
  };
}

function addSlider(select) {
  const slider = Object.assign(document.createElement("input"), { type: "range", id: select.id, max: select.length - 1 });
  // A screen reader hears the sentence as the slider's value, so it need not be a live region too.
  const sentence = document.createElement("p");
  const moveRing = ringOn(document.getElementById("chart-coverage"));
  const show = () => {
    select.selectedIndex = slider.valueAsNumber;
    const { dataset } = select.selectedOptions[0];
    sentence.textContent = dataset.sentence;
    slider.setAttribute("aria-valuetext", dataset.sentence);
    moveRing(dataset.point);
  };
  // Higher thresholds are on the left of the chart, so this way the thumb and the ring move together.
  slider.dir = "rtl";
  slider.value = select.selectedIndex;
  slider.addEventListener("input", show);
  select.removeAttribute("id");
  select.hidden = true;
  select.after(slider, sentence);
  show();
}

const addSliders = () => document.querySelectorAll("[data-threshold] select:not([hidden])").forEach(addSlider);
addSliders();
document.addEventListener("htmx:afterSettle", addSliders);
