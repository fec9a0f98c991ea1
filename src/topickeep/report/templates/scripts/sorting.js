// The order of a table's rows. In the address, "3" is the third column rising and "-3" the same falling.

const OPENS_WITH_NUMBER = /^<?[-+]?\d[\d,.%–]*(?: [[(].*)?$/;

function isNumeric(texts) {
  return texts.every((text) => !text || OPENS_WITH_NUMBER.test(text));
}

// Every number counts in turn, so that the rank 1–6 comes before 1–7, and <0.001 before 0.001.
function numbersIn(text) {
  const numbers = text.match(/[-+]?\d(?:,?\d)*(?:\.\d+)?/g).map((digits) => Number(digits.replaceAll(",", "")));
  return text.startsWith("<") ? [0] : numbers;
}

function compareNumbers(first, second) {
  const [a, b] = [numbersIn(first), numbersIn(second)];
  const place = a.findIndex((number, index) => number !== b[index]);
  return place in b ? a[place] - b[place] : a.length - b.length;
}

// The places of the rows, in that order. Empty cells come last either way.
function sortedPlaces(rows, sort) {
  const places = [...rows.keys()];
  const texts = rows.map((row) => row[Math.abs(sort) - 1]);
  if (texts[0] === undefined) return places;
  const compare = isNumeric(texts) ? compareNumbers : new Intl.Collator("en", { numeric: true }).compare;
  const filled = places.filter((place) => texts[place]).sort((a, b) => Math.sign(sort) * compare(texts[a], texts[b]));
  return [...filled, ...places.filter((place) => !texts[place])];
}
