"use strict";
// Search, filters and printing. The report is whole without them.
const all = (selector) => [...document.querySelectorAll(selector)];
const form = document.getElementById("filters");

if (form) {
  const status = document.getElementById("shown");
  const cards = all(".finding").map((card) => {
    const searched = card.querySelectorAll("h3, .what .note, .page, .context");
    return { card, text: [...searched].map((part) => part.textContent).join("\n").toLowerCase() };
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
    for (const { card, text } of cards) {
      const isFound = text.includes(typed) || words.every((word) => text.includes(word));
      card.hidden = !isFound || wanted.some(([name, value]) => card.dataset[name] !== value);
    }
    for (const aside of all(".aside")) {
      aside.hidden = !aside.querySelector(".finding:not([hidden])");
      aside.open = isFiltered;
    }
    const count = (list) => list.length.toLocaleString(document.documentElement.lang);
    const shown = cards.filter(({ card }) => !card.hidden);
    status.textContent = isFiltered
      ? status.dataset.text.replace("{shown}", count(shown)).replace("{total}", count(cards))
      : "";
  };

  form.hidden = false;
  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
}

let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = all("details:not([open], .print-as-is)");
  for (const details of openedForPrint) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of openedForPrint) details.open = false;
});
