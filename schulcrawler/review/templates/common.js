// What the screens of the review page share: talking to the server, and saying how it went.
const toast = document.getElementById("toast");

function tell(message, { tone = "good", undo, restore, progress } = {}) {
  const [button, bar] = [toast.querySelector("[data-undo]"), toast.querySelector("progress")];
  toast.hidden = false;
  toast.className = tone;
  toast.querySelector("p").textContent = message;
  button.hidden = !(undo ?? restore)?.length;
  button.dataset.undo = JSON.stringify(undo ?? restore ?? []);
  button.dataset.way = restore ? "restore" : "undo";
  bar.hidden = progress === undefined;
  if (progress) bar.value = progress;
  else bar.removeAttribute("value");
}

// Whatever goes wrong is thrown as a sentence in the page's language.
async function ask(url, options) {
  const response = await fetch(url, options).catch(() => null);
  if (response?.ok) return response;
  const answer = await response?.json().catch(() => null);
  throw new Error(answer?.error ?? toast.dataset.offline);
}

const post = (url, body) => ask(url, { method: "POST", headers: { Accept: "application/json" }, body });
const complain = (error) => tell(error.message, { tone: "failed" });

// By delegation, since a screen's contents are replaced.
function onClick(selector, act) {
  addEventListener("click", async (event) => {
    const target = event.target.closest(selector);
    try {
      if (target) await act(target);
    } catch (error) {
      complain(error);
    }
  });
}

onClick("[data-close]", () => (toast.hidden = true));
