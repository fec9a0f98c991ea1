// One cluster in the explorer: its sources on one side, and its summaries on the other.

const SCORE_TITLES = {
  topics_kept: "Topics kept", kl: "KL", content_kept: "Content kept", faithfulness: "Faithfulness", facts_kept: "Facts kept",
  junk_rate: "Junk", words: "Words",
};

function scoreText(metric, value) {
  if (metric === "junk_rate") return `${Math.round(100 * value)}%`;
  return value.toFixed(metric === "words" ? 0 : 3);
}

function clusterCards(cluster, system, query) {
  const own = cluster.summaries.find((summary) => summary.system === system);
  const others = cluster.summaries.filter((summary) => summary !== own);
  const droppedFrom = own?.droppedFacts.map((fact) => fact.evidence) ?? [];
  const sources = cluster.documents.map((source, place) => sourceCard(source, place, cluster.topics, { dropped: droppedFrom, hit: [query] }));
  const hidden = cluster.documentCount - sources.length;
  const chosen = own ? summaryCard(own, cluster, query) : element("article", "", `${system} has no scored summary of this cluster.`);
  chosen.className = "chosen";
  return [
    element("h3", "cluster", "Cluster ", element("span", "id", cluster.id)),
    legend(cluster),
    element("div", "sides",
      side("own", "Summary", [chosen]),
      side("sources", hidden ? `The first ${sources.length} of ${cluster.documentCount} sources` : counted(sources.length, "source"), sources),
      side("others", "The other summaries", others.map((summary) => summaryCard(summary, cluster, query)))),
  ];
}

function side(className, heading, cards) {
  return element("div", className, element("h4", "eyebrow", heading), element("div", "cards", ...cards));
}

function legend(cluster) {
  const topics = cluster.topics.map((topic, place) => element("span", `topic t${place}`, `${topic.name} (${Math.round(100 * topic.weight)}%)`));
  const hasJunk = cluster.documents.some((source) => source.parts.length > 1);
  return element("p", "legend", "A word has the colour of its likeliest topic, if that is one of the cluster's largest: ",
    ...topics, hasJunk ? element("span", "junk", "junk") : "");
}

function sourceCard(source, place, topics, passages) {
  return element("article", "",
    element("h5", "", `Source ${place + 1} `, source.flag ? element("span", "flag", source.flag) : ""),
    markedText(source.parts, topics, passages),
    cutNote(source));
}

function summaryCard(summary, cluster, query) {
  const scores = Object.entries(summary.scores).map(([metric, value]) =>
    element("span", "", `${SCORE_TITLES[metric]} `, element("b", "", scoreText(metric, value))));
  const keywords = (isKept) => cluster.keywords.filter((_, place) => summary.kept[place] === isKept).join(", ") || "none";
  const claims = summary.unsupported.map((claim) => claim.text);
  return element("article", "",
    element("h5", "", summary.system),
    element("p", "scores prose", ...scores),
    markedText(summary.parts, cluster.topics, { unsupported: claims, hit: [query] }),
    cutNote(summary),
    element("div", "remarks",
      element("p", "", element("b", "", "Keywords kept: "), keywords(true)),
      element("p", "", element("b", "", "Keywords dropped: "), keywords(false)),
      element("p", "", element("b", "", "Most missed: "), summary.missed || "nothing"),
      remarkList("Not supported by the sources", "unsupported", summary.unsupported, (claim) =>
        [claim.text, element("i", "", ` Nearest in the sources: ${claim.evidence || "nothing"}`)]),
      remarkList("Facts dropped", "dropped", summary.droppedFacts, (fact) => [fact.text])));
}

function remarkList(heading, kind, remarks, describe) {
  if (!remarks.length) return "";
  const items = remarks.map((remark) => element("li", "", ...describe(remark)));
  return element("div", "", element("b", kind, heading), element("ul", "", ...items));
}

function cutNote(text) {
  return text.cutOff ? element("p", "note", `The page leaves out the last ${counted(text.cutOff, "character")}.`) : "";
}
