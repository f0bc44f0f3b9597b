// Extracting from pasted text or a dropped file. The result follows each change.
const source = document.getElementById("extract");

if (source) {
  const [text, chooser] = [source.querySelector("textarea"), source.querySelector("[type=file]")];
  const output = document.getElementById("extracted");
  let [file, files, latest, timer] = [null, {}, 0, 0];

  const extract = async () => {
    const [number, body] = [++latest, file ?? new Blob([text.value])];
    const switches = new URLSearchParams(new FormData(source));
    if (file) switches.set("file", file.name);
    document.getElementById("file-name").textContent = file?.name ?? "";
    toast.hidden = true;
    try {
      if (!file && !body.size) return output.replaceChildren();
      if (body.size > Number(source.dataset.limit)) throw new Error(source.dataset.tooLarge);
      if (file) tell(source.dataset.reading, { tone: "low", progress: 0 });
      const answer = await (await post(`extract?${switches}`, body)).json();
      if (number !== latest) return;
      toast.hidden = true;
      files = answer.files;
      output.innerHTML = answer.html; // The server's template has escaped it.
    } catch (error) {
      if (number !== latest) return;
      output.replaceChildren();
      complain(error);
    }
  };

  const take = (given) => {
    if (given.length > 1) return tell(source.dataset.oneFile, { tone: "failed" });
    [file, text.value, chooser.value] = [given[0], "", ""];
    extract();
  };

  source.addEventListener("input", ({ target }) => {
    if (target === chooser) return chooser.files.length && take([...chooser.files]);
    if (target === text) file = null;
    clearTimeout(timer);
    timer = setTimeout(extract, target === text ? 250 : 0);
  });
  source.addEventListener("submit", (event) => event.preventDefault());

  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (hasFiles(event)) event.preventDefault();
    source.classList.toggle("dropping", hasFiles(event));
  });
  addEventListener("dragleave", () => source.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    source.classList.remove("dropping");
    if (!hasFiles(event)) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  });

  onClick("[data-copy]", async () => {
    await navigator.clipboard.writeText(files.text);
    tell(source.dataset.copied);
  });
  onClick("[data-save]", ({ dataset: { save, name } }) => {
    // Without the mark, Excel reads a CSV file as windows-1252.
    const href = URL.createObjectURL(new Blob([save === "csv" ? "\ufeff" : "", files[save]]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    URL.revokeObjectURL(href);
  });
}
