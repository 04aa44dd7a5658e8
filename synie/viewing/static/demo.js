
// The page of `synie serve`.
const [ask, input, problem, records] = ["ask", "input", "problem", "records"].map((id) => document.getElementById(id));

ask.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = input.value.trimStart().startsWith("{") ? input.value : JSON.stringify({ text: input.value });
  try {
    const response = await fetch("draw", { method: "POST", headers: { "Content-Type": "application/json" }, body });
    const answer = await response.json();
    records.replaceChildren();
    problem.textContent = response.ok ? "" : answer.detail;
    if (response.ok) drawRecord(records, { ...answer, title: "" });
  } catch (error) {
    problem.textContent = `The server did not answer: ${error.message}`;
  }
});
input.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    ask.requestSubmit();
  }
});
