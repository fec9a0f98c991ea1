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
  drawn.style.setProperty("--columns", headers.length);

  exhibit.hidden = !rows.length;
  exhibit.querySelector(".body").replaceChildren(drawn);
  exhibit.querySelector("figcaption").textContent = table.caption;
  offerFiles(exhibit, stem, (ending) => table[ending]);
  return rows;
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
