import { createRoot } from "react-dom/client";
import Panel from "./Panel.jsx";

createRoot(document.getElementById("root")).render(<Panel label="Saves" />);
