// Saving an exhibit as a file, with no server.

const FILE_TYPES = { csv: "text/csv", tex: "application/x-tex", svg: "image/svg+xml" };
const BYTE_ORDER_MARK = "\ufeff"; // Without it, Excel garbles any text that is not ASCII.

// `contentsOf` gives the file's text for an ending.
function offerFiles(exhibit, stem, contentsOf) {
  for (const saver of exhibit.querySelectorAll("[data-save]")) {
    const ending = saver.dataset.save;
    saver.onclick = () => save(`${stem}.${ending}`, ending, contentsOf(ending));
  }
}

function save(name, ending, text) {
  const file = new Blob([ending === "csv" ? BYTE_ORDER_MARK : "", text], { type: FILE_TYPES[ending] });
  const link = Object.assign(element("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
