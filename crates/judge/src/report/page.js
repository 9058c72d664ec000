// Shows one test at a time on a canvas: side by side, swiped, blinking or as a heat map.
"use strict";

const $ = (selector) => document.querySelector(selector);
const articles = [...document.querySelectorAll("article")];
const links = [...document.querySelectorAll("nav a")];
const modeButtons = [...document.querySelectorAll("[data-mode]")];
const canvas = $("canvas");
const pen = canvas.getContext("2d");
const VALUES_ZOOM = 64;
const CHANNEL_COLORS = ["#ff9b9b", "#9bf0a8", "#9bc2ff", "#dddddd"];

// `centre` is the place in the picture that each pane has in its middle.
const view = { mode: "side", zoom: 1, centre: [0, 0], swipe: 0.5, blink: false, pixel: null };
let test = { index: 0, pictures: {} };

// A canvas rounds translucent and float pixels, so those come with their exact values.
async function readValues(image) {
  const { naturalWidth: width, naturalHeight: height, dataset } = image;
  if (!dataset.values) {
    const copy = new OffscreenCanvas(width, height).getContext("2d");
    copy.drawImage(image, 0, 0);
    return copy.getImageData(0, 0, width, height).data;
  }
  const packed = new Blob([Uint8Array.from(atob(dataset.values), (c) => c.charCodeAt(0))]);
  const stream = packed.stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = await new Response(stream).arrayBuffer();
  return bytes.byteLength > width * height * 4 ? new Float32Array(bytes) : new Uint8Array(bytes);
}

async function load(image) {
  await image.decode();
  const size = [image.naturalWidth, image.naturalHeight];
  return [image.alt, { label: image.alt, image, size, values: await readValues(image) }];
}

function valueAt(picture, x, y) {
  if (!picture || x < 0 || y < 0 || x >= picture.size[0] || y >= picture.size[1]) return null;
  const start = (y * picture.size[0] + x) * 4;
  return [...picture.values.subarray(start, start + 4)];
}

// Actual minus expected; in levels of 255 unless both pictures hold floats.
function gapAt(x, y) {
  const pair = [test.pictures.expected, test.pictures.actual];
  const [was, is] = pair.map((picture) => {
    const isFloat = picture?.values instanceof Float32Array;
    return valueAt(picture, x, y)?.map((c) => (isFloat ? c : Math.fround(c / 255)));
  });
  const unit = pair.every((picture) => picture?.values instanceof Float32Array) ? 1 : 255;
  return was && is?.map((c, i) => (Object.is(c, was[i]) ? 0 : Number(digits((c - was[i]) * unit, 4))));
}

const digits = (value, count) => String(Number(value.toPrecision(count)));
const hasPair = () => Boolean(test.pictures.difference);
const mode = () => (hasPair() ? view.mode : "side");

// What the stage shows: each pane's picture, the middle of its view, and the span that it fills.
function panes() {
  const { expected, actual, difference } = test.pictures;
  const width = canvas.clientWidth;
  const whole = (picture, left = 0, right = width) => ({ picture, middle: width / 2, left, right });
  const split = Math.round(view.swipe * width);
  switch (mode()) {
    case "swipe": return [whole(expected, 0, split), whole(actual, split)];
    case "blink": return [whole(view.blink ? actual : expected)];
    case "heat": return [whole(difference)];
  }
  return Object.values(test.pictures).map((picture, i, all) => {
    const [left, right] = [i, i + 1].map((edge) => Math.round((edge * width) / all.length));
    return { picture, middle: (left + right) / 2, left, right };
  });
}

// Where the picture's top-left corner lies on the stage.
const origin = (pane) =>
  [pane.middle, canvas.clientHeight / 2].map((at, i) => Math.round(at - view.centre[i] * view.zoom));

function drawValues({ picture, left, right }, x0, y0) {
  const { zoom } = view;
  pen.font = `${Math.min(13, zoom / 6)}px monospace`;
  for (let y = Math.floor(-y0 / zoom); y0 + y * zoom < canvas.clientHeight; y++) {
    for (let x = Math.floor((left - x0) / zoom); x0 + x * zoom < right; x++) {
      const gap = gapAt(x, y);
      const own = picture.label === "difference" ? gap : valueAt(picture, x, y);
      if (!own) continue;
      const [cellX, cellY, step] = [x0 + x * zoom, y0 + y * zoom, Math.min(15, zoom / 5.4)];
      const lines = own.map((c) => digits(c, 5));
      pen.strokeStyle = gap?.some((c) => c !== 0) ? "#f2c14e" : "#0004";
      pen.strokeRect(cellX + 0.5, cellY + 0.5, zoom - 1, zoom - 1);
      pen.fillStyle = "#000b";
      const widest = Math.min(zoom - 14, Math.max(...lines.map((line) => pen.measureText(line).width)));
      pen.fillRect(cellX + 4, cellY + 4, widest + 6, 4 * step + 5);
      lines.forEach((line, i) => {
        pen.fillStyle = CHANNEL_COLORS[i];
        pen.fillText(line, cellX + 7, cellY + 4 + (i + 1) * step, widest);
      });
    }
  }
}

function checkers() {
  const tile = new OffscreenCanvas(16, 16).getContext("2d");
  tile.fillStyle = "#555";
  tile.fillRect(0, 0, 16, 16);
  tile.fillStyle = "#777";
  for (const at of [0, 8]) tile.fillRect(at, at, 8, 8);
  return pen.createPattern(tile.canvas, "repeat");
}

function drawPane(pane) {
  const { picture, left, right } = pane;
  const [x0, y0] = origin(pane);
  const outline = (color, x, y, width, height, margin) => {
    pen.strokeStyle = color;
    const [w, h] = [width, height].map((side) => side * view.zoom + 2 * margin);
    pen.strokeRect(x0 + x * view.zoom - margin, y0 + y * view.zoom - margin, w, h);
  };
  pen.save();
  pen.beginPath();
  pen.rect(left, 0, right - left, canvas.clientHeight);
  pen.clip();
  const box = [x0, y0, ...picture.size.map((side) => side * view.zoom)];
  pen.fillStyle = checkers();
  pen.fillRect(...box);
  pen.imageSmoothingEnabled = view.zoom < 1;
  pen.drawImage(picture.image, ...box);
  if (view.zoom >= VALUES_ZOOM) drawValues(pane, x0, y0);
  if (picture.label === "difference" && test.region) outline("#fff9", ...test.region, 3.5);
  if (view.pixel && view.zoom >= 8) outline("#fff", ...view.pixel, 1, 1, 0.5);
  pen.font = "13px system-ui, sans-serif";
  pen.fillStyle = "#000c";
  pen.fillRect(left + 10, 8, pen.measureText(picture.label).width + 16, 24);
  pen.fillStyle = "#fff";
  pen.fillText(picture.label, left + 18, 25);
  pen.fillStyle = mode() === "swipe" ? "#f2c14e" : "#14161b";
  if (left > 0) pen.fillRect(left, 0, mode() === "swipe" ? 2 : 6, canvas.clientHeight);
  pen.restore();
}

function describePixel() {
  if (!view.pixel) return "Scroll to zoom, drag to pan, and point at a pixel for its values.";
  const parts = [test.pictures.expected, test.pictures.actual].map((picture) => {
    const value = valueAt(picture, ...view.pixel);
    return value ? `   ${picture.label} [${value.map((c) => digits(c, 8)).join(", ")}]` : "";
  });
  return `(${view.pixel.join(", ")})${parts.join("")}`;
}

function draw() {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  panes().forEach(drawPane);
  for (const button of modeButtons) {
    button.setAttribute("aria-pressed", button.dataset.mode === mode());
    button.disabled = !hasPair();
  }
  $("#worst").disabled = !test.worst;
  $("output").textContent = `${Math.round(view.zoom * 100)}%   ${describePixel()}`;
}

function fit() {
  const pictures = Object.values(test.pictures);
  const size = [0, 1].map((i) => Math.max(1, ...pictures.map((picture) => picture.size[i])));
  const room = canvas.clientWidth / (mode() === "side" ? pictures.length : 1);
  const zoom = Math.min((room - 16) / size[0], (canvas.clientHeight - 16) / size[1], 128);
  const centre = size.map((side) => side / 2);
  Object.assign(view, { zoom: zoom > 1 ? Math.floor(zoom) : zoom, centre, pixel: null, fitted: true });
  draw();
}

const refresh = () => (view.fitted ? fit() : draw());

function zoomToWorst() {
  const centre = test.worst.map((at) => at + 0.5);
  Object.assign(view, { zoom: 72, centre, pixel: test.worst, fitted: false });
  draw();
}

async function show() {
  const index = Math.max(0, articles.findIndex((article) => `#${article.id}` === location.hash));
  const article = articles[index];
  articles.forEach((other) => (other.hidden = other !== article));
  links.forEach((link, i) => link.setAttribute("aria-current", i === index));
  const pictures = Object.fromEntries(await Promise.all([...article.querySelectorAll("img")].map(load)));
  if (article.hidden) return;
  const numbers = (text) => text?.split(" ").map(Number);
  test = { index, pictures, region: numbers(article.dataset.region), worst: numbers(article.dataset.worst) };
  $("#viewer").hidden = !Object.keys(pictures).length;
  fit();
}

// The place in the picture that the pointer is over.
function placeOf({ offsetX, offsetY }) {
  const all = panes();
  const [x0, y0] = origin(all.find((pane) => offsetX < pane.right) ?? all.at(-1));
  return [(offsetX - x0) / view.zoom, (offsetY - y0) / view.zoom];
}

canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  const place = placeOf(event);
  const steps = Math.max(-1, Math.min(1, -event.deltaY / (event.deltaMode ? 3 : 100)));
  const zoom = Math.max(1 / 32, Math.min(192, view.zoom * 2 ** (steps / 2)));
  view.centre = place.map((at, i) => at + ((view.centre[i] - at) * view.zoom) / zoom);
  Object.assign(view, { zoom, fitted: false });
  draw();
}, { passive: false });

canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
canvas.onpointermove = (event) => {
  if (event.buttons) {
    view.centre = [event.movementX, event.movementY].map((by, i) => view.centre[i] - by / view.zoom);
    view.fitted = false;
  } else {
    view.swipe = event.offsetX / canvas.clientWidth;
  }
  view.pixel = placeOf(event).map(Math.floor);
  draw();
};

for (const button of modeButtons) {
  button.onclick = () => {
    Object.assign(view, { mode: button.dataset.mode, swipe: 0.5 });
    refresh();
  };
}
$("#fit").onclick = fit;
$("#worst").onclick = zoomToWorst;

addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  if (ctrlKey || metaKey || altKey) return;
  const step = { j: 1, ArrowRight: 1, k: -1, ArrowLeft: -1 }[key];
  if (step) links[test.index + step]?.click();
  [...document.querySelectorAll("kbd")].find((hint) => hint.textContent === key.toUpperCase())?.parentNode.click();
});

setInterval(() => {
  view.blink = !view.blink;
  if (mode() === "blink") draw();
}, 500);

if (articles.length) {
  document.body.classList.add("live");
  addEventListener("hashchange", show);
  new ResizeObserver(refresh).observe(canvas);
  show();
}
