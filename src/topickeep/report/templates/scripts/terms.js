// A view's first use of each term carries the term's explanation.

function meaningOf(metric) {
  return TERMS.find((term) => term.metrics && new RegExp(`^(?:${term.metrics})$`).test(metric))?.text ?? "";
}

function explainTerms(view) {
  for (const term of TERMS) {
    const explained = [...view.querySelectorAll(".term")];
    if (!explained.some((word) => word.dataset.term === term.title)) explainFirstUse(view, term);
  }
}

function explainFirstUse(view, term) {
  const pattern = new RegExp(term.pattern);
  for (const prose of view.querySelectorAll(".prose")) {
    const texts = document.createTreeWalker(prose, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const match = pattern.exec(texts.currentNode.data);
      if (!match || texts.currentNode.parentElement.closest("a, code, .term")) continue;
      const use = texts.currentNode.splitText(match.index);
      use.splitText(match[0].length);
      use.replaceWith(termElement(match[0], term));
      return;
    }
  }
}

function termElement(words, term) {
  const made = element("span", "term", words);
  made.tabIndex = 0;
  made.dataset.term = term.title;
  made.setAttribute("aria-description", term.text);
  made.onmouseenter = made.onfocus = () => showTip(made, term);
  made.onmouseleave = made.onblur = hideTip;
  return made;
}

function showTip(anchor, term) {
  const GAP = 8;
  const tip = document.getElementById("tip");
  tip.replaceChildren(element("b", "", term.title), term.text);
  tip.hidden = false;
  const { left, top, bottom } = anchor.getBoundingClientRect();
  const fitsBelow = bottom + GAP + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(GAP, Math.min(left, document.documentElement.clientWidth - tip.offsetWidth - GAP))}px`;
  tip.style.top = `${scrollY + (fitsBelow ? bottom + GAP : top - GAP - tip.offsetHeight)}px`;
}

function hideTip() {
  document.getElementById("tip").hidden = true;
}
