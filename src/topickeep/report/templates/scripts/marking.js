// A text with its topics' words coloured, and with junk, remarks and search hits set off.

// As in the topic model, a Chinese or Japanese character is a word, and a dictionary splits Thai and its neighbours.
const ONE_CHARACTER = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Yi}";
const BY_DICTIONARY = "\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const WORD = new RegExp(
  `[${ONE_CHARACTER}]|([${BY_DICTIONARY}]+)|(?:(?![${ONE_CHARACTER}${BY_DICTIONARY}])[\\p{L}\\p{M}\\p{N}\\u00ad])+`, "gu");

function* wordsIn(text) {
  for (const match of text.matchAll(WORD)) {
    const isPhrase = match[1] && Intl.Segmenter;
    const pieces = isPhrase ? new Intl.Segmenter("th", { granularity: "word" }).segment(match[0]) : [{ segment: match[0], index: 0 }];
    for (const { segment, index } of pieces) yield { word: segment, start: match.index + index };
  }
}

function topicSpans(text, topics) {
  const places = new Map(topics.flatMap((topic, place) => topic.words.map((word) => [word, place])));
  return [...wordsIn(text)].flatMap(({ word, start }) => {
    const plain = word.normalize("NFKC").replaceAll("\u00ad", "");
    const place = places.get(plain.toLowerCase()) ?? places.get(plain.toLocaleLowerCase("tr"));
    return place === undefined ? [] : [{ start, stop: start + word.length, kind: `topic t${place}`, title: topics[place].name }];
  });
}

// `parts` are story and junk by turns.
function junkSpans(parts) {
  let stop = 0;
  const spans = parts.map((part) => ({ start: stop, stop: (stop += part.length), kind: "junk", title: "Junk" }));
  return spans.filter((_, place) => place % 2);
}

// Finds the words of `passage` whatever their case, and whatever space is between them.
function patternFor(passage) {
  const escaped = passage.trim().replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  return new RegExp(escaped.replace(/\s+/g, "\\s+"), "gi");
}

function passageSpans(text, passages, kind) {
  const matches = passages.filter((passage) => passage.trim()).flatMap((passage) => [...text.matchAll(patternFor(passage))]);
  return matches.map((match) => ({ start: match.index, stop: match.index + match[0].length, kind }));
}

// Each layer's spans hold those of the next layers, which are cut to fit.
function nested(text, from, to, [spans, ...inner]) {
  if (!spans) return from < to ? [text.slice(from, to)] : [];
  const nodes = [];
  let done = from;
  for (const span of spans) {
    const start = Math.max(span.start, done);
    const stop = Math.min(span.stop, to);
    if (start >= stop) continue;
    const marked = element("span", span.kind, ...nested(text, start, stop, inner));
    if (span.title) marked.title = span.title;
    nodes.push(...nested(text, done, start, inner), marked);
    done = stop;
  }
  return [...nodes, ...nested(text, done, to, inner)];
}

// `passages` holds lists of texts, by the class that marks them.
function markedText(parts, topics, passages) {
  const text = parts.join("");
  const found = Object.entries(passages).map(([kind, texts]) => passageSpans(text, texts, kind).sort((a, b) => a.start - b.start));
  const paragraph = element("p", "text", ...nested(text, 0, text.length, [junkSpans(parts), ...found, topicSpans(text, topics)]));
  paragraph.dir = "auto";
  return paragraph;
}
