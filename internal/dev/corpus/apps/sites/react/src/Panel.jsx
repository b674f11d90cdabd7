import { useState } from "react";

export default function Panel({ label }) {
  const [count, setCount] = useState(0);
  function save() {
    setCount(count + 1); // PLANT
  }
  return (
    <div>
      <h1>Heading v0</h1>
      <button onClick={save}>Save</button>
      <p>
        {label}: {count}
      </p>
    </div>
  );
}
