// Charts scale to their container. Their labels are HTML, so the font size stays constant.

import { createSvg, h } from "./dom.js";
import { formatCompact, formatNumber } from "./format.js";

const CANVAS_ATTRIBUTES = { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img" };

const renderCanvas = (label, ...shapes) =>
  createSvg("svg", { ...CANVAS_ATTRIBUTES, "aria-label": label }, shapes);

function computeAxisMax(value) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return unit * [1, 2, 3, 4, 5, 6, 8, 10].find((step) => step * unit >= value);
}

/** A line chart that displays its latest value, or the value under the pointer. */
export function createTimeChart(title, unit) {
  const [valueLabel, unitLabel] = [h("span.current-value"), h("span.unit")];
  const [maxLabel, startLabel] = [h("span.axis-max"), h("span")];
  const [area, line, cursor] = ["area", "line", "cursor"].map((name) => createSvg(`path.${name}`));
  const canvas = renderCanvas(`${title} over time`, area, line, cursor);
  const listeners = { onpointermove: trackPointer, onpointerleave: trackPointer };
  const plot = h("div.plot", listeners, maxLabel, canvas);
  let [points, duration, pointerX] = [[], 60, null];
  const scaleTime = (time) => 100 - ((points.at(-1)[0] - time) / duration) * 100;

  function trackPointer({ type, clientX }) {
    const box = plot.getBoundingClientRect();
    pointerX = type === "pointerleave" ? null : ((clientX - box.left) / box.width) * 100;
    if (points.length) updateLabels();
  }

  function updateLabels() {
    const isHovered = pointerX !== null;
    const [time, value] =
      (isHovered && points.find(([time]) => scaleTime(time) >= pointerX)) || points.at(-1);
    valueLabel.textContent = formatNumber(Math.round(value));
    const clockTime = new Date(time * 1000).toLocaleTimeString("en-GB");
    unitLabel.textContent = isHovered ? `at ${clockTime}` : unit;
    cursor.setAttribute("d", isHovered ? `M${scaleTime(time)} 0V100` : "");
  }

  /** `newPoints` are [seconds, value] pairs in chronological order. */
  function drawPoints(newPoints) {
    if (!newPoints.length) return;
    points = newPoints;
    duration = [30, 60, 120, 300].find((limit) => limit >= points.at(-1)[0] - points[0][0]) ?? 600;
    const max = computeAxisMax(Math.max(...points.map(([, y]) => y)));
    const path = points
      .map(([time, y]) => `${scaleTime(time).toFixed(2)} ${(100 - (y / max) * 100).toFixed(2)}`)
      .join("L");
    line.setAttribute("d", `M${path}`);
    area.setAttribute("d", `M${scaleTime(points[0][0])} 100L${path}V100Z`);
    maxLabel.textContent = formatCompact(max);
    startLabel.textContent = duration < 120 ? `${duration} s ago` : `${duration / 60} min ago`;
    updateLabels();
  }

  const caption = h("figcaption", h("h2", title), valueLabel, unitLabel);
  const axis = h("div.axis", startLabel, h("span", "now"));
  return { element: h("figure.chart", caption, plot, axis), drawPoints };
}

/** Each column is `{index, value, isDimmed, title}`, and `index` is its integer x position. */
export function renderColumnChart(label, columns) {
  const firstIndex = columns[0].index;
  const step = 100 / (columns.at(-1).index - firstIndex + 1);
  const max = Math.max(...columns.map(({ value }) => value)) || 1;
  const shapes = columns.map(({ index, value, isDimmed, title }) => {
    const height = Math.max((value / max) * 100, 2);
    const x = (index - firstIndex + 0.1) * step;
    const box = { x, y: 100 - height, width: step * 0.8, height };
    return createSvg(isDimmed ? "rect.dimmed" : "rect", box, createSvg("title", title));
  });
  return h("div.columns", renderCanvas(label, shapes));
}

export const renderBar = (share) => h("span.bar", { "--share": share, "aria-hidden": "true" });
