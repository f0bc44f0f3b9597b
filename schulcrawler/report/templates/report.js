"use strict";
// Search, filters and printing. The report is whole without them.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function setUpFilters() {
  const form = document.getElementById("filters");
  if (!form) return;
  const status = document.getElementById("shown");
  const textOf = (parts) => parts.map((part) => part.textContent).join("\n").toLowerCase();
  const indexed = (card, around = []) => ({
    card,
    text: textOf([...around, ...all("h3, h4, .what .note, .page, .context", card)]),
  });
  const contacts = all(".finding").map((card) => indexed(card));
  const entries = all(".task").flatMap((task) => {
    const around = all(".gist, details > .where", task);
    return all(".entry", task).map((card) => indexed(card, around));
  });

  // Values are in international form, but people type numbers as they dial them.
  const wordsOf = (query) =>
    /^[\d\s()+/-]{5,}$/.test(query) ? [query.replace(/\(0\)|\D/g, "").replace(/^0+/, "")] : query.split(/\s+/);

  const apply = () => {
    const { text: query, ...filters } = Object.fromEntries(new FormData(form));
    const typed = query.trim().toLowerCase();
    const words = wordsOf(typed);
    const wanted = Object.entries(filters).filter(([, value]) => value);
    const isFiltered = Boolean(typed || wanted.length);
    for (const { card, text } of [...contacts, ...entries]) {
      const isFound = text.includes(typed) || words.every((word) => text.includes(word));
      card.hidden = !isFound || wanted.some(([name, value]) => card.dataset[name] !== value);
    }
    for (const aside of all(".aside")) {
      aside.hidden = !aside.querySelector(".finding:not([hidden])");
      aside.open = isFiltered;
    }
    for (const task of all(".task")) {
      task.hidden = !task.querySelector(".entry:not([hidden])");
      // A task keeps its own badge, so it says why it is shown.
      const [note, matches] = [task.querySelector(".matching"), all(".entry:not([hidden])", task).length];
      const isPart = matches < all(".entry", task).length;
      if (note) note.textContent = isPart ? note.dataset.text.replace("{count}", matches) : "";
      task.querySelector("details").open = Boolean(typed);
    }
    const rows = all(document.getElementById("by-task").checked ? ".task" : ".finding");
    const count = (list) => list.length.toLocaleString(document.documentElement.lang);
    const shown = rows.filter((row) => !row.hidden);
    status.textContent = isFiltered
      ? status.dataset.text.replace("{shown}", count(shown)).replace("{total}", count(rows))
      : "";
  };

  form.hidden = false;
  document.querySelector(".toolbar").addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  apply();
}
setUpFilters();

// An overview that no audit has rewritten must not stay green.
for (const note of all("[data-stale-at]").filter(({ dataset }) => Date.parse(dataset.staleAt) < Date.now())) {
  note.hidden = false;
  document.querySelector(".verdict.good")?.classList.replace("good", "medium");
}

let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = all("details:not([open], .print-as-is)");
  for (const details of openedForPrint) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of openedForPrint) details.open = false;
});
