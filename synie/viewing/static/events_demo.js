
// The events page as `synie serve` gives it: a text or some files go to the server, and its answer is loaded.
// The tab's storage holds about five million characters, and the text or the files need their share.
const MOST_KEPT = 2_500_000;
let files = kept("files") ?? [], answer = null, asked = null;

const question = () => JSON.stringify(files.length ? files.map(({ name, size, lastModified }) => [name, size, lastModified]) : [input.value, byId("date").value]);

function showInput() {
  input.hidden = byId("dated").hidden = files.length > 0;
  byId("files").hidden = !files.length;
  byId("files").firstChild.textContent = files.length > 3 ? plural(files.length, "file") : files.map((file) => file.name).join(", ");
  markStale(Boolean(answer) && asked !== question());
}

function request() {
  if (files.length) {
    const query = new URLSearchParams(files.map(({ name, size }) => ["file", `${size}:${name}`]));
    return [`draw?${query}`, new Blob(files.map(({ bytes }) => Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))))];
  }
  const text = input.value;
  if (!text.trim()) throw new Error("The box is empty. Type or paste some text first, or drop a file on the page.");
  if (data.warning && !isJson(text)) throw new Error(data.warning);
  return ["draw", isJson(text) ? text : JSON.stringify({ text, date: byId("date").value || undefined })];
}

async function findEvents() {
  const sent = question(), found = await ask(request);
  if (found) {
    if (answer) history.replaceState(null, "", `#${new URLSearchParams(state.show.map((layer) => ["show", layer]))}`);
    [answer, asked] = [found, sent];
    load(answer);
    keep("answer", JSON.stringify(answer).length < MOST_KEPT ? { answer, asked, run: data.run } : null);
  }
  showInput();
}

function setFiles(chosen) {
  keep("files", (files = chosen));
  showInput();
}

async function openFiles(chosen) {
  const size = sum(chosen.map((file) => file.size)), [given, most] = [size, data.most_bytes].map((count) => plural(count, "byte"));
  if (size > data.most_bytes) return say(`That is ${given}, and this server takes ${most} at once. Raise its --max-body, or run: synie events FILE -o events.html`);
  const read = async (file) => {
    const bytes = Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join("");
    return { name: file.name, size: file.size, lastModified: file.lastModified, bytes };
  };
  try {
    setFiles(await Promise.all(chosen.map(read)));
  } catch {
    return say("The browser could not read that. If it is a folder, drop the files in it.");
  }
  findEvents();
}

byId("ask").addEventListener("submit", (event) => {
  event.preventDefault();
  findEvents();
});
byId("ask").addEventListener("input", showInput);
byId("date").value = kept("date") ?? "";
byId("date").oninput = ({ target }) => keep("date", target.value);
byId("files").lastChild.onclick = () => {
  setFiles([]);
  input.focus();
};
byId("open").onclick = () => byId("picker").click();
byId("picker").onchange = ({ target }) => {
  if (target.files.length) openFiles([...target.files]);
  target.value = "";
};
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") openFiles([...event.dataTransfer.files]);
  });
}
byId("save-json").onclick = () => save("records.jsonl", answer.json);

// Another run of the server may have another model under the same name.
const last = kept("answer");
if (last?.run === data.run) ({ answer, asked } = last);
if (answer) load(answer);
else if (files.length || input.value.trim()) findEvents();
showInput();
