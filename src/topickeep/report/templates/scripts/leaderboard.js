// The leaderboard by the chosen metric, with that metric's own intervals, ties and ranks.

function showLeaderboard(view, dataset, state, isPrinting) {
  const subset = oneOf(Object.keys(dataset.boards), state.clusters);
  const boards = dataset.boards[subset];
  const metric = oneOf(Object.keys(boards), state.metric, dataset.rankedBy);
  const board = boards[metric];
  const stem = [dataset.name, metric, ...(subset === "all" ? [] : [subset])].join("-");

  for (const menu of view.querySelectorAll("select")) {
    menu.value = { metric, clusters: subset }[menu.name];
    menu.onchange = () => go({ [menu.name]: menu.value, "sort-leaderboard": "" });
  }
  const meaning = board.points.length ? meaningOf(metric) : "The systems share no cluster with this score.";
  view.querySelector(".meaning").textContent = meaning;

  const exhibit = view.querySelector("[data-table=leaderboard]");
  const rows = showTable(exhibit, board.leaderboard, state, `${stem}-leaderboard`);
  letHeadersRank(exhibit, boards, metric);
  const others = [...exhibit.querySelectorAll(".reranks")].map((sorter) => sorter.textContent);
  view.querySelector(".columns").textContent = others.length ? `A blue heading ranks by its column: ${others.join(", ")}.` : "";
  showTies(view, rows, board, state.system);
  showChart(view.querySelector("[data-ranking]"), board, stem, isPrinting);
  showTable(view.querySelector("[data-table=neighbours]"), board.neighbours, state, `${stem}-neighbours`);
}

// Merely sorting by another metric would leave this one's ranks beside it.
function letHeadersRank(exhibit, boards, rankedBy) {
  for (const sorter of exhibit.querySelectorAll("th button")) {
    const metric = Object.keys(boards).find((name) => boards[name].title === sorter.textContent);
    if (metric === rankedBy) sorter.parentElement.classList.add("ranks");
    if (!metric || metric === rankedBy) continue;
    sorter.className = "reranks";
    sorter.title = `Rank by ${sorter.textContent}`;
    sorter.onclick = () => go({ metric, "sort-leaderboard": "" });
  }
}

function showTies(view, rows, board, system) {
  const ranked = board.points.filter((point) => point.rank);
  const chosen = ranked.find((point) => point.system === system) ?? ranked[0];
  const note = view.querySelector(".ties");
  note.textContent = "";
  if (!chosen) return;
  board.points.forEach((point, place) => {
    const name = rows[place].cells[0];
    const chooser = button("", () => go({ system: point.system }), name.textContent);
    chooser.name = `ties-${place}`;
    name.replaceChildren(chooser);
    rows[place].classList.toggle("chosen", point === chosen);
    rows[place].classList.toggle("tied", chosen.ties.includes(place));
  });
  const ties = chosen.ties.length ? `the ${counted(chosen.ties.length, "shaded row")}` : "no other row";
  note.append(element("b", "", chosen.system), ` ties with ${ties}.`, element("span", "hint", " Choose another name to see its ties."));
}
