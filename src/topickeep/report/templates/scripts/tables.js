// Drawing a table. Its headers sort it.

const LONG_CELL = 26; // characters; a column with a longer cell wraps
const SHORT_TITLE = 10; // A shorter one, such as ROUGE-1, does not break at its hyphen.

// Returns the rows' elements, in the table's own order.
function showTable(exhibit, table, state, stem) {
  const key = `sort-${exhibit.dataset.table}`;
  const sort = Number(state[key]);
  const kinds = table.columns.map((_, column) => columnKind(table.rows.map((row) => row[column])));
  const headers = table.columns.map((title, column) => header(title, kinds[column], column + 1, key, sort));
  const rows = table.rows.map((row) => tableRow(row, kinds));
  const sorted = sortedPlaces(table.rows, sort).map((place) => rows[place]);
  const drawn = element("table", "", element("thead", "", element("tr", "", ...headers)), element("tbody", "", ...sorted));
  drawn.style.setProperty("--least-width", leastWidth(table, kinds));

  exhibit.hidden = !rows.length;
  exhibit.querySelector(".body").replaceChildren(drawn);
  exhibit.querySelector("figcaption").textContent = table.caption;
  offerFiles(exhibit, stem, (ending) => table[ending]);
  return rows;
}

// In ems, with every line broken that can be. A page cannot measure itself on paper, so this errs on the wide side.
function leastWidth(table, kinds) {
  const [CHARACTER, PADDING, LONG_COLUMN] = [0.68, 0.8, 16];
  const widths = table.columns.map((title, column) => {
    if (kinds[column] === "long") return LONG_COLUMN;
    const breaks = kinds[column] === "number" ? /(?= [[(])/ : " ";
    const pieces = [...title.split(" "), ...table.rows.flatMap((row) => row[column].split(breaks))];
    return CHARACTER * Math.max(...pieces.map((piece) => piece.length));
  });
  return widths.reduce((sum, width) => sum + width + PADDING, 0);
}

function columnKind(texts) {
  if (isNumeric(texts)) return "number";
  return texts.some((text) => text.length > LONG_CELL) ? "long" : "";
}

function header(title, kind, number, key, sort) {
  const sorter = button("", () => go({ [key]: sort === number ? -number : number }), title);
  sorter.name = `${key}-${number}`;
  const cell = element("th", kind, sorter);
  cell.classList.toggle("whole", title.length < SHORT_TITLE && !title.includes(" "));
  cell.scope = "col";
  if (Math.abs(sort) === number) cell.setAttribute("aria-sort", sort > 0 ? "ascending" : "descending");
  return cell;
}

function tableRow(texts, kinds) {
  const cells = texts.map((text, column) => {
    const [value, ...interval] = kinds[column] === "number" ? text.split(/(?= [[(])/) : [text];
    return element("td", kinds[column], value, ...interval.map((part) => element("span", "faint", part)));
  });
  return element("tr", texts[0].endsWith("†") ? "control" : "", ...cells);
}
