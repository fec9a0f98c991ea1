// The address after "#" is the page's only state, so every view has a link that survives reload and Back.

function currentState() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

// An empty value removes its key.
function addressWith(changes) {
  const entries = Object.entries({ ...currentState(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`;
}

function go(changes) {
  location.assign(addressWith(changes));
}

// For a change that Back should skip, such as one more letter of a search.
function goInPlace(changes) {
  location.replace(addressWith(changes));
}

// A link may be old, or made for another dataset.
function oneOf(choices, wanted, fallback = choices[0]) {
  return choices.includes(wanted) ? wanted : fallback;
}
