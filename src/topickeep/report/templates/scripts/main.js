// Showing the tab and the view that the address names, and all of them on paper.

const SIDE_BY_SIDE = "*"; // No dataset can have this name.
const sections = [...document.querySelectorAll("[data-dataset]")];
const viewLinks = [...document.querySelectorAll(".views a")];
const linkChanges = (link) => Object.fromEntries(new URLSearchParams(link.dataset.link));

function placeOf(state) {
  const tab = oneOf(sections.map((section) => section.dataset.dataset), state.dataset);
  const viewName = oneOf(viewLinks.map((link) => linkChanges(link).view), state.view);
  return { tab, viewName: tab === SIDE_BY_SIDE ? "" : viewName };
}

function showNavigation({ tab, viewName }, firstTab) {
  for (const link of document.querySelectorAll("[data-tab]")) {
    link.href = addressWith({ dataset: link.dataset.tab, cluster: "", q: "" });
    link.ariaCurrent = link.dataset.tab === tab ? "page" : null;
  }
  for (const link of document.querySelectorAll("[data-link]")) {
    link.href = addressWith({ dataset: tab === SIDE_BY_SIDE ? firstTab : tab, ...linkChanges(link) });
  }
  for (const link of viewLinks) link.ariaCurrent = linkChanges(link).view === viewName ? "page" : null;
  const current = [...document.querySelectorAll("header [aria-current]")];
  current[0].parentElement.scrollLeft = current[0].offsetLeft - current[0].parentElement.offsetLeft - 40;
  document.title = `${current.map((link) => link.textContent).join(" · ")} · topickeep`;
}

function showPage(datasets, isPrinting = false) {
  const state = currentState();
  const { tab, viewName } = placeOf(state);
  const focusedName = document.activeElement.name;
  hideTip();
  showNavigation({ tab, viewName }, datasets[0].name);
  for (const section of sections) section.classList.toggle("away", section.dataset.dataset !== tab);
  document.querySelector(".glossary").classList.toggle("away", viewName !== "methods");
  for (const dataset of datasets) {
    const ownState = dataset.name === tab ? state : { metric: state.metric, clusters: state.clusters };
    for (const view of dataset.section.querySelectorAll("[data-view]")) {
      const isShown = dataset.name === tab && view.dataset.view === viewName;
      view.classList.toggle("away", !isShown);
      if (!isShown && !isPrinting) continue;
      showView(view, dataset, ownState, isPrinting);
      // Drawing a table replaces its buttons, which would cost a keyboard its place.
      if (isShown && focusedName) view.querySelector(`[name="${focusedName}"]`)?.focus({ preventScroll: true });
    }
  }
  const across = sections.find((section) => section.dataset.dataset === SIDE_BY_SIDE);
  if (across && (tab === SIDE_BY_SIDE || isPrinting)) {
    for (const dataset of datasets) showAnswer(across, dataset, state, isPrinting);
    explainTerms(across);
  }
}

async function start() {
  const notice = document.getElementById("unready");
  notice.hidden = "DecompressionStream" in window;
  document.body.classList.toggle("loading", notice.hidden);
  const datasets = await Promise.all(sections.filter((section) => section.querySelector("script")).map(unpack));
  document.body.className = "ready";
  datasets.forEach(addFigures);
  showPage(datasets);

  let shownPlace = JSON.stringify(placeOf(currentState()));
  let shownWidth = innerWidth;
  addEventListener("hashchange", () => {
    showPage(datasets);
    const newPlace = JSON.stringify(placeOf(currentState()));
    if (newPlace !== shownPlace) scrollTo(0, 0);
    shownPlace = newPlace;
  });
  // A phone changes its height as it scrolls, and only the width matters to a chart.
  addEventListener("resize", () => {
    if (innerWidth !== shownWidth && !matchMedia("print").matches) showPage(datasets);
    shownWidth = innerWidth;
  });
  addEventListener("beforeprint", () => showPage(datasets, true));
  addEventListener("afterprint", () => showPage(datasets));
  addEventListener("keydown", (event) => event.key === "Escape" && hideTip());
  document.querySelector(".print").onclick = () => print();
}

start();
