// Choosing the explorer's cluster and system. The menus are set from the address, so they match what is shown.

// The sign that puts the worst first.
const ORDERS = { faithfulness: 1, topics_kept: 1, kl: -1, content_kept: 1, facts_kept: 1, junk_rate: -1 };
const UNRELATED = "other_cluster"; // Its summary is about another story, so a search skips it.

function showExplorer(view, { explorer }, state) {
  const control = (name) => view.querySelector(`[name=${name}]`);
  const query = state.q ?? "";
  const system = oneOf(explorer.systems, state.system);
  const scoresOf = (cluster) => cluster.summaries.find((summary) => summary.system === system)?.scores ?? {};
  const orders = Object.keys(ORDERS).filter((metric) => explorer.clusters.some((cluster) => metric in scoresOf(cluster)));
  const order = oneOf(orders, state.order);
  const listed = worstFirst(matching(explorer.clusters, query), (cluster) => ORDERS[order] * scoresOf(cluster)[order]);
  const cluster = [state.cluster, query.trim()].map((id) => listed.find((each) => each.id === id)).find(Boolean) ?? listed[0];

  fillMenu(control("system"), explorer.systems.map((name) => [name, name]), system);
  fillMenu(control("order"), orders.map((metric) => [metric, SCORE_TITLES[metric]]), order);
  fillMenu(control("cluster"), listed.map((each) => [each.id, clusterLabel(each, order, scoresOf(each)[order])]), cluster?.id);
  if (control("q").value !== query) control("q").value = query;

  // Naming the cluster keeps it when the system changes.
  control("system").onchange = (event) => go({ system: event.target.value, cluster: cluster?.id });
  control("order").onchange = (event) => go({ order: event.target.value, cluster: "" });
  control("cluster").onchange = (event) => go({ cluster: event.target.value });
  control("q").oninput = (event) => (currentState().q ? goInPlace : go)({ q: event.target.value, cluster: "" });
  const place = listed.indexOf(cluster);
  for (const [name, target] of Object.entries({ worst: listed[0], previous: listed[place - 1], next: listed[place + 1] })) {
    control(name).disabled = !target || target === cluster;
    control(name).onclick = () => go({ cluster: target.id });
  }

  view.querySelector(".selection").textContent = explorer.selection;
  view.querySelector(".matches").textContent = searchNote(explorer, listed, query, state.cluster);
  view.querySelector(".reading").replaceChildren(...(cluster ? clusterCards(cluster, system, query) : []));
  const hit = view.querySelector(".sources .hit");
  hit?.closest(".cards").scrollTo(0, hit.offsetTop - 120);
}

function matching(clusters, query) {
  if (!query.trim()) return clusters;
  const pattern = patternFor(query);
  const ownSummaries = (cluster) => cluster.summaries.filter((summary) => summary.system !== UNRELATED);
  const textsOf = (cluster) => [cluster.id, ...[...cluster.documents, ...ownSummaries(cluster)].map((text) => text.parts.join(""))];
  return clusters.filter((cluster) => textsOf(cluster).some((text) => text.search(pattern) >= 0));
}

// Clusters that the system has no score for come last.
function worstFirst(clusters, keyOf) {
  const scored = clusters.filter((cluster) => !Number.isNaN(keyOf(cluster)));
  return [...scored.sort((a, b) => keyOf(a) - keyOf(b)), ...clusters.filter((cluster) => Number.isNaN(keyOf(cluster)))];
}

function clusterLabel(cluster, metric, value) {
  const score = value === undefined ? "no score" : scoreText(metric, value);
  return [score, cluster.id, ...(cluster.isFlagged ? ["flagged"] : [])].join(" · ");
}

function fillMenu(menu, choices, chosen) {
  menu.replaceChildren(...choices.map(([value, text]) => new Option(text, value, false, value === chosen)));
}

function searchNote(explorer, listed, query, wantedId) {
  const sentences = [];
  if (query.trim()) sentences.push(`The search finds ${listed.length} of the page's ${counted(explorer.clusters.length, "cluster")}.`);
  const absent = [query.trim(), wantedId].find((id) => explorer.leftOut.includes(id));
  if (absent) sentences.push(`Cluster ${absent} is in the dataset, but the page leaves it out.`);
  else if (wantedId && !explorer.clusters.some((cluster) => cluster.id === wantedId)) sentences.push(`This dataset has no cluster ${wantedId}.`);
  return sentences.join(" ");
}
