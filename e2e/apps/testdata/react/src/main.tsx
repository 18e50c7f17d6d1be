import { createRoot } from "react-dom/client";
import "./theme.css";
import { App } from "./App.tsx";

createRoot(document.getElementById("app") as HTMLElement).render(<App />);
