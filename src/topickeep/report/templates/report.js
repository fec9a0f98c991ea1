"use strict";

// Users' text only ever goes in as text nodes.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function makeSortable(table) {
  const headers = [...table.tHead.rows[0].cells];
  const number = (text) => (/^<?[-+]?\d/.test(text) ? parseFloat(text.replace(/[<,]/g, "")) : NaN);
  headers.forEach((header, column) => header.addEventListener("click", () => {
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const rows = [...table.tBodies[0].rows].map((row) => ({ row, text: row.cells[column].textContent }));
    const numeric = rows.every(({ text }) => !text || !isNaN(number(text)));
    const order = (a, b) => (numeric ? number(a) - number(b) : a.localeCompare(b));
    rows.sort((a, b) => !a.text - !b.text || sign * order(a.text, b.text));
    table.tBodies[0].append(...rows.map(({ row }) => row));
  }));
}

function coloured(text, topics) {
  const places = new Map(topics.flatMap((topic, place) => topic.words.map((word) => [word, place])));
  return element("p", "text", ...text.split(/([\p{L}\p{M}\p{N}]+)/u).map((piece) => {
    const place = places.get(piece.toLowerCase());
    if (place === undefined) return piece;
    const mark = element("mark", `t${place}`, piece);
    mark.title = topics[place].name;
    return mark;
  }));
}

function makeExplorer(root) {
  const data = JSON.parse(root.querySelector("script").textContent);
  const [systems, clusters] = root.querySelectorAll("select");
  const own = (cluster) => cluster.summaries.find((summary) => summary.system === systems.value);

  function card(cluster, summary) {
    const keywords = (kept) => cluster.keywords.filter((_, place) => summary.kept[place] === kept).join(", ") || "none";
    return element("article", summary === own(cluster) ? "chosen" : "",
      element("h4", "", `${summary.system}: topics kept ${summary.topics_kept.toFixed(3)}, ` +
        `KL ${summary.kl.toFixed(3)}, content kept ${summary.content_kept.toFixed(2)}`),
      element("p", "keywords", element("b", "", "Kept: "), keywords(true)),
      element("p", "keywords", element("b", "", "Dropped: "), element("s", "", keywords(false))),
      element("p", "keywords", element("b", "", "Most missed: "), summary.missed || "nothing"),
      coloured(summary.text, cluster.topics));
  }

  function show() {
    const cluster = data.clusters[clusters.value];
    root.querySelector(".legend").replaceChildren(...cluster.topics.map((topic, place) =>
      element("mark", `t${place}`, `${topic.name} (${Math.round(100 * topic.weight)}%)`)));
    root.querySelector(".sources").replaceChildren(...cluster.documents.map((text, place) =>
      element("article", "", element("h4", "", `Source ${place + 1}`), coloured(text, cluster.topics))));
    const others = cluster.summaries.filter((summary) => summary !== own(cluster));
    root.querySelector(".summaries").replaceChildren(...[own(cluster), ...others].map((each) => card(cluster, each)));
    root.querySelectorAll(".sides > div").forEach((side) => side.scrollTo(0, 0));
  }

  function showWorst() {
    const listed = [...data.clusters.entries()].filter(([, cluster]) => own(cluster));
    listed.sort(([, a], [, b]) => own(a).topics_kept - own(b).topics_kept);
    clusters.replaceChildren(...listed.map(([place, cluster]) =>
      new Option(`${cluster.id}: topics kept ${own(cluster).topics_kept.toFixed(3)}`, place)));
    show();
  }

  systems.append(...data.systems.map((name) => new Option(name, name)));
  systems.addEventListener("change", showWorst);
  clusters.addEventListener("change", show);
  root.querySelector(".worst").addEventListener("click", showWorst);
  root.querySelector(".next").addEventListener("click", () => {
    clusters.selectedIndex = (clusters.selectedIndex + 1) % clusters.length;
    show();
  });
  showWorst();
}

document.querySelectorAll(".sortable").forEach(makeSortable);
document.querySelectorAll(".explorer").forEach(makeExplorer);
