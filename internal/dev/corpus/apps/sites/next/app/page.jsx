import Panel from "../src/Panel.jsx";

export default function Page() {
  return (
    <main>
      <p>From the server</p>
      <Panel label="Saves" />
    </main>
  );
}
