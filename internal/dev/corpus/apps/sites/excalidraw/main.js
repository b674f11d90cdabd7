import { Excalidraw, convertToExcalidrawElements } from "@excalidraw/excalidraw";
import { createElement } from "react";
import { createRoot } from "react-dom/client";

const elements = convertToExcalidrawElements([
  { type: "rectangle", x: 420, y: 220, width: 200, height: 100, label: { text: "Harbour" } },
  { type: "ellipse", x: 760, y: 320, width: 160, height: 120 },
]);
createRoot(document.getElementById("app")).render(createElement(Excalidraw, { initialData: { elements } }));
