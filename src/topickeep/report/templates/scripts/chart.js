// The systems' means and intervals, as an SVG drawn for the width that it has.
// Its attributes hold the colours of a saved file, and the page's style overrides them by class.

const CHART_COLOURS = { system: "#0072b2", gold: "#b86e00", control: "#6b7480", ink: "#1b2027", rule: "#e3e7ec" };
const CHART_FONT = "Helvetica, Arial, sans-serif";
const CHART = { fontSize: 13, line: 16, rowGap: 12, top: 24, tall: 15, bottom: 44, values: 54, narrow: 480, paperWidth: 700 };
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${CHART.fontSize}px ${CHART_FONT}`;

function showChart(exhibit, board, stem, isPrinting) {
  const body = exhibit.querySelector(".body");
  exhibit.hidden = !board.points.length;
  if (exhibit.hidden) return;
  body.replaceChildren(chart(board, isPrinting ? CHART.paperWidth : body.clientWidth));
  exhibit.querySelector("figcaption").textContent = chartCaption(board.points);
  offerFiles(exhibit, stem, () => new XMLSerializer().serializeToString(chart(board, CHART.paperWidth)));
}

function chartCaption(points) {
  const sentences = ["Means with their 95% intervals. Grey rows (†) are controls."];
  if (points.some((point) => point.system === "random")) sentences.push("The dashed line is random sentences.");
  if (onScale(points).length < points.length) sentences.push("An arrow marks a score far off the scale.");
  return sentences.join(" ");
}

function chart(board, width) {
  const names = board.points.map((point) => point.system + (point.role === "control" ? "†" : ""));
  const widestName = Math.max(...names.map((name) => ruler.measureText(name).width)) + 1;
  // On a phone, long names stand above their lines.
  const isStacked = width < CHART.narrow && widestName > 0.4 * width;
  const nameWidth = isStacked ? width : Math.min(widestName, 0.45 * width);
  const left = isStacked ? 16 : nameWidth + 18;
  const right = width - CHART.values - 8;
  const scale = linearScale(onScale(board.points).flatMap(valuesOf), left, right);

  // A tall chart has its scale at both ends.
  const isTall = board.points.length > CHART.tall;
  const start = CHART.top + (isTall ? CHART.line : 0);
  let bottom = start;
  const rows = board.points.map((point, place) => {
    const lines = wrapped(names[place], nameWidth);
    const top = bottom;
    bottom += (lines.length + isStacked) * CHART.line + (isStacked ? 6 : CHART.rowGap);
    const middle = isStacked ? bottom - CHART.line / 2 - 2 : (top + bottom) / 2;
    const firstLine = top + CHART.line / 2 + (isStacked ? 4 : CHART.rowGap / 2);
    const rule = svgElement("line", { class: "rule", x1: 0, x2: width, y1: bottom, y2: bottom, stroke: CHART_COLOURS.rule });
    return svgElement("g", {},
      isTall || isStacked ? rule : "",
      ...lines.map((line, number) => label(line, 0, firstLine + number * CHART.line, "start", point.role === "system" ? "ink" : point.role)),
      marks(point, scale, middle),
      label(point.text, width, middle, "end", "ink"));
  });

  const height = bottom + CHART.bottom;
  const direction = { true: " (higher is better)", false: " (lower is better)" }[board.higherIsBetter] ?? "";
  const tickLabels = (y) => scale.ticks.map((tick) => label(tick, scale.x(tick), y, "middle", "control"));
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  return svgElement("svg", { ...size, role: "img", "font-family": CHART_FONT, "font-size": CHART.fontSize },
    svgElement("title", {}, `${board.title} of each system`),
    ...scale.ticks.map((tick) => upright(scale.x(tick), start, bottom, "rule")),
    ...tickLabels(bottom + 12),
    ...(isTall ? tickLabels(start - 12) : []),
    ...board.points.filter((point) => point.system === "random").flatMap((point) => randomLine(scale.x(point.mean), start, bottom)),
    ...rows,
    label(board.title + direction, width - CHART.values, bottom + 33, "end", "control"));
}

function valuesOf(point) {
  return [point.mean, ...point.interval];
}

// An unrelated summary often scores so far from the rest that it would flatten their differences.
function onScale(points) {
  const related = points.filter((point) => point.system !== "other_cluster");
  const span = (some) => Math.max(...some.flatMap(valuesOf)) - Math.min(...some.flatMap(valuesOf));
  return related.length && span(points) > 1.3 * span(related) ? related : points;
}

function linearScale(values, left, right) {
  const padding = 0.05 * (Math.max(...values) - Math.min(...values)) || 0.05;
  const low = Math.min(...values) - padding;
  const high = Math.max(...values) + padding;
  const leastStep = (high - low) / Math.max(3, (right - left) / 60);
  const power = 10 ** Math.floor(Math.log10(leastStep));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= leastStep);
  const decimals = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
  const first = Math.ceil(low / step);
  const ticks = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, place) => ((first + place) * step).toFixed(decimals));
  return { ticks, left, right, x: (value) => left + ((value - low) / (high - low)) * (right - left) };
}

// A line ends after a hyphen or an underscore if it can, and otherwise anywhere.
function wrapped(name, width) {
  const fits = (text) => ruler.measureText(text).width <= width;
  const pieces = name.match(/[^-_ ]*[-_ ]?/gu).flatMap((piece) => (fits(piece) ? [piece] : [...piece]));
  const lines = [""];
  for (const piece of pieces) {
    if (!fits(lines.at(-1) + piece)) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines;
}

function marks(point, scale, y) {
  const colour = CHART_COLOURS[point.role];
  const group = svgElement("g", { class: point.role, fill: colour, stroke: colour });
  const x = scale.x(point.mean);
  if (x < scale.left || x > scale.right) {
    const [tip, sign] = x < scale.left ? [scale.left - 6, 1] : [scale.right + 6, -1];
    group.append(svgElement("path", { d: `M${tip} ${y}l${8 * sign} -4v8zh${22 * sign}` }));
    return group;
  }
  const [x1, x2] = point.interval.length ? point.interval.map(scale.x) : [x, x];
  group.append(svgElement("line", { x1, x2, y1: y, y2: y, "stroke-width": 2, "stroke-linecap": "round" }));
  group.append(svgElement("circle", { cx: x, cy: y, r: 4 }));
  return group;
}

function randomLine(x, top, bottom) {
  const line = upright(x, top, bottom, "control");
  line.setAttribute("stroke-dasharray", "4 3");
  return [line, label("random", x, CHART.top - 14, "middle", "control")];
}

function upright(x, top, bottom, kind) {
  return svgElement("line", { class: kind, x1: x, x2: x, y1: top - 4, y2: bottom, stroke: CHART_COLOURS[kind] });
}

// `middle` is the height of the text's centre.
function label(text, x, middle, anchor, kind) {
  const y = middle + 0.35 * CHART.fontSize;
  return svgElement("text", { class: kind, x, y, "text-anchor": anchor, fill: CHART_COLOURS[kind] }, text);
}
