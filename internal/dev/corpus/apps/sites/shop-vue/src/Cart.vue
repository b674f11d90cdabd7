<script setup lang="ts">
import { ref } from "vue";
import { money, total } from "./money";

const count = ref(1);
const note = ref("");
async function order() {
  const answer = await fetch("/api/order", { method: "POST", body: JSON.stringify({ count: count.value }) });
  note.value = answer.ok ? "Order placed" : "Ordering failed";
}
</script>

<template>
  <div class="card">
    <p class="total">Total: {{ money(total(1200, count)) }}</p>
    <button @click="count++">Add one</button>
    <button @click="order">Order</button>
    <p>{{ note }}</p>
  </div>
</template>
