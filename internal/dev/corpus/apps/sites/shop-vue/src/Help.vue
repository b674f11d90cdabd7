<script setup>
import { ref } from "vue";

const open = ref(false);
const days = 3;
</script>

<template>
  <div class="card">
    <h1>Help</h1>
    <button @click="open = !open">Delivery</button>
    <p v-if="open">We deliver within {{ days }} days.</p>
  </div>
</template>
