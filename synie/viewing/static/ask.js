
// What the pages of `synie serve` share: one request at a time, which can be cancelled, and text that outlives a reload.
const input = byId("input");
let running = null;

// Only what starts as a JSON object does is taken for one, so "{name} sold it" is text.
const isJson = (text) => /^\s*\{\s*"/.test(text);

function say(problem) {
  byId("problem").textContent = problem;
  byId("problem").hidden = !problem;
}

// The tab's own storage goes when the tab is closed. It may be full, or forbidden.
function kept(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`${location.pathname} ${data.model} ${name}`));
  } catch {
    return null;
  }
}

function keep(name, value) {
  const key = `${location.pathname} ${data.model} ${name}`;
  try {
    sessionStorage.removeItem(key);
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {}
}

function markStale(isStale) {
  byId("stale").hidden = !isStale;
  byId("answer").classList.toggle("stale", isStale);
}

// `prepare` gives an address and a body, or throws a problem. The result is the answer, null after a problem, or undefined if it was cancelled.
async function ask(prepare) {
  running?.abort();
  const request = (running = new AbortController()), started = Date.now();
  const showWork = () => (byId("status").textContent = Date.now() - started < 2000 ? "Working…" : `Working… ${Math.round((Date.now() - started) / 1000)} s`);
  const clock = setInterval(showWork, 1000), setBusy = (isBusy) => {
    if (!isBusy && document.activeElement === byId("cancel")) byId("predict").focus();
    byId("answer").ariaBusy = isBusy;
    byId("cancel").hidden = !isBusy;
  };
  say("");
  showWork();
  setBusy(true);
  try {
    const [address, body] = await prepare();
    const response = await fetch(address, { method: "POST", body, signal: request.signal }).catch(() => {
      throw new Error("The server did not answer. Check that synie serve is still running, and try again.");
    });
    const content = await response.json().catch(() => null);
    if (!response.ok || !content) throw new Error(content?.detail ?? `The server failed with status ${response.status}. Its log says why.`);
    return content;
  } catch (error) {
    if (request.signal.aborted) return undefined;
    say(error.message);
    return null;
  } finally {
    clearInterval(clock);
    if (running === request) {
      running = null;
      setBusy(false);
      byId("status").textContent = request.signal.aborted ? "Cancelled." : "";
    }
  }
}

byId("cancel").onclick = () => running?.abort();
addEventListener("keydown", (event) => event.key === "Escape" && running?.abort());
for (const box of byId("ask").querySelectorAll("textarea")) {
  box.value = kept(box.id) ?? (box === input ? data.example : data.pair ?? "");
  box.addEventListener("input", () => keep(box.id, box.value));
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      byId("ask").requestSubmit();
    }
  });
}
byId("curl").textContent = `curl -d '${JSON.stringify(data.request)}' ${new URL("predict", location.href)}`;
byId("api").open = location.hash === "#api";
