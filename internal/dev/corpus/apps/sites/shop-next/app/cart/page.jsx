"use client";
import { useState } from "react";
import { money, total } from "../../lib/money";

export default function Cart() {
  const [count, setCount] = useState(1);
  const [note, setNote] = useState("");
  async function order() {
    const answer = await fetch("/api/order", { method: "POST", body: JSON.stringify({ count }) });
    if (!answer.ok) return setNote("Ordering failed");
    setNote("Order placed");
  }
  return (
    <div className="card">
      <p className="total">Total: {money(total(1200, count))}</p>
      <button onClick={() => setCount(count + 1)}>Add one</button>
      <button onClick={order}>Order</button>
      <p>{note}</p>
    </div>
  );
}
