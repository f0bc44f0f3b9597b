// Runs before the page's own scripts, and tells us when the page has come to rest.
(() => {
  const LONGEST_TIMER_MS = 4000;
  const wait = window.setTimeout.bind(window);
  const pending = new Set();
  let lastChange = Date.now();

  for (const name of ["setTimeout", "setInterval"]) {
    const original = window[name];
    window[name] = (callback, delay, ...rest) => {
      const id = original(callback, delay, ...rest);
      if (!(delay > LONGEST_TIMER_MS)) {
        pending.add(id);
        wait(() => pending.delete(id), delay);
      }
      return id;
    };
  }
  for (const name of ["clearTimeout", "clearInterval"]) {
    const original = window[name];
    window[name] = (id) => {
      pending.delete(id);
      original(id);
    };
  }
  new MutationObserver(() => (lastChange = Date.now())).observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
  });

  const shadowRoots = (root) =>
    [...root.querySelectorAll("*")].flatMap((element) =>
      element.shadowRoot ? [element.shadowRoot, ...shadowRoots(element.shadowRoot)] : [],
    );

  window.schulcrawler = {
    isAtRest: (quietMs) => {
      // Content that loads as it comes into view.
      window.scrollTo(0, document.documentElement.scrollHeight);
      return !pending.size && Date.now() - lastChange > quietMs;
    },
    markup: () => {
      const shadows = shadowRoots(document).map((root) => `<div>${root.innerHTML}</div>`);
      return document.documentElement.outerHTML + shadows.join("");
    },
  };
})();
