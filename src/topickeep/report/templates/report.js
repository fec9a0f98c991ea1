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

function topicWords(text, topics) {
  const places = new Map(topics.flatMap((topic, place) => topic.words.map((word) => [word, place])));
  return text.split(/([\p{L}\p{M}\p{N}]+)/u).map((piece) => {
    const place = places.get(piece.toLowerCase());
    if (place === undefined) return piece;
    const mark = element("mark", `t${place}`, piece);
    mark.title = topics[place].name;
    return mark;
  });
}

// A text with its topics' words coloured, and with each of `passages` that it holds set off as `kind`.
function coloured(text, topics, passages = [], kind = "") {
  const found = passages.filter(Boolean).map((passage) => [text.indexOf(passage), passage]);
  const pieces = [];
  let done = 0;
  for (const [start, passage] of found.sort(([a], [b]) => a - b)) {
    if (start < done) continue;
    pieces.push(...topicWords(text.slice(done, start), topics), element("span", kind, ...topicWords(passage, topics)));
    done = start + passage.length;
  }
  return element("p", "text", ...pieces, ...topicWords(text.slice(done), topics));
}

function remarkList(heading, kind, remarks, describe) {
  if (!remarks.length) return "";
  const items = remarks.map((remark) => element("li", "", ...describe(remark)));
  return element("div", "keywords", element("b", kind, heading), element("ul", "", ...items));
}

const SCORE_NAMES = {
  topics_kept: "topics kept", kl: "KL", content_kept: "content kept", faithfulness: "faithfulness", facts_kept: "facts kept",
};

function scoreLine(summary) {
  const shown = Object.entries(SCORE_NAMES).filter(([metric]) => metric in summary);
  return `${summary.system}: ${shown.map(([metric, name]) => `${name} ${summary[metric].toFixed(3)}`).join(", ")}`;
}

function makeExplorer(root) {
  const data = JSON.parse(root.querySelector("script").textContent);
  const [systems, clusters] = root.querySelectorAll("select");
  const own = (cluster) => cluster.summaries.find((summary) => summary.system === systems.value);

  function card(cluster, summary) {
    const keywords = (kept) => cluster.keywords.filter((_, place) => summary.kept[place] === kept).join(", ") || "none";
    return element("article", summary === own(cluster) ? "chosen" : "",
      element("h4", "", scoreLine(summary)),
      element("p", "keywords", element("b", "", "Kept: "), keywords(true)),
      element("p", "keywords", element("b", "", "Dropped: "), element("s", "", keywords(false))),
      element("p", "keywords", element("b", "", "Most missed: "), summary.missed || "nothing"),
      coloured(summary.text, cluster.topics, summary.unsupported.map((claim) => claim.text), "unsupported"),
      remarkList("Not supported by the sources", "unsupported", summary.unsupported, (claim) =>
        [claim.text, element("i", "", ` Nearest in the sources: ${claim.evidence || "nothing"}`)]),
      remarkList("Facts dropped", "dropped", summary.dropped_facts, (fact) => [fact.text]));
  }

  function show() {
    const cluster = data.clusters[clusters.value];
    root.querySelector(".legend").replaceChildren(...cluster.topics.map((topic, place) =>
      element("mark", `t${place}`, `${topic.name} (${Math.round(100 * topic.weight)}%)`)));
    const droppedFrom = own(cluster).dropped_facts.map((fact) => fact.evidence);
    root.querySelector(".sources").replaceChildren(...cluster.documents.map((text, place) =>
      element("article", "", element("h4", "", `Source ${place + 1}`), coloured(text, cluster.topics, droppedFrom, "dropped"))));
    const others = cluster.summaries.filter((summary) => summary !== own(cluster));
    root.querySelector(".summaries").replaceChildren(...[own(cluster), ...others].map((each) => card(cluster, each)));
    root.querySelectorAll(".sides > div").forEach((side) => side.scrollTo(0, 0));
  }

  function showWorst() {
    const listed = [...data.clusters.entries()].filter(([, cluster]) => own(cluster));
    const metric = listed.every(([, cluster]) => "faithfulness" in own(cluster)) ? "faithfulness" : "topics_kept";
    listed.sort(([, a], [, b]) => own(a)[metric] - own(b)[metric]);
    clusters.replaceChildren(...listed.map(([place, cluster]) =>
      new Option(`${cluster.id}: ${SCORE_NAMES[metric]} ${own(cluster)[metric].toFixed(3)}`, place)));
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
