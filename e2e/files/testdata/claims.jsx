// An expense claim. Every field is controlled, so only input that React hears of reaches the server.
import { useRef, useState } from "react";
import { createRoot } from "react-dom/client";

function SignIn({ onDone }) {
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");
  const [problem, setProblem] = useState("");
  async function submit(event) {
    event.preventDefault();
    const response = await fetch("/session", { method: "POST", body: new URLSearchParams({ email, password }) });
    if (response.ok) onDone();
    else setProblem("Wrong password");
  }
  return (
    <form onSubmit={submit}>
      <label>
        Email <input value={email} onChange={(event) => setEmail(event.target.value)} />
      </label>
      <label>
        Password <input type="password" value={password} onChange={(event) => setPassword(event.target.value)} />
      </label>
      <button type="submit" disabled={!email || !password}>
        Sign in
      </button>
      <p role="alert">{problem}</p>
    </form>
  );
}

function Claim({ onDone }) {
  const [claim, setClaim] = useState({ purpose: "Draft", phone: "", day: "", kind: "meal", notes: "" });
  const [agreed, setAgreed] = useState(false);
  const [file, setFile] = useState();
  const chooser = useRef();
  const bind = (key, tidy = (text) => text) => ({
    value: claim[key],
    onChange: (event) => setClaim({ ...claim, [key]: tidy(event.target.value) }),
  });
  const mask = (text) => text.replace(/\D/g, "").replace(/^(\d{3})(\d{3})(\d+)/, "($1) $2-$3");
  async function submit(event) {
    event.preventDefault();
    const body = new FormData();
    body.append("receipt", file);
    await fetch(`/claims?${new URLSearchParams(claim)}`, { method: "POST", body });
    onDone();
  }
  return (
    <form onSubmit={submit}>
      <label>
        Purpose <input {...bind("purpose")} />
      </label>
      <label>
        Phone <input {...bind("phone", mask)} />
      </label>
      <label>
        Day <input type="date" {...bind("day")} />
      </label>
      <select aria-label="Kind" {...bind("kind")}>
        <option value="meal">Meal</option>
        <option value="rail">Train ticket</option>
      </select>
      <textarea placeholder="Notes" {...bind("notes")} />
      <label>
        <input type="checkbox" checked={agreed} onChange={(event) => setAgreed(event.target.checked)} /> This is true
      </label>
      <input type="file" hidden ref={chooser} onChange={(event) => setFile(event.target.files[0])} />
      <button type="button" onClick={() => chooser.current.click()}>
        Attach a receipt
      </button>
      {file && <p>Ready: {file.name}</p>}
      <button type="submit" disabled={!agreed || !file}>
        Submit
      </button>
    </form>
  );
}

function App() {
  const [stage, setStage] = useState(0);
  const next = () => setStage(stage + 1);
  if (stage === 0) return <SignIn onDone={next} />;
  return stage === 1 ? <Claim onDone={next} /> : <a href="/confirmation">Save the confirmation</a>;
}

createRoot(document.getElementById("app")).render(<App />);
