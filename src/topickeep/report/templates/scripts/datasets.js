// Unpacking a dataset's results, and drawing one of its views.

async function unpack(section) {
  const packed = atob(section.querySelector("script").textContent);
  const bytes = new Uint8Array(packed.length).map((_, place) => packed.charCodeAt(place));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return { name: section.dataset.dataset, section, ...(await new Response(text).json()) };
}

function showView(view, dataset, state, isPrinting) {
  const show = { answer: showAnswer, leaderboard: showLeaderboard, explorer: showExplorer }[view.dataset.view];
  show?.(view, dataset, state, isPrinting);
  for (const exhibit of view.querySelectorAll("[data-table]")) {
    const name = exhibit.dataset.table;
    if (name in dataset.tables) showTable(exhibit, dataset.tables[name], state, `${dataset.name}-${name}`);
  }
  explainTerms(view);
}

function showAnswer(view, dataset, _, isPrinting) {
  const exhibit = [...view.querySelectorAll("[data-chart]")].find((each) => each.dataset.chart === dataset.name);
  showChart(exhibit, dataset.boards.all[dataset.rankedBy], `${dataset.name}-${dataset.rankedBy}`, isPrinting);
}

// As an image, a figure can run no script and change no style.
function addFigures(dataset) {
  for (const exhibit of dataset.section.querySelectorAll("[data-figure]")) {
    const svg = dataset.figures[exhibit.dataset.figure];
    const image = element("img");
    image.alt = exhibit.querySelector("figcaption").textContent;
    image.onload = () => exhibit.style.setProperty("--natural", `${image.naturalWidth}px`);
    image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    exhibit.querySelector(".body").append(image);
    offerFiles(exhibit, `${dataset.name}-figure-${exhibit.dataset.figure}`, () => svg);
  }
}
