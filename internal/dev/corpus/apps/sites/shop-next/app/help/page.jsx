"use client";
import { useState } from "react";

export default function Help() {
  const [open, setOpen] = useState(false);
  return (
    <div className="card">
      <h1>Help</h1>
      <button onClick={() => setOpen(!open)}>Delivery</button>
      {open && <p>We deliver within {3} days.</p>}
    </div>
  );
}
